"""What each colour is for in a light or a dark page, and what it must stand out against."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from seams_brand._colour import contrast, lightness, nearest_passing, with_lightness

MODES = ("light", "dark")
BASE_ROLES = ("background", "surface", "foreground", "muted", "divider", "control", "focus")
# WCAG 2.2 AA: criterion 1.4.3 for text of any size, and 1.4.11 for controls.
TEXT = 4.5
CONTROL = 3.0

_PAGE = ("background", "surface")
_HOVER_SHIFTS = (-0.05, 0.05, -0.035, 0.035, 0.25)  # the last is for near-black
_VISIBLE = 1.1  # the least contrast between a fill and its hover
_WHITE, _BLACK = "#ffffff", "#000000"


class Pair(NamedTuple):
    mode: str
    role: str
    against: str
    ratio: float
    needs: float

    @property
    def passes(self) -> bool:
        return self.ratio >= self.needs


class Shortfall(NamedTuple):
    """A colour that lacked contrast, its worst pair, and the nearest colour that has enough."""

    colour: str
    pair: Pair
    nearest: str | None


def families(colours: Iterable[str]) -> list[str]:
    """The colours that get roles of their own. Neutral serves the base roles."""
    return [name for name in colours if name != "neutral"]


def role_names(colours: Iterable[str]) -> list[str]:
    forms = ("{}", "{}-hover", "on-{}", "{}-subtle", "{}-text")
    return [*BASE_ROLES, *(form.format(name) for name in families(colours) for form in forms)]


class Theme:
    """One mode's roles. Each is settled against those before it.

    A derived colour that falls short moves to the nearest that passes. One that a person
    pinned never moves: it is a failure.
    """

    def __init__(
        self,
        mode: str,
        colours: Mapping[str, str],
        scales: Mapping[str, Mapping[int, str]],
        pinned: Mapping[str, str],
    ) -> None:
        self.mode = mode
        self.roles: dict[str, str] = {}
        self.pairs: list[Pair] = []
        self.moved: list[Shortfall] = []
        self.failures: list[Shortfall] = []
        self._pinned, self._scales = pinned, scales
        self._settle_base(families(colours))
        for name in families(colours):
            self._settle_family(name, colours[name])
        self.roles = {role: self.roles[role] for role in role_names(colours)}

    def _step(self, name: str, light: int, dark: int) -> str:
        return self._scales[name][light if self.mode == "light" else dark]

    def _settle_base(self, names: Sequence[str]) -> None:
        self._settle("background", [self._step("neutral", 50, 950)])
        self._settle("surface", [_shifted(self.roles["background"], 0.04)])
        for name in names:
            self._settle(f"{name}-subtle", [self._step(name, 100, 900)])
        under_text = dict.fromkeys((*_PAGE, *(f"{name}-subtle" for name in names)), TEXT)
        under_controls = dict.fromkeys(_PAGE, CONTROL)
        self._settle("foreground", [self._step("neutral", 950, 50)], under_text)
        self._settle("muted", [self._step("neutral", 700, 300)], under_text)
        self._settle("divider", [self._step("neutral", 200, 800)])
        self._settle("control", [self._step("neutral", 600, 500)], under_controls)
        self._settle("focus", [self._step("primary", 600, 400)], under_controls)

    def _settle_family(self, name: str, colour: str) -> None:
        under_controls = dict.fromkeys(_PAGE, CONTROL)
        # On a dark page, a fill that needs a white label leaves no room for a hover colour.
        is_too_deep = self.mode == "dark" and contrast(colour, _BLACK) < TEXT
        self._settle(name, [self._scales[name][400] if is_too_deep else colour], under_controls)
        fill = self.roles[name]
        hovers = [
            hover
            for hover in (_shifted(fill, by) for by in _HOVER_SHIFTS)
            if contrast(hover, fill) > _VISIBLE
            and all(contrast(hover, self.roles[under]) >= CONTROL for under in _PAGE)
        ]
        labels = [_WHITE, self._scales[name][950], _BLACK]
        labels.sort(key=lambda label: all(contrast(label, hover) < TEXT for hover in hovers))
        self._settle(f"on-{name}", labels, {name: TEXT})
        self._settle(f"{name}-hover", [*hovers, fill], {**under_controls, f"on-{name}": TEXT})
        under_text = dict.fromkeys((*_PAGE, f"{name}-subtle"), TEXT)
        self._settle(f"{name}-text", [self._step(name, 700, 300)], under_text)

    def _settle(
        self, role: str, choices: Sequence[str], needs: Mapping[str, float] | None = None
    ) -> None:
        def pairs(colour: str) -> list[Pair]:
            return [
                # Rounded down, as WCAG asks: 4.499 is not 4.5.
                Pair(self.mode, role, other, _two_places(contrast(colour, self.roles[other])), need)
                for other, need in (needs or {}).items()
            ]

        def passes(colour: str) -> bool:
            return all(pair.passes for pair in pairs(colour))

        if role in self._pinned:
            choices = [self._pinned[role]]
        colour = next(filter(passes, choices), choices[0])
        if not passes(colour):
            worst = min(pairs(colour), key=lambda pair: pair.ratio / pair.needs)
            nearest = nearest_passing(colour, passes)
            if nearest and role not in self._pinned:
                self.moved.append(Shortfall(colour, worst, nearest))
                colour = nearest
            else:
                self.failures.append(Shortfall(colour, worst, nearest))
        self.roles[role] = colour
        self.pairs += pairs(colour)


def _shifted(colour: str, by: float) -> str:
    return with_lightness(colour, lightness(colour) + by)


def _two_places(ratio: float) -> float:
    return math.floor(ratio * 100) / 100
