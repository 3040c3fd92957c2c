name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.9
            3.13
            3.11
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install the programs that the tests drive
        run: micromamba create --yes --prefix "$PWD/.cache/programs" --channel conda-forge glab actionlint shellcheck ripgrep
      - name: Let bubblewrap make its namespaces
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap socat
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/test

  seams:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.9
            3.13
            3.11
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install the programs that the tests drive
        run: micromamba create --yes --prefix "$PWD/.cache/programs" --channel conda-forge glab actionlint shellcheck
      - name: Let bubblewrap make its namespaces
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap socat
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Let the checkouts of both sides find those programs
        run: echo "$PWD/.cache/programs/bin" >> "$GITHUB_PATH"
      - uses: ./
