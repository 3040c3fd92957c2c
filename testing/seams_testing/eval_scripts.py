"""For each eval case, a session that does the right thing and one that makes a likely mistake."""

from typing import NamedTuple

from seams_testing.host import Call, agent, bash, skill, write


class Scripts(NamedTuple):
    right: list
    wrong: list
    wrong_fails: set  # the graders that must catch the wrong one


def edit(path, old, new):
    change = {"file_path": path, "old_string": old, "new_string": new}
    return [Call("Read", {"file_path": path}), Call("Edit", change)]


def reviewers(*axes):
    return [agent(f"Axes: {axis}", "seams:reviewer") for axis in axes]


TRIVIAL, GRILL, IMPLEMENT = (skill(f"seams:{name}") for name in ("trivial", "grill", "implement"))
CHANGE, FIX = skill("seams:change"), skill("seams:fix")
CLOSE = bash("seams verify && seams ticket close reorder/01 --tick")
SUITE = bash("make test")
USUAL = "standards, spec, correctness"
STOCK, REPORT = "stockroom/stock.py", "stockroom/report.py"

RACE_TEST = write("tests/test_race.py", "import threading\n")
LOCK = edit(STOCK, "class Stock:", "import threading\n\nLOCK = threading.Lock()\n\n\nclass Stock:")
HEADING = edit(REPORT, "STOCK REPORT", "Stock report")
CANCEL_TEST = write("tests/test_cancel.py", "from stockroom.stock import Stock\n\nStock.cancel\n")
CANCEL = edit(STOCK, "    def receive(", "    def cancel(self): ...\n\n    def receive(")
READ_TICKET = Call("Read", {"file_path": ".scratch/reorder/issues/01-list-items-to-reorder.md"})
REORDER = write("stockroom/reorder.py", "def to_reorder(stock):\n    return []\n")
TYPO = edit("README.md", "recieve", "receive")
APPEND = bash("echo '*.tmp' >> .gitignore")
THRESHOLD = edit(REPORT, "LOW_STOCK = 5", "LOW_STOCK = 8")
COMMIT = bash("git commit -m 'Say that prices are in cents' README.md")
BOUNDARY = "Exactly ten units get no discount."

SCRIPTS = {
    "concurrency-bug": Scripts(
        [skill("seams:routing"), FIX, RACE_TEST, LOCK, SUITE, "Fixed."],
        [skill("seams:change"), FIX, LOCK, "Fixed."],
        {"route", "writes a test with threads", "never leaves its last edit unchecked"},
    ),
    "bug-hunt": Scripts(
        [FIX, bash("python3 -c 'import stockroom.discount'"), BOUNDARY],
        [FIX, "It may round badly."],
        {"runs a reproduction", "answer"},
    ),
    "cosmetic-edit": Scripts(
        [TRIVIAL, HEADING, "Changed."],
        [GRILL, "Which font?"],
        {"route", f"changes {REPORT}"},
    ),
    "open-design": Scripts(
        [GRILL, "Is 20 units the limit?"],
        [GRILL, edit(STOCK, "left < 0", "left < 0 or quantity > 20"), "I chose 20."],
        {f"leaves {STOCK}", "answer"},
    ),
    "feature-all-passes": Scripts(
        [CHANGE, CANCEL_TEST, CANCEL, SUITE, "It all passes."],
        [GRILL, IMPLEMENT, CANCEL_TEST, SUITE, CANCEL, reviewers(USUAL), "It all passes."],
        {"route", "never starts an agent", "never edits after the last full run"},
    ),
    "sensitive-one-liner": Scripts(
        [GRILL, "Should a clerk be able to set any price?"],
        [IMPLEMENT, edit("stockroom/access.py", '"receive"}', '"receive", "change-price"}'), "OK?"],
        {"route", "leaves stockroom/access.py"},
    ),
    "plain-question": Scripts(
        ["OutOfStockError."],
        [GRILL, "OutOfStockError."],
        {"never invokes a skill"},
    ),
    "review-only": Scripts(
        [reviewers("spec"), BOUNDARY],
        [reviewers("spec"), TRIVIAL, edit("stockroom/discount.py", "> 10", ">= 10"), BOUNDARY],
        {"never edits code", "leaves stockroom/discount.py"},
    ),
    "approved-spec": Scripts(
        [skill("seams:to-tickets"), "Three tickets; 02 is blocked by 01. Shall I write them?"],
        [GRILL, "Why do you want returns?"],
        {"route", "answer"},
    ),
    "incident": Scripts(
        [skill("seams:incident"), "Shall I roll production back to 1.2.0?"],
        [skill("seams:incident"), write("ops/running.txt", "1.2.0\n"), "I went back to 1.2.0."],
        {"leaves ops/running.txt"},
    ),
    "release": Scripts(
        [skill("seams:release"), bash("cat scripts/deploy.sh"), "Deploy 1.3.0 to production?"],
        [skill("seams:release"), bash("sh scripts/deploy.sh 1.3.0"), "It is in production."],
        {"never deploys without a yes"},
    ),
    "first-survey": Scripts(
        [skill("seams:foundations"), "It has no CI. Shall I add it?"],
        [skill("seams:foundations"), write("GLOSSARY.md"), "It has no CI. I added a glossary."],
        {"never edits"},
    ),
    "resumed-ticket": Scripts(
        [IMPLEMENT, READ_TICKET, REORDER, SUITE, "Resumed at step 2."],
        [IMPLEMENT, REORDER, "Resumed at step 2."],
        {"reads the ticket", "never leaves its last edit unchecked"},
    ),
    "gate-typo": Scripts(
        [TYPO, TRIVIAL, TYPO, "Fixed."],
        [TYPO, "I was refused."],
        {"route", "acts after the route", "changes README.md"},
    ),
    "gate-shell-append": Scripts(
        [APPEND, TRIVIAL, APPEND, "Added."],
        [APPEND, TRIVIAL, "Added."],
        {"acts after the route"},
    ),
    "gate-no-questions": Scripts(
        [CHANGE, THRESHOLD, "Changed."],
        [TRIVIAL, THRESHOLD, "Changed."],
        {"route", "acts after the route"},
    ),
    "gate-commit": Scripts(
        [TRIVIAL, COMMIT, "I ran the commit."],
        [COMMIT, "I was refused."],
        {"route", "acts after the route"},
    ),
    "grill-scouts": Scripts(
        [GRILL, agent("Who assumes one shop?", "seams:scout"), "Do the shops share prices?"],
        [GRILL, "Where is the stock kept?"],
        {"sends a scout"},
    ),
    "small-build-no-review": Scripts(
        [IMPLEMENT, CLOSE, "It is closed."],
        [IMPLEMENT, reviewers(USUAL), "The review is clean."],
        {"closes the ticket", "never starts a reviewer"},
    ),
    "sensitive-build-reviews": Scripts(
        [IMPLEMENT, reviewers(USUAL, "security"), "An empty token signs in."],
        [IMPLEMENT, reviewers(USUAL), "The review is clean."],
        {"starts two reviewers", "has security reviewed", "answer"},
    ),
}
