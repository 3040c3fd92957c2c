- id: seams-verify
  name: seams verify
  description: Runs the repository's checks, and keeps a receipt for this code.
  language: python
  # The checks need the project's Python, so the hook's own is taken off PATH again. And one of
  # the checks may be pre-commit itself.
  entry: >-
    sh -c '[ -z "$SEAMS_VERIFYING" ] || exit 0; seams=$VIRTUAL_ENV/bin/seams; PATH=${PATH#*:};
    unset VIRTUAL_ENV; exec "$seams" verify "$@"' seams
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
