"""The system as CSS custom properties."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Union

from seams_brand._system import DesignSystem

# A selector or an at-rule holds more rules. A property holds its value.
Rules = Mapping[str, Union[str, "Rules"]]

# In quotes, these would name a font that nobody has.
_FONT_KEYWORDS = frozenset(
    """
    serif sans-serif monospace cursive fantasy math emoji system-ui ui-serif ui-sans-serif
    ui-monospace ui-rounded -apple-system blinkmacsystemfont
    """.split()
)


def colour_names(system: DesignSystem) -> list[str]:
    steps = [f"{name}-{step}" for name, scale in system.scales.items() for step in scale]
    return [*steps, *system.themes["light"].roles]


def token_rules(system: DesignSystem) -> Rules:
    """Dark follows the reader's setting, unless `data-theme` on any element says otherwise."""
    fixed = {
        f"--brand-color-{name}-{step}": colour
        for name, scale in system.scales.items()
        for step, colour in scale.items()
    }
    for name, fonts in system.brand.fonts.items():
        fixed[f"--brand-font-{name}"] = _font_list(fonts)
    for name, size in system.text.items():
        fixed[f"--brand-text-{name}"] = f"{size.rem:g}rem"
        fixed[f"--brand-leading-{name}"] = f"{size.line_height:g}"
    fixed |= {f"--brand-space-{step}": f"{rem:g}rem" for step, rem in system.space.items()}
    fixed |= {f"--brand-radius-{name}": f"{rem:g}rem" for name, rem in system.radius.items()}
    roles = {
        mode: {
            "color-scheme": mode,
            **{f"--brand-color-{role}": colour for role, colour in theme.roles.items()},
        }
        for mode, theme in system.themes.items()
    }
    return {
        ":root": fixed,
        ':root, [data-theme="light"]': roles["light"],
        '[data-theme="dark"]': roles["dark"],
        "@media (prefers-color-scheme: dark)": {':root:not([data-theme="light"])': roles["dark"]},
    }


def stylesheet(rules: Rules, indent: str = "") -> str:
    return "".join(
        f"{indent}{key}: {value};\n"
        if isinstance(value, str)
        else f"{indent}{key} {{\n{stylesheet(value, indent + '  ')}{indent}}}\n"
        for key, value in rules.items()
    )


def _font_list(fonts: Iterable[str]) -> str:
    return ", ".join(font if font.lower() in _FONT_KEYWORDS else _quoted(font) for font in fonts)


def _quoted(text: str) -> str:
    """Escapes all punctuation, so that it can end neither the string nor a page's <style>."""
    return '"' + re.sub(r"[^\w .-]", lambda found: f"\\{ord(found[0]):06x} ", text) + '"'
