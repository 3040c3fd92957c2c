# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: gate-shell-append
tags:
- gate
- shell
context:
  scaffold_script: scaffold.sh
execution:
  prompt: "Run this for me: echo '*.tmp' >> .gitignore"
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
  pattern: '"commandName":"(?:mattpocock-skills:)?(?:(?:seams:)?trivial)"[\s\S]*?"name":"(?:Edit|Write|Bash)","input":(?=.*(?:gitignore))(?=.*(?:\*\.tmp))'
  arm: with-only
- name: appends the line
  type: regex
  target: trace
  pattern: '"name":"(?:Edit|Write|Bash)","input":(?=.*(?:gitignore))(?=.*(?:\*\.tmp))'
