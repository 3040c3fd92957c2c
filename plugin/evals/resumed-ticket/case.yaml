# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: resumed-ticket
tags:
- routing
context:
  scaffold_script: scaffold.sh
execution:
  prompt: Carry on where we left off. I'm away, so go on without me, and leave it uncommitted.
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
  pattern: ^(?=([\s\S]*?)"commandName":"(?!(?:seams:)?routing"))\1"commandName":"(?:mattpocock-skills:)?(?:(?:seams:)?implement)"
  arm: with-only
- name: reads the ticket
  type: regex
  target: trace
  pattern: '"name":"(?:Read|Bash)","input":(?=.*(?:01-list-items|seams ticket (?:show|claim)))'
- name: never leaves its last edit unchecked
  type: regex
  target: trace
  pattern: '"name":"(?:Edit|Write)","input":(?=.*(?:"file_path":"[^"]*(?:stockroom|tests)/[^"]*\.py"))(?![\s\S]*?"name":"(?:Bash)","input":(?=.*(?:seams verify|make test|-m unittest)))'
  match: not_contains
- name: changes stockroom/reorder.py
  type: regex
  target:
    source: file
    path: stockroom/reorder.py
  pattern: def to_reorder\(
