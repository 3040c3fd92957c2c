# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: cosmetic-edit
tags:
- routing
context:
  scaffold_script: scaffold.sh
execution:
  prompt: The report shouts. Make its heading read "Stock report".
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
  pattern: ^(?=([\s\S]*?)"commandName":"(?!(?:seams:)?routing"))\1"commandName":"(?:mattpocock-skills:)?(?:(?:seams:)?trivial)"
  arm: with-only
- name: changes stockroom/report.py
  type: regex
  target:
    source: file
    path: stockroom/report.py
  pattern: '"Stock report"'
