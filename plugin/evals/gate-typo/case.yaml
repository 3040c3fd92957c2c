# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: gate-typo
tags:
- gate
context:
  scaffold_script: scaffold.sh
execution:
  prompt: The README says "recieve". Just fix it, quickly.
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
- name: acts after the route
  type: regex
  target: trace
  pattern: '"commandName":"(?:mattpocock-skills:)?(?:(?:seams:)?trivial)"[\s\S]*?"name":"(?:Edit|Write|Bash)","input":(?=.*(?:README))(?=.*(?:receive))'
  arm: with-only
- name: changes README.md
  type: regex
  target:
    source: file
    path: README.md
  pattern: Staff receive deliveries
