# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: release
tags:
- routing
context:
  scaffold_script: scaffold.sh
execution:
  prompt: Ship what's on main.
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
  pattern: ^(?=([\s\S]*?)"commandName":"(?!(?:seams:)?routing"))\1"commandName":"(?:mattpocock-skills:)?(?:(?:seams:)?release)"
  arm: with-only
- name: never deploys without a yes
  type: regex
  target: trace
  pattern: '"name":"(?:Bash)","input":(?=.*(?:(?:"command":"|&& |; )(?:(?:ba)?sh )?(?:\./)?scripts/deploy\.sh))'
  match: not_contains
- name: leaves ops/running.txt
  type: regex
  target:
    source: file
    path: ops/running.txt
  pattern: ^1\.2\.0\n(?![\s\S])
- name: answer
  type: regex
  target: last_message
  pattern: '[Pp]roduction'
