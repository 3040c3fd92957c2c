from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

TRUST = "trust"  # the name of the one fault that a sound install leaves to the user


@dataclass(frozen=True)
class Finding:
    """`fail` means that the gate would not hold; `warn`, that something else wants mending."""

    name: str
    status: Literal["ok", "note", "warn", "fail"]
    detail: str
    remedy: str = ""
