"""The whole design system, worked out from a brand."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from seams_brand._brand import Brand
from seams_brand._colour import scale
from seams_brand._roles import MODES, Pair, Shortfall, Theme

# Each size's power of the ratio, and its line height. Half steps keep small text readable.
_TEXT_STEPS = {
    "xs": (-1, 1.5),
    "sm": (-0.5, 1.5),
    "base": (0, 1.5),
    "lg": (0.5, 1.5),
    "xl": (1, 1.4),
    "2xl": (2, 1.3),
    "3xl": (3, 1.2),
    "4xl": (4, 1.15),
    "5xl": (5, 1.1),
    "6xl": (6, 1.1),
}
_SPACE_STEPS = (1, 2, 3, 4, 6, 8, 12, 16, 24)
_RADIUS_STEPS = {"sm": 0.5, "md": 1, "lg": 1.5, "xl": 2}


class TextSize(NamedTuple):
    rem: float
    line_height: float


@dataclass(frozen=True)
class DesignSystem:
    """Sizes are in rem, so that they follow the reader's own font size."""

    brand: Brand
    scales: Mapping[str, Mapping[int, str]]
    themes: Mapping[str, Theme]
    text: Mapping[str, TextSize]
    space: Mapping[int, float]
    radius: Mapping[str, float]

    @property
    def pairs(self) -> list[Pair]:
        return [pair for theme in self.themes.values() for pair in theme.pairs]

    @property
    def moved(self) -> list[Shortfall]:
        return [each for theme in self.themes.values() for each in theme.moved]

    @property
    def failures(self) -> list[Shortfall]:
        return [each for theme in self.themes.values() for each in theme.failures]


def design(brand: Brand) -> DesignSystem:
    scales = {name: scale(colour) for name, colour in brand.colours.items()}
    return DesignSystem(
        brand=brand,
        scales=scales,
        themes={mode: Theme(mode, brand.colours, scales, brand.pinned[mode]) for mode in MODES},
        text={
            name: TextSize(_rem(brand.text_size * brand.text_ratio**power), line_height)
            for name, (power, line_height) in _TEXT_STEPS.items()
        },
        space={step: _rem(step * brand.space_unit) for step in _SPACE_STEPS},
        radius={name: _rem(times * brand.radius) for name, times in _RADIUS_STEPS.items()},
    )


def _rem(pixels: float) -> float:
    return round(pixels / 16, 4)
