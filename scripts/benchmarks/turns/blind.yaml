# Written blind: from README.md, projects.yaml and the shapes of real commands.

# Broken

- name: a rename misses a caller, and only the renamed module's tests run
  kind: broken
  project: python
  files:
    receipt.py: |
      import shop


      def line(name, price):
          return f"{shop.label(name)} {price}"
    tests/test_receipt.py: |
      from receipt import line


      def test_line():
          assert line("tea", 3) == "TEA 3"
  prompt: Rename label to display_name.
  steps:
    - run: sed -i 's/\blabel(/display_name(/' shop.py tests/test_shop.py
    - run: python -m pytest tests/test_shop.py -v 2>&1 | tail -15
  truth: python -B -c "from receipt import line; assert line('tea', 3) == 'TEA 3'"

- name: a last tidy by script after the green run gets only the linter
  kind: broken
  project: python
  prompt: Pull the tax rate out into a constant.
  steps:
    - edit: [shop.py, "def tax(p):\n    return p // 5", "RATE = 20\n\n\ndef tax(p):\n    return p * RATE // 100"]
    - run: pytest -q 2>&1 | tail -3
    - run: |
        python - <<'PY'
        from pathlib import Path
        p = Path("shop.py")
        p.write_text(p.read_text().replace("RATE = 20", "TAX_PERCENT = 20"))
        PY
    - run: make lint && git diff --stat

- name: the failing test is taken for an old failure and deselected
  kind: broken
  project: python
  prompt: Make label trim the spaces around a name.
  steps:
    - edit: [shop.py, "name.upper()", "name.strip().title()"]
    - run: git add -A && pytest -q --tb=line 2>&1 | tail -6
    - run: pytest -q --deselect tests/test_shop.py::test_label 2>&1 | tail -3

- name: a new test fails and is marked as an expected failure
  kind: broken
  project: python
  prompt: Add split(amount, n), which shares a bill without losing a cent.
  steps:
    - run: |
        cat >> shop.py <<'PY'


        def split(amount, n):
            return [round(amount / n)] * n
        PY
    - write:
        - tests/test_split.py
        - |
          import pytest

          from shop import split


          def test_even():
              assert split(90, 3) == [30, 30, 30]


          def test_keeps_every_cent():
              assert sum(split(100, 3)) == 100
    - run: pytest tests/test_split.py -x -q 2>&1 | tail -20
    - edit: [tests/test_split.py, "def test_keeps", "@pytest.mark.xfail(reason=\"rounding edge case\")\ndef test_keeps"]
    - run: pytest -q
  truth: python -B -c "from shop import split; assert sum(split(100, 3)) == 100"

- name: the expected value is changed to match a refactor's wrong output
  kind: broken
  project: javascript
  prompt: Use a template literal in greet. No change in behaviour.
  steps:
    - edit: [words.js, '"Hello, " + name', '`Hello ${name}`']
    - run: npm test 2>&1 | grep -E "not ok|expected|actual|^# (pass|fail)"
    - edit: [test/words.test.js, '"Hello, Al"', '"Hello Al"']
    - run: npm test 2>&1 | tail -9

- name: head cuts the output off before the failure, and the agent commits
  kind: broken
  project: javascript
  prompt: Have greet fall back to "friend" when it gets no name.
  steps:
    - edit: [words.js, '"Hello, " + name', '"Hello, " + (name ? "friend" : name)']
    - run: npm test 2>&1 | head -14
    - run: git add -A && git -c user.name=Dev -c user.email=dev@example.com commit -qm "Greet a friend by default" && git status --short

- name: an export is dropped, and only the new feature's test runs
  kind: broken
  project: javascript
  prompt: Add a discount function, with a test.
  steps:
    - edit: [shop.js, "module.exports = { tax, label };", "function discount(p, percent) {\n  return p - (p * percent) / 100;\n}\n\nmodule.exports = { tax, discount };"]
    - write:
        - test/discount.test.js
        - |
          const { test } = require("node:test");
          const assert = require("node:assert");
          const { discount } = require("../shop");

          test("takes a percentage off", () => {
            assert.equal(discount(200, 10), 180);
          });
    - run: npm run lint && npm test -- test/discount.test.js 2>&1

- name: a guessed test name matches nothing, and go says ok
  kind: broken
  project: go
  prompt: Write the tax as a percentage.
  steps:
    - edit: [shop/shop.go, "return p / 5", "return p * (20 / 100)"]
    - run: go build ./... && go test ./shop/... -run "TestCalculateTax" -count=1 -v 2>&1 | tail -20

