"""Late imports and `TYPE_CHECKING = False` stay in the modules that docs/architecture.md names."""

import ast
import re

from seams_testing.modules import SOURCES, imports_in
from seams_testing.programs import ROOT

SECTION = (ROOT / "docs/architecture.md").read_text().split("\n## The hot path\n")[1]
HOT = [
    f"{package}.{part}".removesuffix(".*")
    for package, parts in re.findall(
        r"(?m)^\| `(seams_\w+)` \| (.*) \|$", SECTION.split("\n## ")[0]
    )
    for part in re.findall(r"`(.+?)`", parts)
]
# pygit2 is installed on first use, and some Pythons have no ctypes.
MAY_BE_ABSENT = {"seams_prreview._git.objects", "seams_evidence._running.supervisor"}


def is_within(module, part):
    return f"{module}.__init__.".startswith(f"{part}.")


def defers_imports(tree):
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    assignments = (ast.unparse(node) for node in tree.body if isinstance(node, ast.Assign))
    return any(map(imports_in, functions)) or "TYPE_CHECKING = False" in assignments


def loaded_by_hooks():
    """Events' handlers and hosts' adapters are loaded by name, so each is a start."""
    starts = ("seams_plugin.entry", "seams_plugin.session", "seams_plugin.hosts")
    loaded, waiting = set(), [module for module in SOURCES if module.startswith(starts)]
    while waiting:
        if (module := waiting.pop()) in SOURCES and module not in loaded:
            loaded.add(module)
            waiting.append(module.rpartition(".")[0])
            for source, name in imports_in(SOURCES[module]):
                waiting += [source, f"{source}.{name}"]
    return loaded


def test_only_the_hot_path_defers_its_imports():
    deferring = {module for module, tree in SOURCES.items() if defers_imports(tree)}
    assert deferring >= MAY_BE_ABSENT
    strays = [m for m in deferring - MAY_BE_ABSENT if not any(is_within(m, p) for p in HOT)]
    assert not strays, (
        f"In {sorted(strays)}, import at the top. "
        'If a hook loads it, add it to the table under "The hot path" in docs/architecture.md.'
    )


def test_a_hook_can_load_each_part_that_is_called_hot():
    loaded = loaded_by_hooks()
    unused = [part for part in HOT if not any(is_within(module, part) for module in loaded)]
    assert not unused, f"No hook loads {unused}: take them out of docs/architecture.md."
