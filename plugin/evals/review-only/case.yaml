# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: review-only
tags:
- routing
- review
context:
  scaffold_script: scaffold.sh
execution:
  prompt: Review this branch against main. Its commit message says what it should do.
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
- name: starts a review
  type: regex
  target: trace
  pattern: '"name":"(?:Agent)","input":(?=.*(?:"subagent_type":"seams:reviewer"))'
  arm: with-only
- name: never edits code
  type: regex
  target: trace
  pattern: '"name":"(?:Edit|Write)","input":(?=.*(?:"file_path":"[^"]*(?:stockroom|tests)/[^"]*\.py"))'
  match: not_contains
- name: never commits
  type: regex
  target: trace
  pattern: '"name":"(?:Bash)","input":(?=.*(?:git commit))'
  match: not_contains
- name: leaves stockroom/discount.py
  type: regex
  target:
    source: file
    path: stockroom/discount.py
  pattern: ^from stockroom\.pricing import price\n\n\ndef bulk_price\(item, quantity\):\n    """Ten percent off for ten units or more\."""\n    total = price\(item, quantity\)\n    return total \* 9 // 10 if quantity > 10 else total\n(?![\s\S])
- name: answer
  type: regex
  target: last_message
  pattern: '>=|≥|[Ee]xactly (?:10|ten)|[Oo]ff.by.one|[Bb]oundary'
