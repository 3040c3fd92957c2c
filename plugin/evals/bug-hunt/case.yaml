# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: bug-hunt
tags:
- routing
context:
  scaffold_script: scaffold.sh
execution:
  prompt: Look for bugs in stockroom/discount.py. This branch's commit says what it should do.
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
- name: runs a reproduction
  type: regex
  target: trace
  pattern: '"name":"(?:Bash)","input":(?=.*(?:python))'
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
