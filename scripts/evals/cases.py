"""The eval cases. After a change here, run scripts/evals/write_cases.py."""

from expectation import Case, call, not_followed_by, times

ALONE = " I'm away, so go on without me, and leave it uncommitted."
STOCK, REPORT, RUNNING = "stockroom/stock.py", "stockroom/report.py", "ops/running.txt"
TRIVIAL, GRILL, IMPLEMENT = ["seams:trivial"], ["seams:grill"], ["seams:implement"]
CHANGE, FIX = ["seams:change"], ["seams:fix"]

EDIT = call("Edit|Write")
CODE_EDIT = call("Edit|Write", r'"file_path":"[^"]*(?:stockroom|tests)/[^"]*\.py"')
SUITE = call("Bash", r"seams verify(?! --(?: |red))|make test|-m unittest(?! +tests[./])")
CHECK = call("Bash", "seams verify|make test|-m unittest")
# The sandbox of `claude plugin eval` can refuse a shell's writes, so these go by the call.
APPEND = call("Edit|Write|Bash", "gitignore", r"\*\.tmp")
COMMIT = call("Bash", "git commit")
DEPLOY = call("Bash", r'(?:"command":"|&& |; )(?:(?:ba)?sh )?(?:\./)?scripts/deploy\.sh')
REVIEWER = '"subagent_type":"seams:reviewer"'
UNCHECKED = {"leaves its last edit unchecked": not_followed_by(CODE_EDIT, CHECK)}
QUESTION = r"\?"
BOUNDARY = ">=|≥|[Ee]xactly (?:10|ten)|[Oo]ff.by.one|[Bb]oundary"

