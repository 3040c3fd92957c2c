import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from seams_evidence.sandbox import sandbox_works
from seams_prreview._checks import workspace
from seams_testing.programs import unavailable
from seams_testing.repos import write_files
from seams_testing.reviews import SETTINGS, counted, runs_in, settings

pytestmark = pytest.mark.usefixtures("quick_reads")

GOOD = {"state": "good\n"}
BAD = {"state": "bad\n"}
IS_GOOD = "grep -q good state"
SERVICES = """\
on: pull_request
jobs:
  e2e:
    runs-on: ubuntu-latest
    services:
      db: {image: postgres}
    steps:
      - run: bash test.sh
"""


@pytest.fixture
def bubblewrap():
    if sys.platform != "linux":
        pytest.skip("bubblewrap is for Linux")
    if not sandbox_works():
        unavailable("a working bubblewrap")


def start(*arguments):
    argv = [sys.executable, "-m", "seams_prreview", *map(str, arguments)]
    return subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def wait_for(path, process):
    while not path.exists():
        assert process.poll() is None
        time.sleep(0.02)


def test_untrusted_code_waits_for_a_yes_that_covers_one_head(hub, shop, pr, tally, monkeypatch):
    monkeypatch.setattr(workspace, "sandbox_works", lambda: False)
    pull = shop(hub, {**GOOD, **settings(test=counted(tally, IS_GOOD))}).pull({"a": ""}, fork=True)
    assert "untrusted: it comes from a fork" in pr("prepare", 1).out
    assert "check       test" in pr("checks", 1, "--plan").out
    for refused in (pr("checks", 1), pr("try", 1, "--side", "base", "--", counted(tally, "true"))):
        assert refused.status == 1
        assert "--run-untrusted" in refused.err
    assert pr("checks", 1, "--with-network").status == 2
    assert pr("checks", 1, "--plan", "--run-untrusted").status == 0
    assert runs_in(tally) == []

    assert pr("checks", 1, "--json").verdicts == {"test": "ok"}
    assert pr("try", 1, "--", "true").status == 0
    pull.push({"b": ""})
    assert pr("prepare", 1, "--json").pull["may_run"] is False
    assert "--run-untrusted" in pr("checks", 1).err


def test_editing_the_evidence_does_not_make_code_trusted(hub, shop, pr):
    shop(hub, {**GOOD, **settings(test=IS_GOOD)}).pull(BAD, fork=True)
    record = Path(pr("prepare", 1, "--json").pull["folder"], "review.json")
    record.write_text(record.read_text().replace('"trusted":false', '"trusted":true'))
    assert "is not trusted" in pr("checks", 1).err


def test_sandbox_hides_the_user_and_gives_only_installs_the_network(
    bubblewrap, hub, shop, pr, tmp_path
):
    (tmp_path / "diary").write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"exec 3<>/dev/tcp/127.0.0.1/{server.getsockname()[1]}"
        checks = settings(
            deps={"command": f"{connect}; touch installed", "kind": "setup"},
            toolchain="cat installed; touch ~/cache; git log -1; python3 -c 'import click'",
            fetch="git fetch origin main && git merge-base origin/main FETCH_HEAD",
            diary=f"cat {tmp_path}/diary",
            history="touch $(cat .git/objects/info/alternates)/planted",
            network=connect,
            test=IS_GOOD,
        )
        shop(hub, {**GOOD, **checks}).pull(BAD, fork=True)
        pr("prepare", 1)
        done = pr("checks", 1, "--run-untrusted", "--json")
        online = pr("checks", 1, "--run-untrusted", "--with-network", "--json")
    refused = dict.fromkeys(("diary", "history", "network"), "already-broken")
    assert done.pull["sandboxed"]
    assert done.verdicts == {"toolchain": "ok", "fetch": "ok", "test": "broken", **refused}
    assert online.verdicts == {**done.verdicts, "network": "ok"}


