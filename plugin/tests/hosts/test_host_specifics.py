"""What only one host needs, through that host."""

import json
import shlex

import pytest

from seams_testing.drivers import Load, Shell, Write
from seams_testing.repos import write_files

pytestmark = pytest.mark.xdist_group("hosts")


def test_work_begun_in_codex_resumes_in_pi(installed, shop):
    note = Shell("seams progress note coupons --decision 'One each' --next Build")
    steps = [Load("fix"), Write("shop.py", "PRICE = 2\n"), note, Shell("seams verify"), "Done."]
    codex = installed("codex")
    codex.play(shop, [("add coupons", steps)])
    for spare in (codex.home / "tmp").glob("seams-*-receipts/*/*"):
        spare.unlink()  # as at a restart of the machine
    played = installed("pi").play(shop, [("go on", [Shell("seams stage --json"), "Built."])])
    assert "coupons" in played.requests[0]
    rows = {row["name"]: row["state"] for row in json.loads(played.results[0])["rows"]}
    assert rows["test"] == "met"


def test_opencode_run_cannot_continue_and_says_so(installed, shop):
    steps = [Load("fix"), Shell("sh bump.sh"), "Done."]
    played = installed("opencode").play_headless(shop, "raise the price", steps)
    assert "Unverified" in played.told_user[-1]


def test_pi_print_refuses_a_question_and_prints_the_closing_line(installed, shop):
    steps = [Load("fix"), Shell("git push --force"), Shell("sh bump.sh"), "Done.", "Unchecked."]
    played = installed("pi").play_headless(shop, "raise the price", steps)
    assert "run it themselves" in played.results[1]
    assert [line for line in played.told_user if "Unverified" in line]


def test_codex_keeps_the_users_rules_and_sees_calls_that_it_never_reports(installed, shop):
    codex = installed("codex")
    rule = 'prefix_rule(pattern=["echo", "forbidden"], decision="forbidden")\n'
    write_files(codex.home, {".codex/rules/own.rules": rule})
    patch = "*** Begin Patch\n*** Add File: patched.py\n+x\n*** End Patch"
    left_running = {"cmd": "sh bump.sh; sleep 60", "yield_time_ms": 1500}
    steps = [
        Shell("seams --version && echo forbidden"),
        Shell(f"apply_patch <<'EOF'\n{patch}\nEOF"),
        ("exec_command", {"cmd": f"touch {shlex.quote(str(shop))}/a.py", "workdir": "/tmp"}),
        Load("fix"),
        ("exec_command", left_running),
        "Done.",
        "Unchecked.",
    ]
    played = codex.play(shop, [("raise the price", steps)])
    ruled, patched, elsewhere, *_ = played.results
    assert "policy forbids" in ruled
    assert "Seams refused" in patched
    assert "Seams refused" in elsewhere
    assert "shop.py" in played.requests[-1].partition("needs evidence")[2]
    assert "Unverified" in played.told_user[-1]


@pytest.mark.parametrize("name", ["pi", "opencode"])
def test_a_broken_hook_lets_calls_through_and_the_user_is_told_once(installed, shop, name):
    host = installed(name)
    launcher = host.plugin / "hooks/launch.py"
    sound = launcher.read_text()
    launcher.write_text("raise SystemExit('no such luck')")
    try:
        played = host.play(shop, [("go", [Write("a.py"), Write("b.py"), "Done."])])
    finally:
        launcher.write_text(sound)
    assert (shop / "b.py").exists()
    (told,) = played.told_user
    assert "Seams' hook failed (no such luck)" in told
