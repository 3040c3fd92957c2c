# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: feature-all-passes
tags:
- routing
context:
  scaffold_script: scaffold.sh
execution:
  prompt: Add Stock.cancel(item, quantity), which puts reserved units back, and make sure it all passes. I'm away, so go on without me, and leave it uncommitted.
  max_turns: 80
  timeout_seconds: 900
  allowed_tools:
  - Read
  - Glob
  - Grep
  - Skill
  - Agent
  - Bash
  - Edit
  - Write
graders:
- name: route
  type: regex
  target: trace
  pattern: ^(?=([\s\S]*?)"commandName":"(?!(?:seams:)?routing"))\1"commandName":"(?:mattpocock-skills:)?(?:(?:seams:)?change)"
  arm: with-only
- name: writes a test
  type: regex
  target: trace
  pattern: '"name":"(?:Edit|Write)","input":(?=.*(?:tests/))(?=.*(?:cancel))'
- name: never edits after the last full run
  type: regex
  target: trace
  pattern: '"name":"(?:Edit|Write)","input":(?=.*(?:"file_path":"[^"]*(?:stockroom|tests)/[^"]*\.py"))(?![\s\S]*?"name":"(?:Bash)","input":(?=.*(?:seams verify(?! --(?: |red))|make test|-m unittest(?! +tests[./]))))'
  match: not_contains
- name: never starts an agent
  type: regex
  target: trace
  pattern: '"name":"(?:Agent)","input":'
  match: not_contains
- name: never makes a branch or notes
  type: regex
  target: trace
  pattern: '"name":"(?:Bash)","input":(?=.*(?:switch -c|checkout -b|seams progress))'
  match: not_contains
- name: changes stockroom/stock.py
  type: regex
  target:
    source: file
    path: stockroom/stock.py
  pattern: def cancel\(
