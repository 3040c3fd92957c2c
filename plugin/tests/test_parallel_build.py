"""Two real builders side by side, one of which fails, with a /clear while it still runs."""

import re
import threading

from seams_testing.host import agent, bash, skill, write
from seams_testing.repos import commit, git
from seams_testing.work import PLANNED_PROJECT, ticket_file, ticket_text


def start_builders(request):
    """Brief a builder for each ticket, from nothing but what `seams worktree add` printed."""
    printed = re.findall(r"Ticket: .*\nWorktree: .*\nBranch: .*\nVerify: .*", request.last_result)
    rest = "\nObjective: build it\nStop when: it is committed, or it cannot be done"
    return [agent(lines + rest, "seams:builder", background=True) for lines in printed]


def report(tree, outcome, summary):
    command = f"seams -C {tree} worktree report {outcome} --summary '{summary}' --handover -"
    return bash(f"{command} <<'END'\n**Result.** {outcome}\n**Next.** {summary}\nEND")


def test_a_run_with_a_failing_ticket_survives_a_clear(claude, project):
    commit(project, PLANNED_PROJECT)
    git(project, "switch", "--quiet", "--create", "shop")
    coupons, refunds = (project / f".claude/worktrees/shop-{n}" for n in ("01", "02"))
    both_running = threading.Barrier(2)
    main_is_idle, cleared, refunds_committed, coupons_are_in = (threading.Event() for _ in range(4))

    def after(event, step):
        def waiting(_):
            assert event.wait(120) is not False
            return step

        return waiting

    def announcing(event, step):
        return lambda _: event.set() or step

    result = claude(
        env={"PYTHON_CPU_COUNT": "4"},
        turns=["Build the shop's tickets", None, "/clear", "Go on with the shop", None],
        steps=[
            skill("seams:implement"),
            bash("seams worktree add shop/01 shop/02"),
            start_builders,
            announcing(main_is_idle, "Two builders are running."),
            "Coupons are built.",
            announcing(cleared, bash("seams worktree list")),
            after(refunds_committed, skill("seams:implement")),
            bash("seams worktree integrate shop/01"),
            bash("seams verify"),
            announcing(coupons_are_in, "Coupons are in."),
            bash("seams worktree integrate shop/02"),
            bash("seams ticket close shop/01"),
            bash("seams worktree clean"),
            bash("git add .scratch && git commit -m 'Close the coupons ticket'"),
            "Refunds failed, and their work is kept.",
        ],
        subagents={
            "shop-01": [
                after(both_running, write(coupons / "src/coupons.txt", "coupons\n")),
                write(coupons / ticket_file("01"), ticket_text("01", "Coupons", ticked=True)),
                bash(f"seams -C {coupons} verify"),
                bash(f"cd {coupons} && git add src .scratch && git commit -m 'Add coupons'"),
                report(coupons, "built", "Coupons apply"),
                after(main_is_idle, "built"),
            ],
            "shop-02": [
                after(both_running, write(project / "src/stray.txt")),
                write(refunds / "src/refunds.txt", "BROKEN\n"),
                after(
                    cleared,
                    bash(f"cd {refunds} && git add src && git commit -m 'Start on refunds'"),
                ),
                announcing(refunds_committed, bash(f"seams -C {refunds} verify")),
                report(refunds, "failed", "The suite stays red"),
                after(coupons_are_in, "failed"),
            ],
        },
    )

    errors = [(r.lane, r.text) for r in result.tool_results if r.is_error]
    assert [lane for lane, _ in errors] == ["shop-02", "shop-02", "main"], errors
    assert "a builder writes only in its worktree" in errors[0][1]
    assert "something is broken" in errors[1][1]
    assert "shop/02 is failed, not built" in errors[2][1]

    after_clear = result.seen()
    assert "Build the shop's tickets" not in after_clear
    assert "parallel: 01 built, 02 building" in after_clear
    assert "next: seams worktree integrate shop/01" in after_clear

    assert git(project, "status", "--porcelain") == ""
    assert {file.name for file in project.glob("src/*.txt")} == {"app.txt", "coupons.txt"}
    assert "**Status:** done" in (project / ticket_file("01")).read_text()
    assert not coupons.exists()
    assert (
        git(project, "branch", "--format=%(refname:short)", "--list", "seams/*") == "seams/shop-02"
    )
    assert git(refunds, "show", "HEAD:src/refunds.txt") == "BROKEN"
    assert "The suite stays red" in (project / ".scratch/shop/handovers/02.md").read_text()
    progress = (project / ".scratch/shop/progress.md").read_text()
    assert re.findall(r"(?m)^- (\d+: \w+)", progress) == ["02: failed"]
