"""Writes docs/programs.md from the classifier's rules. Run it after changing one."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from seams_gate._programs.index import BUILTINS, MODULES, READERS, rules_in

INTRODUCTION = """\
# Programs that the classifier knows

<!-- Made by scripts/list_programs.py from the rules. -->

A program that is not listed is `opaque`, unless it wraps a listed one or is given `--fix`,
`--write` or `--in-place`. [The classifier](classifier.md) says how these rules are used.

"Rewrites" means its operands, or the folder where it runs. "Installs" is a write that counts as
housekeeping. A row that writes, installs or generates does not with `--dry-run` or `--help`. In
brackets are a program's subcommands, where `-` stands for none.
"""


def listed(programs: Iterable[str]) -> str:
    return ", ".join(f"`{program}`" for program in sorted(programs))


def page() -> str:
    sections = [
        INTRODUCTION,
        f"## Readers\n\nThese change no file, whatever their arguments.\n\n{listed(READERS)}\n",
        f"## Builtins\n\nThese are followed as the shell runs them.\n\n{listed(BUILTINS)}\n",
    ]
    for module in sorted(MODULES):
        programs_by_rule: dict[str, list[str]] = {}
        for program, rule in sorted(rules_in(module).items()):
            if not rule.__doc__:
                raise SystemExit(f"Give the rule for {program} a docstring: it is its row here.")
            programs_by_rule.setdefault(rule.__doc__, []).append(program)
        rows = [f"| {listed(programs)} | {rule} |\n" for rule, programs in programs_by_rule.items()]
        sections.append(f"## `{module}`\n\n| Program | Rule |\n| --- | --- |\n{''.join(rows)}")
    return "\n".join(sections)


if __name__ == "__main__":
    (Path(__file__).resolve().parents[1] / "docs/programs.md").write_text(page(), encoding="utf-8")
