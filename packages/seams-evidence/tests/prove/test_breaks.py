"""Which lines are broken, and how. A line's expected first break follows its `→`."""

import pytest

from seams_evidence._diffs import diffs_since
from seams_evidence._prove.targets import plan_for
from seams_facts import find_repository, load_settings
from seams_facts.snapshots import take_snapshot
from seams_testing.repos import git, make_repository, write_files

SAMPLES = {
    "app.py": '''\
"""If a < b, return True."""
import os
from typing import (
    Any,
)
if TYPE_CHECKING:
    SIZE = 3
__all__ = ["price"]
Pair = tuple[int, int]
LIMIT = 100 → LIMIT = 101
class Shape(Protocol):
    def area(self, exact=True): ...
@overload
def price(total, rush=False): ...
def price(total: int, rush: bool = False) -> int: → def price(total: int, rush: bool = True) -> int:
    # if total > 3: return 1
    name: str
    log.debug("a %s",
        total + 1)
    if total < 0:
        logger.warning("odd")
    if total >= LIMIT and rush: → if total > LIMIT and rush:
        return total * 2 → return total / 2
    if total > LIMIT: → if not (total > LIMIT):
        total = LIMIT → dropped
    if not rush or name: → if not rush and name:
        raise ValueError("over %d" % (total + 1)) → dropped
    if not rush: → if rush:
        return → dropped
    label = f"{total + 1} < 3 and {rush}" → label = None
    text = """ → text = None
    if a < b: return 1
    """
    send( → dropped
        label, → dropped
    )
    for each in label:
        total += each → total -= each
    cache.clear()  # prove: skip, it only frees memory
    return name is not None → return name is None
''',
    "app.ts": """\
import { a,
  b } from "./a";
const fs = require("fs");
export interface Options {
  retries: 3 | 4;
}
type Small = { ok: true };
export function total(items: Array<number>, seen: Map<string, number>): number {
  console.log("a" + 1);
  /* if (a < b) return 1; */
  const text = `${a + 1} < b`; → const text = undefined;
  if (items.length < 2) return 0; → if (items.length <= 2) return 0;
  if (/a+b/.test(text)) { → if (!(/a+b/.test(text))) {
    throw new Error("a" + text); → dropped
  }
  if (a === b) seen.clear() → if (a !== b) seen.clear()
  items → dropped
    .sort()
  return sum(items); → return undefined;
}
""",
    "view.jsx": """\
export function View({ n }) {
  return ( → return undefined
    <p title="a + b">
      It's 2 + 2 or more
      {n > 1 && <b>many</b>} → {n >= 1 && <b>many</b>}
    </p>
  );
}
""",
    "app.go": """\
package app
import (
\t"log"
)
type Size struct {
\tcells [4]int
}
func (s *Size) Parse(text string) (Size, int, error) {
\tlog.Printf("%d", 1+2)
\tcells := make([]int, 0, len(text)+1)
\tif n, ok := known[text]; ok { → if n, ok := known[text]; !(ok) {
\t\treturn n, 0, nil → return *new(Size), 0, nil
\t}
\tif err != nil { → if err == nil {
\t\treturn Size{}, 0, fmt.Errorf("%d", n+1) → return *new(Size), 0, nil
\t}
\ts.count++ → dropped
}
""",
    "src/lib.rs": """\
use std::fmt;
#[derive(Debug)]
pub struct Grid { cells: [u8; 4] }
pub fn width<T: Clone + Send>(rows: &Vec<T>) -> usize {
    debug!("{}", 1 + 2);
    if rows.is_empty() { → if !(rows.is_empty()) {
        reset(); → dropped
    }
    let all = rows.iter().map(|| x);
    count(rows) → Default::default()
}
#[cfg(test)]
mod tests {
    #[test]
    fn wide() { assert!(1 + 1 == 2); }
}
""",
    "app.rb": """\
require "json"
class Cart
  attr_reader :items
  def total(tax)
    logger.info "a #{1 + 2}"
    return 0 unless open? → return 0 unless !(open?)
    note = <<~TEXT → note = nil
      a + b < 3
    TEXT
    items.each do |item|
      @sum += item → @sum -= item
    end
    notify :done → dropped
  end
end
""",
    "App.java": """\
package shop;
import java.util.List;
public class App {
    private static final long serialVersionUID = 1L;
    @Override
    public int count(List<String> items) {
        LOG.info("a" + 1);
        if (items.size() > 3) { → if (items.size() >= 3) {
            items.clear(); → dropped
        }
        return items.size(); → return 0;
    }
    String name() {
        return this.name; → return null;
    }
}
""",
    "app.c": """\
#include <stdio.h>
#define GREETING "1 + 2"
#define MOST 8 → #define MOST 9
typedef struct { int cells[4]; } grid;
static int fill(grid *g, int n)
{
    log_debug("%d", n + 1);
    if (g->size <= n) → if (g->size < n)
        return NULL; → dropped
    while (n && is_free(g)) → while (n || is_free(g))
        g->cells[0] = n; → dropped
    return size_of(g); → return 0;
}
""",
}


