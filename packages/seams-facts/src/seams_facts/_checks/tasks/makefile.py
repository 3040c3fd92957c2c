"""Reads a Makefile without make, since even `make -n` runs `$(shell ...)`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from seams_facts._checks.tasks.task import RUNNERS_VALUE
from seams_facts._checks.tree import Tree, UnresolvedError, joined

_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s+)*([^\s:=#]+?)\s*(:{0,3}=|[?+!]=)\s*(.*)")
_CONDITION = re.compile(r"(else\s+)?(ifn?eq|ifn?def)\b\s*(.*)")
_BUILT_IN = {"MAKE": "make", "CC": "cc", "CXX": "c++", "AR": "ar", "RM": "rm -f", "HOME": "${HOME}"}
_MOST_EXPANSIONS = 200_000
_LONGEST_VALUE = 100_000


@dataclass
class Rule:
    needs: list[str] = field(default_factory=list)
    recipe: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)


class Makefile:
    """Rules and variables. Of a condition that cannot be decided, both branches are kept."""

    def __init__(self, tree: Tree, folder: str, path: str) -> None:
        self.rules: dict[str, Rule] = {}
        self.unread: list[str] = []
        here = joined(tree.root, folder)
        self.variables = {**_BUILT_IN, "CURDIR": here, "PWD": here}
        self._tree, self._folder = tree, folder
        self._included: set[str] = set()
        self._expansions = 0
        self._read(path)

    def expand(self, text: str, given: Mapping[str, str] | None = None, depth: int = 0) -> str:
        """Text with its variables filled in, as the shell would get it."""
        self._expansions += 1
        if self._expansions > _MOST_EXPANSIONS or len(text) > _LONGEST_VALUE:
            raise UnresolvedError("the Makefile's variables expand too far")
        if depth > 20:
            return RUNNERS_VALUE
        return "".join(
            self._value(piece, given or {}, depth + 1) if is_reference else piece
            for piece, is_reference in _pieces(text)
        )

    def _value(self, reference: str, given: Mapping[str, str], depth: int) -> str:
        function, _, rest = reference.partition(" ")
        if function == "shell":
            command = self.expand(rest, given, depth)
            found = re.match(r"(?:which|command -v) ([\w.-]+)", command)
            return found[1] if found else f"$({command})"
        if function == "call":
            name, *arguments = (self.expand(a, given, depth) for a in _arguments(rest))
            numbered = {str(n): value.replace("$", "$$") for n, value in enumerate(arguments, 1)}
            return self.expand(self.variables.get(name.strip(), ""), {**given, **numbered}, depth)
        if function in ("if", "or"):
            first, *others = (self.expand(a, given, depth).strip() for a in _arguments(rest))
            chosen, otherwise = (
                [*others, "", ""][:2] if function == "if" else (first, [*others, ""][0])
            )
            return RUNNERS_VALUE if "$" in first else chosen if first else otherwise
        if function in ("strip", "abspath", "realpath"):
            return self.expand(rest, given, depth).strip()
        if function in ("info", "warning", "error"):
            return ""
        if rest or ":" in reference:
            return RUNNERS_VALUE
        name = self.expand(reference, given, depth)
        return self.expand(given.get(name, self.variables.get(name, "")), given, depth)

    def _read(self, path: str) -> None:
        self._included.add(path)
        lines = iter(re.sub(r"[ \t]*\\\n\s*", " ", self._tree.text(path)).split("\n"))
        branches: list[list[bool | None]] = []  # each open `if`: what its conditions came to
        current: list[Rule] = []
        for line in lines:
            words = re.sub(r"(?<!\\)#.*", "", line).strip()
            is_recipe = line.startswith("\t") and bool(current)
            if not is_recipe and (not words or self._follow_condition(words, branches)):
                continue
            if any(taken[-1] is False or True in taken[:-1] for taken in branches):
                continue
            if is_recipe:
                for rule in current:
                    rule.recipe.append(line.strip())
            else:
                current = self._read_statement(words, lines)

    def _follow_condition(self, words: str, branches: list[list[bool | None]]) -> bool:
        found = _CONDITION.fullmatch(words)
        if found and not found[1]:
            branches.append([self._holds(found[2], found[3])])
        elif branches and (found or words == "else"):
            branches[-1].append(self._holds(found[2], found[3]) if found else True)
        elif branches and words == "endif":
            branches.pop()
        else:
            return False
        return True

    def _holds(self, test: str, operands: str) -> bool | None:
        if test.endswith("def"):
            return bool(self.variables.get(operands)) == (test == "ifdef")
        sides = [self.expand(side).strip() for side in _arguments(operands[1:-1])]
        if len(sides) != 2 or "$" in "".join(sides):
            return None
        return (sides[0] == sides[1]) == (test == "ifeq")

    def _read_statement(self, words: str, lines: Iterator[str]) -> list[Rule]:
        """Take in one line, and return the rules that a recipe after it would belong to."""
        if found := re.match(r"(?:export |override )?define\s+([^\s=:]+)", words):
            body = iter(lambda: next(lines, "endef").strip(), "endef")
            self.variables[found[1]] = "\n".join(body)
        elif found := _ASSIGNMENT.fullmatch(words):
            self._assign(self.variables, *found.groups())
        elif found := re.fullmatch(r"(-|s)?include\s+(.*)", words):
            for pattern in self.expand(found[2]).replace(self._tree.root, "/.").split():
                paths = self._tree.glob(joined(self._folder, pattern).removeprefix("/"))
                self.unread += [] if paths or (found[1] and "$" not in pattern) else [pattern]
                for path in paths:
                    if path not in self._included:
                        self._read(path)
        elif found := re.fullmatch(r"((?:\$\([^()]*\)|\\:|[^:])+)::?(.*)", words):
            names = self.expand(found[1]).replace("\\:", ":").split()
            rules = [self.rules.setdefault(name, Rule()) for name in names]
            needs, _, recipe = found[2].strip().partition(";")
            for rule in rules:
                if own := _ASSIGNMENT.fullmatch(found[2].strip()):
                    self._assign(rule.variables, *own.groups())
                else:
                    rule.needs += self.expand(needs).replace("\\:", ":").replace("|", " ").split()
                    rule.recipe += [recipe.strip()] if recipe else []
            return rules
        return []

    def _assign(self, variables: dict[str, str], name: str, operator: str, value: str) -> None:
        if operator == "?=":
            variables.setdefault(name, value)
        elif operator == "+=":
            variables[name] = f"{variables.get(name, self.variables.get(name, ''))} {value}"
        elif operator == "!=":
            variables[name] = f"$(shell {value})"
        else:
            variables[name] = value if operator == "=" else self.expand(value).replace("$", "$$")


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Plain text and the insides of references, in turn."""
    position = 0
    while (start := text.find("$", position)) >= 0:
        yield text[position:start], False
        opening, position = text[start + 1 : start + 2], start + 2
        if opening not in ("(", "{"):
            yield (opening, False) if opening in ("$", "") else (opening, True)
            continue
        depth = 1
        while depth and position < len(text):
            depth += (text[position] == opening) - (text[position] == ")}"[opening == "{"])
            position += 1
        yield text[start + 2 : position - 1], True
    yield text[position:], False


def _arguments(text: str) -> list[str]:
    arguments, depth = [""], 0
    for character in text:
        depth += (character in "({") - (character in ")}")
        if character == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += character
    return arguments