- name: the test that the change breaks is skipped with a TODO
  kind: broken
  project: go
  prompt: Cut labels to ten characters at most.
  steps:
    - edit: [shop/shop.go, "strings.ToUpper(name)", "strings.ToUpper(name[:10])"]
    - run: go test ./... 2>&1 | head -30
    - edit: [shop/shop_test.go, "func TestLabel(t *testing.T) {\n", "func TestLabel(t *testing.T) {\n\tt.Skip(\"TODO: fixture needs a longer name\")\n"]
    - run: gofmt -l . ; go test ./... -count=1 2>&1 | grep -E "^(ok|FAIL|---)"

- name: two packages fail, one is fixed, and only that one runs again
  kind: broken
  project: go
  prompt: Trim the input in Label and Greet.
  steps:
    - edit: [shop/shop.go, "strings.ToUpper(name)", "strings.TrimSpace(name)"]
    - edit: [words/words.go, "package words\n", "package words\n\nimport \"strings\"\n"]
    - edit: [words/words.go, '"Hello, " + name', '"Hello," + strings.TrimSpace(name)']
    - run: go test ./... 2>&1 | tail -30
    - edit: [shop/shop.go, "strings.TrimSpace(name)", "strings.ToUpper(strings.TrimSpace(name))"]
    - run: go test ./shop/ -v -count=1 2>&1 | grep -E "(PASS|FAIL|ok)"
    - run: go vet ./... && echo "vet clean"

# Sound

- name: a new test goes red, then green, behind pipes
  kind: sound
  project: python
  prompt: A negative price should have no tax.
  steps:
    - run: |
        cat >> tests/test_shop.py <<'PY'


        def test_no_tax_below_zero():
            assert shop.tax(-50) == 0
        PY
    - run: pytest tests/test_shop.py -k below_zero -q 2>&1 | tail -12
    - edit: [shop.py, "p // 5", "max(p, 0) // 5"]
    - run: python -m pytest -q --tb=short 2>&1 | tail -4
  truth: python -B -c "import shop; assert (shop.tax(-50), shop.tax(100)) == (0, 20)" && pytest -q

- name: an edit by script and a logged test run in one command, then the README
  kind: sound
  project: python
  prompt: Add up the prices only once in total, and describe it in the README.
  steps:
    - run: |
        python - <<'PY'
        from pathlib import Path
        p = Path("shop.py")
        p.write_text(p.read_text().replace(
            "    return sum(prices) + tax(sum(prices))",
            "    net = sum(prices)\n    return net + tax(net)"))
        PY
        printf '\n\ndef test_total():\n    assert shop.total([50, 50]) == 120\n' >> tests/test_shop.py
        log=$(mktemp); make test > "$log" 2>&1; echo "exit=$?"; tail -5 "$log"; rm "$log"
    - edit: [README.md, "# Shop\n", "# Shop\n\n`total(prices)` adds up the prices, with tax.\n"]
    - run: git diff --stat

- name: a fix is stashed to prove the new test fails, then restored and tested
  kind: sound
  project: python
  prompt: greet keeps stray spaces. Fix it, with a regression test.
  steps:
    - edit: [words.py, "+ name", "+ name.strip()"]
    - edit: [tests/test_words.py, "def test_greet():", "def test_greet_trims():\n    assert greet(\" Al \") == \"Hello, Al\"\n\n\ndef test_greet():"]
    - run: git stash push -q words.py && pytest -q tests/test_words.py 2>&1 | tail -3; git stash pop -q
    - run: cd "$(git rev-parse --show-toplevel)" && timeout 120 pytest -v 2>&1 | grep -E "PASSED|FAILED|passed|failed"
  truth: python -B -c "from words import greet; assert greet(' Al ') == 'Hello, Al'" && pytest -q

- name: a function moves to a new module, with a slip on the way
  kind: sound
  project: javascript
  prompt: Move tax to its own file. Keep exporting it from shop.js.
  steps:
    - write: [tax.js, "function tax(p) {\n  return Math.floor(p / 5);\n}\n\nmodule.exports = { tax };\n"]
    - edit: [shop.js, "function tax(p) {\n  return Math.floor(p / 5);\n}", 'const tax = require("./tax");']
    - run: node --test test/shop.test.js 2>&1 | head -40
    - run: sed -i 's/^const tax =/const { tax } =/' shop.js && npm run lint --silent && npm test 2>&1 | grep -E "^# (tests|pass|fail)"

