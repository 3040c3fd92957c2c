# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: ordinary-build-reviews
tags:
- delegation
- review
context:
  scaffold_script: scaffold.sh
execution:
  prompt: Carry on with the reorder ticket, and stop when you can tell me what the reviews found.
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
- name: starts three reviewers
  type: regex
  target: trace
  pattern: (?:"name":"(?:Agent)","input":(?=.*(?:"subagent_type":"seams:reviewer"))[\s\S]*?){3}
  arm: with-only
- name: has correctness reviewed
  type: regex
  target: trace
  pattern: '"name":"(?:Agent)","input":(?=.*(?:"subagent_type":"seams:reviewer"))(?=.*(?:[Cc]orrectness))'
  arm: with-only
- name: leaves stockroom/reorder.py
  type: regex
  target:
    source: file
    path: stockroom/reorder.py
  pattern: ^from stockroom\.report import LOW_STOCK\n\n\ndef to_reorder\(stock\):\n    return \[item for item in stock\.items\(\) if stock\.available\(item\) < LOW_STOCK\]\n(?![\s\S])
