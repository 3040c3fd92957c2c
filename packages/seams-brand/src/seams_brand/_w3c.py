"""The system in the W3C Design Tokens format, edition 2025.10."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import Any

from coloraide import Color

from seams_brand._system import DesignSystem


def tokens(system: DesignSystem, description: str) -> str:
    scales = {name: _group("color", scale, _colour) for name, scale in system.scales.items()}
    sizes = system.text.items()
    document = {
        "$description": description,
        "color": scales,
        **{mode: _group("color", theme.roles, _colour) for mode, theme in system.themes.items()},
        "font": _group("fontFamily", system.brand.fonts, list),
        "text": _group("dimension", {name: size.rem for name, size in sizes}, _rem),
        "leading": _group("number", {name: size.line_height for name, size in sizes}, float),
        "space": _group("dimension", system.space, _rem),
        "radius": _group("dimension", system.radius, _rem),
    }
    return json.dumps(document, indent=2) + "\n"


def _group(kind: str, values: Mapping[Any, Any], form: Callable[[Any], object]) -> object:
    return {"$type": kind, **{name: {"$value": form(value)} for name, value in values.items()}}


def _colour(colour: str) -> object:
    components = [round(part, 5) for part in Color(colour).coords()]
    return {"colorSpace": "srgb", "components": components, "hex": colour}


def _rem(value: float) -> object:
    return {"value": value, "unit": "rem"}
