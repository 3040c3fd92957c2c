"""Reads an inline Python program with `ast`: does it write, run a command, or only read?"""

from __future__ import annotations

import ast
import re
import warnings

from seams_gate._line.nodes import names
from seams_gate._line.state import UNSHOWN
from seams_gate._programs.python_program import PATH_METHODS, Program
from seams_gate._programs.rule import Opaque, Runs, Script, WritesInline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Effects

_WRITERS = names(
    """os.chmod os.chown os.ftruncate os.link os.makedirs os.mkdir os.mkfifo os.remove os.removedirs
    os.rename os.renames os.replace os.rmdir os.symlink os.truncate os.unlink os.utime
    os.O_APPEND os.O_CREAT os.O_RDWR os.O_TRUNC os.O_WRONLY shutil.chown shutil.copy shutil.copy2
    shutil.copyfile shutil.copymode shutil.copystat shutil.copytree shutil.make_archive shutil.move
    shutil.rmtree shutil.unpack_archive cv2.imwrite joblib.dump logging.FileHandler numpy.save
    numpy.savetxt numpy.savez shelve.open torch.save urllib.request.urlretrieve venv.create"""
)
_SAVING_METHODS = names(
    "savefig to_csv to_excel to_json to_parquet to_pickle write_csv write_parquet"
)
_WRITE_SECOND = ("copy", "dump", "unpack_archive", "urlretrieve")
_MOVES = ("move", "rename", "renames", "replace")
_HOLE = "_not_shown_"  # stands for what the shell fills in, so that the program still parses
_OPENERS = ("open", "ZipFile", "TarFile", "GzipFile", "FileIO")
_SHELLS = ("os.system", "os.popen", "subprocess.")
_INSPECTORS = ("help", "print", "inspect.", "type", "callable")
_STREAMS = ("/dev/null", "/dev/stdout", "/dev/stderr")
_FILE_NAME = r"[\w./-]+\.[a-z]\w{0,4}"
_SQL_CHANGE = r"(?i)\s*(?:create(?! temp)|insert|update|delete|drop|alter)\b"


def python_effects(source: str) -> Effects:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source.translate({0: _HOLE, 1: "_", 2: _HOLE}).lstrip(" "))
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        yield Opaque("runs a program that this Python cannot parse")
        return
    program = Program(tree)
    for node in program.nodes:
        if isinstance(node, ast.Call):
            yield from _call_effects(program, node)
    if _hands_on_a_writer(program):
        yield WritesInline()
    if UNSHOWN in source or not program.keeps_to_reads():
        yield Opaque("runs an inline program that may do more than its text shows")


def _hands_on_a_writer(program: Program) -> bool:
    """Whether a writer is used without being called by name, as in `map(os.remove, paths)`."""
    only_inspected: set[ast.AST] = set()
    called = {node.func for node in program.nodes if isinstance(node, ast.Call)}
    for node in program.nodes:
        if isinstance(node, ast.Attribute):
            only_inspected.add(node.value)
        elif isinstance(node, ast.Call) and program.name_of(node.func).startswith(_INSPECTORS):
            only_inspected.update(node.args)
    return any(
        _is_writer(program, program.name_of(node)) or _is_path_method(program, node)
        for node in program.nodes
        if node not in called and (node not in only_inspected or isinstance(node, ast.Call))
    )


def _is_path_method(program: Program, node: ast.AST) -> bool:
    name = node.attr if isinstance(node, ast.Attribute) else ""
    return name in PATH_METHODS and name not in program.functions


def _is_writer(program: Program, name: str) -> bool:
    return name in _WRITERS or f"{program.starred}.{name}" in _WRITERS