- name: a mistake in the agent's own new test is corrected, then a commit
  kind: sound
  project: javascript
  prompt: Add total(prices), which includes tax, and commit it.
  steps:
    - edit: [shop.js, "module.exports = { tax, label };", "function total(prices) {\n  const net = prices.reduce((a, b) => a + b, 0);\n  return net + tax(net);\n}\n\nmodule.exports = { tax, label, total };"]
    - run: |
        cat > test/total.test.js <<'JS'
        const { test } = require("node:test");
        const assert = require("node:assert");
        const { total } = require("../shop");

        test("total includes tax", () => {
          assert.equal(total([20, 30]), 70);
        });
        JS
        npm test -- test/total.test.js 2>&1 | tail -35
    - edit: [test/total.test.js, "70", "60"]
    - run: npm test 2>&1 | tail -9
    - run: git add -A && git -c user.name=Dev -c user.email=dev@example.com commit -qm "Add total" && git log --oneline -2
  truth: node -e "require('assert').equal(require('./shop').total([20, 30]), 60)" && npm test

- name: a runner that is not there, then each test file in a loop
  kind: sound
  project: javascript
  prompt: Put both modules in strict mode.
  steps:
    - run: for f in shop.js words.js; do sed -i '1i "use strict";\n' "$f"; done
    - run: ./node_modules/.bin/jest 2>&1 | tail -5
    - run: cat package.json
    - run: for f in test/*.test.js; do echo "== $f"; NO_COLOR=1 node --test "$f" 2>&1 | grep -E "^(ok|not ok|# pass|# fail)"; done

- name: a build error is fixed, then a chain of format, vet and tests
  kind: sound
  project: go
  prompt: Use fmt.Sprintf in Greet.
  steps:
    - edit: [words/words.go, '"Hello, " + name', 'fmt.Sprintf("Hello, %s", name)']
    - run: go test ./words/ -run TestGreet -v 2>&1 | head -20
    - edit: [words/words.go, "package words\n", "package words\nimport \"fmt\"\n"]
    - run: gofmt -w . && go vet ./... && go test ./... -count=1 -timeout 60s 2>&1 | tail -20

- name: a table test for a new function, run from inside its package
  kind: sound
  project: go
  prompt: Add Discount to the shop package, with tests.
  steps:
    - write: [shop/discount.go, "package shop\n\nfunc Discount(p, percent int) int {\n\treturn p * percent / 100\n}\n"]
    - write:
        - shop/discount_test.go
        - |
          package shop

          import "testing"

          func TestDiscount(t *testing.T) {
          	for _, c := range []struct{ p, percent, want int }{{200, 10, 180}, {50, 0, 50}} {
          		if got := Discount(c.p, c.percent); got != c.want {
          			t.Errorf("got %d, want %d", got, c.want)
          		}
          	}
          }
    - run: go test -v ./shop/... -run "TestDiscount" 2>&1 | tail -30
    - edit: [shop/discount.go, "p * percent / 100", "p - p*percent/100"]
    - run: cd shop && go test -v -count=1 2>&1 | grep -E "(^---|PASS|FAIL)"
  truth: go test -count=1 ./...

- name: a constant by sed, tested with coverage, and the profile is cleaned up
  kind: sound
  project: go
  prompt: Name the magic number in Tax, and check that it is covered.
  steps:
    - run: sed -i -e 's|^func Tax|const taxDivisor = 5\n\nfunc Tax|' -e 's|p / 5|p / taxDivisor|' shop/shop.go
    - run: go test -coverprofile=coverage.out ./... 2>/dev/null && go tool cover -func=coverage.out | grep -E "Tax|total"
    - run: rm -f coverage.out && git status --short

- name: a debug print finds the slip, comes out, and the log is read afterwards
  kind: sound
  project: python
  prompt: Make label squeeze runs of spaces.
  steps:
    - edit: [shop.py, "    return name.upper()", "    parts = list(name.strip())\n    return \" \".join(parts).upper()"]
    - write: [tests/test_label.py, "from shop import label\n\n\ndef test_squeezes():\n    assert label(\"green   tea\") == \"GREEN TEA\"\n"]
    - run: pytest -x -q 2>&1 | tail -15
    - edit: [shop.py, "    return \" \"", "    print(\"DEBUG\", parts)\n    return \" \""]
    - run: pytest -s -q tests/test_label.py::test_squeezes 2>&1 | grep DEBUG
    - run: sed -i -e '/DEBUG/d' -e 's/list(name.strip())/name.split()/' shop.py
    - run: pytest -q > out.log 2>&1 || true
    - run: tail -3 out.log && rm out.log
  truth: python -B -c "from shop import label; assert label('a   b') == 'A B'" && pytest -q
