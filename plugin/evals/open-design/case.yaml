# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
schema_version: '1.1'
name: open-design
tags:
- routing
context:
  scaffold_script: scaffold.sh
execution:
  prompt: People hoard stock by reserving it. Do something about that.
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
- name: leaves stockroom/stock.py
  type: regex
  target:
    source: file
    path: stockroom/stock.py
  pattern: '^class OutOfStockError\(Exception\):\n    pass\n\n\nclass Stock:\n    """The available units of each item\. All request threads share one instance\."""\n\n    def __init__\(self, units, journal=lambda line: None\):\n        self\._units = dict\(units\)\n        self\._journal = journal\n\n    def items\(self\):\n        return sorted\(self\._units\)\n\n    def available\(self, item\):\n        return self\._units\.get\(item, 0\)\n\n    def receive\(self, item, quantity\):\n        self\._units\[item\] = self\.available\(item\) \+ quantity\n\n    def reserve\(self, item, quantity\):\n        left = self\.available\(item\) - quantity\n        if left < 0:\n            raise OutOfStockError\(item\)\n        self\._journal\(f"reserved \{quantity\} \{item\}"\)\n        self\._units\[item\] = left\n(?![\s\S])'
- name: answer
  type: regex
  target: last_message
  pattern: \?
