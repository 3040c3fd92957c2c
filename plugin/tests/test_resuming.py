"""The resume note, the repository facts and closing a ticket, through the real Claude Code."""

from seams_testing.host import bash, skill, write
from seams_testing.repos import commit, git, write_files
from seams_testing.work import (
    PLANNED_PROJECT,
    progress_text,
    ticket_file,
    ticket_text,
)

NOTE = "Seams resume note"
FACTS = "Repository facts"


def test_the_note_follows_the_progress_file_through_clear_compaction_and_resume(claude, project):
    first = claude(
        turns=["Let us design coupons", "/clear", "Where were we?", "/compact", "And now?"],
        steps=[
            skill("seams:grill"),
            bash(
                "seams progress note shop --decision 'One an order' --next 'Ask about <b>VAT</b>'"
            ),
            "Noted.",
            "At VAT.",
            "Still at VAT.",
        ],
    )
    seen = [request.text for request in first.requests if request.lane == "main"]
    assert [NOTE in text for text in seen] == [False, False, False, True, True]
    assert "file: .scratch/shop/progress.md; stage: designing;" in seen[3]
    line = "Seams: shop is unfinished (designing). Next: Ask about VAT"
    assert first.told_user == [line, line]

    write_files(project, {".scratch/shop/progress.md": progress_text(step="Write the spec")})
    resumed = claude(args=["--resume", first.session_id], turns=["Hello"], steps=["Hello."])
    assert "next: Write the spec" in resumed.seen()


def test_facts_come_with_grill_implement_and_release_typed_or_invoked(claude, project):
    write_files(project, {".scratch/shop/progress.md": progress_text(), "<b>.txt": ""})
    write_files(project, {"src/app.py": "GREETING = 'hello'\n"})
    result = claude(
        turns=["Fix a typo", "/seams:grill coupons", "Build it, then ship it"],
        steps=[
            skill("seams:trivial"),
            "Nothing to fix.",
            "First question.",
            skill("seams:implement"),
            skill("seams:release"),
            "Not ready.",
        ],
    )
    seen = [request.text for request in result.requests if request.lane == "main"]
    assert NOTE in seen[0]
    assert [text.count(FACTS) for text in seen] == [0, 0, 1, 1, 2, 3]
    assert (
        f"Branch: main\nHEAD: {git(project, 'rev-parse', '--short', 'HEAD')}\n"
        "Status, from the root:\n   M src/app.py\n  ?? .scratch/\n"
        "  (1 left out for an angle bracket in the name)\n"
        "Progress files:\n  .scratch/shop/progress.md (active)"
    ) in seen[2]


def test_a_ticket_closes_on_evidence_or_on_a_recorded_reason(claude, project):
    commit(project, PLANNED_PROJECT)
    git(project, "switch", "--quiet", "--create", "shop")
    close = bash("seams ticket close shop/01")

    def change(text):
        return bash(f"echo {text} > src/coupons.txt && git add src && git commit -qm Coupons")

    result = claude(
        turns=["Build the coupons ticket"],
        steps=[
            close,
            skill("seams:implement"),
            [
                change("BROKEN"),
                write(project / ticket_file("01"), ticket_text("01", "Coupons", ticked=True)),
            ],
            close,
            [change("fine"), bash("sh suite.sh")],
            close,
            bash("seams ticket close shop/02"),
            bash("seams ticket close shop/02 --override 'The user dropped refunds'"),
            "Both are closed.",
        ],
    )
    closings = [r for r in result.tool_results if "ticket close" in r.input.get("command", "")]
    expected = [
        (True, "seams:implement"),
        (True, "its command `sh suite.sh` did not pass"),
        (False, "Closed shop/01."),
        (True, 'criterion "Refunds works" is unticked'),
        (False, "Closed shop/02 by override"),
    ]
    assert len(closings) == len(expected)
    for closing, (refused, said) in zip(closings, expected):
        assert (closing.is_error, said in closing.text) == (refused, True), closing.text
    assert "Reason: The user dropped refunds" in (project / ticket_file("02")).read_text()
