"""What may run of one pull request at one head.

It is kept beside the session ledger, which the gate never opens to the model, and not in the
evidence folder, which the model may write in.
"""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from seams_ledger import Document
from seams_ledger.files import private_folder, state_folder
from seams_ledger.sandboxed import outside_and_inside
from seams_prreview._evidence.review import Review

_RECORD = "reviews/permits.json"


@dataclass(frozen=True)
class Permits:
    """`trusted` comes from the forge. Each of the others is a yes of the user's."""

    trusted: bool = False
    run_untrusted: bool = False
    with_network: bool = False
    start_services: bool = False


def _record() -> Document:
    return Document(Path(private_folder(state_folder()), _RECORD))


def _key(review: Review) -> str:
    return f"{review.url}@{review.head}"


def read_permits(review: Review) -> Permits:
    """Inside a host's sandbox, what was recorded outside it counts too. The reverse does not."""
    outside = Path(outside_and_inside()[0])
    is_own = outside.is_dir() and outside.lstat().st_uid == os.getuid()
    earlier = Document(outside / _RECORD).read() if is_own else {}
    return Permits(**earlier.get(_key(review), {}) | _record().read().get(_key(review), {}))


def record_permits(review: Review, **permits: bool) -> None:
    with _record() as record:
        record.setdefault(_key(review), {}).update(permits)
