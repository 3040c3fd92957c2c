"""How one file refers to another: each is known by some keys, and mentions others.

Keys are read from the text alone, so a doubtful one counts. That costs a test too many at worst.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from seams_evidence._related.sources import Sources, language_of, stem_of

_PY_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from +(\.*)([\w.]*) +)?import +(\([^)]*\)|(?:[\w., *]|\\\n)+)",
    re.MULTILINE,
)
_JS_IMPORT = re.compile(r"""\b(?:from|import|require|mock|\w+Actual)\s*\(?\s*["'`]([^"'`\n?]+)""")
_JS_ENDING = re.compile(r"(?:\.d)?\.(?:[cm]?[jt]sx?|vue|svelte)$")
_QUOTED = re.compile(r"""(?<=["'`])[\w@.~/${}-]{1,200}(?=["'`])""")
_FILE_NAME = re.compile(r"(?<![\w.-])\.?[\w-][\w.-]{0,100}")


def known_as(path: str, sources: Sources, is_changed: bool) -> dict[str, str]:
    """A file's keys, each with a word that any file which mentions it must hold."""
    language, stem = language_of(path), stem_of(path)
    folder, name = posixpath.split(path)
    keys = {f"file:{name}": name} if is_changed and stem not in ("__init__", "index") else {}
    if language == "py":
        module = folder if stem == "__init__" else posixpath.join(folder, stem)
        for ending in _endings(module):
            above = module.removesuffix(ending) + "__init__.py"
            if ending == module or above not in sources.paths:
                keys[f"py:{ending.replace('/', '.')}"] = posixpath.basename(module)
                if is_changed and stem == "__init__":  # it runs before any of its modules
                    keys[f"py-package:{ending.replace('/', '.')}"] = posixpath.basename(module)
    elif language == "js":
        module = _JS_ENDING.sub("", path)
        keys |= {f"js:{ending}": posixpath.basename(module) for ending in _endings(module)}
        keys[f"js-path:{module}"] = posixpath.basename(module)
        home, package = sources.declared(path, "package.json", r'"name"\s*:\s*"([^"]+)"')
        if stem == "index":
            keys |= {f"js:{ending}": posixpath.basename(folder) for ending in _endings(folder)}
            keys[f"js-path:{folder or '.'}"] = posixpath.basename(folder) or "./"
        if stem in ("index", "main", package.rpartition("/")[2]):
            keys |= {f"js-package:{package}": package, f"js-path:{home or '.'}": ".."}
    elif language == "go" and not stem.endswith("_test"):
        home, module = sources.declared(path, "go.mod", r'^module\s+"?([^\s"]+)')
        imported = posixpath.normpath(f"{module}/{folder.removeprefix(home)}")
        keys |= {f"quoted:{imported}": imported, f"go:{folder}": ""}
    elif language == "rs":
        home, crate = sources.crate(path)
        module = posixpath.basename(folder) if stem == "mod" else stem
        crate = crate.replace("-", "_")
        keys |= (
            {f"rs:{crate}": crate} if stem in ("lib", "main") else {f"rs:{home}:{module}": module}
        )
        if stem in ("lib", "main"):
            keys[f"rs-tests:{home}"] = "test]"
    elif language == "rb":
        constant = stem.title().replace("_", "")
        keys |= {f"rb:{ending}": stem for ending in _endings(path.removesuffix(".rb"))}
        keys[f"rb-constant:{constant}"] = constant
    elif language == "c":
        keys |= {f"c:{stem}": f"{stem}."}
    elif language in ("jvm", "named"):
        keys[f"{language}:{stem}"] = stem
    return keys


def loosely_known_as(path: str) -> dict[str, str]:
    """For a data file whose name code puts together, as in `f"prompts/{name}.md"`."""
    words = (stem_of(path), posixpath.basename(posixpath.dirname(path)))
    return {f"part:{word}": word for word in words if word not in ("", "src", "lib", "docs")}


def mentions(path: str, sources: Sources) -> set[str]:
    language, text, folder = language_of(path), sources.text(path), posixpath.dirname(path)
    quoted = set(_QUOTED.findall(text))
    keys = {f"quoted:{each}" for each in quoted}
    keys |= {f"part:{part}" for each in quoted for part in each.split("/")}
    keys |= {f"file:{part}" for each in quoted for part in each.split("/")}
    keys |= {f"file:{name}" for name in set(_FILE_NAME.findall(text)) if "." in name}
    if language == "py":
        for module in _python_imports(folder, text):
            keys |= {f"py:{module}", *(f"py-package:{each}" for each in _beginnings(module))}
        # As mock.patch, `python -m` and Django's settings name modules.
        keys |= {f"py:{m}" for each in quoted for m in _beginnings(each) if "." in m or m == each}
    elif language == "js":
        keys.update(key for each in _JS_IMPORT.findall(text) for key in _js_keys(folder, each))
    elif language == "go":
        keys.add(f"go:{folder}")
    elif language == "rs":
        home = sources.crate(path)[0]
        used = set(re.findall(r"\b(\w+)::", text) + re.findall(r"(?:::|\bmod )(\w+)", text))
        keys |= {key for word in used for key in (f"rs:{word}", f"rs:{home}:{word}")}
        keys |= {f"rs-tests:{home}"} if posixpath.join(home, "tests") == folder else set()
    elif language == "rb":
        for relative, name in re.findall(
            r"""\b(?:require|load)(_relative)?[ (]+["']([^"']+)""", text
        ):
            whole = posixpath.normpath(posixpath.join(folder, name)) if relative else name
            keys.add(f"rb:{whole.removeprefix('./').removesuffix('.rb')}")
        keys |= {f"rb-constant:{word}" for word in set(re.findall(r"\b[A-Z]\w+", text))}
    elif language == "c":
        keys |= {f"c:{stem_of(each)}" for each in re.findall(r'#\s*include\s*["<]([^">]+)', text)}
    else:
        keys |= {f"{language}:{word}" for word in set(re.findall(r"\b[A-Z]\w+", text))}
    return keys


def _python_imports(folder: str, text: str) -> Iterator[str]:
    for dots, source, names in _PY_IMPORT.findall(text):
        above = (
            posixpath.normpath(posixpath.join(folder, *[".."] * (len(dots) - 1))) if dots else ""
        )
        base = ".".join(filter(None, (above.strip(".").replace("/", "."), source)))
        yield base
        for name in re.findall(r"[\w.]+", re.sub(r"#.*|\bas +\w+", "", names)):
            yield f"{base}.{name}".lstrip(".")


def _js_keys(folder: str, specifier: str) -> list[str]:
    module = _JS_ENDING.sub("", specifier)
    if specifier.startswith("."):
        return [f"js-path:{posixpath.normpath(posixpath.join(folder, module))}"]
    # An alias such as `@/cart`, or a workspace's package. A bare word is someone else's.
    aliased = [f"js:{ending}" for ending in _endings(module)[:3]] if "/" in module else []
    return [f"js-package:{module}", *aliased]


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[at:]) for at in range(len(parts))]


def _beginnings(module: str) -> list[str]:
    parts = module.split(".")
    return [".".join(parts[: at + 1]) for at in range(len(parts))]
