"""Every module of the product, parsed and not imported."""

import ast

from seams_testing.programs import ROOT

SOURCES = {
    ".".join(path.relative_to(src).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for src in (ROOT / "plugin/src", *ROOT.glob("packages/*/src"))
    for path in src.rglob("*.py")
}


def imports_in(tree):
    """Each (module, name) that is imported. The name is None for `import module`."""
    found = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            found += [(node.module or "", alias.name) for alias in node.names]
        elif isinstance(node, ast.Import):
            found += [(alias.name, None) for alias in node.names]
    return found
