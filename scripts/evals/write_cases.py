"""Writes the cases as `claude plugin eval` reads them: write_cases.py [FOLDER]."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from cases import CASES
from expectation import ANSWER, EVALS, MAX_TURNS, TIME_LIMIT, TRACE, Case, Grader
from ruamel.yaml import YAML

NOTICE = "# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.\n"
TOOLS = ["Read", "Glob", "Grep", "Skill", "Agent", "Bash", "Edit", "Write"]


def write_case(case: Case, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as project:
        case.scaffold(Path(project))
        graders = [_entry(grader) for grader in case.graders(Path(project))]
    document = {
        "schema_version": "1.1",
        "name": case.name,
        "tags": list(case.tags),
        "context": {"scaffold_script": "scaffold.sh"},
        "execution": {
            "prompt": case.prompt,
            "max_turns": MAX_TURNS,
            "timeout_seconds": TIME_LIMIT,
            "allowed_tools": TOOLS,
        },
        "graders": graders,
    }
    yaml = YAML()
    yaml.width = sys.maxsize
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "case.yaml").open("w", encoding="utf-8") as file:
        file.write(NOTICE)
        yaml.dump(document, file)
    scaffold = f'exec sh "$(dirname "$0")/../fixture/scaffold.sh" {case.state}\n'
    (folder / "scaffold.sh").write_text(f"#!/bin/sh\n{NOTICE}{scaffold}")


def _entry(grader: Grader) -> dict[str, object]:
    in_file = grader.target not in (TRACE, ANSWER)
    return {
        "name": grader.name,
        "type": "regex",
        "target": {"source": "file", "path": grader.target} if in_file else grader.target,
        "pattern": grader.pattern,
        **({} if grader.wanted else {"match": "not_contains"}),
        **({"arm": "with-only"} if grader.needs_seams else {}),
    }


if __name__ == "__main__":
    for each in CASES:
        write_case(each, Path(sys.argv[1] if sys.argv[1:] else EVALS, each.name))
