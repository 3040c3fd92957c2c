"""Reads the files that a model writes, with errors that say which field to mend."""

from __future__ import annotations

import json
from typing import IO, Any

from seams_facts.credentials import without_secrets_in
from seams_facts.shapes import first_fault, whole_number
from seams_ledger import NewerFormatError, WrongUseError

_MOST_BYTES = 2_000_000


def read_limited(stream: IO[bytes], name: str) -> bytes:
    content = stream.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise WrongUseError(f"{name} is over {_MOST_BYTES:,} bytes: shorten it.")
    return content


def parse_file(content: bytes, name: str, shape: dict[str, Any]) -> Any:
    try:
        data = json.loads(content, object_hook=_filled_in)
        json.dumps(data, ensure_ascii=False).encode()  # half a surrogate pair is not text
    except (ValueError, RecursionError) as error:
        raise WrongUseError(f"{name} is not JSON text ({error}): mend it.") from None
    if isinstance(data, dict) and isinstance(data.get("version"), int) and data["version"] > 1:
        raise NewerFormatError(name)
    if fault := first_fault(data, {"version": whole_number(0), **shape}):
        raise WrongUseError(f"{name}: {fault}")
    return without_secrets_in(data)


def _filled_in(fields: dict[str, Any]) -> dict[str, Any]:
    """A null or blank field counts as absent, but a blank suggestion deletes its lines."""
    return {
        key: value.replace("\r\n", "\n") if isinstance(value, str) else value
        for key, value in fields.items()
        if value is not None and (key == "suggestion" or str(value).strip())
    }
