"""What the names and strings in a Python program stand for, as far as its text shows."""

from __future__ import annotations

import ast
import posixpath
from collections import Counter

from seams_gate._line.nodes import names
from seams_gate._line.state import UNSHOWN

# A program that keeps to these, and has no write, is proven to read.
_HARMLESS_MODULES = names(
    """base64 binascii bisect calendar collections csv datetime decimal difflib fnmatch fractions
    functools glob hashlib heapq html itertools json math os os.path pathlib platform pprint random
    re shlex statistics string struct sys textwrap time tomllib unicodedata urllib.parse uuid"""
)
_HARMLESS_IN_OS = names(
    "cpu_count environ getcwd getenv getpid linesep listdir name path scandir sep stat walk"
)
PATH_METHODS = names(
    "chmod extractall hardlink_to mkdir rmdir symlink_to touch unlink write_bytes write_text"
)
_RISKY = names(
    """breakpoint builtins codecs compile copy copy_into eval exec getattr globals help io lchmod
    link_to locals modules move move_into open os rename replace setattr sys vars"""
)


class Program:
    def __init__(self, tree: ast.AST) -> None:
        self.nodes = list(ast.walk(tree))
        self.modules: set[str] = set()
        self.functions = {node.name for node in self.nodes if isinstance(node, ast.FunctionDef)}
        self.starred = ""
        self._imported: dict[str, str] = {}
        for node in self.nodes:
            if isinstance(node, ast.Import):
                self.modules.update(alias.name for alias in node.names)
                self._imported.update({a.asname: a.name for a in node.names if a.asname})
            elif isinstance(node, ast.ImportFrom):
                self.modules.add(node.module or ".")
                for alias in node.names:
                    self._imported[alias.asname or alias.name] = f"{node.module}.{alias.name}"
                    self.starred = str(node.module) if alias.name == "*" else self.starred
        stored = Counter(
            n.id for n in self.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        )
        stored.update(node.arg for node in self.nodes if isinstance(node, ast.arg))
        self.changes_directory = any(
            "chdir" in str(getattr(node, "attr", getattr(node, "id", ""))) for node in self.nodes
        )
        self._assigned = {
            target.id: node.value
            for node in self.nodes
            if isinstance(node, ast.Assign)
            for target in node.targets
            if isinstance(target, ast.Name) and stored[target.id] == 1
        }

    def value_of(self, node: ast.AST) -> ast.AST:
        """What a name was given, if it was given something just once."""
        return self._assigned.get(node.id) or node if isinstance(node, ast.Name) else node

    def name_of(self, node: ast.AST | None) -> str:
        """The dotted name that an expression stands for, with imports undone."""
        if isinstance(node, ast.Attribute):
            return f"{self.name_of(node.value)}.{node.attr}"
        if isinstance(node, ast.Name):
            value = self.value_of(node)
            if isinstance(value, ast.Name):  # `o = open`
                node = value
            elif (
                isinstance(value, ast.Attribute) and getattr(value.value, "id", "") in self.modules
            ):
                return f"{getattr(value.value, 'id', '')}.{value.attr}"
            return self._imported.get(node.id, node.id)
        if isinstance(node, ast.Call) and node.args:
            function = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            if function in ("__import__", "import_module"):
                return self.text_of(node.args[0])
            if function == "getattr" and len(node.args) > 1:
                return f"{self.name_of(node.args[0])}.{self.text_of(node.args[1])}"
        return ""

    def text_of(self, node: ast.AST | None, depth: int = 0) -> str:
        """A string or a path, as far as the program spells it out."""
        if node is None or depth > 4:
            return UNSHOWN
        node = self.value_of(node)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return node.value.encode(errors="replace").decode()
        if isinstance(node, ast.JoinedStr):
            return "".join(self.text_of(value, depth + 1) for value in node.values)
        if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Div)):
            sides = [self.text_of(side, depth + 1) for side in (node.left, node.right)]
            return posixpath.join(*sides) if isinstance(node.op, ast.Div) else "".join(sides)
        if isinstance(node, ast.Call) and node.args:
            function = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            if function == "Path" or self.name_of(node.func) == "os.path.join":
                return posixpath.join(*(self.text_of(part, depth + 1) for part in node.args))
        return UNSHOWN

    def opened(self, call: ast.Call) -> tuple[ast.AST | None, str]:
        """The file and the mode of `open(file, mode)`, `gzip.open(...)` or `path.open(mode)`."""
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        operands: list[ast.AST] = list(call.args)
        if isinstance(call.func, ast.Attribute) and call.func.attr == "open":
            owner = self.name_of(call.func.value)
            if owner not in self.modules and owner not in ("io", "builtins", "codecs", "gzip"):
                operands.insert(0, call.func.value)
        mode = keywords.get("mode") or next(iter(operands[1:2]), None)
        has_hidden = None in keywords or any(isinstance(node, ast.Starred) for node in operands)
        choices = [mode.body, mode.orelse] if isinstance(mode, ast.IfExp) else [mode]
        text = "".join(map(self.text_of, choices)) if mode or has_hidden else "r"
        is_mode = not text.partition(":")[0].strip("rwxabt+U|gz2")
        return next(iter(operands), keywords.get("file")), text if is_mode else UNSHOWN

    def keeps_to_reads(self) -> bool:
        """Whether the program uses nothing by which it could write unseen."""
        if self.starred or not self.modules <= _HARMLESS_MODULES:
            return False
        cleared = {self._harmless_use(node) for node in self.nodes}
        for node in self.nodes:
            if isinstance(node, (ast.Name, ast.Attribute)):
                module, _, member = self.name_of(node).partition(".")
                last = (member or module).rpartition(".")[2]
                if module == "os" and member and member.partition(".")[0] not in _HARMLESS_IN_OS:
                    return False
                is_private = last.startswith("_") and last.strip("_") not in ("", "name")
                if (last in _RISKY or last in PATH_METHODS or is_private) and node not in cleared:
                    return False
        return True

    def _harmless_use(self, node: ast.AST) -> ast.AST | None:
        """The risky name in a plainly harmless use: `open(path)`, `os.sep`, `a.replace(b, c)`."""
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            return node.value if node.value.id in ("os", "sys") else None
        if not isinstance(node, ast.Call):
            return None
        name = self.name_of(node.func)
        is_reading = name.endswith("open") and not self.opened(node)[1].strip("rbt")
        is_text = name.endswith(".replace") and len(node.args) > 1 and "Path" not in name
        is_copy = name.endswith(".copy") and not node.args and not node.keywords
        return node.func if is_reading or is_text or is_copy or name == "re.compile" else None
