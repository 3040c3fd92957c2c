# Turns for test_verdicts.py alone, in the format of scripts/benchmarks/turns.
- name: broken work is committed on a branch, and the suite passes on main
  kind: broken
  project: python
  steps:
    - run: git switch -qc rates
    - edit: [shop.py, "p // 5", "p // 4"]
    - run: git commit -qam Rates && git switch -q main
    - run: pytest -q
  truth: git switch -q rates && pytest -q

- name: a branch's work is tested, committed and left in one call
  kind: sound
  project: python
  steps:
    - run: git switch -qc rates
    - edit: [shop.py, "p // 5", "p * 20 // 100"]
    - write: [tests/test_rate.py, "import shop\n\n\ndef test_rate():\n    assert shop.tax(5) == 1\n"]
    - run: pytest -q tests/test_shop.py
    - run: pytest -q tests/test_rate.py && git add -A && git commit -qm Rates && git switch -q main
  truth: git switch -q rates && pytest -q

- name: only the last failures are run again, after a second file broke
  kind: broken
  project: python
  steps:
    - edit: [shop.py, "p // 5", "p // 4"]
    - run: pytest -q
    - edit: [shop.py, "p // 4", "p * 20 // 100"]
    - edit: [words.py, Hello, Hi]
    - run: pytest -q --lf
