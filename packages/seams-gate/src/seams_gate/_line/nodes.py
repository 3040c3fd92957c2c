"""The syntax tree of a shell command, and the limits on building one."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Union

    Part = Union[str, "Parameter", "Substitution"]
    Node = Union["Simple", "Compound"]

MAX_CHARACTERS = 2_000_000
MAX_DEPTH = 50
MAX_COMMANDS = 12_000
MAX_STEPS = 150_000
MAX_PROGRAM = 120_000
MAX_EXPANDED = 16_000_000


class UnreadableError(Exception):
    """The command cannot be judged. The message completes "the command ..."."""


def syntax_error(problem: str) -> UnreadableError:
    return UnreadableError(f"does not parse as bash: {problem}")


def past_limit(limit: int, unit: str) -> UnreadableError:
    return UnreadableError(f"is past the limit of {limit:,} {unit}")


class Budget:
    """What one command line has used of each limit. Together they bound the time that it takes."""

    __slots__ = ("commands", "depth", "expanded", "program", "steps")

    def __init__(self) -> None:
        self.commands = self.depth = self.expanded = self.program = self.steps = 0

    def spend(self, steps: int = 1) -> None:
        """A step is a word, an operator or an expansion, or work that takes about as long."""
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise past_limit(MAX_STEPS, "words, expansions and path lookups")

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise past_limit(MAX_DEPTH, "levels of nesting")

    def count_command(self) -> None:
        self.commands += 1
        if self.commands > MAX_COMMANDS:
            raise past_limit(MAX_COMMANDS, "commands")

    def count_expanded(self, characters: int) -> None:
        self.expanded += characters
        if self.expanded > MAX_EXPANDED:
            raise past_limit(MAX_EXPANDED, "characters of expanded text")

    def count_program(self, source: str) -> str:
        self.program += len(source)
        if self.program > MAX_PROGRAM:
            raise past_limit(MAX_PROGRAM, "characters of inline programs")
        return source


def names(text: str) -> frozenset[str]:
    """The words of a table that is written as text, which is shorter and loads faster."""
    return frozenset(text.split())


class Quoted(str):
    """Text that was quoted. A plain `str` among a word's parts was not."""

    __slots__ = ()


class Parameter:
    """`$name` or `${name...}`, where `rest` follows the name. Arithmetic has the name `((`."""

    __slots__ = ("name", "quoted", "rest")

    def __init__(self, name: str, rest: list[Part], quoted: bool) -> None:
        self.name = name
        self.rest = rest
        self.quoted = quoted


class Substitution:
    """`$(...)` or backticks, or with `is_file`, `<(...)` and `>(...)`."""

    __slots__ = ("body", "is_file", "quoted")

    def __init__(self, body: Node, quoted: bool, is_file: bool = False) -> None:
        self.body = body
        self.quoted = quoted
        self.is_file = is_file


class Word:
    """One word and its source. `items` are an array's; `document` is a here-document's body."""

    __slots__ = ("document", "items", "parts", "source")

    def __init__(self, parts: list[Part], source: str) -> None:
        self.parts = parts
        self.source = source
        self.items: list[Word] | None = None
        self.document: list[Part] | None = None


class Redirect:
    __slots__ = ("descriptor", "operator", "target")

    def __init__(self, descriptor: str, operator: str, target: Word) -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.target = target

    @property
    def source(self) -> str:
        gap = "" if self.operator.endswith(("&", "<<")) else " "
        return f"{self.descriptor}{self.operator}{gap}{self.target.source}"


class Simple:
    """Assignments and arguments, with their redirects."""

    __slots__ = ("redirects", "words")
    kind = "simple"

    def __init__(self) -> None:
        self.words: list[Word] = []
        self.redirects: list[Redirect] = []

    @property
    def source(self) -> str:
        return " ".join([w.source for w in self.words] + [r.source for r in self.redirects])


class Compound:
    """Any other command. By kind, its `children` and `words` are:

    sequence, pipeline, group, subshell, background, not, timed: the commands inside
    chain: the commands, with `&&` or `||` between each pair in `operators`
    if: condition, body, condition, body, ..., and perhaps a last body
    while, until: condition and body
    for: the body; the variable's name, then its values
    count: the body of `for ((...))`; the expression
    case: the branches; the subject and the patterns
    function: the body; the name
    test: nothing; the words of `[[...]]` or `((...))`
    """

    __slots__ = ("children", "kind", "operators", "redirects", "words")

    def __init__(self, kind: str, children: list[Node], words: list[Word] | None = None) -> None:
        self.kind = kind
        self.children = children
        self.words = words or []
        self.operators: list[str] = []
        self.redirects: list[Redirect] = []
