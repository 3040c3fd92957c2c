"""`seams pr prove`, and its survivors in the draft."""

import json
from pathlib import Path

import pytest

from seams_evidence.sandbox import sandbox_works
from seams_testing.programs import unavailable
from seams_testing.reviews import settings

pytestmark = pytest.mark.usefixtures("quick_reads")

TESTS = """\
import unittest, shop
class Tests(unittest.TestCase):
    def test_fee(self):
        assert shop.fee(9) == 5
"""


def test_survivors_become_comments_under_the_trust_rules_of_checks(hub, shop, pr):
    if not sandbox_works():
        unavailable("a working bubblewrap")
    start = {"shop.py": "def fee(total):\n    return 5\n", "test_shop.py": TESTS}
    changed = {"shop.py": "def fee(total):\n    if total > 50: return 0\n    return 5\n"}
    shop(hub, {**start, **settings(test="python3 -m unittest")}).pull(changed, fork=True)
    folder = Path(pr("prepare", 1, "--json").pull["folder"])
    refused = pr("prove", 1)
    assert refused.status == 1 and "--run-untrusted" in refused.err

    done = pr("prove", 1, "--run-untrusted")
    assert done.status == 1 and done.out.startswith("shop.py:2: no test failed when")
    assert (folder / "head/shop.py").read_text() == changed["shop.py"]
    (folder / "findings.json").write_text('{"version": 1, "summary": "Fine.", "findings": []}')
    assert json.loads(pr("draft", 1, "--json").out)["inline"] == 1
    draft = (folder / "draft.md").read_text()
    assert "`if total >= 50: return 0`" in draft and "tests hold 0 of 1 changed line" in draft
