"""The earlier tests that a change removed, skipped, or altered after they failed."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from seams_evidence._inventory.compare import SuiteChanges
from seams_evidence._receipts.debt import Alteration
from seams_evidence._related.definitions import tests_in


def weakened_tests(
    changes: SuiteChanges,
    altered: Iterable[Alteration] = (),
    before: Callable[[str], str] = lambda _: "",
    is_new: Callable[[str], bool] = lambda _: False,
) -> list[str]:
    """A phrase for each. `is_new` tells, by its title, a test that this work wrote earlier."""
    found = [
        *((each.test.title, f"removed {each}") for each in changes.lost),
        *((each.test.title, f"skipped {each}") for each in changes.skipped),
    ]
    for alteration in altered:
        file, test, files = alteration.file, alteration.test, alteration.files
        title = test.rpartition(" > ")[2]
        edited = [
            each
            for each in changes.edited
            if (each.test.title == title if file else each.file in files)
        ]
        found += [(each.test.title, f"changed {each} after it failed") for each in edited]
        is_old = any(each.name == test for each in tests_in(file, before(file))) if file else False
        around = [path for path in files if path in changes.files]
        if is_old and around and title not in dict(found) and not alteration.is_in_body:
            found.append((title, f"changed {around[0]} after {test} failed"))
    return list(dict.fromkeys(shown(phrase) for title, phrase in found if not is_new(title)))


def shown(name: str) -> str:
    """`>` is stripped from a repository's text as markup."""
    return name.replace(" > ", " › ")
