"""What `seams prove` knows of each language. A new one is an entry in `LANGUAGES`.

The patterns see a file's shape: its comments are blank, and its strings are filled with `_`.
"""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

_NOTHING = r"(?!)"
_LOGGING = (
    r"(?:[@$\w]+(?:\(\))?(?:\.|->|::|\?\.))*[@$]?(?i:_*(?:\w*_)?s?log(?:ger|ging|rus)?|\w*logger"
    r"|tracing|console)(?:\(\))?(?:&?\.|->|::|\?\.)(?i:trace|debug|info|warn|error|exception"
    r"|critical|log|print|fine|severe|with)"
)
_OPERATOR_AT_END = r"(?:[,=/%&^.\\]|(?<!\+)\+|(?<!-)-|=>|\|\|| [*?:|<>])$"
_OPERATOR_AT_START = r"[.?:{]|&[&.]|\|\||[-+*/|<>] |[=!]=|(?:else|catch|finally|where|throws)\b"


class Language(NamedTuple):
    """lexers: Pygments' names. The next is tried when one cannot read a file.

    left_out: starts a statement that nobody should test.
    head: starts a declaration, such as a function's first line.
    condition_ends: what follows the condition of an `if`. Without it, that is in parentheses.
    negated, dropped: a condition and a statement, broken.
    empty: what a return is emptied to, in the order of trying.
    result, zeros: in a function's head its result types, and the empty value of each type.
    declares: starts a declaration whose value can be emptied.
    not_loaded: in a log, shows that the file FILE failed as it was compiled or loaded.
    """

    name: str
    lexers: tuple[str, ...]
    left_out: str
    head: str
    not_loaded: str = _NOTHING
    condition_ends: str = ""
    negated: str = "!({})"
    dropped: str = "{{ if (false) {{ {} }} }}"
    empty: tuple[str, ...] = ()
    result: str = _NOTHING
    zeros: Mapping[str, str] = MappingProxyType({})
    declares: str = _NOTHING
    goes_on: str = _OPERATOR_AT_END
    is_joined_by: str = _OPERATOR_AT_START
    has_generics: bool = True
    is_indented: bool = False
    returns_last_value: bool = False
    calls_without_brackets: bool = False


