"""What packages may use of each other, read from their source. It takes a second or two."""

import ast
import re
import runpy

import pytest

from seams_testing.modules import SOURCES, imports_in
from seams_testing.programs import ROOT

LISTING = runpy.run_path(str(ROOT / "scripts/list_public_names.py"))
PACKAGES = sorted(path.parent for path in ROOT.glob("packages/*/pyproject.toml"))
PUBLIC = {
    module: names
    for package in PACKAGES
    for module, (_, names) in LISTING["public_modules"](package).items()
}
each_package = pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.name)


def sibling_imports(importer, tree):
    found = imports_in(tree)
    own = importer.partition(".")[0]
    return [(m, name) for m, name in found if m.startswith("seams_") and m.split(".")[0] != own]


def private_uses(importer, tree):
    for module, name in sibling_imports(importer, tree):
        if module not in PUBLIC:
            yield f"{importer} imports {module}, which is private: use a public module."
        elif name is None or f"{module}.{name}" in SOURCES:
            yield f"{importer} imports a whole module of {module}: import its names."
        elif name not in PUBLIC[module]:
            yield f"{importer} uses {name}: add it to the __all__ of {module}."


def test_siblings_use_only_public_names():
    faults = [fault for name, tree in SOURCES.items() for fault in private_uses(name, tree)]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "line",
    [
        "from seams_ledger._errors import SeamsError",
        "def late():\n from seams_ledger.files import os",
        "from seams_ledger import files",
        "import seams_ledger.files",
    ],
)
def test_a_private_use_would_be_noticed(line):
    assert len(list(private_uses("seams_facts.git", ast.parse(line)))) == 1


@each_package
def test_the_readme_lists_the_public_modules(package):
    is_current = (package / "README.md").read_text("utf-8") == LISTING["readme_with_table"](package)
    assert is_current, "Run `python scripts/list_public_names.py`, and commit the README."


def test_a_public_module_says_what_it_offers():
    silent = [module for module, names in PUBLIC.items() if "." in module and not names]
    assert not silent, "Give each an __all__, or start its name with an underscore."


@each_package
def test_a_package_declares_the_siblings_that_it_imports_by_range(package):
    own = package.name.replace("-", "_")
    imported = {
        module.split(".")[0].replace("_", "-")
        for name, tree in SOURCES.items()
        if name.split(".")[0] == own
        for module, _ in sibling_imports(name, tree)
    }
    ranges = re.findall(r'"(seams-\w+)>=[\d.]+,<[\d.]+"', (package / "pyproject.toml").read_text())
    assert imported <= set(ranges), f"Add the missing range to {package.name}/pyproject.toml."
