"""`seams brand`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

import click

from seams_brand._brand import BrandError, read_brand
from seams_brand._files import render_files, state_of, write
from seams_brand._roles import Shortfall
from seams_brand._system import DesignSystem, design

__all__ = ["brand"]


@click.command()
@click.argument(
    "file", default="brand/brand.toml", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file is not up to date.")
@click.option("--force", is_flag=True, help="Overwrite generated files that someone edited.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def brand(file: Path, check: bool, force: bool, as_json: bool) -> None:
    """Turn a brand's colours into design tokens.

    FILE is brand/brand.toml unless you name another. Beside it, this writes CSS custom
    properties, a Tailwind 4 theme, a Tailwind 3 preset, W3C design tokens and a preview page.
    Every pair of colours for text and controls is checked against WCAG 2.2 AA.

    \b
    The least that FILE holds:
      name = "Harbour"
      [colors]
      primary = "#0b5fff"

    \b
    Example:
      seams brand
    """
    try:
        system = design(read_brand(file))
    except BrandError as error:
        raise click.BadParameter(str(error), param_hint="FILE") from error
    texts = {file.parent / name: text for name, text in render_files(system).items()}
    states: dict[Path, str] = {path: state_of(path, text) for path, text in texts.items()}
    # One set of files: if any must stay as it is, they all do, and so still agree.
    if not (check or system.failures or ("edited" in states.values() and not force)):
        for path in [path for path, state in states.items() if state != "current"]:
            write(path, texts[path])
            states[path] = "written"
    is_done = not system.failures and set(states.values()) <= {"current", "written"}
    click.echo(_json(system, states) if as_json else "\n".join(_lines(system, states, file)))
    click.get_current_context().exit(0 if is_done else 1)


def _lines(system: DesignSystem, states: Mapping[Path, str], file: Path) -> Iterator[str]:
    passing = sum(pair.passes for pair in system.pairs)
    yield f"{passing} of {len(system.pairs)} pairs of colours meet WCAG 2.2 AA."
    for moved in system.moved:
        role = moved.pair.role
        steps = [step for step, each in system.scales.get(role, {}).items() if each == moved.colour]
        kept = f" The exact colour is {role}-{steps[0]}." if steps else ""
        yield f"Adjusted {_described(moved)}, so it is {moved.nearest}.{kept}"
    for failure in system.failures:
        advice = f"The nearest colour that passes is {failure.nearest}."
        lack = "No colour passes on all its backgrounds: make those more alike."
        yield f"Fails: {_described(failure)}. {advice if failure.nearest else lack}"
    if system.failures:
        yield f"Nothing was written. Change the roles under [light] or [dark] in {file}."
        return
    yield from (f"  {state:9}{path}" for path, state in states.items())
    if "edited" in states.values():
        yield (
            f"Nothing was written, to keep the edits. Move them to {file} or to a file of your "
            "own, then overwrite with --force."
        )
    elif {"missing", "outdated"} & set(states.values()):
        yield "Run it without --check to bring them up to date."


def _described(shortfall: Shortfall) -> str:
    pair = shortfall.pair
    return (
        f"{pair.mode}.{pair.role}: {shortfall.colour} has a contrast of {pair.ratio:.2f} "
        f"against {pair.against}, and needs {pair.needs:g}"
    )


def _json(system: DesignSystem, states: Mapping[Path, str]) -> str:
    def fields(each: Shortfall) -> dict[str, object]:
        return {**each.pair._asdict(), "color": each.colour, "nearest": each.nearest}

    report = {
        "version": 1,
        "files": [{"path": str(path), "state": state} for path, state in states.items()],
        "pairs": [{**pair._asdict(), "passes": pair.passes} for pair in system.pairs],
        "adjusted": [fields(each) for each in system.moved],
        "failures": [fields(each) for each in system.failures],
    }
    return json.dumps(report, indent=2)
