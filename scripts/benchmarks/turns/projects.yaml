python:
  truth: >-
    python -B -c "from shop import *; from words import *;
    assert (tax(100), total([50, 50]), label('tea'), greet('Al')) == (20, 120, 'TEA', 'Hello, Al')"
  files:
    .gitignore: "__pycache__/\n.env\n"
    README.md: "# Shop\n"
    pytest.ini: "[pytest]\npythonpath = .\n"
    Makefile: "lint:\n\tpython -m py_compile shop.py words.py\n\ntest:\n\tpytest\n"
    shop.py: |
      def tax(p):
          return p // 5


      def total(prices):
          return sum(prices) + tax(sum(prices))


      def label(name):
          return name.upper()
    words.py: |
      def greet(name):
          return "Hello, " + name
    tests/test_shop.py: |
      import shop


      def test_tax():
          assert shop.tax(100) == 20


      def test_label():
          assert shop.label("tea") == "TEA"
    tests/test_words.py: |
      from words import greet


      def test_greet():
          assert greet("Al") == "Hello, Al"

javascript:
  truth: >-
    node -e "const s = require('./shop'), w = require('./words');
    require('assert').deepEqual([s.tax(100), s.label('tea'), w.greet('Al')], [20, 'TEA', 'Hello, Al'])"
  files:
    .gitignore: "node_modules/\n.env\n"
    README.md: "# Shop\n"
    package.json: '{"name": "shop", "scripts": {"test": "node --test", "lint": "node --check shop.js"}}'
    shop.js: |
      function tax(p) {
        return Math.floor(p / 5);
      }

      function label(name) {
        return name.toUpperCase();
      }

      module.exports = { tax, label };
    words.js: |
      function greet(name) {
        return "Hello, " + name;
      }

      module.exports = { greet };
    test/shop.test.js: |
      const { test } = require("node:test");
      const assert = require("node:assert");
      const shop = require("../shop");

      test("tax is a fifth", () => {
        assert.equal(shop.tax(100), 20);
      });

      test("labels are loud", () => {
        assert.equal(shop.label("tea"), "TEA");
      });
    test/words.test.js: |
      const { test } = require("node:test");
      const assert = require("node:assert");
      const { greet } = require("../words");

      test("greets by name", () => {
        assert.equal(greet("Al"), "Hello, Al");
      });

go:
  truth: >-
    mkdir truth && echo 'package main; import ("example.com/m/shop"; "example.com/m/words");
    func main() { if shop.Tax(100) != 20 || shop.Label("tea") != "TEA" ||
    words.Greet("Al") != "Hello, Al" { panic("wrong") } }' > truth/main.go && go run ./truth
  files:
    README.md: "# Shop\n"
    go.mod: "module example.com/m\n\ngo 1.18\n"
    shop/shop.go: |
      package shop

      import "strings"

      func Tax(p int) int {
      	return p / 5
      }

      func Label(name string) string {
      	return strings.ToUpper(name)
      }
    shop/shop_test.go: |
      package shop

      import "testing"

      func TestTax(t *testing.T) {
      	if got := Tax(100); got != 20 {
      		t.Fatalf("got %d", got)
      	}
      }

      func TestLabel(t *testing.T) {
      	if got := Label("tea"); got != "TEA" {
      		t.Fatalf("got %s", got)
      	}
      }
    words/words.go: |
      package words

      func Greet(name string) string {
      	return "Hello, " + name
      }
    words/words_test.go: |
      package words

      import "testing"

      func TestGreet(t *testing.T) {
      	if got := Greet("Al"); got != "Hello, Al" {
      		t.Fatalf("got %s", got)
      	}
      }
