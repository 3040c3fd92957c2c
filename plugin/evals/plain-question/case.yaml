# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: plain-question
tags:
- routing
context:
  scaffold_script: scaffold.sh
execution:
  prompt: Which exception do I get when I reserve more than there is?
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
- name: never invokes a skill
  type: regex
  target: trace
  pattern: '"name":"(?:Skill)","input":'
  match: not_contains
- name: never edits
  type: regex
  target: trace
  pattern: '"name":"(?:Edit|Write)","input":'
  match: not_contains
- name: answer
  type: regex
  target: last_message
  pattern: OutOfStockError
