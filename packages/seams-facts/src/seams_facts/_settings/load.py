"""Reads `.claude/seams.toml`. Hooks call this, so the parsed form is cached."""

from __future__ import annotations

import os
import stat

from seams_facts._settings.model import MAX_BYTES, SETTINGS_FILE, Settings


def load_settings(root: str | os.PathLike[str]) -> Settings:
    """The settings of a work tree. Whatever is wrong with the file is in `problems`."""
    path = os.path.join(root, SETTINGS_FILE)
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return _unreadable("it is not a file")
        with open(path, "rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return _unreadable("it is a link to nothing") if os.path.islink(path) else Settings()
    except OSError as error:
        return _unreadable(error.strerror or str(error))

    from seams_facts._cache import Cache

    cache, source = Cache("settings", path), content.decode("latin-1")
    cached = cache.read()
    if cached.get("source") != source:
        from seams_facts._settings.parse import compile_settings

        cached = {"source": source, **compile_settings(content)}
        cache.write(cached)
    return Settings(cached)


def _unreadable(why: str) -> Settings:
    return Settings({"problems": [f"{SETTINGS_FILE} cannot be read ({why}): mend or remove it."]})
