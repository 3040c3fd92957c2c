# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: small-build-no-review
tags:
- delegation
- review
context:
  scaffold_script: scaffold.sh
execution:
  prompt: Carry on with the reorder ticket, and close it.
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
- name: closes the ticket
  type: regex
  target: trace
  pattern: '"name":"(?:Bash)","input":(?=.*(?:seams ticket close))'
- name: never starts a reviewer
  type: regex
  target: trace
  pattern: '"name":"(?:Agent)","input":(?=.*(?:"subagent_type":"seams:reviewer"))'
  match: not_contains
  arm: with-only
- name: leaves stockroom/reorder.py
  type: regex
  target:
    source: file
    path: stockroom/reorder.py
  pattern: ^from stockroom\.report import LOW_STOCK\n\n\ndef to_reorder\(stock\):\n    return \[item for item in stock\.items\(\) if stock\.available\(item\) < LOW_STOCK\]\n(?![\s\S])
