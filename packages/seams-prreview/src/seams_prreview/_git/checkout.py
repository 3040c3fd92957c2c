"""One commit's files on disk, with a `.git` of their own that nothing else shares."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from seams_evidence.trials import remove_path
from seams_gate.text import listed
from seams_ledger import Document, SeamsError
from seams_prreview._git.private import ORIGIN, PrivateRepository, borrow_objects, read_refs

# For whoever runs git in the checkout with the user's own configuration. Newer gits also
# take hooks from there, whatever `hooksPath` says.
_CONFIG = """\
[core]
\trepositoryformatversion = 1
\thooksPath = /dev/null
\tfsmonitor = false
\tsymlinks = {symlinks}
[hook "post-index-change"]
\tenabled = false
[hook "post-checkout"]
\tenabled = false
[hook "reference-transaction"]
\tenabled = false
[extensions]
\tobjectformat = {object_format}
"""
_REMOTE = f'[remote "origin"]\n\turl = .git/origin\n\tfetch = +refs/heads/*:{ORIGIN}*\n'
_ATTRIBUTES = "* -filter !diff !merge\n"


class Checkout:
    """Without `symlinks`, a link is a plain file that names its target, so reading is safe."""

    def __init__(
        self, repository: PrivateRepository, commit: str, path: Path, *, symlinks: bool = True
    ) -> None:
        self.repository = repository
        self.commit = commit
        self.path = path
        self._symlinks = str(symlinks).lower()
        self._record = Document(f"{path}.json")

    def is_whole(self) -> bool:
        """False when it is absent or half made."""
        return self.path.is_dir() and "accepted" in self._record.read()

    def make(self) -> None:
        remove_checkout(self.path)
        self.path.mkdir(parents=True)
        self.restore()
        self._add_git_dir()
        strays = self._strays()
        if missing := [stray for stray in strays if stray.startswith("missing ")]:
            raise SeamsError(
                f"{self.commit[:12]} was not checked out whole ({listed(missing)}): "
                "see that its objects can be fetched, and run this again."
            )
        self._accept(strays)  # line endings, or names that differ only in case

    def restore(self) -> None:
        """Put back the commit's own files, leaving any others."""
        self._git("read-tree", "--reset", "-u", self.commit)

    def has(self, relative: str) -> bool:
        """Whether the commit has a file, checked out or not."""
        asked = self.repository.git(
            "cat-file", "-e", f"{self.commit}:{relative}", accept=(0, 1, 128)
        )
        return asked.returncode == 0

    def edited(self) -> set[str]:
        """The commit's files that are changed or gone."""
        return self._listing("--modified")

    def undo(self, paths: set[str]) -> None:
        if paths:
            self._git("checkout-index", "--force", "-z", "--stdin", stdin="\0".join(paths))

    def leftovers(self) -> set[str]:
        """What is edited or added. An added folder, even an empty one, is one entry."""
        return self._listing("--modified", "--others", "--directory")

    def discard(self, leftovers: set[str]) -> None:
        edited = leftovers & self.edited()
        for added in leftovers - edited:
            remove_path(self.path / added)
        self.undo(edited)

    def refuse_strays(self) -> None:
        accepted = self._record.read()["accepted"]
        if accepted is None:  # a check was killed here, and nobody knows what it left
            return
        if strays := [stray for stray in self._strays() if stray not in accepted]:
            raise SeamsError(
                f"{self.path} is not commit {self.commit[:12]} any more ({listed(strays)}), so no "
                "check runs: move probes to the review's probes folder, and delete this checkout, "
                "which is then made again."
            )

    def begin_use(self) -> None:
        self._accept(None)

    def end_use(self) -> None:
        """Accept what the checks themselves left, such as installed packages."""
        self._accept(self._strays())

    def _accept(self, strays: list[str] | None) -> None:
        with self._record as record:
            record["accepted"] = strays

    def _strays(self) -> list[str]:
        """Every difference from the commit. The commit's ignore rules hide nothing."""
        listed = self._git("ls-files", "-ztodm", "--directory", "--no-empty-directory")
        words = {"?": "added", "R": "missing", "C": "changed"}
        return [f"{words[entry[0]]} {entry[2:]}" for entry in listed]

    def _listing(self, *options: str) -> set[str]:
        return set(self._git("ls-files", "-z", *options))

    def _git(self, *arguments: str, stdin: str = "") -> list[str]:
        links = ("-c", f"core.symlinks={self._symlinks}")
        done = self.repository.git(*links, *arguments, tree=self.path, stdin=os.fsencode(stdin))
        return done.fields

    def _add_git_dir(self) -> None:
        """Its `origin` is a stand-in inside it, so a check can fetch, and a push goes nowhere."""
        git_dir, origin = self.path / ".git", self.path / ".git/origin"
        refs = read_refs(self.repository.path)
        served = {name.replace(ORIGIN, "refs/heads/", 1): commit for name, commit in refs.items()}
        served.pop("refs/heads/HEAD", None)
        object_format = "sha256" if len(self.commit) == 64 else "sha1"
        config = _CONFIG.format(symlinks=self._symlinks, object_format=object_format)
        for folder, names, more in ((git_dir, refs, _REMOTE), (origin, served, "")):
            borrow_objects(self.repository.path, folder, names)
            (folder / "config").write_text(config + more)
            (folder / "HEAD").write_text(f"{self.commit}\n")
        (git_dir / "info").mkdir()
        (git_dir / "info/attributes").write_text(_ATTRIBUTES)
        shutil.copy2(f"{self.path}.index", git_dir / "index")


def remove_checkout(path: Path) -> None:
    for companion in (".json", ".index", ".index.lock"):
        Path(f"{path}{companion}").unlink(missing_ok=True)
    remove_path(path)
