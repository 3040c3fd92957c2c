import pytest

from seams_evidence._stages.release_records import RELEASE_ROWS
from seams_testing.repos import commit, git

PLAN = ("--target", "shop-web", "--environment", "staging", "--environment", "live")


@pytest.fixture
def store(seams):
    def run(stage, *options, **proofs):
        rows = {**dict.fromkeys(RELEASE_ROWS[stage], "shown"), **proofs}
        given = [f"--row={name}={proof}" for name, proof in rows.items() if proof is not None]
        return seams("stage", "record", stage, *options, *given)

    return run


def test_a_release_outlives_a_commit_of_the_progress_file(root, seams, prove, store, standing):
    prove()
    assert "not yet integrated" in store("release-ready", *PLAN).err
    git(root, "switch", "main")
    git(root, "merge", "work")
    candidate = git(root, "rev-parse", "HEAD")
    assert "not yet release-ready" in store("deployed", "--environment", "live").err
    assert store("release-ready", *PLAN, load="n/a: ten users").status == 0
    assert "not for prod" in store("deployed", "--environment", "prod").err
    store("deployed", "--environment", "staging")
    assert standing() == ("release-ready", ["release record in live missing"])
    assert "not yet deployed" in store("operated").err
    store("deployed", "--environment", "live")
    store("operated")
    commit(root, {".scratch/cart/progress.md": "Stage: operated\n"})
    assert standing() == ("operated", [])
    table = seams("stage", "--markdown").out
    assert f"stored at {candidate[:12]}, for shop-web (staging, live)" in table
    assert "| release load | waived | n/a: ten users |" in table

    commit(root, {"cart.py": "total = 2\n"})
    assert standing()[0] is None
    withdraw = ("stage", "record", "deployed", "--environment", "live", "--withdraw", "rolled back")
    assert "pass --commit" in seams(*withdraw).err
    assert "withdrawn: rolled back" in seams(*withdraw, "--commit", candidate).out
    assert standing("--commit", candidate)[0] == "release-ready"


def test_an_already_failing_check_blocks_only_the_release(root, prove, store, standing):
    prove("already-failing")
    git(root, "branch", "--force", "main", "HEAD")
    assert standing()[0] == "integrated"
    refused = store("release-ready", *PLAN)
    assert (refused.status, "which blocks a release" in refused.err) == (1, True)
    assert "release record missing" in standing()[1]


@pytest.mark.parametrize(
    ("options", "proofs", "cause"),
    [
        (PLAN, {"audit": None}, "--row NAME=PROOF for: audit"),
        (PLAN, {"audit": " "}, "audit is empty"),
        (PLAN, {"audit": "N/A."}, "audit needs a reason"),
        (PLAN, {"rollback": "n/a: brave"}, "rollback always applies"),
        (PLAN, {"rolback": "x"}, "Did you mean rollback?"),
        (PLAN, {"smoke_plan": "x"}, "given twice"),
        (PLAN[:2], {}, "at least one --environment"),
    ],
)
def test_every_row_is_proven_or_waived_with_a_reason(store, options, proofs, cause):
    ran = store("release-ready", *options, **proofs)
    assert (ran.status, cause in ran.err) == (2, True)
