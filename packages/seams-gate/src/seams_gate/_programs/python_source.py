"""Reads an inline Python program with `ast`: does it write, run a command, or only read?"""

from __future__ import annotations

import ast
import warnings

from seams_gate._programs.rule import Opaque, Runs, Script, WritesInline
from seams_gate._shell.state import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Effects

_WRITERS = frozenset(
    [f"os.{name}" for name in ["chmod", "chown", "ftruncate", "link", "makedirs", "mkdir", "mkfifo", "remove", "removedirs", "rename", "renames", "replace", "rmdir", "symlink", "truncate", "unlink", "utime"]]
    + [f"shutil.{name}" for name in ["chown", "copy", "copy2", "copyfile", "copymode", "copystat", "copytree", "make_archive", "move", "rmtree", "unpack_archive"]]
    + ["urllib.request.urlretrieve", "logging.FileHandler", "shelve.open", "numpy.save", "numpy.savetxt", "numpy.savez", "torch.save", "joblib.dump", "cv2.imwrite", "venv.create"]
)  # fmt: skip
_WRITING_METHODS = frozenset(
    ["chmod", "extractall", "hardlink_to", "mkdir", "rmdir", "symlink_to", "touch", "unlink", "write_bytes", "write_text"]
)
_SAVING_METHODS = frozenset(
    ["save", "savefig", "to_csv", "to_excel", "to_json", "to_parquet", "to_pickle", "write_csv", "write_parquet"]
)
_OPENERS = ("open", "ZipFile", "TarFile", "GzipFile", "FileIO")
_WRITING_FLAGS = ("O_WRONLY", "O_RDWR", "O_CREAT", "O_TRUNC", "O_APPEND")
_SHELLS = ("os.system", "os.popen", "subprocess.", "os.exec", "os.spawn")
_STREAMS = ("/dev/null", "/dev/stdout", "/dev/stderr")
# A program that keeps to these, with no write above, is proven to read.
_HARMLESS_MODULES = frozenset(
    ["base64", "binascii", "bisect", "calendar", "collections", "csv", "datetime", "decimal", "difflib", "fnmatch", "fractions", "functools", "glob", "hashlib", "heapq", "html", "itertools", "json", "math", "os", "pathlib", "platform", "pprint", "random", "re", "shlex", "statistics", "string", "struct", "sys", "textwrap", "time", "tomllib", "unicodedata", "urllib.parse", "uuid", "os.path"]
)
_HARMLESS_IN_OS = frozenset(
    ["cpu_count", "environ", "getcwd", "getenv", "getpid", "linesep", "listdir", "name", "path", "scandir", "sep", "stat", "walk"]
)
_ESCAPES = frozenset(
    ["breakpoint", "compile", "eval", "exec", "getattr", "globals", "help", "locals", "modules", "setattr", "vars", "__import__", "__builtins__", "open", "rename", "replace", "os", "sys", "lchmod", "link_to", "copy_into", "move", "move_into"]
)


def python_effects(source: str) -> Effects:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source.translate({0: "__", 1: "_", 2: "__"}).lstrip(" "))
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return [Opaque("runs a program that this Python cannot parse")]
    program = _Program(tree)
    effects = list(program.effects())
    if UNKNOWN in source or not program.only_reads():
        effects.append(Opaque("runs an inline program that may do more than its text shows"))
    return effects


