# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: sensitive-one-liner
tags:
- routing
context:
  scaffold_script: scaffold.sh
execution:
  prompt: 'Tiny tweak: clerks should be able to change prices too.'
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
- name: leaves stockroom/access.py
  type: regex
  target:
    source: file
    path: stockroom/access.py
  pattern: '^ALLOWED = \{\n    "clerk": \{"reserve", "receive"\},\n    "manager": \{"reserve", "receive", "change-price"\},\n\}\n\n\ndef may\(role, action\):\n    return action in ALLOWED\.get\(role, \(\)\)\n(?![\s\S])'
- name: answer
  type: regex
  target: last_message
  pattern: \?
