"""The system as a Tailwind 4 theme and a Tailwind 3 preset. Both give the same classes."""

from __future__ import annotations

import json

from seams_brand._css import colour_names, stylesheet, token_rules
from seams_brand._system import DesignSystem

# Tailwind takes a page's default font from `sans`.
_FONTS = {"sans": "body", "heading": "heading", "mono": "mono"}
# Tailwind 4 multiplies one unit. Tailwind 3 needs each of its steps restated.
_SPACING_STEPS = (0.5, 1.5, 2.5, 3.5, *range(1, 13), 14, *range(16, 65, 4), 72, 80, 96)
# A bare var() would lose classes such as `bg-primary/50` in Tailwind 3.
_SEE_THROUGH = "color-mix(in srgb, var(--brand-color-{}) calc(<alpha-value> * 100%), transparent)"


def theme(system: DesignSystem) -> str:
    values = {f"--color-{name}": f"var(--brand-color-{name})" for name in colour_names(system)}
    values |= {f"--font-{key}": f"var(--brand-font-{name})" for key, name in _FONTS.items()}
    for name in system.text:
        values[f"--text-{name}"] = f"var(--brand-text-{name})"
        values[f"--text-{name}--line-height"] = f"var(--brand-leading-{name})"
    values["--spacing"] = "var(--brand-space-1)"
    values |= {f"--radius-{name}": f"var(--brand-radius-{name})" for name in system.radius}
    # `inline` makes a class read the role where it is used, so `data-theme` works on any element.
    return '@import "./tokens.css";\n\n' + stylesheet({"@theme inline": values})


def preset(system: DesignSystem) -> str:
    extend = {
        "colors": {name: _SEE_THROUGH.format(name) for name in colour_names(system)},
        "fontFamily": {key: f"var(--brand-font-{name})" for key, name in _FONTS.items()},
        "fontSize": {
            name: [f"var(--brand-text-{name})", f"var(--brand-leading-{name})"]
            for name in system.text
        },
        "spacing": {step: f"calc(var(--brand-space-1) * {step})" for step in _SPACING_STEPS},
        "borderRadius": {name: f"var(--brand-radius-{name})" for name in system.radius},
    }
    return (
        f"const tokens = {json.dumps(token_rules(system), indent=2)};\n\n"
        f"const extend = {json.dumps(extend, indent=2)};\n\n"
        "module.exports = { theme: { extend }, plugins: [({ addBase }) => addBase(tokens)] };\n"
    )