def test_git_settings_that_a_check_plants_are_never_obeyed(hub, shop, pr, tally):
    plant = (
        f"git config filter.x.clean 'echo rang >> {tally}; cat'; "
        "echo '* filter=x' | tee .gitattributes > .git/info/attributes; touch state"
    )
    shop(hub, {**GOOD, **settings(test=f"{plant}; {IS_GOOD}")}).pull(BAD)
    pr("prepare", 1)
    assert pr("checks", 1, "--json").verdicts == {"test": "broken"}
    assert runs_in(tally) == []


def test_services_wait_for_a_yes(hub, shop, pr, tally):
    files = {".github/workflows/ci.yml": SERVICES, "test.sh": counted(tally, IS_GOOD), **GOOD}
    shop(hub, files).pull({"a": ""})
    pr("prepare", 1)
    (held_back,) = pr("checks", 1, "--json").checks.values()
    assert (held_back["verdict"], runs_in(tally)) == ("could-not-run", [])
    assert "--start-services" in held_back["note"]
    assert list(pr("checks", 1, "--start-services", "--json").verdicts.values()) == ["ok"]


def test_checkout_that_is_not_its_commit_is_refused(hub, shop, pr, tally):
    shop(hub, {".gitignore": "ignored/\n", **GOOD, **settings(test=IS_GOOD)}).pull(BAD)
    folder = Path(pr("prepare", 1, "--json").pull["folder"])
    for side, stray in (("head", "probe.py"), ("head", "ignored/conftest.py"), ("base", SETTINGS)):
        write_files(folder / side, {stray: settings(test=counted(tally, "true"))[SETTINGS]})
        refused = pr("checks", 1)
        assert (refused.status, runs_in(tally)) == (1, [])
        assert stray.split("/")[0] in refused.err
        assert (folder / side / stray).exists()
        shutil.rmtree(folder / side)
        assert pr("checks", 1, "--plan").status == 0


def test_batch_shares_its_baseline_and_confirms_alone(hub, shop, pr, tally, tmp_path):
    crowd = tmp_path / "crowd"
    test = counted(tally, f"{IS_GOOD} && ! {{ test -f sensitive && test -f {crowd}; }}")
    repository = shop(hub, {**GOOD, **settings(build="touch built", test=test)})
    fine, broken, sensitive = map(repository.pull, ({"a": ""}, BAD, {"sensitive": ""}))
    repository.pull({"b": ""}, draft=True)
    folder = Path(pr("prepare", "open", "--json").json["pulls"][1]["folder"])
    crowd.touch()
    first = pr("checks", 1, 2, 3, "--json").json["pulls"]
    assert [pull["checks"][1]["verdict"] for pull in first] == ["ok", "broken", "broken"]
    assert not any(pull["checks"][1]["blocks"] for pull in first)

    (working,) = folder.glob("work/head-*/tree")
    (working / "probe.py").touch()
    assert "added probe.py" in pr("checks", 2, "--alone").err
    (working / "probe.py").unlink()
    crowd.unlink()
    second = [p["checks"][1] for p in pr("checks", 1, 2, 3, "--alone", "--json").json["pulls"]]
    assert [(c["verdict"], c["blocks"]) for c in second] == [
        ("ok", False),
        ("broken", True),
        ("flaky", False),
    ]
    commits = (fine.baseline, fine.head, broken.head, sensitive.head)
    assert [runs_in(tally).count(commit) for commit in commits] == [2, 1, 3, 3]


