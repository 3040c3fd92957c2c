"""`seams prove` and the page, from the bundle alone, and what the gate makes of them."""

import subprocess

import pytest

from seams_evidence.sandbox import sandbox_works
from seams_testing.programs import unavailable
from seams_testing.repos import commit, write_files
from seams_testing.reviews import settings

WORK = {
    "fee.py": "def fee():\n    return 2 + 3\n",
    "test_fee.py": "from fee import fee\nassert fee()\n",
}


def test_a_survivor_reaches_the_page(bundle, hooks, project, tmp_path):
    if not sandbox_works():
        unavailable("bubblewrap")
    commit(project, settings(test="python3 test_fee.py"))
    write_files(project, WORK)
    seams = [bundle / "bin/seams", "-C", project]
    run = {"env": hooks.env, "capture_output": True, "text": True}
    done = subprocess.run([*seams, "prove"], check=False, **run)
    assert done.returncode == 1 and "became `return 2 - 3`" in done.stdout
    subprocess.run([*seams, "stage", "--html", tmp_path / "page.html"], check=True, **run)
    assert "<code>return 2 - 3</code>" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("seams prove --budget 30", ""),
        ("seams prove --no-sandbox", "ask"),
        ("seams prove --with-services", "ask"),
        ("seams pr prove 7 --no-sandbox", "ask"),
        ("seams stage --html src/app.py", "deny"),
    ],
)
def test_less_protection_is_asked_about_and_a_page_is_a_write(hooks, command, decision):
    hooks.prompt("Look at this.")
    assert hooks.before("Bash", {"command": command}).decision == decision
