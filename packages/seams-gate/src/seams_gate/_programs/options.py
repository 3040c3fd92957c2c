"""The one option parser that every rule uses."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Options:
    """A program's arguments, split into options and operands.

    `known` lists, with spaces between, the options that parsing must know of: `-o=` and
    `--output=` take a value, `-i?` takes one only if it is attached, `--pair==` takes two, and a
    name alone is a flag that is no abbreviation of a longer one. Any other option is a flag.

    in_order: the first operand ends the options, as for a wrapper or before a subcommand.
    abbreviates: `--in-pl` stands for `--in-place`, as in GNU tools and git.
    clusters: `-ab` is `-a -b`. Go's and Java's tools have long options with one dash instead.
    """

    __slots__ = ("_abbreviates", "_known", "after_dashes", "given", "operands")

    def __init__(
        self,
        args: Sequence[str],
        known: str = "",
        *,
        in_order: bool = False,
        abbreviates: bool = False,
        clusters: bool = True,
    ) -> None:
        self._known = f" {known} "
        self._abbreviates = abbreviates
        self.given: list[tuple[str, str | None]] = []
        self.operands: list[str] = []
        self.after_dashes: list[str] | None = None
        waiting = list(reversed(args))
        while waiting:
            word = waiting.pop()
            if word == "--":
                self.after_dashes = waiting[::-1]
                self.operands += self.after_dashes
                return
            if not word.startswith("-") or word == "-":
                self.operands.append(word)
                if in_order:
                    self.operands += waiting[::-1]
                    return
            elif word[1] == "-" or not clusters or self._is_known(word.partition("=")[0], 3):
                self._long(word, waiting)
            else:
                self._cluster(word, waiting)

    def _is_known(self, name: str, shortest: int = 0) -> bool:
        known = self._known
        return len(name) >= shortest and (f" {name} " in known or f" {name}=" in known)

    def _long(self, word: str, waiting: list[str]) -> None:
        name, equals, value = word.partition("=")
        if self._abbreviates and not self._is_known(name) and f" {name}" in self._known:
            name += self._known.partition(f" {name}")[2].partition(" ")[0].rstrip("=?")
        if not equals and waiting and f" {name}=" in self._known:
            equals, value = "=", waiting.pop()
            if waiting and f" {name}== " in self._known:
                waiting.pop()
        self.given.append((name, value if equals else None))

    def _cluster(self, word: str, waiting: list[str]) -> None:
        for position, letter in enumerate(word[1:40], 2):
            name, attached = f"-{letter}", word[position:]
            if f" {name}= " in self._known:
                self.given.append((name, attached or (waiting.pop() if waiting else "")))
                return
            if f" {name}? " in self._known:
                self.given.append((name, attached or None))
                return
            self.given.append((name, None))

    def _matching(self, names: str) -> list[str | None]:
        wanted = f" {names} "
        return [
            value
            for name, value in self.given
            if f" {name} " in wanted
            or (
                self._abbreviates
                and name[1] == "-"
                and f" {name}" in wanted
                and self._is_short(name)
            )
        ]

    def _is_short(self, name: str) -> bool:
        return len(name) > 3 and not self._is_known(name)

    def has(self, names: str) -> bool:
        """Whether any of these options is given, other than as `--name=false`."""
        return any(value != "false" for value in self._matching(names))

    def values(self, names: str) -> list[str]:
        return [value for value in self._matching(names) if value is not None]

    def value(self, names: str, default: str = "") -> str:
        """The last value given to any of these options."""
        return (self.values(names) or [default])[-1]

    def outputs(self, names: str) -> list[str]:
        """The files named by these options. `-` is standard output."""
        return files(self.values(names))


def files(operands: Sequence[str]) -> list[str]:
    return [operand for operand in operands if operand not in ("-", "")]
