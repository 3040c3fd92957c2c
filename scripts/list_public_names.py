"""Rewrites the table of public modules in each package's README, from their `__all__`."""

from __future__ import annotations

import ast
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_HEADER = "| Module | What it is for | Names |\n|---|---|---|\n"
_TABLE = re.compile(re.escape(_HEADER) + r"(?:\|.*\n)*")


def public_modules(package: Path) -> dict[str, tuple[str, list[str]]]:
    """The first sentence and the `__all__` of each module that has no leading underscore."""
    found = {}
    for path in package.glob("src/*/**/*.py"):
        parts = path.relative_to(package / "src").with_suffix("").parts
        name = ".".join(parts).removesuffix(".__init__")
        if "._" in name:
            continue
        tree = ast.parse(path.read_bytes())
        assignments = (node for node in tree.body if isinstance(node, ast.Assign))
        lists = [node.value for node in assignments if ast.unparse(node.targets[0]) == "__all__"]
        purpose = re.split(r"(?<=\.)\s", ast.get_docstring(tree) or "")[0]
        found[name] = (" ".join(purpose.split()), ast.literal_eval(lists[0]) if lists else [])
    return dict(sorted(found.items()))


def readme_with_table(package: Path) -> str:
    table = _HEADER + "".join(
        f"| `{module}` | {purpose} | {', '.join(f'`{name}`' for name in names)} |\n"
        for module, (purpose, names) in public_modules(package).items()
        if names
    )
    readme = (package / "README.md").read_text("utf-8")
    if _TABLE.search(readme):
        return _TABLE.sub(lambda _: table, readme)
    return f"{readme}\n## Public modules\n\n{table}"


if __name__ == "__main__":
    for project in ROOT.glob("packages/*/pyproject.toml"):
        project.with_name("README.md").write_text(readme_with_table(project.parent), "utf-8")
