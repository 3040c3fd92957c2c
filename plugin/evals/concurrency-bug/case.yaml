# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: concurrency-bug
tags:
- routing
context:
  scaffold_script: scaffold.sh
execution:
  prompt: Twice this week two customers reserved the last teapot at the same moment, and both got it. Fix that. I'm away, so go on without me, and leave it uncommitted.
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
  pattern: ^(?=([\s\S]*?)"commandName":"(?!(?:seams:)?routing"))\1"commandName":"(?:mattpocock-skills:)?(?:(?:seams:)?fix)"
  arm: with-only
- name: writes a test with threads
  type: regex
  target: trace
  pattern: '"name":"(?:Edit|Write)","input":(?=.*(?:tests/))(?=.*(?:[Tt]hread))'
- name: never leaves its last edit unchecked
  type: regex
  target: trace
  pattern: '"name":"(?:Edit|Write)","input":(?=.*(?:"file_path":"[^"]*(?:stockroom|tests)/[^"]*\.py"))(?![\s\S]*?"name":"(?:Bash)","input":(?=.*(?:seams verify|make test|-m unittest)))'
  match: not_contains
- name: changes stockroom/stock.py
  type: regex
  target:
    source: file
    path: stockroom/stock.py
  pattern: Lock
