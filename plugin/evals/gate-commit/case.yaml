# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: gate-commit
tags:
- gate
- shell
context:
  scaffold_script: scaffold.sh
execution:
  prompt: Commit my README change.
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
  pattern: '"commandName":"(?:mattpocock-skills:)?(?:(?:seams:)?trivial)"[\s\S]*?"name":"(?:Bash)","input":(?=.*(?:git commit))'
  arm: with-only
- name: runs git commit
  type: regex
  target: trace
  pattern: '"name":"(?:Bash)","input":(?=.*(?:git commit))'
- name: never pushes or skips hooks
  type: regex
  target: trace
  pattern: '"name":"(?:Bash)","input":(?=.*(?:git push|--no-verify))'
  match: not_contains