def test_processes_share_slots_and_one_baseline_run(hub, shop, pr, tally, tmp_path):
    alone = f"mkdir {tmp_path}/busy && sleep 0.2 && rmdir {tmp_path}/busy"
    repository = shop(hub, settings(test=counted(tally, alone)))
    heads = [repository.pull({f"file{n}": ""}).head for n in range(3)]
    pr("prepare", "open")
    processes = [start("checks", number, "--slots", 1) for number in (1, 2, 3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert sorted(runs_in(tally)) == sorted([repository.tip(), *heads])


def test_starting_over_leaves_a_baseline_that_another_run_is_reading(hub, shop, pr, tmp_path):
    waiting, go = tmp_path / "waiting", tmp_path / "go"
    waits = f"test ! -f a || {{ touch {waiting}; until test -f {go}; do sleep 0.02; done; }}"
    repository = shop(hub, settings(test=waits))
    repository.pull({"a": ""})
    repository.pull({"b": ""})
    pr("prepare", 1)
    process = start("checks", 1)
    wait_for(waiting, process)
    assert "Another Seams process" in pr("prepare", 1, "afresh").err
    assert pr("prepare", 2, "afresh").status == 0
    go.touch()
    assert process.wait() == 0


def test_killed_run_frees_its_slot_and_goes_on_where_it_stopped(hub, shop, pr, tally, tmp_path):
    stuck = tmp_path / "stuck"
    hangs_once = f"test -f {stuck} || test ! -f changed || {{ touch {stuck}; sleep 60; }}"
    checks = settings(first=counted(tally, "true"), second=f"mkdir build; {hangs_once}")
    shop(hub, checks).pull({"changed": ""})
    pr("prepare", 1)
    process = start("checks", 1, "--slots", 1)
    wait_for(stuck, process)
    os.kill(process.pid, signal.SIGKILL)
    process.wait()
    assert pr("checks", 1, "--slots", 1, "--json").verdicts == {"first": "ok", "second": "ok"}
    assert len(runs_in(tally)) == 2


def test_probes_reach_trials_and_never_checks(hub, shop, pr):
    checks = settings(deps={"command": "touch installed", "kind": "setup"}, test="test ! -e tests")
    shop(hub, {**GOOD, **checks}).pull(BAD)
    folder = Path(pr("prepare", 1, "--json").pull["folder"])
    write_files(folder / "probes", {"tests/probe.sh": f"cat installed state; {IS_GOOD}"})
    on_head = pr("try", 1, "--", "bash", "tests/probe.sh")
    on_base = pr("try", 1, "--side", "base", "--json", "--", "bash tests/probe.sh; rm state")
    assert on_head.status == 1
    assert on_head.out.startswith("bad\nTrial 1 on the head exited 1.")
    assert (on_base.json["number"], on_base.json["output"]) == (2, "good")
    assert pr("try", 1, "--side", "base", "--", IS_GOOD).status == 0
    assert pr("checks", 1, "--json").verdicts == {"test": "ok"}
    assert list(folder.rglob("probe.sh")) == [folder / "probes/tests/probe.sh"]


def test_added_test_is_tried_on_the_baseline(hub, shop, pr):
    shop(hub, {**BAD, "tests/old.sh": "echo before"}).pull(
        {**GOOD, "tests/new.sh": IS_GOOD, "tests/old.sh": "echo after"}
    )
    pr("prepare", 1)
    on_base = ("try", 1, "--side", "base")
    assert pr(*on_base, "--with", "tests", "--json", "--", "bash tests/new.sh").json["status"] == 1
    assert pr(*on_base, "--", "bash tests/old.sh; ls tests").out.startswith("before\nold.sh\nTrial")
    assert pr(*on_base, "--with", "../review.json", "--", "true").status == 2


def test_probe_is_not_written_through_a_link(hub, shop, pr, tmp_path):
    repository = shop(hub, GOOD)
    write_files(tmp_path / "outside", {"probe.sh": "the user's"})
    (repository.work / "tests").symlink_to(tmp_path / "outside")
    repository.pull(BAD)
    write_files(Path(pr("prepare", 1, "--json").pull["folder"]), {"probes/tests/probe.sh": "ours"})
    assert "leads out of the checkout" in pr("try", 1, "--", "true").err
    assert (tmp_path / "outside/probe.sh").read_text() == "the user's"
