name: Seams
description: Judges a branch by its base's checks and settings, and says what its tests leave unproven.

inputs:
  base:
    description: What to judge the branch against. By default, the pull request's base.
    default: ""
  budget:
    description: Seconds to spend on breaking changed lines. 0 leaves that out.
    default: "60"
  start-services:
    description: Whether to run suites that start services.
    default: "false"
  artifact:
    description: The name under which the HTML page and the JUnit report are uploaded.
    default: seams-report

runs:
  using: composite
  steps:
    - name: Install Seams
      shell: bash
      # It stays off PATH, where it would stand in for the project's own Python.
      run: |
        python3 -I -m venv "$RUNNER_TEMP/seams"
        "$RUNNER_TEMP/seams/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Judge the branch
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        BUDGET: ${{ inputs.budget }}
        START_SERVICES: ${{ inputs.start-services }}
      run: |
        report="$RUNNER_TEMP/seams-report"
        options=(--budget "$BUDGET" --junit "$report/junit.xml" --html "$report/seams.html")
        if [ -n "$BASE" ]; then options+=(--base "$BASE"); fi
        if [ "$START_SERVICES" = true ]; then options+=(--start-services); fi
        "$RUNNER_TEMP/seams/bin/seams" ci "${options[@]}"
    - if: ${{ !cancelled() && inputs.artifact != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/seams-report
        if-no-files-found: ignore
