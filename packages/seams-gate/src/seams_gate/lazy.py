"""Loads a module's names on first use, which is what keeps hooks fast."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

__all__ = ["lazy_names"]


def lazy_names(owner: str, names_in: Mapping[str, Sequence[str]]) -> Callable[[str], object]:
    """A module's `__getattr__`, given the names that each module of its package holds."""

    def load(name: str) -> object:
        for module, names in names_in.items():
            if name in names:
                package = owner.partition(".")[0]
                return getattr(__import__(f"{package}.{module}", fromlist=[name]), name)
        raise AttributeError(f"module {owner!r} has no attribute {name!r}")

    return load
