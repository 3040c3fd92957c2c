import json
import sys

import pytest

from seams_evidence._related.reach import bearing_of
from seams_evidence._related.scope import scope_of
from seams_evidence._related.sources import Sources
from seams_evidence.related import related_check, related_tests
from seams_evidence.verification import verify
from seams_facts.checks import Check
from seams_facts.command_line import run_command_line
from seams_testing.repos import make_repository, write_files

FILES = {
    "src/shop/__init__.py": "",
    "src/shop/tax.py": "RATE = open('prompts/system.md')",
    "src/shop/cart.py": "from . import tax",
    "src/shop/mail.py": "",
    "src/shop/alone.py": "",
    "src/prompts/system.md": "Be brief.",
    "tests/conftest.py": "",
    "tests/test_buying.py": "from shop.cart import (\n total,\n)\ndef test_total(): pass",
    "tests/test_mail.py": "def test_sends(): pass",
    "web/package.json": '{"scripts": {"test": "jest --coverage"}}',
    "web/src/price.ts": "export const price = 1",
    "web/src/index.ts": "export * from './price.js'",
    "web/src/other.ts": "",
    "web/a.test.ts": "import { price } from './src'\ntest('a', () => {})",
    "web/b.test.ts": "import { b } from '@/other'\ntest('b', () => {})",
    "go.mod": "module example.invalid/m",
    "low/low.go": "package low",
    "high/high.go": 'package high\nimport "example.invalid/m/low"',
    "high/x_test.go": "package high\nfunc TestHigh(t *testing.T) {}",
    "apart/x_test.go": "package apart\nfunc TestApart(t *testing.T) {}",
    "crate/Cargo.toml": '[package]\nname = "my-crate"',
    "crate/src/lib.rs": "mod sums;",
    "crate/src/sums.rs": "",
    "crate/tests/it.rs": "use my_crate::add;\n#[test] fn adds() {}",
    "lib/line_item.rb": "",
    "spec/order_spec.rb": "describe LineItem do\nend",
    "java/Bill.java": "",
    "java/PayTest.java": "class PayTest { @Test void pays() { new Bill(); } }",
    "c/parse.c": "",
    "c/tests/numbers.c": '#include "../parse.h"\nint main(void) {}',
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return make_repository(tmp_path_factory.mktemp("related") / "the project", FILES)


@pytest.mark.parametrize(
    ("changed", "tests"),
    [
        ("src/shop/tax.py", ["tests/test_buying.py"]),
        ("src/prompts/system.md", ["tests/test_buying.py"]),
        ("src/shop/__init__.py", ["tests/test_buying.py"]),
        ("src/shop/mail.py", ["tests/test_mail.py"]),
        ("src/shop/alone.py", []),
        ("tests/test_mail.py", ["tests/test_mail.py"]),
        ("tests/test_deleted.py", []),
        ("tests/conftest.py", ["tests/test_buying.py", "tests/test_mail.py"]),
        ("web/src/price.ts", ["web/a.test.ts"]),
        ("web/src/other.ts", ["web/b.test.ts"]),
        ("low/low.go", ["high/x_test.go"]),
        ("crate/src/sums.rs", ["crate/tests/it.rs"]),
        ("lib/line_item.rb", ["spec/order_spec.rb"]),
        ("java/Bill.java", ["java/PayTest.java"]),
        ("c/parse.c", ["c/tests/numbers.c"]),
    ],
)
def test_tests_are_found_through_imports_and_names(root, changed, tests):
    assert related_tests(root, [changed]).tests == tests


@pytest.mark.parametrize(
    ("command", "changed", "narrowed"),
    [
        (
            "uv run pytest -q --cov shop tests",
            "src/shop/tax.py",
            "uv run pytest -q tests/test_buying.py",
        ),
        ("python -m unittest", "src/shop/tax.py", "python -m unittest tests.test_buying"),
        ("go test -race ./...", "low/low.go", "go test -race ./high"),
        ("cargo test --workspace", "crate/src/sums.rs", "cargo test --package=my-crate"),
        ("bundle exec rspec", "lib/line_item.rb", "bundle exec rspec spec/order_spec.rb"),
        ("ctest", "c/parse.c", "ctest -R numbers"),
        (
            "cd web && npm test",
            "web/src/price.ts",
            "cd ./web && npx --no-install jest --coverage=false "
            "--findRelatedTests a.test.ts src/price.ts",
        ),
        ("pytest", "low/low.go", None),
    ],
)
def test_a_check_is_cut_down_to_a_command_that_bears_on_the_change(
    root, command, changed, narrowed
):
    check = related_check(Check("test", command), root, related_tests(root, [changed]))
    assert (check and check.command) == narrowed
    assert bears_on(narrowed or command, root, changed) == bool(narrowed)


@pytest.mark.parametrize(
    ("command", "changed", "bears"),
    [
        ("pytest -q 2>&1 | tail -3", "src/shop/tax.py", True),
        ("pytest -s tests/test_mail.py", "src/shop/tax.py", False),
        ("cd tests && pytest test_buying.py::test_total", "src/shop/tax.py", True),
        ("pytest -k total", "src/shop/tax.py", True),
        ("pytest -k sends", "src/shop/tax.py", False),
        ("pytest --ignore tests/test_buying.py", "src/shop/tax.py", False),
        ("python -m py_compile src/shop/tax.py tests/test_buying.py", "src/shop/tax.py", False),
        ("python tests/test_buying.py", "src/shop/tax.py", False),
        ("pytest", "src/shop/alone.py", True),
        ("pytest tests/test_mail.py", "src/shop/alone.py", False),
        ("go test ./apart", "low/low.go", False),
        ("go test ./... -run TestApart", "low/low.go", False),
        ("cd web && npm test -- b.test", "web/src/price.ts", False),
        ("cd web && npm test -- a.test", "web/src/price.ts", True),
    ],
)
def test_a_typed_command_bears_on_a_file_only_through_its_tests(root, command, changed, bears):
    assert bears_on(command, root, changed) == bears


def test_verify_related_runs_only_the_related_tests(tmp_path, monkeypatch, capfd):
    command = json.dumps(f"{sys.executable} -S -B -m unittest")
    case = "import unittest\n{}\nclass T(unittest.TestCase):\n def test_it(self): assert {}"
    files = {
        ".claude/seams.toml": f'[[checks]]\nname = "test"\nkind = "check"\ncommand = {command}',
        "shop.py": "TAX = 20",
        "test_buying.py": case.format("import shop", "shop.TAX == 20"),
        "test_other.py": case.format("", "False"),
    }
    root = make_repository(tmp_path / "shop", files)
    monkeypatch.chdir(root)
    monkeypatch.setattr(sys, "argv", ["verify", "--related"])
    assert run_command_line(verify, "verify") == 2
    write_files(root, {"shop.py": "TAX = 10 + 10", "new.py": "a = 1"})
    assert run_command_line(verify, "verify") == 0
    assert "No test is related to new.py." in capfd.readouterr().out
    write_files(root, {"shop.py": "TAX = 25"})
    assert run_command_line(verify, "verify") == 1


def bears_on(command, root, path):
    sources = Sources(str(root.resolve()))
    scope = scope_of(Check("command", command), sources, saw_tests=False, is_whole=False)
    if scope.is_guess or not scope.has_tests:
        return False
    lacking = bearing_of([scope], [path], sources.text, sources, most_files=0)
    return path not in (*lacking.untested, *lacking.unreached)
