"""The stable place where the installed bundle lives: `<config>/seams/marketplace`.

That path is a link to one folder of `bundles/`. Turning the link swaps a whole bundle at once.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

from seams_install._bundle import NOT_BUILT, Bundle
from seams_ledger import Document

_BUNDLES_KEPT = 3


class Shelf:
    def __init__(self, config: str) -> None:
        self.folder = Path(config, "seams")
        self.installed = Bundle(self.folder / "marketplace")
        self.record = Document(self.folder / "bundles/install.json")
        self._bundles = self.folder / "bundles"

    def holds(self, bundle: Bundle) -> bool:
        return self.installed.exists() and self.installed.digest() == bundle.digest()

    def current(self) -> Path | None:
        link = self.installed.marketplace
        return link.resolve() if link.is_symlink() else None

    def put(self, bundle: Bundle) -> None:
        self._bundles.mkdir(parents=True, exist_ok=True)
        copy = Path(tempfile.mkdtemp(prefix=f"{bundle.version}-", dir=self._bundles))
        leftovers = shutil.ignore_patterns(*NOT_BUILT)
        shutil.copytree(bundle.marketplace, copy, ignore=leftovers, dirs_exist_ok=True)
        os.utime(copy)
        self.turn_to(copy)

    def turn_to(self, copy: Path) -> None:
        self._take_in_folder()
        draft = self._bundles / "next"
        draft.unlink(missing_ok=True)
        draft.symlink_to(Path("bundles", copy.name))
        draft.replace(self.installed.marketplace)

    def _take_in_folder(self) -> None:
        """A backup tool may have restored the link as the folder that it pointed to."""
        place = self.installed.marketplace
        if place.is_dir() and not place.is_symlink():
            self._bundles.mkdir(exist_ok=True)
            place.replace(tempfile.mkdtemp(prefix="restored-", dir=self._bundles))

    def prune(self) -> None:
        """Keep a few earlier bundles, for the sessions that are still running from them."""
        copies = [path for path in self._bundles.iterdir() if path.is_dir()]
        for old in sorted(copies, key=lambda path: path.stat().st_mtime)[:-_BUNDLES_KEPT]:
            if old.resolve() != self.current():
                shutil.rmtree(old)

    def is_empty(self) -> bool:
        return not self._bundles.exists() and self.current() is None

    def clear(self) -> None:
        """Remove the bundles. What is the user's own, such as a learner's profile, stays."""
        self._take_in_folder()
        self.installed.marketplace.unlink(missing_ok=True)
        for folder in (self._bundles, self.folder / "data"):
            shutil.rmtree(folder, ignore_errors=True)
        with contextlib.suppress(OSError):
            self.folder.rmdir()
