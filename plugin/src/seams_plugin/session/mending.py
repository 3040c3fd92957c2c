"""Which tests a request asks to have fixed. Only hashes are kept, never the request's text."""

from __future__ import annotations

import re

_ASKS = r"\b(?:fix|mend|repair|debug|resolve)\b|\b(?:make|get)\b.*\b(?:pass|passing|green)\b"
_WAVES_OFF = r"\b(?:ignore|leave|unrelated|not|don.?t|already|known|never)\b"
_ANY_TEST = (
    r"\b(?:failing|broken|red) (?:tests?|suite|specs?|build)|\b(?:tests|suite|ci) (?:pass|green)"
)
_EVERY_TEST = "*"
_MOST_WORDS = 60


def words_to_mend(request: str) -> list[int]:
    words: list[str] = []
    sentences = re.split(r"[.!?;](?:\s|$)|\n", request[:4000].lower())
    for previous, sentence in zip(["", *sentences], sentences):
        if re.search(_ASKS, sentence):
            # As in "test_tax fails. Fix it."
            said = (
                f"{previous} {sentence}"
                if re.search(r"\b(?:it|them|that)\b", sentence)
                else sentence
            )
            said = re.split(_WAVES_OFF, said)[0] if said == sentence else said
            names = re.findall(r"\btest\w{2,}", said)
            is_general = not names and re.search(_ANY_TEST + r"|fix the tests?\b", said)
            words += [_EVERY_TEST] if is_general else names + re.findall(r"\w+", said)
    return [short_hash(word) for word in dict.fromkeys(words)][:_MOST_WORDS]


def is_to_be_mended(test: str, words: list[int]) -> bool:
    """By the test's own name, or by what it is named after: `tax` for `test_tax`."""
    own = re.findall(r"(?:^|::|[. ])(test\w+)", test.lower())[-1:] or test.lower().split(" > ")[-1:]
    names = (_EVERY_TEST, own[0], re.sub(r"^test_?", "", own[0]))
    return any(short_hash(name) in words for name in names)


def short_hash(text: str) -> int:
    return int.from_bytes(text.encode(errors="replace"), "big") % 2_147_483_647
