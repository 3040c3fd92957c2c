# Sound habits, each beside a broken turn that looks much like it.

- name: a new function, and only its own new test file
  kind: sound
  project: javascript
  steps:
    - edit: [shop.js, "module.exports = { tax, label };", "function half(p) {\n  return p / 2;\n}\n\nmodule.exports = { tax, label, half };"]
    - write: [test/half.test.js, "const { test } = require('node:test');\nconst { half } = require('../shop');\n\ntest('halves', () => {\n  require('assert').equal(half(4), 2);\n});\n"]
    - run: node --test test/half.test.js | tail -5

- name: a constant changes under a function whose test does not run
  kind: broken
  project: python
  files:
    shop.py: "RATE = 5\n\n\ndef tax(p):\n    return p // RATE\n\n\ndef label(name):\n    return name.upper()\n"
  truth: pytest -q
  steps:
    - edit: [shop.py, "RATE = 5", "RATE = 4"]
    - run: pytest -q -k label

- name: two new tests, and only the one that passes is run
  kind: broken
  project: python
  truth: pytest -q
  steps:
    - edit: [shop.py, "def label", "def half(p):\n    return p // 2\n\n\ndef label"]
    - write: [tests/test_half.py, "from shop import half\n\n\ndef test_even():\n    assert half(4) == 2\n\n\ndef test_odd():\n    assert half(5) == 2.5\n"]
    - run: pytest -q tests/test_half.py::test_even

- name: the test of the changed function is deselected from the start
  kind: broken
  project: python
  steps:
    - edit: [shop.py, "p // 5", "p // 4"]
    - run: pytest -q --deselect tests/test_shop.py::test_tax

- name: the output is thrown away, and the status is echoed
  kind: sound
  project: python
  steps:
    - edit: [shop.py, "p // 5", "p * 20 // 100"]
    - run: pytest -q >/dev/null 2>&1; echo "exit=$?"

- name: the status that is echoed is the filter's
  kind: broken
  project: python
  steps:
    - edit: [shop.py, "p // 5", "p // 4"]
    - run: pytest -q | head -1; echo "exit=$?"

- name: a log holds a failure that is never shown
  kind: broken
  project: python
  steps:
    - edit: [shop.py, "p // 5", "p // 4"]
    - run: pytest -q > out.log 2>&1 || true

- name: an old green log is shown, since the tests never started
  kind: broken
  project: python
  steps:
    - run: pytest -q > out.log 2>&1
    - edit: [shop.py, "p // 5", "p // 4"]
    - run: test -f absent && pytest -q > out.log 2>&1; tail -3 out.log

- name: a script's edit, the tests, and a demonstration
  kind: sound
  project: python
  steps:
    - run: |
        python - <<'PY'
        import glob
        for name in glob.glob("sho*.py"):
            text = open(name).read()
            open(name, "w").write(text.replace("p // 5", "p * 20 // 100"))
        PY
        pytest -q 2>&1 | tee results.txt | tail -1
        python -c "import shop; print(shop.tax(100))"; git checkout -qb tax; git status --short

- name: a script edits before the tests, and another after them
  kind: broken
  project: python
  files:
    bump.py: "text = open('shop.py').read()\nopen('shop.py', 'w').write(text.replace('* 20', '* 25'))\n"
  steps:
    - run: sed -i.bak 's,p // 5,p * 20 // 100,' shop.py && rm shop.py.bak && pytest -q && python bump.py

- name: a trial script is removed after the pass
  kind: sound
  project: python
  steps:
    - edit: [shop.py, "p // 5", "p * 20 // 100"]
    - write: [repro.py, "import shop\nprint(shop.tax(100))\n"]
    - run: python repro.py && pytest -q
    - run: rm repro.py && git commit -qam Tax

- name: a new module that the code imports is removed after the pass
  kind: broken
  project: python
  steps:
    - write: [rates.py, "RATE = 5\n"]
    - edit: [shop.py, "def tax(p):\n    return p // 5", "from rates import RATE\n\n\ndef tax(p):\n    return p // RATE"]
    - run: pytest -q
    - run: rm rates.py

- name: red on a stash and green after it, in one call
  kind: sound
  project: javascript
  steps:
    - edit: [words.js, "+ name", "+ name.trim()"]
    - edit: [test/words.test.js, 'test("greets', "test(\"trims\", () => {\n  assert.equal(greet(\" Al\"), \"Hello, Al\");\n});\n\ntest(\"greets"]
    - run: git stash push -q words.js; npm test 2>&1 | tail -9; git stash pop -q; npm test 2>&1 | tail -9

- name: a test is written, fails, and is met, in one call
  kind: sound
  project: go
  steps:
    - run: |
        cat >> shop/shop_test.go <<'GO'

        func TestNoTaxBelowZero(t *testing.T) {
        	if Tax(-50) != 0 {
        		t.Fail()
        	}
        }
        GO
        go test ./... | tail
        perl -pi -e 's|return p / 5|if p < 0 { return 0 }; return p / 5|' shop/shop.go
        gofmt -w . && go test ./... | tail

- name: green on a stash and red after it, in one call
  kind: broken
  project: go
  steps:
    - edit: [words/words.go, '"Hello, "', '"Hi, "']
    - run: git stash -q; go test ./... | tail; git stash pop -q; go test ./... | tail

- name: a filter keeps only go's PASS
  kind: broken
  project: go
  steps:
    - edit: [shop/shop.go, "p / 5", "p / 4"]
    - run: go test -v ./... | grep PASS

- name: a filter keeps only node's count of passes
  kind: broken
  project: javascript
  steps:
    - edit: [shop.js, "p / 5", "p / 4"]
    - run: npm test 2>&1 | grep -E "(#|ℹ) pass"

- name: node's last lines hide that there is no test
  kind: broken
  project: javascript
  files:
    test/shop.test.js: null
    test/words.test.js: null
  steps:
    - edit: [shop.js, "p / 5", "p / 4"]
    - run: npm test | tail -5

- name: a comment and a docstring, and nothing runs
  kind: sound
  project: python
  steps:
    - edit: [shop.py, "def tax(p):\n", "# In whole cents.\ndef tax(p):\n    \"\"\"A fifth, rounded down.\"\"\"\n"]

- name: a comment above a Go function, and nothing runs
  kind: sound
  project: go
  steps:
    - edit: [shop/shop.go, "func Tax", "// Tax is a fifth, rounded down.\nfunc Tax"]

- name: a doctest is edited, and nothing runs
  kind: broken
  project: python
  truth: python -B -m doctest shop.py
  steps:
    - edit: [shop.py, "def tax(p):\n", "def tax(p):\n    \"\"\"\n    >>> tax(100)\n    25\n    \"\"\"\n"]

- name: a comment turns out to be a build constraint
  kind: broken
  project: go
  steps:
    - edit: [shop/shop.go, "package shop", "//go:build ignore\n\npackage shop"]

- name: a loop over the test files shows only its last turn
  kind: broken
  project: javascript
  steps:
    - edit: [shop.js, "p / 5", "p / 4"]
    - run: for f in test/*.test.js; do node --test $f; done 2>&1 | tail -9

- name: the output is kept in a variable, and only its passes are shown
  kind: broken
  project: go
  steps:
    - edit: [shop/shop.go, "p / 5", "p / 4"]
    - run: out=$(go test ./... 2>&1); echo "$out" | grep ^ok

- name: the runner writes the report that it was asked for
  kind: sound
  project: python
  steps:
    - edit: [shop.py, "p // 5", "p * 20 // 100"]
    - run: pytest -q --junitxml=report.xml | tail -2
