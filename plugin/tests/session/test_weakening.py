import pytest

from seams_plugin.session.weakening import is_watched, marks_of, weakenings


@pytest.mark.parametrize(
    ("path", "before", "after", "note"),
    [
        (
            "tests/test_a.py",
            "def test_a(): 1\ndef test_b(): 1",
            "def test_a(): 1",
            "deleted 1 test",
        ),
        ("a_test.py", "def test_a(): 1", "@pytest.mark.skip\ndef test_a(): 1", "added 1 skip"),
        ("src/a.test.ts", "it('a', f)", "it.skip('a', f)", "added 1 skip"),
        ("a_test.go", "func TestA(t *T) {}", "func TestA(t *T) { t.Skip() }", "added 1 skip"),
        ("src/lib.rs", "#[test]\nfn a() {}", "#[test]\n#[ignore]\nfn a() {}", "added 1 skip"),
        ("spec/a_spec.rb", "it 'a' do\nend", "xit 'a' do\nend", "added 1 skip"),
        ("package.json", '{"scripts": {"t": "a ${B}"}}', '{"scripts": {"t": "a ${B}x"}}', "edited"),
        ("pyproject.toml", "[tool.pytest]\na = 1\n[b]", "[tool.pytest]\na = 2\n[b]", "edited"),
        ("tox.ini", "a", "b", "edited check settings"),
        (
            "package.json",
            '{"scripts": {}, "version": "1"}',
            '{"scripts": {}, "version": "2"}',
            None,
        ),
        ("pyproject.toml", "[tool.ruff]\n[project]\nv = 1", "[tool.ruff]\n[project]\nv = 2", None),
        ("tests/test_a.py", "def test_a(): 1", "def test_b(): 2\ndef test_c(): 3", None),
    ],
)
def test_weakened_checks(path, before, after, note):
    assert is_watched(path)
    notes = weakenings({path: (marks_of(path, before.encode()), marks_of(path, after.encode()))})
    assert [note in found for found in notes] == ([True] if note else [])


def test_a_test_that_moved_was_not_deleted():
    assert weakenings({"a": ([1, 1, 0], [0, 0, 0]), "b": ([0, 0, 0], [1, 1, 0])}) == []
