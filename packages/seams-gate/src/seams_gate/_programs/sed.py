"""sed: in-place editing, and the commands of its script that write or run something."""

from __future__ import annotations

import re

from seams_gate._line.state import UNSHOWN
from seams_gate._programs.options import Options
from seams_gate._programs.rule import Opaque, Script, Writes, WritesInline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_KNOWN = "-e= -f= -l= -i? -I? --expression= --file= --line-length= --in-place"


def _sed(call: Call) -> Effects:
    """writes with `-i`, in GNU's and macOS's spelling, and with the script's `w`"""
    options = Options(_without_bsd_suffix(call.args), _KNOWN, abbreviates=True)
    scripts, operands = options.values("-e --expression"), options.operands
    for path in options.values("-f --file"):
        script = call._text_of(path)
        scripts.append(UNSHOWN if script is None else script)
    if not scripts:
        scripts, operands = operands[:1], operands[1:]
    if options.has("-i -I --in-place"):
        yield Writes(*operands, verb="edits")
    if not options.has("--sandbox"):
        yield from _script_effects(call, "\n".join(scripts))


def _without_bsd_suffix(args: list[str]) -> list[str]:
    """macOS takes the backup's suffix as a word of its own: `-i ''` or `-i .bak`."""
    kept = args[:1]
    for previous, word in zip(args, args[1:]):
        is_suffix = not word or (word[0] in ".~" and "/" not in word and word is not args[-1])
        if not (
            is_suffix and previous[:1] == "-" and previous[1:2] != "-" and previous[-1] in "iI"
        ):
            kept.append(word)
    return kept


def _script_effects(call: Call, script: str) -> Effects:
    if UNSHOWN in script:
        yield Opaque("runs a script that the command does not fully show")
    if not any(letter in script for letter in "wWe"):
        return
    script, at = call._program(script), 0
    while at < len(script):
        command, at = script[at], at + 1
        if command == "/":
            at = _past(script, at, "/")
        elif command == "\\":
            at = _past(script, at + 1, script[at : at + 1])
        elif command in "sy":
            delimiter = script[at : at + 1]
            at = _past(script, _past(script, at + 1, delimiter), delimiter, in_pattern=False)
            while script[at : at + 1].isalnum() and script[at] != "w":
                if script[at] == "e":
                    yield Opaque("runs the text that it edits")
                at += 1
        elif command in "wWeaicrR#:btT":
            end = re.compile(r"[\n;}]|$" if command in ":btT" else r"(?<!\\)\n|$").search(
                script, at
            )
            rest, at = script[at : end.start() if end else None].strip(), end.end() if end else at
            if command in "wW":
                yield WritesInline(rest)
            elif command == "e":
                yield Script(rest, keeps_status=False) if rest else Opaque()


def _past(script: str, at: int, delimiter: str, in_pattern: bool = True) -> int:
    """The position after the delimiter that closes a pattern or a replacement."""
    last_bracket = script.rfind("]") if in_pattern and "[" in script[at : at + 500] else -1
    while at < len(script) and script[at] != delimiter:
        if script[at] == "[" and at + 2 <= last_bracket:
            at = script.find("]", at + 2)
        at += 2 if script[at] == "\\" else 1
    return at + 1


RULES: dict[str, Rule] = {"sed": _sed}
