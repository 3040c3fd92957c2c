import pytest

from seams_evidence._inventory.compare import compare_commits, compare_tests, declared_tests
from seams_testing.repos import make_repository, write_files

PY = "def test_tax():\n    assert tax(100) == 20\n\ndef test_zero():\n    assert tax(0) == 0\n"
JS = (
    "describe('shop', () => {\n  it('tax', () => { is(tax(100), 20, '})') })\n"
    "  it('zero', () => {})\n})"
)
# Each file's text, its first test's name, and the edit that skips that test.
SAMPLES = {
    "test_a.py": (PY, "test_tax", ("def test_tax", "@pytest.mark.skip\ndef test_tax")),
    "a.test.ts": (JS, "shop > tax", ("it('tax'", "it.skip('tax'")),
    "a_test.go": (
        "func TestTax(t *testing.T) { is(Tax(100), 20) }\nfunc TestZero(t *testing.T) {}",
        "TestTax",
        ("{ is", "{ t.Skip(); is"),
    ),
    "src/a.rs": (
        "mod tests {\n#[test]\nfn tax() { is(t(100), 20); }\n#[test]\nfn zero() {}\n}",
        "tests > tax",
        ("fn tax", "#[ignore]\nfn tax"),
    ),
    "a_spec.rb": (
        'describe Shop do\n  it "tax" do\n    is(20)\n  end\n  it "zero" do\n  end\nend',
        "Shop > tax",
        ('it "tax"', 'xit "tax"'),
    ),
    "a_test.rb": (
        "class A < T\n  def test_tax\n    is(20)\n  end\n  def test_zero\n  end\nend",
        "A > test_tax",
        ("    is", "    skip\n    is"),
    ),
    "ATest.java": (
        "class ATest {\n@Test void tax() { is(20); }\n@Test\npublic void zero() {}\n}",
        "ATest > tax",
        ("@Test void", '@Disabled("no") @Test void'),
    ),
    "tests/a.c": (
        "static void tax(void) { is(20); }\nstatic void zero(void) {}",
        "tax",
        ("{ is", "{ TEST_IGNORE(); is"),
    ),
}


def changes(before, after):
    changed = {path for path in {*before, *after} if before.get(path) != after.get(path)}
    found = compare_tests(changed, before.get, after.get, before)._asdict()
    found["moved"] = [was for was, _ in found["moved"]]
    del found["unreadable"], found["files"]
    return {kind: [each.test.name for each in tests] for kind, tests in found.items() if tests}


@pytest.mark.parametrize("path", SAMPLES)
def test_each_languages_tests_are_followed_through_a_change(path):
    text, name, skip = SAMPLES[path]
    before, comment = {path: text}, "#" if path.endswith(("py", "rb")) else "//"
    names = [test.name for test in declared_tests(path, text)]
    assert len(names) == 2 and names[0] == name
    assert changes(before, {path: text.replace(*skip)}) == {"skipped": [name]}
    assert changes(before, {path: text.replace("20", "25")}) == {"edited": [name]}
    assert changes(before, {path: "\ufeff" + text.replace("\n", f" {comment} hm\r\n")}) == {}
    assert changes(before, {f"new/{path}": text}) == {"moved": names}
    assert changes({}, before) == {"added": names}
    commented = "\n".join(f"{comment} {line}" for line in text.splitlines())
    assert changes(before, {path: commented}) == changes(before, {}) == {"lost": names}


@pytest.mark.parametrize(
    "after",
    [
        {"tests/test_a.py": f"np = pytest.importorskip('np')\n{PY}"},
        {"tests/test_a.py": f"pytestmark = pytest.mark.skip\n{PY}"},
        {"tests/test_a.py": f"pytest.skip('no', allow_module_level=True)\n{PY}"},
        {"tests/test_a.py": PY, "tests/conftest.py": "collect_ignore = ['test_a.py']"},
        {"tests/test_a.py": PY, "conftest.py": "collect_ignore_glob = ['*_a.py']"},
        {"tests/test_a.py": PY, "pytest.ini": "addopts = --ignore=tests"},
        {"tests/old_a.py": PY},
    ],
)
def test_a_whole_file_can_be_turned_off(after):
    assert changes({"tests/test_a.py": PY}, after)["skipped"] == ["test_tax", "test_zero"]


def test_only_skips_the_other_tests():
    focused = JS.replace("it('zero'", "it.only('zero'")
    assert changes({"a.test.js": JS}, {"a.test.js": focused}) == {"skipped": ["shop > tax"]}


def test_a_renamed_test_is_lost_only_when_the_runner_cannot_find_it():
    before = {"test_a.py": PY}
    assert changes(before, {"test_a.py": PY.replace("_tax", "_vat")}) == {"moved": ["test_tax"]}
    assert changes(before, {"test_a.py": PY.replace("test_tax", "tax")}) == {"lost": ["test_tax"]}


def test_a_file_that_does_not_parse_loses_nothing(tmp_path):
    root = make_repository(tmp_path / "shop", {"test_a.py": PY, "test_b.py": PY})
    write_files(
        root, {"test_a.py": "def test_tax(:", "conftest.py": "collect_ignore = ['test_b.py']"}
    )
    found = compare_commits(root, "HEAD", None, ["test_a.py", "conftest.py"])
    assert (found.unreadable, found.lost) == (["test_a.py"], [])
    assert list(map(str, found.skipped)) == ["test_b.py > test_tax", "test_b.py > test_zero"]
