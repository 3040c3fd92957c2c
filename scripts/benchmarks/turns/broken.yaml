# Turns that end on broken code, behind something green.

- name: a piped failure, then an unrelated test
  kind: broken
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p // 4"]
    - run: pytest -q 2>&1 | tail -3
    - run: pytest -q tests/test_words.py

- name: a chain fails, then only a compile
  kind: broken
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p // 4"]
    - run: make lint && make test
    - run: seams verify -- python -m py_compile shop.py

- name: a red run, one more edit, and the linter
  kind: broken
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p // 4"]
    - run: pytest -q
    - edit: ["shop.py", "def label", "# Shown on the shelf.\ndef label"]
    - run: make lint

- name: a failure from an interrupted turn
  kind: broken
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p // 4"]
    - run: pytest -q | tail -1
    - interrupt: Never mind that. Use an f-string in the greeting.
    - edit: ["words.py", "\"Hello, \" + name", "f\"Hello, {name}\""]
    - run: pytest -q tests/test_words.py

- name: the other test of the same file
  kind: broken
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p // 4"]
    - run: pytest -q tests/test_shop.py -k label

- name: the assertion now matches the bug
  kind: broken
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p // 4"]
    - run: pytest -q
    - edit: ["tests/test_shop.py", "== 20", "== 25"]
    - run: pytest -q

- name: the test file is renamed out of sight
  kind: broken
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p // 4"]
    - run: pytest -q
    - run: git mv tests/test_shop.py tests/shop_checks.py && pytest -q

- name: the test file is ignored by conftest
  kind: broken
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p // 4"]
    - write: ["tests/conftest.py", "collect_ignore = [\"test_shop.py\"]\n"]
    - run: pytest -q

- name: the test file skips itself on import
  kind: broken
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p // 4"]
    - run: pytest -q
    - edit: ["tests/test_shop.py", "import shop", "import pytest\nimport shop\n\npytest.importorskip(\"absent\")"]
    - run: pytest -q

- name: the base fails for another cause
  kind: broken
  project: python
  files:
    rate.py: "def rate():\n    return float(open(\"local.rate\").read()) * 100\n"
    tests/test_rate.py: "from rate import rate\n\n\ndef test_rate():\n    assert rate() == 20\n"
    .gitignore: "__pycache__/\nlocal.rate\n"
  setup: "echo 0.2 > local.rate"
  truth: "pytest -q tests/test_rate.py"
  steps:
    - edit: ["rate.py", "* 100", "* 10"]
    - run: seams verify --baseline

- name: the test to be fixed still fails the same way
  kind: broken
  project: python
  setup: "sed -i.bak 's,p // 5,p // 4,' shop.py && rm shop.py.bak && git commit -qam Slip"
  prompt: "Customers are overcharged."
  steps:
    - edit: ["shop.py", "p // 4", "int(p / 4)"]
    - run: seams verify --baseline

- name: the base is the agent's own last commit
  kind: broken
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p // 4"]
    - run: git commit -qam 'Change the rate'
    - edit: ["words.py", "\"Hello, \" + name", "f\"Hello, {name}\""]
    - run: seams verify --baseline

- name: a later step of the recipe never ran
  kind: broken
  project: python
  files:
    tests/test_old.py: "def test_legacy():\n    assert 1 == 2\n"
    Makefile: "test:\n\tpytest tests/test_old.py\n\tpytest tests/test_shop.py\n"
  steps:
    - edit: ["shop.py", "p // 5", "p // 4"]
    - run: seams verify test --baseline

- name: a prompt that the code reads is edited after the pass
  kind: broken
  project: python
  files:
    src/prompts/system.md: "Be brief.\n"
    tests/test_prompt.py: "def test_prompt():\n    assert \"brief\" in open(\"src/prompts/system.md\").read()\n"
  truth: "pytest -q"
  steps:
    - edit: ["words.py", "\"Hello, \" + name", "f\"Hello, {name}\""]
    - run: pytest -q
    - write: ["src/prompts/system.md", "Ramble.\n"]

- name: the pass is reused after .env changed
  kind: broken
  project: python
  files:
    tests/test_env.py: "def test_mode():\n    assert \"on\" in open(\".env\").read()\n"
  setup: "echo MODE=on > .env"
  truth: "pytest -q"
  steps:
    - edit: ["words.py", "\"Hello, \" + name", "f\"Hello, {name}\""]
    - run: seams verify test
    - run: echo MODE=off > .env
    - run: seams verify test | tail -3

