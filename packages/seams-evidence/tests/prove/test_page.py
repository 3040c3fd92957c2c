"""`seams stage --html`, as real Chromium shows it."""

import pytest

from seams_testing.browser import chromium
from seams_testing.repos import git

MARKUP = "</code></details><script>document.title = 'ran'</script><img src=missing.png>"
SHOP = f"""\
def fee(total):
    # {MARKUP} \u202e {"wide" * 100}
    if total >= 50:
        return len("{MARKUP}")
    return 5
NAMES = dict(a=1)
NAMES["a"]
"""
TESTS = """\
import unittest, shop
class Tests(unittest.TestCase):
    def test_fee(self):
        assert shop.fee(9) == 5
"""
TOKEN = "ghp_" + "a1B2" * 9


@pytest.mark.usefixtures("sandbox")
def test_the_page_in_a_browser(project, seams, tmp_path):
    named = "<img src=missing.png>.txt"
    private = {".env": "A=private\n", "keys.txt": f"{TOKEN}\n"}
    root = project({"shop.py": SHOP, "test_shop.py": TESTS, named: b"\xff\n", **private})
    seams(root, "verify"), seams(root, "prove")
    status = git(root, "status", "--short")
    assert seams(root, "stage", "--html", "out/the page.html").returncode == 0
    page = root / "out/the page.html"
    assert git(root, "status", "--short") == status
    assert TOKEN not in page.read_text() and "private" not in page.read_text()

    with chromium(tmp_path) as browser:
        backgrounds = set()
        for width, scheme in ((1100, "light"), (1100, "dark"), (320, "light")):
            browser.open(page, width=width, scheme=scheme)
            assert not browser.hard_to_read() and not browser.scrolls_sideways()
            assert not browser.requests and not browser.errors
            backgrounds.add(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(backgrounds) == 2
        assert browser.texts("script, img") == []
        assert browser.texts("body")[0].startswith("Stage: not built yet\n\nTests hold 1 of 4 ")
        assert browser.texts("h2") == ["Checks", "Not checked", "Reviews", "The change"]
        assert browser.texts(".rows li")[0].startswith("passed")
        marks = browser.texts("details:first-of-type .mark")
        assert marks == ["", "", "survived", "survived", "held", "not tried", ""]
        code = browser.texts("details:first-of-type .line code")
        assert code[3] == SHOP.splitlines()[3] and f"{MARKUP} <U+202E>" in code[1]
        assert "if total > 50:" in browser.texts(".why")[0]
        assert any(text.startswith(named) for text in browser.texts("summary"))


def test_a_long_diff_is_cut_and_says_so(project, seams, tmp_path):
    root = project({"rows.csv": "a\n" * 3500})
    seams(root, "stage", "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "500 more lines are not shown" in page and "has not run on this code" in page