_PYTHON = Language(
    "python",
    ("python",),
    left_out=rf"(?:import|from|global|nonlocal|assert)\b|{_LOGGING}|__\w+__ *(?::.*)?\+?="
    r"|if (?:\w+\.)?TYPE_CHECKING\b|if __name__ *==|TYPE_CHECKING *=|raise NotImplementedError"
    r"|class \w+\(.*\b(?:Protocol|TypedDict)\b|@(?:\w+\.)?overload\s+|type \w+.*="
    r"|\w+ *: *(?:\w+\.)?TypeAlias\b|[\w.]+ *:[^=\n]+$(?<![,:(\[{])"
    r"|\w+ *= *(?:\w+\.)?(?:(?:TypeVar|ParamSpec|NewType|getLogger|get_logger)\("
    r"|(?:Union|Optional|Callable|Literal|[Tt]uple|[Dd]ict|[Ll]ist)\[)",
    head=r"(?:async )?def\b|class\b|@|\)(?: *->.*)?:$",
    not_loaded=r'FILE(?::\d+:|", line \d+,) in <module>|^(?:E +)?(?:Syntax|Indentation)Error',
    condition_ends=r":(?!=)|\b(?:else|for|if)\b",
    negated="not ({})",
    dropped="pass",
    empty=("None",),
    declares="",
    goes_on=r"\\$",
    is_joined_by=_NOTHING,
    has_generics=False,
    is_indented=True,
)
_JAVASCRIPT = Language(
    "javascript",
    ("javascript", "jsx"),
    left_out=rf"import\b(?!\(|\.)|export (?:type )?[{{*]|{_LOGGING}|(?:debug|assert)\(|@\w"
    r"|(?:const|let|var) (?:[\w$]+|\{[^{}]*\}) *= *require\(|require\("
    r"|(?:export )?(?:default )?(?:interface \w|type \w+ *[<=]|declare \w)"
    r"|(?:module\.)?exports(?:\.\w+)? *= *(?:[\w.]+|\{[\w\s,:]*\});?$",
    head=r"(?:export )?(?:default )?(?:abstract )?(?:async )?(?:function|class)\b"
    r"|(?!(?:if|for|while|switch|catch|return)\b)"
    r"(?:\w+ )*#?\w+(?:<.*>)? ?\((?:[^()]*\)(?::.*| ?\{))$"
    r"|(?:(?:public|private|protected|static|async|get|set) )+\w+.*\($|constructor\b|\).*\{$",
    not_loaded=r"^SyntaxError\b|at Object\.<anonymous> \(.*FILE:\d|^\s+at file:.*FILE:\d+:\d+\n"
    r"\s+at (?:async )?ModuleJob|\berror TS\d+|Exception during run|Transform failed",
    dropped=";",
    empty=("undefined",),
    declares=r"(?:export )?(?:const|let|var) ",
)
_TYPESCRIPT = _JAVASCRIPT._replace(lexers=("typescript", "tsx"))
_GO = Language(
    "go",
    ("go",),
    left_out=rf"(?:package|import|type)\b|{_LOGGING}|var _ ",
    head=r"func\b",
    not_loaded=r"\[(?:build|setup) failed\]",
    condition_ends=r"\{(?= *\n| )",
    dropped="if false {{ {} }}",
    result=r"\bfunc\b[^\n{]*?\((?:[^()]|\([^()]*\))*\) (\([^()]*\)|[^\s(){][^\n(){]*) $",
    zeros={
        r"u?int\d*|float\d+|byte|rune|time\.Duration": "0",
        "string": '""',
        "bool": "false",
        r"error|any|(?:\*|\[\]|map\[).*": "nil",
        r".+": r"*new(\g<0>)",
    },
    has_generics=False,
)
_RUST = Language(
    "rust",
    ("rust",),
    left_out=r"#\[(?:cfg\((?:all\()?test\b.*|(?:\w+::)?(?:rs)?test\b.*|bench)\]\s*(?:#\[.*\]\s*)*"
    r"|#!?\[|(?:pub(?:\(\w+\))? )?(?:use|type|struct|enum|extern crate|mod \w+;)(?!\w)"
    r"|(?:\w+::)?(?:trace|debug|info|warn|error|dbg|unreachable|debug_assert\w*)!",
    head=r"(?:pub(?:\(\w+\))? )?(?:(?:const|async|unsafe) )*(?:fn|impl|trait|mod|where)\b"
    r"|\).*\{$|[A-Z]\w*: ",
    not_loaded=r"^error: could not compile",
    condition_ends=r"\{|=>",
    dropped="if false {{ {} }}",
    empty=("Default::default()", "Ok(Default::default())"),
    returns_last_value=True,
)
_RUBY = Language(
    "ruby",
    ("ruby",),
    left_out=rf"(?:require|require_relative|autoload|include|extend|attr_\w+|sig)\b|{_LOGGING}"
    r"|(?:private|protected|public|module_function|private_constant)\b(?! def)"
    r"|raise NotImplementedError",
    head=r"(?:private )?(?:def|class|module)\b",
    not_loaded=r"FILE:\d+:in [`'](?:<top |<class:|<module:)|\(SyntaxError\)|syntax error",
    condition_ends=r"\b(?:then|do)\b",
    dropped="nil",
    empty=("nil",),
    declares="",
    goes_on=rf"{_OPERATOR_AT_END}|\b(?:and|or)$",
    is_joined_by=r"&?\.",
    has_generics=False,
    calls_without_brackets=True,
)
_JAVA = Language(
    "java",
    ("java",),
    left_out=rf"(?:package|import|assert)\b|{_LOGGING}|@\w+(?:\(.*\))?$|.*\bserialVersionUID\b",
    head=r"(?:public|protected|private|static|class|interface|enum|record)\b[^=]*$",
    not_loaded=r"COMPILATION ERROR|Compilation failed|ExceptionInInitializerError",
    result=r"(?<!new )\b(?!else|new)([\w.]+(?:<.*>|\[\])?) \w+\([^()]*\)[^(){};>]*$",
    zeros={"int|long|short|byte|char|float|double": "0", "boolean": "false", ".+": "null"},
)
_C = Language(
    "c",
    ("cpp",),
    left_out=r"# *(?!define \w+ +[-(\d])|(?:typedef|extern (?!\")|using|static_assert|assert)\b"
    rf"|{_LOGGING}|(?i:\w*_)?(?i:log|debug|trace)(?:_\w+)?\(|syslog\(|\(void\)|struct \w+\s*\{{",
    head=r"(?!(?:return|else|case|if|while|for|switch|do)\b)(?:[\w:<>()]+[ *&]+)+[\w:]+ ?\([^=]*$",
    not_loaded=r"^\S+: (?:fatal )?error: |undefined reference to",
    dropped="{{ if (0) {{ {} }} }}",
    empty=("0",),
)
LANGUAGES = {
    "py": _PYTHON,
    **dict.fromkeys(("js", "mjs", "cjs"), _JAVASCRIPT),
    "jsx": _JAVASCRIPT._replace(lexers=("jsx",)),
    **dict.fromkeys(("ts", "mts", "cts"), _TYPESCRIPT),
    "tsx": _TYPESCRIPT._replace(lexers=("tsx",)),
    "go": _GO,
    "rs": _RUST,
    "rb": _RUBY,
    "java": _JAVA,
    **dict.fromkeys(("c", "h", "cc", "cpp", "hpp"), _C),
}


def language_for(path: str) -> Language | None:
    return LANGUAGES.get(posixpath.splitext(path)[1][1:])
