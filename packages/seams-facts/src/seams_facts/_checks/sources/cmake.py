"""CMake and Meson, whose tests run only what was built just before."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator

from seams_facts._checks.judge import Step
from seams_facts._checks.sources.defaults import usual_step
from seams_facts._checks.tree import Tree, joined

_BUILD_FOLDERS = ("*build*", "*build*/*", "out/build/*")
_OWN_FOLDER = ".seams-build"
# The folder ignores itself, so that building leaves the work tree as it was.
_MAKE_OWN = f"mkdir -p {_OWN_FOLDER} && echo '*' > {_OWN_FOLDER}/.gitignore && "
_TEST_OPTION = re.compile(
    r"(?i)option\s*\(\s*((?:\w+?_)?(?:BUILD_?|ENABLE_|WITH_)?(?:UNIT_?)?TEST(?:S|ING)?)\s"
)


def read(tree: Tree, folder: str) -> Iterator[Step]:
    if path := tree.first(folder, "CMakeLists.txt"):
        lists = [path, *tree.glob(joined(folder, "*/CMakeLists.txt"))]
        if any(re.search(r"(?i)enable_testing|include\s*\(\s*CTest", tree.text(p)) for p in lists):
            yield usual_step(path, "ctest", _with_cmake(tree, folder, tree.text(path)), folder)
    if (path := tree.first(folder, "meson.build")) and "test" in tree.text(path):
        build = configured_folder(tree, folder, "meson-info/intro-tests.json")
        start = "" if build else _MAKE_OWN
        build = build or f"{_OWN_FOLDER}/meson"
        setup = f"{{ test -f {build}/build.ninja || meson setup {build}; }}"
        test = f"meson test -C {build} --print-errorlogs"
        yield usual_step(path, "meson-test", f"{start}{setup} && {test}", folder)


def configured_folder(tree: Tree, folder: str, marker: str = "CTestTestfile.cmake") -> str | None:
    """The person's own build folder, which has their options and is mostly built already."""
    for pattern in _BUILD_FOLDERS:
        for path in tree.glob(joined(folder, pattern, marker), everywhere=True):
            build = path.removesuffix(f"/{marker}")
            is_top = marker != "CTestTestfile.cmake" or tree.first(build, "CMakeCache.txt")
            if is_top and (tree.ignores(build) or tree.first(build, ".gitignore")):
                return shlex.quote(posixpath.relpath(build, folder))
    return None


def _with_cmake(tree: Tree, folder: str, text: str) -> str:
    own = configured_folder(tree, folder)
    build = own or f"{_OWN_FOLDER}/cmake"
    # The shortest name is the switch for the tests. Longer ones add kinds of them.
    options = sorted(_TEST_OPTION.findall(text), key=len)[:1]
    return (
        f"{'' if own else _MAKE_OWN}cmake -S . -B {build}{''.join(f' -D{o}=ON' for o in options)}"
        f" && cmake --build {build} --parallel 4"
        f" && ctest --test-dir {build} --output-on-failure --no-tests=error"
    )
