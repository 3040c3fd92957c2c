"""Reads brand.toml: what a person decided about the brand."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import tomli
from coloraide import Color

from seams_brand._colour import to_hex
from seams_brand._roles import BASE_ROLES, MODES, role_names

_MAX_BYTES = 100_000
_MAX_COLOURS = 16
_STATUS_COLOURS = {"success": "#178640", "warning": "#bb580c", "danger": "#d63834"}
_NEUTRAL_CHROMA = 0.015
_SYSTEM_FONTS = ("system-ui", "sans-serif")


class BrandError(ValueError):
    """The brand file cannot be used. The message names the field."""


@dataclass(frozen=True)
class Brand:
    """Colours are `#rrggbb`, and sizes are CSS pixels."""

    name: str
    words: tuple[str, ...]
    colours: Mapping[str, str]
    pinned: Mapping[str, Mapping[str, str]]
    fonts: Mapping[str, tuple[str, ...]]
    text_size: float
    text_ratio: float
    space_unit: float
    radius: float


def read_brand(path: Path) -> Brand:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise BrandError(f"it is over the limit of {_MAX_BYTES:,} bytes")
        return _brand(_Table(tomli.loads(path.read_text(encoding="utf-8-sig")), ""))
    except UnicodeDecodeError as error:
        raise BrandError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (BrandError, tomli.TOMLDecodeError) as error:
        raise BrandError(f"{path}: {error}.") from error


def _brand(top: _Table) -> Brand:
    top.allow(("name", "words", "colors", "type", "spacing", *MODES))
    type_, spacing = top.table("type"), top.table("spacing")
    type_.allow(("body", "heading", "mono", "size", "ratio"))
    spacing.allow(("unit", "radius"))
    name, colours = top.text("name"), _colours(top.table("colors"))
    pinned = {}
    for mode in MODES:
        roles = top.table(mode)
        roles.allow(role_names(colours))
        pinned[mode] = {role: roles.colour(role) for role in roles.fields}
    body = type_.names("body") or _SYSTEM_FONTS
    return Brand(
        name=name,
        words=top.names("words"),
        colours=colours,
        pinned=pinned,
        fonts={
            "body": body,
            "heading": type_.names("heading") or body,
            "mono": type_.names("mono") or ("ui-monospace", "monospace"),
        },
        text_size=type_.number("size", 16, 12, 24),
        text_ratio=type_.number("ratio", 1.25, 1.05, 1.7),
        space_unit=spacing.number("unit", 4, 2, 12),
        radius=spacing.number("radius", 6, 0, 64),
    )


def _colours(table: _Table) -> dict[str, str]:
    if len(table.fields) > _MAX_COLOURS:
        raise BrandError(f"colors has more than the limit of {_MAX_COLOURS}")
    for name in table.fields:
        if not re.fullmatch(r"[a-z][a-z0-9]{0,23}", name):
            raise BrandError(f"colors.{name!r} is not a name of small letters and digits")
        if name in (*BASE_ROLES, "on"):
            raise BrandError(f"colors.{name} is a role's name: set roles under [light] or [dark]")
    primary = table.colour("primary")
    tint = Color(primary).convert("oklch")
    neutral = to_hex(Color("oklch", [0.55, min(tint["c"], _NEUTRAL_CHROMA), tint["h"]]))
    given = {name: table.colour(name) for name in sorted(table.fields)}
    defaults = {**_STATUS_COLOURS, "neutral": neutral}
    own = {name: colour for name, colour in given.items() if name not in defaults}
    return {"primary": primary, **own, **defaults, **given}


@dataclass(frozen=True)
class _Table:
    fields: Mapping[str, object]
    prefix: str

    def allow(self, known: Collection[str]) -> None:
        for key in self.fields:
            if key not in known:
                close = get_close_matches(key, known, 1)
                hint = f"did you mean {close[0]}" if close else f"use {', '.join(known)}"
                raise BrandError(f"{self.prefix + key!r} is not a known field ({hint})")

    def table(self, key: str) -> _Table:
        value = self.fields.get(key, {})
        if not isinstance(value, dict):
            raise BrandError(f"{key} must be a table, written [{key}]")
        return _Table(value, f"{key}.")

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        if value is None:
            raise BrandError(f"{self.prefix}{key} is missing")
        if not isinstance(value, str) or not value.strip():
            raise BrandError(f"{self.prefix}{key} must be text in quotes, and not empty")
        return " ".join(value.split())

    def names(self, key: str) -> tuple[str, ...]:
        """A list, or one text with commas as in CSS."""
        value = self.fields.get(key, [])
        items = value.split(",") if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise BrandError(f"{self.prefix}{key} must be a list of text")
        return tuple(filter(None, (" ".join(item.split()).strip("'\"") for item in items)))

    def number(self, key: str, default: float, least: float, most: float) -> float:
        value = self.fields.get(key, default)
        if isinstance(value, bool) or not isinstance(value, (int, float)):
            raise BrandError(f"{self.prefix}{key} must be a number, with no quotes or unit")
        if not least <= value <= most:
            raise BrandError(f"{self.prefix}{key} is {value}, and must be from {least} to {most}")
        return value

    def colour(self, key: str) -> str:
        text = self.text(key)
        try:
            colour = Color(text)
        except ValueError:
            raise BrandError(
                f'{self.prefix}{key} is {text[:60]!r}, which is not a CSS colour such as "#0b5fff"'
            ) from None
        if colour.alpha(nans=False) < 1:
            raise BrandError(f"{self.prefix}{key} is see-through, so its contrast is unknown")
        return to_hex(colour)
