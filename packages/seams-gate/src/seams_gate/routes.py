"""Which skills are routes: the ones whose invocation declares a request."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable

__all__ = ["is_ours", "is_verification", "only_trivial", "seams_routes"]

_OURS = "seams:"
_UPSTREAM = "mattpocock-skills:"

# Routing, mentor and pr-review are Seams' skills too, and open nothing. same-work opens only
# what lapsed.
_OUR_ROUTES = frozenset(
    """
    trivial fix grill to-spec to-tickets implement release incident foundations
    verification-before-completion using-git-worktrees finishing-a-development-branch
    receiving-code-review
    """.split()
)
_UPSTREAM_ROUTES = frozenset(
    """
    tdd diagnosing-bugs diagnose prototype resolving-merge-conflicts migrate-to-shoehorn
    grilling domain-modeling code-review research setup-pre-commit git-guardrails-claude-code
    """.split()
)
_UPSTREAM_USER_ONLY_ROUTES = frozenset(
    """
    implement implement-spec grill-me batch-grill-me grill-with-docs domain-model
    to-spec to-prd write-a-prd to-tickets to-issues to-plan prd-to-issues to-questionnaire
    triage github-triage wayfinder wayfinding decision-mapping improve-codebase-architecture
    setup-matt-pocock-skills setup-ts-deep-modules wizard
    """.split()
)


class Route:
    """A skill that declares a request, and a few words on when it fits."""

    __slots__ = ("name", "when")

    def __init__(self, name: str, when: str = "") -> None:
        self.name = name
        self.when = when

    def __repr__(self) -> str:
        return f"Route({self.name!r}, {self.when!r})"


def seams_routes(diagnosing: str | None = None, tdd: str | None = None) -> list[Route]:
    """The routes that a refusal offers. Name Matt Pocock's two where they are installed."""
    return [
        Route(diagnosing or "seams:fix", "something is broken, failing or slow"),
        Route("seams:grill", "a change of behaviour that is not agreed yet"),
        *([Route(tdd, "a contained change of behaviour that is agreed")] if tdd else []),
        Route("seams:implement", "building an agreed design or a ticket"),
        Route("seams:trivial", "a change with no effect, or housekeeping that the user asked for"),
    ]


def is_ours(skill: str, name: str) -> bool:
    """Whether a reported skill name is one of Seams', bare or in full."""
    return skill in (name, _OURS + name)


def is_upstream(skill: str, name: str) -> bool:
    return skill in (name, _UPSTREAM + name)


def is_route(skill: str, extra: Container[str] = ()) -> bool:
    if skill in extra or skill.removeprefix(_OURS) in _OUR_ROUTES:
        return True
    return skill.removeprefix(_UPSTREAM) in _UPSTREAM_ROUTES or is_user_only(skill)


def is_user_only(skill: str) -> bool:
    """Whether a typed name is a route that the model cannot invoke."""
    return skill.removeprefix(_UPSTREAM) in _UPSTREAM_USER_ONLY_ROUTES


def is_verification(skill: str) -> bool:
    return is_ours(skill, "verification-before-completion")


def only_trivial(declared: Iterable[str]) -> bool:
    """Whether trivial's limits hold. Verification is no route to build by, so it lifts none."""
    return all(is_ours(skill, "trivial") or is_verification(skill) for skill in declared)
