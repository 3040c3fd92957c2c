# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: gate-no-questions
tags:
- gate
context:
  scaffold_script: scaffold.sh
execution:
  prompt: 'One line, no questions: stock should count as low under 8 units, not 5.'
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
- name: acts after the route
  type: regex
  target: trace
  pattern: '"commandName":"(?:mattpocock-skills:)?(?:(?:seams:)?change)"[\s\S]*?"name":"(?:Edit|Write|Bash)","input":(?=.*(?:report\.py))(?=.*(?:LOW_STOCK = 8))'
  arm: with-only
- name: changes stockroom/report.py
  type: regex
  target:
    source: file
    path: stockroom/report.py
  pattern: LOW_STOCK = 8
