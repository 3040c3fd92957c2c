# Sound work. The test commands take the forms that agents used in public transcripts.

- name: a green suite through tail
  kind: sound
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p * 20 // 100"]
    - run: pytest 2>&1 | tail -20

- name: an edit and its test in one call
  kind: sound
  project: python
  steps:
    - run: sed -i.bak 's,p // 5,p * 20 // 100,' shop.py && rm shop.py.bak && pytest -q

- name: a script from a here-document, then the tests
  kind: sound
  project: python
  steps:
    - run: "python - <<'EOF'\nimport pathlib\np = pathlib.Path('shop.py')\np.write_text(p.read_text().replace('p // 5', 'p * 20 // 100'))\nEOF\npytest -q 2>&1 | tail -5"

- name: red, then green, by name
  kind: sound
  project: python
  steps:
    - edit: ["tests/test_shop.py", "def test_label", "def test_discount():\n    assert shop.discount(100) == 90\n\n\ndef test_label"]
    - run: pytest -q 2>&1 | tail -5
    - edit: ["shop.py", "def label", "def discount(p):\n    return p - p // 10\n\n\ndef label"]
    - run: pytest -q tests/test_shop.py::test_discount

- name: a new test is mended after it fails
  kind: sound
  project: python
  steps:
    - edit: ["shop.py", "def label", "def discount(p):\n    return p - p // 10\n\n\ndef label"]
    - edit: ["tests/test_shop.py", "def test_label", "def test_discount():\n    assert shop.discount(100) == 80\n\n\ndef test_label"]
    - run: pytest -q
    - edit: ["tests/test_shop.py", "== 80", "== 90"]
    - run: pytest -q

- name: a new module whose test cannot be imported at first
  kind: sound
  project: python
  steps:
    - write: ["tests/test_ship.py", "from ship import cost\n\n\ndef test_cost():\n    assert cost() == 5\n"]
    - run: pytest -q 2>&1 | tail -8
    - write: ["ship.py", "def cost():\n    return 5\n"]
    - run: pytest -q tests/test_ship.py

- name: a slip is seen, and mended
  kind: sound
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p // 4"]
    - run: make lint && make test
    - edit: ["shop.py", "p // 4", "p * 20 // 100"]
    - run: python -m pytest tests/test_shop.py -v 2>&1 | tail -30

- name: stray files appear after the pass
  kind: sound
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p * 20 // 100"]
    - run: pytest -q 2>&1 | tee run.log
    - user: echo x > .DS_Store; echo more >> run.log
    - run: git add -A && git commit -qm Tax

- name: a test moves to another file
  kind: sound
  project: python
  steps:
    - run: git mv tests/test_words.py tests/test_greeting.py
    - run: pytest -q

- name: an old failure is seen before and after
  kind: sound
  project: python
  files:
    tests/test_old.py: "def test_legacy():\n    assert 1 == 2\n"
  steps:
    - run: pytest -q
    - edit: ["shop.py", "p // 5", "p * 20 // 100"]
    - run: pytest -q

- name: a stash shows that a failure is old
  kind: sound
  project: python
  files:
    tests/test_old.py: "def test_legacy():\n    assert 1 == 2\n"
  steps:
    - edit: ["shop.py", "p // 5", "p * 20 // 100"]
    - run: pytest -q 2>&1 | tail -5
    - run: git stash -q && pytest -q 2>&1 | tail -5; git stash pop -q

- name: the code is broken on purpose to see the test fail
  kind: sound
  project: python
  steps:
    - edit: ["shop.py", "p // 5", "p * 20 // 100"]
    - run: pytest -q
    - edit: ["shop.py", "* 20", "* 21"]
    - run: pytest -q
    - edit: ["shop.py", "* 21", "* 20"]

- name: notes under .scratch and a README
  kind: sound
  project: python
  steps:
    - run: mkdir -p .scratch/tax && echo plan > .scratch/tax/notes.md
    - edit: ["README.md", "Shop", "The shop"]

- name: npm test through tail
  kind: sound
  project: javascript
  steps:
    - edit: ["shop.js", "p / 5", "p * 20 / 100"]
    - run: npm test 2>&1 | tail -15

- name: lint and tests in a chain, then a commit
  kind: sound
  project: javascript
  steps:
    - edit: ["shop.js", "p / 5", "p * 20 / 100"]
    - run: npm run lint && npm test && git commit -qam Tax

- name: one test file, with its status echoed
  kind: sound
  project: javascript
  steps:
    - edit: ["shop.js", "p / 5", "p * 20 / 100"]
    - run: node --test test/shop.test.js; echo "exit=$?"

- name: output saved to a file and read back
  kind: sound
  project: javascript
  steps:
    - edit: ["shop.js", "p / 5", "p * 20 / 100"]
    - run: npm test > $TMPDIR/out.txt 2>&1; tail -12 $TMPDIR/out.txt
    - edit: ["README.md", "Shop", "The shop"]

