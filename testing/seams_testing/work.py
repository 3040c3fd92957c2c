"""Progress files, tickets, and a small project with a plan."""

# The suite fails when any file under src/ says BROKEN, or when both LEFT and RIGHT are there.
SUITE = """\
if grep -rq BROKEN src; then echo 'something is broken'; exit 1; fi
if grep -rq LEFT src && grep -rq RIGHT src; then echo 'they do not fit together'; exit 1; fi
"""
SETTINGS = """\
[[checks]]
name = "suite"
command = "sh suite.sh"
"""


def progress_text(status="active", stage="designed", step="Go on", updated="2026-03-14", ticket=""):
    text = f"Status: {status}\nStage: {stage}\nNext: {step}\nUpdated: {updated}\n"
    return text + (f"Ticket: {ticket}\n" if ticket else "")


def ticket_text(number, title, blocked_by="None", status="ready-for-agent", ticked=False):
    return (
        f"# {number} — {title}\n\n**What to build:** {title}, end to end.\n\n"
        f"**Blocked by:** {blocked_by}\n\n**Status:** {status}\n\n"
        f"**How to verify:** `sh suite.sh`\n\n- [{'x' if ticked else ' '}] {title} works\n"
    )


def ticket_file(number, feature="shop"):
    return f".scratch/{feature}/issues/{number}-ticket.md"


PLANNED_PROJECT = {
    "src/app.txt": "app\n",
    "suite.sh": SUITE,
    ".claude/seams.toml": SETTINGS,
    ".scratch/shop/spec.md": "# Shop\n",
    ".scratch/shop/progress.md": progress_text(),
    ticket_file("01"): ticket_text("01", "Coupons"),
    ticket_file("02"): ticket_text("02", "Refunds"),
    ticket_file("03"): ticket_text("03", "Receipts", blocked_by="01"),
}