def _call_effects(program: Program, call: ast.Call) -> Effects:
    name = program.name_of(call.func)
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    first = call.args[0] if call.args else keywords.get("args")
    if (written := _written_by(program, call, name)) is not None:
        paths = [program.text_of(node) for node in written]
        last = name.rpartition(".")[2]
        # A link, or a change of directory, lets a path lead somewhere else than it seems to.
        misleads = "link" in last.replace("unlink", "") or (
            program.changes_directory and not all(path.startswith("/") for path in paths)
        )
        paths = [UNSHOWN if _HOLE in path else path for path in paths] + [UNSHOWN] * misleads
        yield WritesInline(*paths, whole_tree=last in (*_MOVES, "rmtree"))
    elif name.startswith(_SHELLS) and first:
        command = _command(program, program.value_of(first))
        command.directory = program.text_of(keywords["cwd"]) if "cwd" in keywords else "."
        yield command
    elif name.startswith("os.execv") and call.args[1:]:
        yield _command(program, call.args[1])
    elif name in ("os.execl", "os.execlp"):
        yield _command(program, ast.List(call.args[1:]))
    elif name in ("exec", "eval") and isinstance(first, ast.Constant):
        yield from python_effects(program.text_of(first))


def _written_by(program: Program, call: ast.Call, name: str) -> list[ast.AST | None] | None:
    """The expressions for the paths that a call writes, or None if it writes none."""
    last = name.rpartition(".")[2]
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    first = call.args[0] if call.args else None
    if _is_writer(program, name):
        second = call.args[1] if call.args[1:] else None
        if last.startswith(_WRITE_SECOND) or name in ("os.link", "os.symlink", "torch.save"):
            return [second]
        return [first, second] if last in _MOVES else [first]
    if last in _OPENERS:
        path, mode = program.opened(call)
        writes = set(mode.partition(":")[0]) & set("wax+")
        return [path] if writes and not _is_stream(program, path) else None
    if name.startswith("fileinput.") and "inplace" in keywords:
        return [first]
    if name.startswith("tempfile.") and "dir" in keywords:
        return [keywords["dir"]]
    if name == "logging.basicConfig" and "filename" in keywords:
        return [keywords["filename"]]
    if name == "sqlite3.connect" and program.text_of(first) != ":memory:":
        texts = (program.text_of(node) for node in program.nodes if isinstance(node, ast.Constant))
        return [first] if any(re.match(_SQL_CHANGE, text) for text in texts) else None
    return (
        _written_by_method(program, call, call.func)
        if isinstance(call.func, ast.Attribute)
        else None
    )


def _written_by_method(
    program: Program, call: ast.Call, method: ast.Attribute
) -> list[ast.AST | None] | None:
    if _is_path_method(program, method):
        return [*call.args[:1]] if method.attr == "extractall" else [method.value]
    if not call.args:
        return None
    first = call.args[0]
    # `Path.replace` takes one operand, `str.replace` two, and pandas takes a mapping.
    is_one_path = len(call.args) == 1 and not isinstance(first, (ast.Dict, ast.Starred, ast.Lambda))
    is_table = "pandas" in program.modules and "pathlib" not in program.modules
    if method.attr in ("rename", "replace") and is_one_path and not (call.keywords or is_table):
        return [method.value, first]
    if method.attr == "extract" and {"zipfile", "tarfile"} & program.modules:
        return []
    if method.attr in _SAVING_METHODS and not _is_stream(program, first):
        return [first]
    is_tree = method.attr == "write" and any("ElementTree" in name for name in program.modules)
    if (method.attr == "save" or is_tree) and re.fullmatch(
        _FILE_NAME, program.text_of(first)[:300]
    ):
        return [first]
    return None


def _is_stream(program: Program, node: ast.AST | None) -> bool:
    """Whether what is written to is a standard stream, a descriptor or a buffer, and no file."""
    value = program.value_of(node) if node else None
    name = program.name_of(value.func if isinstance(value, ast.Call) else value)
    is_descriptor = isinstance(value, ast.Constant) and isinstance(value.value, int)
    is_named = name.startswith("sys.std") or name.endswith(("devnull", "BytesIO", "StringIO"))
    return is_descriptor or is_named or program.text_of(value) in _STREAMS


def _command(program: Program, node: ast.AST) -> Runs | Script:
    if isinstance(node, ast.Call) and program.name_of(node.func).endswith(".split"):
        node = node.args[0] if node.args else getattr(node.func, "value", node)
    if not isinstance(node, (ast.List, ast.Tuple)):
        return Script(program.text_of(node), keeps_status=False)
    argv = [
        "python" if program.name_of(word) == "sys.executable" else program.text_of(word)
        for word in node.elts
    ]
    return Runs(argv, keeps_status=False)