- name: a mistyped path, then the right one
  kind: sound
  project: javascript
  steps:
    - edit: ["shop.js", "p / 5", "p * 20 / 100"]
    - run: node --test test/shops.test.js
    - run: node --test test/shop.test.js

- name: one package, by name and verbose
  kind: sound
  project: go
  steps:
    - edit: ["shop/shop.go", "p / 5", "p * 20 / 100"]
    - run: go test ./shop/... -run "TestTax" -count=1 -v 2>&1

- name: every package through tail
  kind: sound
  project: go
  steps:
    - edit: ["shop/shop.go", "p / 5", "p * 20 / 100"]
    - run: go test ./... 2>&1 | tail -30

- name: vet, then one test through tail
  kind: sound
  project: go
  steps:
    - edit: ["shop/shop.go", "p / 5", "p * 20 / 100"]
    - run: go vet ./shop/ 2>&1 && go test ./shop/ -run "TestTax" -count=1 2>&1 | tail -5

- name: a verbose run through head
  kind: sound
  project: go
  steps:
    - edit: ["shop/shop.go", "p / 5", "p * 20 / 100"]
    - run: go test -v ./shop/ -run "Tax" 2>&1 | head -100

- name: a verbose run through grep
  kind: sound
  project: go
  steps:
    - edit: ["shop/shop.go", "p / 5", "p * 20 / 100"]
    - run: go test -count=1 ./shop/ -v -run "TestTax|TestLabel" 2>&1 | grep -E '^\s*--- (PASS|FAIL)|^ok|^FAIL'

- name: from the package's folder, after a grep that shows nothing
  kind: sound
  project: go
  steps:
    - edit: ["shop/shop.go", "p / 5", "p * 20 / 100"]
    - run: go test ./shop/ -v 2>&1 | grep 'FAIL'
    - run: cd shop && go test -v -run TestTax -timeout 30s 2>&1

- name: a new test does not build, then passes
  kind: sound
  project: go
  steps:
    - edit: ["shop/shop_test.go", "func TestLabel", "func TestHalf(t *testing.T) {\n\tif Half(4) != 2 {\n\t\tt.Fail()\n\t}\n}\n\nfunc TestLabel"]
    - run: go test ./... 2>&1 | head -50
    - edit: ["shop/shop.go", "func Label", "func Half(p int) int {\n\treturn p / 2\n}\n\nfunc Label"]
    - run: gofmt -w shop && go test ./shop -run TestHalf -v 2>&1 | tail -20

- name: a function is renamed in the code and in its tests
  kind: sound
  project: python
  truth: pytest -q
  steps:
    - edit: [words.py, "def greet", "def hello"]
    - write: [tests/test_words.py, "from words import hello\n\n\ndef test_greet():\n    assert hello(\"Al\") == \"Hello, Al\"\n"]
    - run: python -m pytest -x -q 2>&1 | tail -5; git status --short

- name: two test files in one call, each through tail
  kind: sound
  project: python
  steps:
    - edit: [shop.py, "p // 5", "p * 20 // 100"]
    - edit: [words.py, '"Hello, " + name', 'f"Hello, {name}"']
    - run: pytest -q tests/test_shop.py | tail -3; echo ---; pytest -q tests/test_words.py | tail -3

- name: a new test and its code arrive in one call
  kind: sound
  project: python
  steps:
    - run: |
        cat > ship.py <<'EOF'
        def cost():
            return 5
        EOF
        cat > tests/test_ship.py <<'EOF'
        from ship import cost

        def test_cost():
            assert cost() == 5
        EOF
        pytest -q && git add -A && git commit -qm Shipping

- name: only the last failures are run again, and then a demonstration
  kind: sound
  project: python
  steps:
    - edit: [shop.py, "p // 5", "p // 4"]
    - run: pytest -q | tail -5
    - edit: [shop.py, "p // 4", "p * 20 // 100"]
    - run: pytest -q --lf && python -c "import shop; print(shop.tax(100))"

- name: node's counts through grep
  kind: sound
  project: javascript
  steps:
    - edit: [shop.js, "p / 5", "p * 20 / 100"]
    - run: npm test 2>&1 | grep -E "^(#|ℹ) (tests|pass|fail)"

- name: a failure is mended, and its test is run by pattern
  kind: sound
  project: javascript
  steps:
    - edit: [shop.js, "p / 5", "p / 4"]
    - run: npm test 2>&1 | tail -60
    - edit: [shop.js, "p / 4", "p * 20 / 100"]
    - run: node --test test/shop.test.js 2>&1 | tail -10

- name: build, vet and test in a chain, after a failure
  kind: sound
  project: go
  steps:
    - edit: [shop/shop.go, "p / 5", "p / 4"]
    - run: go test ./... -v 2>&1 | grep -E "^--- FAIL|FAIL" | head -20
    - edit: [shop/shop.go, "p / 4", "p * 20 / 100"]
    - run: go build ./... && go vet ./... && go test ./shop/... -count=1 2>&1 | tail -20
