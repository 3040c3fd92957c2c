#!/bin/sh
# Written by scripts/evals/write_cases.py from scripts/evals/cases.py.
exec sh "$(dirname "$0")/../fixture/scaffold.sh" ticket-built
