"""The conditions that both sides run under. They are the same, or a difference proves nothing."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field

from seams_evidence.running import newest_bash
from seams_prreview._checks.slots import default_slots


@dataclass(frozen=True)
class Conditions:
    """In the sandbox only installs reach the network, unless `network` is set."""

    sandboxed: bool = False
    network: bool = False
    timeout: float | None = None
    slots: int | None = None
    bash: tuple[str, str] = field(default_factory=newest_bash)

    @property
    def slot_count(self) -> int:
        return self.slots or default_slots()

    @property
    def key(self) -> str:
        """Runs under conditions with the same key can stand in for each other."""
        deciding = (self.sandboxed, self.sandboxed and self.network, self.bash)
        return hashlib.sha256(repr(deciding).encode()).hexdigest()[:6]
