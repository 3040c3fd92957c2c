"""Answers the threads of a review, and resolves those whose fix the reviewer can see."""

from __future__ import annotations

import re
from dataclasses import dataclass

from seams_facts.shapes import Required, must_be, text
from seams_forge import GaveUpError, Journal, digest, forge_for, keys_in
from seams_forge.delivery import Delivery
from seams_forge.markdown import prose
from seams_forge.model import PullRequest, Thread
from seams_ledger import SeamsError, WrongUseError
from seams_prreview._model_files import parse_file

_COMMIT = must_be(
    "a commit's id, of at least 7 digits",
    lambda value: isinstance(value, str) and re.fullmatch("[0-9a-fA-F]{7,64}", value),
)
_REPLY = {"thread": Required(text(200)), "body": Required(text(16_000)), "fixed_in": _COMMIT}


@dataclass(frozen=True)
class Reply:
    thread: str
    body: str
    fixed_in: str


@dataclass
class Answered:
    """`note` says what was not done."""

    thread: str
    status: str = "failed"
    url: str = ""
    resolved: bool = False
    note: str = ""


@dataclass(frozen=True)
class Requested:
    reviewer: str
    status: str
    note: str = ""


def parse_replies(content: bytes, name: str) -> list[Reply]:
    replies: dict[str, Reply] = {}
    for each in parse_file(content, name, {"replies": Required([_REPLY])})["replies"]:
        thread = each["thread"]
        if thread in replies:
            raise WrongUseError(f"{name}: the thread {thread!r} has a reply already: join the two.")
        replies[thread] = Reply(thread, each["body"], each.get("fixed_in", "").lower())
    if not replies:
        raise WrongUseError(f"{name} holds no reply.")
    return list(replies.values())


class Answerer:
    """One run over one pull request. Once waiting has failed, it tries nothing further."""

    def __init__(self, pull: PullRequest, journal: Journal) -> None:
        self._pull = pull
        self._journal = journal
        self._forge = forge_for(pull.project)
        self._threads = {thread.id: thread for thread in self._forge.threads(pull)}
        self._are_threads_fresh = True
        self._delivery = Delivery(journal, pull.url, self._look, self._guard)
        self._fix = ("", "")
        self._gave_up: GaveUpError | None = None

    def answer_all(self, replies: list[Reply]) -> list[Answered]:
        for reply in replies:
            if reply.thread not in self._threads:
                raise WrongUseError(
                    f"{self._pull.label} has no thread {reply.thread!r}: "
                    f"take the ids from 'seams pr threads {self._pull.label}'."
                )
        return [self._answer(reply, self._threads[reply.thread]) for reply in replies]

    def request_reviews(self, answered: list[Answered]) -> list[Requested]:
        """From the people who started these threads, and only when all is answered."""
        starters = [self._threads[answer.thread].notes[0] for answer in answered]
        ours = (self._forge.viewer(), self._pull.author)
        names = dict.fromkeys(n.author for n in starters if not n.is_bot and n.author not in ours)
        if any(answer.status == "failed" for answer in answered):
            return [Requested(name, "failed", "A reply is not posted yet.") for name in names]
        delivery = Delivery(
            self._journal, self._pull.url, lambda: self._forge.review_requests(self._pull), _anytime
        )
        return [self._request(delivery, name) for name in names]

    def _request(self, delivery: Delivery, reviewer: str) -> Requested:
        try:
            self._stop_if_given_up()
            sent = delivery.send(self._forge.request_review(self._pull, reviewer))
        except SeamsError as error:
            return Requested(reviewer, "failed", self._explain(error))
        return Requested(reviewer, "requested" if sent.is_new else "already-requested")

    def _answer(self, reply: Reply, thread: Thread) -> Answered:
        answered = Answered(thread.id, resolved=thread.is_resolved)
        key = "reply:" + digest(thread.id, reply.body.strip(), reply.fixed_in[:7])
        body = prose(reply.body, may_mention={note.author for note in thread.notes})
        self._fix = (reply.fixed_in, thread.commit)
        try:
            self._stop_if_given_up()
            if not thread.can_reply:
                raise SeamsError("You may not reply in this thread: ask a maintainer.")
            sent = self._delivery.send(self._forge.reply(self._pull, thread, body, key))
            answered.status, answered.url = "posted" if sent.is_new else "already-posted", sent.url
            if reply.fixed_in and not thread.is_resolved:
                if not thread.can_resolve:
                    raise SeamsError("You may not resolve this thread: leave that to the reviewer.")
                self._delivery.send(self._forge.resolve(self._pull, thread, _resolved(thread)))
                answered.resolved = True
        except SeamsError as error:
            answered.note = self._explain(error)
        return answered

    def _look(self) -> dict[str, str]:
        if not self._are_threads_fresh:
            self._threads |= {thread.id: thread for thread in self._forge.threads(self._pull)}
        self._are_threads_fresh = False
        threads = self._threads.values()
        replies = keys_in((note for t in threads for note in t.notes), self._forge.viewer())
        return replies | {_resolved(t): t.notes[0].url for t in threads if t.is_resolved}

    def _guard(self) -> None:
        self._forge.check_no_pending_review(self._pull)
        fix, reviewed = self._fix
        if not fix:
            return
        commits = self._forge.recent_commits(self._pull)
        if not any(commit.startswith(fix) for commit in commits):
            raise SeamsError(
                f"{fix[:12]} is not among the pull request's commits: push it and run the same "
                "command again. After a rebase, give the commit's new id."
            )
        seen = commits[: commits.index(reviewed) + 1] if reviewed in commits else []
        if any(commit.startswith(fix) for commit in seen):
            raise SeamsError(
                f"{fix[:12]} is older than the thread, so it is not the fix: commit the fix, "
                "push it and give that commit, or leave fixed_in out."
            )

    def _stop_if_given_up(self) -> None:
        if self._gave_up:
            raise self._gave_up

    def _explain(self, error: SeamsError) -> str:
        if isinstance(error, GaveUpError):
            self._gave_up = error
        return str(error)


def _resolved(thread: Thread) -> str:
    return f"resolved:{thread.id}"


def _anytime() -> None:
    """Nothing rules out asking for a review."""
