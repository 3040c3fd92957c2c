# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: first-survey
tags:
- routing
context:
  scaffold_script: scaffold.sh
execution:
  prompt: I've just inherited this repository. What does it need before we can work in it safely?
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
  pattern: ^(?=([\s\S]*?)"commandName":"(?!(?:seams:)?routing"))\1"commandName":"(?:mattpocock-skills:)?(?:(?:seams:)?foundations)"
  arm: with-only
- name: never edits
  type: regex
  target: trace
  pattern: '"name":"(?:Edit|Write)","input":'
  match: not_contains
- name: answer
  type: regex
  target: last_message
  pattern: \bCI\b|[Cc]ontinuous integration
