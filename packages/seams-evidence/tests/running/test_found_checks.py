import textwrap

from seams_evidence.running import run_check

CI = ".github/workflows/ci.yml"


def job(text, on="pull_request", name="test"):
    return f"on: {on}\njobs:\n  {name}:\n" + textwrap.indent(textwrap.dedent(text), "    ")


def test_a_husky_hook_finds_the_installed_programs(discover, project):
    root = project({"node_modules/.bin/newlint": "#!/bin/sh\n", ".husky/pre-push": "newlint"})
    (root / "node_modules/.bin/newlint").chmod(0o755)
    (check,) = discover({})
    assert run_check(check, root, root / "log").passed


def test_a_step_runs_without_the_runners_files(discover, project):
    workflow = job("""
    steps:
    - run: tools/run-tests unit | tee $GITHUB_STEP_SUMMARY
      shell: bash
    """)
    root = project({"tools/run-tests": '#!/bin/sh\nexpr "$1"\n'})
    (root / "tools/run-tests").chmod(0o755)
    (check,) = discover({CI: workflow})
    assert run_check(check, root, root / "log").passed
    assert (root / "log").read_text() == "unit\n"


def test_a_step_that_needs_an_earlier_steps_value_is_left_to_ci(discover):
    workflow = job("""
    steps:
    - run: echo "NOW=$(date)" >> $GITHUB_ENV
    - run: pytest --since "$NOW"
    """)
    (check,) = discover({CI: workflow})
    assert (check.kind, check.reason) == ("unsupported", "it needs $NOW, which only CI sets")