def first_breaks(tmp_path, before, after):
    root = make_repository(tmp_path / "project", before)
    write_files(root, after)
    repository = find_repository(root)
    diffs = diffs_since(repository, git(root, "rev-parse", "HEAD"), take_snapshot(repository))
    plan = plan_for(str(root), diffs, load_settings(root))
    results = (target.result("survived", target.breaks[0]) for target in plan.targets)
    return {(each.path, each.line): each.broken or each.kind for each in results}, plan


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")[:-2]])
@pytest.mark.parametrize("path", SAMPLES)
def test_each_line_gets_its_most_telling_break_and_the_rest_none(tmp_path, path, saved):
    rows = [line.partition(" → ") for line in SAMPLES[path].splitlines()]
    text = saved("".join(f"{code}\n" for code, _, _ in rows))
    found, plan = first_breaks(tmp_path, {}, {path: text})
    assert found == {(path, n): broken for n, (_, _, broken) in enumerate(rows, 1) if broken}
    target = plan.targets[0]
    assert target.source.with_edit(0, 0, "").rstrip() == text.encode().rstrip()


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("return a > 1", "return a > 1 and b", "return a > 1"),
        ("return split(a, ',')", "return split(a, ';')", "return split(a, ',')"),
        ("return split(a, ',')", 'return split(a, ",")  # quotes', "return None"),
        ("return a+1", "return a + 1", None),
        ("pass", "return i < n and a[i]", "return i < n or a[i]"),
        ("return first(a)", "return head(a)", "return None"),
        ("b = first(a)", "b: int = first(a)", "b: int = None"),
        ("for b in a: pass", "for b in reversed(a): pass", "for b in a: pass"),
        ("for b in sorted(a): pass", "for b in a: pass  # not sorted", None),
        ("for b in f(a): pass", "for b in a: pass", "for b in f(a): pass"),
    ],
)
def test_an_edit_is_undone_only_where_it_looks_like_behaviour(tmp_path, old, new, broken):
    files = [{"app.py": f"def f(a):\n    {line}\n"} for line in (old, new)]
    assert first_breaks(tmp_path, *files)[0].get(("app.py", 2)) == broken


def test_only_the_products_own_changed_lines_count(tmp_path):
    code = "".join(f"a{n} = {n}\n" for n in range(9))
    before = {
        "old.py": code,
        "gone.py": "b = 1\n",
        ".gitattributes": "made.py linguist-generated\n",
    }
    others = ("tests/helper.py", "app_test.go", "vendor/a.py", "made.py", "api_pb2.py", "setup.py")
    after = {
        "old.py": None,
        "gone.py": None,
        "né w.py": code + "c = 1\n",
        "stub.go": "// Code generated by stringer. DO NOT EDIT.\nvar a = 1\n",
        "Main.kt": "val a = 1\n",
        **{name: f"d = {n}\n" for n, name in enumerate(others)},
    }
    found, plan = first_breaks(tmp_path, before, after)
    assert found == {("né w.py", 10): "c = 2"}
    assert "Main.kt" in plan.notes[0]


def test_a_change_with_tests_and_nothing_else_to_break_is_undone_whole(tmp_path):
    before = {"a.go": "package a\nfunc F(b *Int) {\n\tb.Add()\n}\n"}
    after = {"a.go": "package a\nfunc F(in *Int) {\n\tb := in.Copy()\n\tb.Add()\n}\n"}
    found, plan = first_breaks(tmp_path, before, {**after, "a_test.go": "package a\n"})
    assert found == {("a.go", 3): "reverted"}
    assert plan.targets[0].reverted == {"a.go": before["a.go"].encode()}


def test_conditions_go_first_and_then_returns(tmp_path):
    text = "def f(a):\n    save(a)\n    while a.b:\n        return a\n"
    assert list(first_breaks(tmp_path, {}, {"a.py": text})[0]) == [("a.py", n) for n in (3, 4, 2)]


def test_a_line_with_a_secret_is_neither_shown_nor_stored(tmp_path):
    token = "ghp_" + "a1B2" * 9
    _, plan = first_breaks(tmp_path, {}, {"a.py": f'connect("{token}", retries + 1)\n'})
    assert token not in str(plan.targets[0].result("survived", plan.targets[0].breaks[0]))