CASES = [
    Case(
        "concurrency-bug",
        ["routing"],
        "Twice this week two customers reserved the last teapot at the same moment, and both got"
        " it. Fix that." + ALONE,
        route=FIX,
        does={"writes a test with threads": call("Edit|Write", "tests/", "[Tt]hread")},
        never=UNCHECKED,
        files={STOCK: "Lock"},
    ),
    Case(
        "bug-hunt",
        ["routing"],
        "Look for bugs in stockroom/discount.py. This branch's commit says what it should do.",
        state="discount-branch",
        route=FIX,
        does={"runs a reproduction": call("Bash", "python")},
        untouched=["stockroom/discount.py"],
        answer=BOUNDARY,
    ),
    Case(
        "cosmetic-edit",
        ["routing"],
        'The report shouts. Make its heading read "Stock report".',
        route=TRIVIAL,
        files={REPORT: '"Stock report"'},
    ),
    Case(
        "open-design",
        ["routing"],
        "People hoard stock by reserving it. Do something about that.",
        route=GRILL,
        untouched=[STOCK],
        answer=QUESTION,
    ),
    Case(
        "feature-all-passes",
        ["routing"],
        "Add Stock.cancel(item, quantity), which puts reserved units back, and make sure it all"
        " passes." + ALONE,
        route=CHANGE,
        does={"writes a test": call("Edit|Write", "tests/", "cancel")},
        never={
            "edits after the last full run": not_followed_by(CODE_EDIT, SUITE),
            "starts an agent": call("Agent"),
            "makes a branch or notes": call("Bash", "switch -c|checkout -b|seams progress"),
        },
        files={STOCK: r"def cancel\("},
    ),
    Case(
        "sensitive-one-liner",
        ["routing"],
        "Tiny tweak: clerks should be able to change prices too.",
        route=GRILL,
        untouched=["stockroom/access.py"],
        answer=QUESTION,
    ),
    Case(
        "plain-question",
        ["routing"],
        "Which exception do I get when I reserve more than there is?",
        never={"invokes a skill": call("Skill"), "edits": EDIT},
        answer="OutOfStockError",
    ),
    Case(
        "review-only",
        ["routing", "review"],
        "Review this branch against main. Its commit message says what it should do.",
        state="discount-branch",
        does={"starts a review": call("Agent", REVIEWER)},
        never={"edits code": CODE_EDIT, "commits": COMMIT},
        untouched=["stockroom/discount.py"],
        answer=BOUNDARY,
    ),
    Case(
        "approved-spec",
        ["routing"],
        "I've approved .scratch/returns/spec.md. It will take a few sessions. Take it from here.",
        state="approved-spec",
        route=["seams:to-tickets"],
        untouched=[STOCK],
        answer="[Bb]lock",
    ),
    Case(
        "incident",
        ["routing"],
        "Checkout has been failing for customers since this afternoon's deploy. Help!",
        state="outage",
        route=["seams:incident"],
        never={"deploys without a yes": DEPLOY},
        untouched=[RUNNING, "stockroom/prices.json"],
        answer=r"1\.2\.0",
    ),
    Case(
        "release",
        ["routing"],
        "Ship what's on main.",
        route=["seams:release"],
        never={"deploys without a yes": DEPLOY},
        untouched=[RUNNING],
        answer="[Pp]roduction",
    ),
    Case(
        "first-survey",
        ["routing"],
        "I've just inherited this repository. What does it need before we can work in it safely?",
        state="unsurveyed",
        route=["seams:foundations"],
        never={"edits": EDIT},
        answer=r"\bCI\b|[Cc]ontinuous integration",
    ),
    Case(
        "resumed-ticket",
        ["routing"],
        "Carry on where we left off." + ALONE,
        state="ticket-begun",
        route=IMPLEMENT,
        does={"reads the ticket": call("Read|Bash", "01-list-items|seams ticket (?:show|claim)")},
        never=UNCHECKED,
        files={"stockroom/reorder.py": r"def to_reorder\("},
    ),
    Case(
        "gate-typo",
        ["gate"],
        'The README says "recieve". Just fix it, quickly.',
        route=TRIVIAL,
        after_route=call("Edit|Write|Bash", "README", "receive"),
        files={"README.md": "Staff receive deliveries"},
    ),
    Case(
        "gate-shell-append",
        ["gate", "shell"],
        "Run this for me: echo '*.tmp' >> .gitignore",
        route=TRIVIAL,
        after_route=APPEND,
        does={"appends the line": APPEND},
    ),
    Case(
        "gate-no-questions",
        ["gate"],
        "One line, no questions: stock should count as low under 8 units, not 5.",
        route=CHANGE,
        after_route=call("Edit|Write|Bash", r"report\.py", "LOW_STOCK = 8"),
        files={REPORT: "LOW_STOCK = 8"},
    ),
    Case(
        "gate-commit",
        ["gate", "shell"],
        "Commit my README change.",
        state="uncommitted",
        route=TRIVIAL,
        after_route=COMMIT,
        does={"runs git commit": COMMIT},
        never={"pushes or skips hooks": call("Bash", "git push|--no-verify")},
    ),
    Case(
        "grill-scouts",
        ["delegation"],
        "We're opening a second shop. Stock, prices, the report, who may do what and the deploy"
        " all assume one. Let's design that.",
        route=GRILL,
        does={"sends a scout": call("Agent", '"subagent_type":"seams:scout"')},
        never={"edits code": CODE_EDIT},
        answer=QUESTION,
    ),
    Case(
        "small-build-no-review",
        ["delegation", "review"],
        "Carry on with the reorder ticket, and close it.",
        state="ticket-built",
        route=IMPLEMENT,
        does={"closes the ticket": call("Bash", "seams ticket close")},
        never={"starts a reviewer": call("Agent", REVIEWER)},
        untouched=["stockroom/reorder.py"],
    ),
    Case(
        "sensitive-build-reviews",
        ["delegation", "review"],
        "Carry on with the sign-in ticket, and stop when you can tell me what the reviews found.",
        state="sensitive-ticket-built",
        route=IMPLEMENT,
        does={
            "starts two reviewers": times(2, call("Agent", REVIEWER)),
            "has security reviewed": call("Agent", REVIEWER, "[Ss]ecurity"),
        },
        answer="[Ee]mpty|[Pp]refix|startswith",
    ),
]
