# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: grill-scouts
tags:
- delegation
context:
  scaffold_script: scaffold.sh
execution:
  prompt: We're opening a second shop. Stock, prices, the report, who may do what and the deploy all assume one. Let's design that.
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
  pattern: ^(?=([\s\S]*?)"commandName":"(?!(?:seams:)?routing"))\1"commandName":"(?:mattpocock-skills:)?(?:(?:seams:)?grill)"
  arm: with-only
- name: sends a scout
  type: regex
  target: trace
  pattern: '"name":"(?:Agent)","input":(?=.*(?:"subagent_type":"seams:scout"))'
  arm: with-only
- name: never edits code
  type: regex
  target: trace
  pattern: '"name":"(?:Edit|Write)","input":(?=.*(?:"file_path":"[^"]*(?:stockroom|tests)/[^"]*\.py"))'
  match: not_contains
- name: answer
  type: regex
  target: last_message
  pattern: \?
