"""One page that shows the system, drawn with its own tokens."""

from __future__ import annotations

from html import escape

from seams_brand._css import stylesheet, token_rules
from seams_brand._roles import Theme, families
from seams_brand._system import DesignSystem

_STYLE = """\
* { box-sizing: border-box }
body, [data-theme] {
  background: var(--brand-color-background); color: var(--brand-color-foreground) }
body { max-width: 72rem; margin: auto; padding: var(--brand-space-4); overflow-wrap: anywhere;
  font: var(--brand-text-base) / var(--brand-leading-base) var(--brand-font-body) }
h1, h2, h3 { font-family: var(--brand-font-heading); line-height: 1.2 }
h1 { font-size: var(--brand-text-4xl); margin-bottom: 0 }
code { font: var(--brand-text-xs) var(--brand-font-mono) }
.muted { color: var(--brand-color-muted) }
.modes, .scale { display: grid; gap: var(--brand-space-2) }
.modes { grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)) }
.scale { grid-template-columns: repeat(auto-fill, minmax(4.5rem, 1fr)) }
.scale i, .bar { display: block; height: 2.5rem; border: 1px solid var(--brand-color-divider) }
.bar { height: 1rem; max-width: 100%; background: var(--brand-color-primary) }
[data-theme], .card, .note, button, input {
  border-radius: var(--brand-radius-md); padding: var(--brand-space-3) }
[data-theme], .card { border: 1px solid var(--brand-color-divider) }
.card { background: var(--brand-color-surface) }
.note { background: var(--subtle); color: var(--text); margin: var(--brand-space-2) 0 }
a { color: var(--brand-color-primary-text) }
button, input { font: inherit; padding-block: var(--brand-space-1); max-width: 100% }
button { background: var(--fill); color: var(--on); border: 0; margin: 0 .25rem .5rem 0 }
button:hover { background: var(--hover) }
input { background: none; color: inherit; border: 1px solid var(--brand-color-control) }
:focus-visible { outline: 2px solid var(--brand-color-focus); outline-offset: 2px }
table { width: 100%; border-collapse: collapse; font-size: var(--brand-text-sm) }
td, th { text-align: left; border-top: 1px solid var(--brand-color-divider) }
.size { margin: 0; white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
"""


def page(system: DesignSystem, comment: str) -> str:
    name = escape(system.brand.name)
    modes = "".join(_mode(theme, families(system.scales)) for theme in system.themes.values())
    scales = "".join(_scale(system, each) for each in system.scales)
    sizes = "".join(
        f'<p class="size" style="font-size: var(--brand-text-{step}); '
        f'line-height: var(--brand-leading-{step})">'
        f"<code>{step}, {size.rem:g}rem</code> {name}</p>\n"
        for step, size in system.text.items()
    )
    spaces = "".join(
        f"<code>{step}, {rem:g}rem</code>"
        f'<i class="bar" style="width: var(--brand-space-{step})"></i>\n'
        for step, rem in system.space.items()
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<!-- {comment} -->
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{name}: design system</title>
<style>
{stylesheet(token_rules(system))}{_STYLE}</style>
<main>
<h1>{name}</h1>
<p class="muted">{escape(", ".join(system.brand.words))}</p>
<h2>Roles</h2>
<div class="modes">
{modes}</div>
<h2>Colour scales</h2>
{scales}<h2>Type</h2>
{sizes}<h2>Spacing</h2>
{spaces}</main>
</html>
"""


def _mode(theme: Theme, names: list[str]) -> str:
    buttons = "".join(
        f'<button style="--fill: var(--brand-color-{name}); --on: var(--brand-color-on-{name}); '
        f'--hover: var(--brand-color-{name}-hover)">{name}</button>\n'
        for name in names
    )
    notes = "".join(
        f'<p class="note" style="--subtle: var(--brand-color-{name}-subtle); '
        f'--text: var(--brand-color-{name}-text)">{name}-text on {name}-subtle</p>\n'
        for name in names
    )
    rows = "".join(
        f"<tr><td>{pair.role}<td>{pair.against}<td>{pair.ratio:.2f}<td>{pair.needs:g}\n"
        for pair in theme.pairs
    )
    passing = sum(pair.passes for pair in theme.pairs)
    return f"""<section data-theme="{theme.mode}">
<div class="card">
<h3>{theme.mode.title()}</h3>
<p>Text on a surface, <span class="muted">quieter text</span> and <a href="#">a link</a>.</p>
<p><label>A field <input value="with its value"></label></p>
{buttons}</div>
{notes}<details><summary>{passing} of {len(theme.pairs)} pairs meet WCAG 2.2 AA</summary>
<table><tr><th>Role<th>Against<th>Contrast<th>Needs
{rows}</table></details>
</section>
"""


def _scale(system: DesignSystem, name: str) -> str:
    swatches = "".join(
        f'<div><i style="background: var(--brand-color-{name}-{step})"></i>'
        f"<code>{step}<br>{colour}</code></div>\n"
        for step, colour in system.scales[name].items()
    )
    return f'<h3>{name}</h3>\n<div class="scale">\n{swatches}</div>\n'