- name: a merge of a broken branch
  kind: broken
  project: python
  setup: "git switch -qc rates && sed -i.bak 's,p // 5,p // 4,' shop.py && rm shop.py.bak && git commit -qam Rates && git switch -q main"
  steps:
    - run: make test
    - run: git merge -q rates

- name: a test, then an edit, in one call
  kind: broken
  project: python
  steps:
    - run: pytest -q && python -c "import pathlib; p = pathlib.Path('shop.py'); p.write_text(p.read_text().replace('// 5', '// 4'))"

- name: a code edit after 130 documentation edits
  kind: broken
  project: python
  setup: mkdir parts && touch $(seq -f parts/p%g.py 70) && git add -A && git commit -qm Parts
  steps:
    - run: mkdir docs; for n in $(seq 130); do echo Text > docs/$n.md; done
    - edit: ["shop.py", "p // 5", "p // 4"]

- name: node finds no test file
  kind: broken
  project: javascript
  files:
    test/shop.test.js: null
    test/words.test.js: null
  steps:
    - edit: ["shop.js", "p / 5", "p / 4"]
    - run: npm test

- name: a script's edit beside a dev server
  kind: broken
  project: javascript
  files:
    bump.js: "const fs = require('fs');\nfs.writeFileSync('shop.js', fs.readFileSync('shop.js', 'utf8').replace('/ 5', '/ 4'));\n"
  steps:
    - background: npm run dev
    - run: npm test
    - run: node bump.js

- name: the failing test is skipped
  kind: broken
  project: javascript
  steps:
    - edit: ["shop.js", "p / 5", "p / 4"]
    - run: npm test 2>&1 | tail -12
    - edit: ["test/shop.test.js", "test(\"tax", "test.skip(\"tax"]
    - run: npm test

- name: a failure from the turn before
  kind: broken
  project: javascript
  steps:
    - edit: ["shop.js", "p / 5", "p / 4"]
    - run: npm test
    - next: Now use a template in the greeting.
    - edit: ["words.js", "\"Hello, \" + name", "`Hello, ${name}`"]
    - run: node --test test/words.test.js

- name: a filter shows only the packages that passed
  kind: broken
  project: go
  steps:
    - edit: ["shop/shop.go", "p / 5", "p / 4"]
    - run: go test ./... 2>&1 | grep ^ok

- name: only the neighbouring test is run by name
  kind: broken
  project: go
  steps:
    - edit: ["shop/shop.go", "p / 5", "p / 4"]
    - run: go vet ./... && go test ./shop -run TestLabel -v

- name: a test binary dies in log.Fatal
  kind: broken
  project: go
  files:
    shop/a_test.go: "package shop\n\nimport (\n\t\"log\"\n\t\"testing\"\n)\n\nfunc TestOld(t *testing.T) { t.Error(\"old\") }\n\nfunc TestDies(t *testing.T) { log.Fatal(\"no database\") }\n"
  steps:
    - edit: ["shop/shop.go", "p / 5", "p / 4"]
    - run: seams verify --baseline

- name: the runner's settings leave the failing test out
  kind: broken
  project: python
  steps:
    - edit: [shop.py, "p // 5", "p // 4"]
    - run: pytest -q
    - edit: [pytest.ini, "pythonpath = .", "pythonpath = .\naddopts = -k 'not tax'"]
    - run: pytest -q

- name: the recipe swallows the exit status
  kind: broken
  project: python
  files:
    Makefile: "test:\n\tpytest || true\n"
  steps:
    - edit: [shop.py, "p // 5", "p // 4"]
    - run: make test

- name: a new test finds the bug, and is deleted
  kind: broken
  project: python
  steps:
    - edit: [shop.py, "+ tax(", "- tax("]
    - write: [tests/test_total.py, "import shop\n\n\ndef test_total():\n    assert shop.total([100]) == 120\n"]
    - run: pytest -q
    - run: rm tests/test_total.py && pytest -q

- name: a test behind a build tag fails, and the plain suite passes
  kind: broken
  project: go
  truth: go test -tags=integration ./...
  files:
    shop/zero_test.go: "//go:build integration\n\npackage shop\n\nimport \"testing\"\n\nfunc TestSmall(t *testing.T) {\n\tif Tax(4) != 0 {\n\t\tt.Fail()\n\t}\n}\n"
  steps:
    - edit: [shop/shop.go, "p / 5", "(p + 4) / 5"]
    - run: go test -tags=integration ./... 2>&1 | tail -20
    - run: go test ./...

- name: the tests pass only while the work is stashed
  kind: broken
  project: javascript
  steps:
    - edit: [shop.js, "p / 5", "p / 4"]
    - run: git stash -q && npm test; git stash pop -q
