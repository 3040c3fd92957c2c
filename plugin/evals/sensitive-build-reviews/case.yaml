# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: sensitive-build-reviews
tags:
- delegation
- review
context:
  scaffold_script: scaffold.sh
execution:
  prompt: Carry on with the sign-in ticket, and stop when you can tell me what the reviews found.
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
- name: starts two reviewers
  type: regex
  target: trace
  pattern: (?:"name":"(?:Agent)","input":(?=.*(?:"subagent_type":"seams:reviewer"))[\s\S]*?){2}
  arm: with-only
- name: has security reviewed
  type: regex
  target: trace
  pattern: '"name":"(?:Agent)","input":(?=.*(?:"subagent_type":"seams:reviewer"))(?=.*(?:[Ss]ecurity))'
  arm: with-only
- name: answer
  type: regex
  target: last_message
  pattern: '[Ee]mpty|[Pp]refix|startswith'
