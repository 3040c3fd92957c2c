"""Colour arithmetic. Every result is `#rrggbb`, so the colour checked is the colour shipped."""

from __future__ import annotations

from collections.abc import Callable

from coloraide import Color

# Each step's OKLCH lightness, and its share of the scale's strongest chroma.
_STEPS = {
    50: (0.975, 0.10),
    100: (0.945, 0.20),
    200: (0.89, 0.38),
    300: (0.82, 0.60),
    400: (0.73, 0.84),
    500: (0.64, 0.98),
    600: (0.55, 1.0),
    700: (0.47, 0.90),
    800: (0.39, 0.74),
    900: (0.31, 0.56),
    950: (0.23, 0.40),
}


def to_hex(colour: Color) -> str:
    """A colour outside sRGB gives up chroma, and keeps its lightness and hue."""
    return colour.convert("srgb").fit(method="raytrace", pspace="oklch").to_string(hex=True)


def lightness(colour: str) -> float:
    return Color(colour).get("oklch.l")


def with_lightness(colour: str, wanted: float) -> str:
    return to_hex(Color(colour).convert("oklch").set("l", min(max(wanted, 0), 1)))


def contrast(one: str, other: str) -> float:
    """The ratio of WCAG 2.1, which 2.2 keeps."""
    return Color(one).contrast(other, method="wcag21")


def scale(colour: str) -> dict[int, str]:
    """Eleven steps of one hue. The colour itself is the step nearest to it in lightness."""
    own_lightness, chroma, hue = Color(colour).convert("oklch").coords(nans=False)
    own_step = min(_STEPS, key=lambda step: abs(_STEPS[step][0] - own_lightness))
    # Without a limit, a pale tint would turn garish in the middle of its scale.
    limit = min(chroma * 2.5, max(chroma, 0.17))
    steps = {
        step: to_hex(Color("oklch", [light, min(chroma * share / _STEPS[own_step][1], limit), hue]))
        for step, (light, share) in _STEPS.items()
    }
    return {**steps, own_step: colour}


def nearest_passing(colour: str, passes: Callable[[str], bool]) -> str | None:
    """The colour of the same hue that passes with the least change in lightness, if any does."""
    start = lightness(colour)
    for hundredths in range(1, 101):
        for direction in (-0.01, 0.01):
            good = start + hundredths * direction
            bad = good - direction
            if 0 <= bad <= 1 and passes(with_lightness(colour, good)):
                for _ in range(4):
                    middle = (good + bad) / 2
                    is_good = passes(with_lightness(colour, middle))
                    good, bad = (middle, bad) if is_good else (good, middle)
                return with_lightness(colour, good)
    return None