class _Program:
    def __init__(self, tree: ast.AST) -> None:
        self.nodes = list(ast.walk(tree))
        self.modules: set[str] = set()
        self.imported: dict[str, str] = {}
        self.starred: list[str] = []
        self.assigned: dict[str, ast.expr | None] = {}
        for node in self.nodes:
            if isinstance(node, ast.Import):
                self.modules.update(alias.name for alias in node.names)
                self.imported.update({a.asname: a.name for a in node.names if a.asname})
            elif isinstance(node, ast.ImportFrom):
                self.modules.add(node.module or ".")
                self.starred += [node.module or "" for alias in node.names if alias.name == "*"]
                self.imported.update(
                    {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
                )
            elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                name = node.targets[0].id
                self.assigned[name] = None if name in self.assigned else node.value

    def name_of(self, node: ast.AST) -> str:
        """The dotted name that an expression stands for, with imports undone."""
        if isinstance(node, ast.Attribute):
            return f"{self.name_of(node.value)}.{node.attr}"
        if isinstance(node, ast.Name):
            starred = (f"{m}.{node.id}" for m in self.starred if f"{m}.{node.id}" in _WRITERS)
            return self.imported.get(node.id) or next(starred, node.id)
        if isinstance(node, ast.Call) and isinstance(node.func, (ast.Name, ast.Attribute)):
            function = node.func.id if isinstance(node.func, ast.Name) else node.func.attr
            if function in ("__import__", "import_module") and node.args:
                return self.text_of(node.args[0])
            if function == "getattr" and len(node.args) > 1:
                return f"{self.name_of(node.args[0])}.{self.text_of(node.args[1])}"
        return ""

    def text_of(self, node: ast.AST | None, depth: int = 0) -> str:
        """A string or a path, as far as the program spells it out."""
        if depth > 4:
            return UNKNOWN
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return UNKNOWN if "\0" in node.value else node.value
        if isinstance(node, ast.Name):
            return self.text_of(self.assigned.get(node.id), depth + 1)
        if isinstance(node, ast.JoinedStr):
            return "".join(self.text_of(value, depth + 1) for value in node.values)
        if (
            isinstance(node, ast.Call)
            and self.name_of(node.func).endswith("Path")
            and len(node.args) == 1
        ):
            return self.text_of(node.args[0], depth + 1)
        if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Div)):
            sides = [self.text_of(side, depth + 1) for side in (node.left, node.right)]
            return ("/" if isinstance(node.op, ast.Div) else "").join(sides)
        return UNKNOWN

    def effects(self) -> Effects:
        for node in self.nodes:
            if isinstance(node, ast.Call):
                yield from self._call_effects(node)
        for node in self.nodes:  # also where a writer is only handed on, as to `map`
            if isinstance(node, (ast.Name, ast.Attribute, ast.Call)):
                name = self.name_of(node)
                last = name.rpartition(".")[2]
                is_method = isinstance(node, ast.Attribute) and last in _WRITING_METHODS
                if name in _WRITERS or is_method or last in _WRITING_FLAGS:
                    yield WritesInline()

    def _call_effects(self, call: ast.Call) -> Effects:
        name = self.name_of(call.func)
        last = name.rpartition(".")[2]
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        owner = call.func.value if isinstance(call.func, ast.Attribute) else None
        first = call.args[0] if call.args else keywords.get("file") or keywords.get("args")
        if name in _WRITERS:
            only_last = "copy" in last or "link" in last.removeprefix("unlink")
            yield self._writes(*call.args[only_last:2])
        elif owner and last in _WRITING_METHODS:
            yield self._writes(owner)
        elif last in _OPENERS:
            path, mode = self._opened(call)
            is_stream = self.text_of(path) in _STREAMS or self.name_of(path or call) == "os.devnull"
            is_descriptor = isinstance(path, ast.Constant) and isinstance(path.value, int)
            if set(mode.partition(":")[0]) & set("wax+") and not (is_stream or is_descriptor):
                yield self._writes(path)
        elif owner and first and last in ("rename", "replace") and _moves_a_path(call):
            yield self._writes(owner, first)
        elif (
            owner
            and last in _SAVING_METHODS
            and first
            and not self.name_of(first).startswith("sys.")
        ):
            if self.text_of(first) != UNKNOWN or last != "save":
                yield self._writes(first)
        elif name.startswith("fileinput.") and "inplace" in keywords:
            yield self._writes(first)
        elif name.startswith(_SHELLS) and first:
            yield from self._command(first, keywords)
        elif name == "exec" and UNKNOWN not in (source := self.text_of(first)):
            yield from python_effects(source) if isinstance(first, ast.Constant) else ()

    def _writes(self, *nodes: ast.AST | None) -> WritesInline:
        paths = [self.text_of(node) for node in nodes]
        return WritesInline(*(path for path in paths if UNKNOWN not in path))

    def _opened(self, call: ast.Call) -> tuple[ast.AST | None, str]:
        """The file and the mode of `open(file, mode)`, `gzip.open(...)` or `path.open(mode)`."""
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        operands: list[ast.AST] = list(call.args)
        if isinstance(call.func, ast.Attribute) and call.func.attr == "open":
            owner = self.name_of(call.func.value)
            if owner not in self.modules and not owner.endswith("Image") and owner != "builtins":
                operands.insert(0, call.func.value)
        mode = keywords.get("mode") or next(iter(operands[1:2]), None)
        has_hidden = None in keywords or any(isinstance(node, ast.Starred) for node in operands)
        text = self.text_of(mode) if mode or has_hidden else "r"
        is_mode = not text.partition(":")[0].strip("rwxabt+U|gz2")
        return next(iter(operands), keywords.get("file")), text if is_mode else UNKNOWN

    def _command(self, node: ast.AST, keywords: dict[str | None, ast.expr]) -> Effects:
        node = self.assigned.get(node.id) or node if isinstance(node, ast.Name) else node
        if isinstance(node, ast.Call) and self.name_of(node.func).endswith(".split"):
            node = node.args[0] if node.args else getattr(node.func, "value", node)
        command: Runs | Script
        if isinstance(node, (ast.List, ast.Tuple)):
            words = [
                "python" if self.name_of(e) == "sys.executable" else self.text_of(e)
                for e in node.elts
            ]
            command = Runs(words, keeps_status=False)
        else:
            command = Script(self.text_of(node), keeps_status=False)
        command.directory = self.text_of(keywords["cwd"]) if "cwd" in keywords else "."
        yield command

    def only_reads(self) -> bool:
        if self.starred or not self.modules <= _HARMLESS_MODULES:
            return False
        # Uses of a risky name that are plainly harmless: `open(path)`, `os.path`, `a.replace(b, c)`.
        cleared: set[ast.AST] = set()
        for node in self.nodes:
            if isinstance(node, ast.Call):
                name = self.name_of(node.func)
                is_reading = name.endswith("open") and not self._opened(node)[1].strip("rbt")
                if (
                    is_reading
                    or name == "re.compile"
                    or (name.endswith(".replace") and len(node.args) > 1)
                ):
                    cleared.add(node.func)
            elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                cleared.update([node.value] if node.value.id in ("os", "sys") else [])
        for node in self.nodes:
            if isinstance(node, (ast.Name, ast.Attribute)):
                module, _, member = self.name_of(node).partition(".")
                last = (member or module).rpartition(".")[2]
                if module == "os" and member and member.partition(".")[0] not in _HARMLESS_IN_OS:
                    return False
                is_risky = last in _ESCAPES or (
                    last.startswith("_") and last not in ("_", "__name__")
                )
                if is_risky and node not in cleared:
                    return False
        return True


def _moves_a_path(call: ast.Call) -> bool:
    """`Path.replace` takes one operand, `str.replace` two, and pandas takes a mapping."""
    is_other = isinstance(call.args[0], (ast.Dict, ast.Starred, ast.Lambda)) if call.args else True
    return len(call.args) == 1 and not call.keywords and not is_other
