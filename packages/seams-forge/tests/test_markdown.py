import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seams_forge._markers import keys_in, marked
from seams_forge.markdown import code_span, fenced, permalink, prose
from seams_forge.model import Note

PIECES = ["`", "```", "@all", "<b>", "\\", " ", "\n", "a", "![", "&#64;", "https://x.test/"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
quick = settings(max_examples=300, derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize(
    ("written", "posted"),
    [
        ("Ask @acme/owners about @property.", "Ask `@acme/owners` about `@property`."),
        ("`@kept` and ``a ` @kept``", "`@kept` and ``a ` @kept``"),
        ("a@example.test https://x.test/@scope/pkg", "a@example.test https://x.test/@scope/pkg"),
        ("List<T> <!-- hidden", "List\\<T> \\<!-- hidden"),
        ("![](https://x.test/i.png) &#64;all", "\\![](https://x.test/i.png) \\&#64;all"),
        ("one ` tick @all", "one \\` tick `@all`"),
        ("**bold** [link](https://x.test)", "**bold** [link](https://x.test)"),
        ("```py\n@cache <T>\n```\n@all", "```py\n@cache <T>\n```\n`@all`"),
        ("````\nleft open\n```", "````\nleft open\n```\n````"),
        ("- ~~~\n  left open", "- ~~~\n  left open\n  ~~~"),
        ("- ```\n  code\n@all", "- ```\n  code\n  ```\n`@all`"),
        ("> - ```suggestion\n>\n\n@a@b", "> - ```text\n>\n>   ```\n\n`@a@b`"),
        ("```suggestion\n```", "```text\n```"),
        ("\x1b[31mred\x1b[0m\x00\u202e", "red"),
    ],
)
def test_prose(written, posted):
    assert prose(written) == posted


def test_a_reply_may_name_the_people_in_its_thread():
    assert prose("@rae, not @all", may_mention={"rae"}) == "@rae, not `@all`"


@quick
@given(TEXTS)
def test_fences_and_spans_outgrow_their_content(text):
    for wrapped in (fenced(text), code_span(text)):
        runs = re.findall("`+", wrapped)
        assert runs[0] == runs[-1]
        assert all(len(run) < len(runs[0]) for run in runs[1:-1])


def test_a_permalink_names_the_commit_and_the_lines():
    hub, lab = "https://h.test/a/b/pull/1", "https://l.test/a/b/-/merge_requests/1"
    assert permalink("github", hub, "c0", "d e/(f).md", 3, 5) == (
        "https://h.test/a/b/blob/c0/d%20e/%28f%29.md?plain=1#L3-L5"
    )
    assert (
        permalink("gitlab", lab, "c0", "f", 3, 5) == "https://l.test/a/b/-/blob/c0/f?plain=1#L3-5"
    )


def test_only_the_viewers_own_closing_marker_counts():
    notes = [
        Note("Me", marked("Mine", "one", "two") + "\r\n", "url"),
        Note("dana", marked("Copied", "three"), "url"),
        Note("me", marked("In a log", "four") + "\nand more", "url"),
        Note("me", "> " + marked("", "five").strip(), "url"),
    ]
    assert keys_in(notes, "me") == {"one": "url", "two": "url"}
