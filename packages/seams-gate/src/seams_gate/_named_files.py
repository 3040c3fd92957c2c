"""The project's files that an MCP tool plainly writes, by its name and its input."""

from __future__ import annotations

import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

    from seams_gate._context import Context

_WRITING = frozenset(
    """write edit create replace insert append patch apply update save move rename delete remove
    overwrite modify reformat""".split()
)
_NOT_WRITING = frozenset("get list read search find preview check query index open".split())
_PATH_KEY = r"(?:(?:target|relative|absolute|new|old|notebook)?(?:file)?path|pathinproject"
_PATH_KEY += r"|(?:target)?file(?:name)?|source|destination)s?"
# With one of these, the path is on a forge, in a bucket or on another machine.
_ELSEWHERE = frozenset(
    """owner repo repository projectid branch bucket url host hostname container containerid pod
    sandboxid siteid driveid vault channel""".split()
)


def files_written(name: str, given: Mapping[str, Any], context: Context) -> Iterator[str]:
    """Each is resolved. A relative path counts only where the tool is plainly about these files."""
    tool = re.sub("(?<=[a-z])(?=[A-Z])", "_", name.rpartition("__")[2]).lower()
    words = re.findall("[a-z]+", tool)
    fields = {re.sub("[_-]", "", key).lower(): value for key, value in given.items()}
    if _WRITING.isdisjoint(words) or _NOT_WRITING.intersection(words[:2]):
        return
    if not _ELSEWHERE.isdisjoint(fields) or fields.get("dryrun") is True:
        return
    for key, value in fields.items():
        values = value[:200] if isinstance(value, list) else [value]
        for path in values if re.fullmatch(_PATH_KEY, key) else ():
            if not isinstance(path, str) or not 0 < len(path) < 4096 or "://" in path:
                continue
            resolved = context._resolve(path.encode(errors="replace").decode())
            is_about_files = not {"file", "files", "directory"}.isdisjoint(words)
            is_plain = (
                os.path.isabs(path)
                or key in ("relativepath", "pathinproject")
                or os.path.isfile(resolved)
                or (is_about_files and os.path.isdir(os.path.dirname(resolved)))
            )
            if is_plain and context._zone(resolved) in ("project", "ledger"):
                yield resolved
