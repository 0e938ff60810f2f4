"""A quick look at a line, which spares most talk the cost of being read. It never loses a command."""

import re
from functools import lru_cache

from pbem.reading.language.vocabulary import COMMAND_WORDS, ORDER_VERBS, meanings
from pbem.reading.text import INVISIBLE, fold

_LETTERS = re.compile(r"[^\W\d_]+")
_KNOWN = frozenset({*ORDER_VERBS, *meanings("hints"), *(phrase.split()[0] for phrase in COMMAND_WORDS)})


def _shortenings(word: str) -> set[str]:
    """Two words that are one slip apart have one of these in common."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


_NEAR = frozenset(short for word in _KNOWN for short in _shortenings(word))
_LONGEST = max(map(len, _KNOWN)) + 1


def may_matter(line: str, companies: dict[str, str]) -> bool:
    if INVISIBLE.search(line):
        return True
    words = set(_LETTERS.findall(fold(line)))
    return any(word in companies or word[:-1] in companies or _is_near_a_verb(word) for word in words)


@lru_cache(maxsize=4096)
def _is_near_a_verb(word: str) -> bool:
    return word.startswith(ORDER_VERBS) or (len(word) <= _LONGEST and not _NEAR.isdisjoint(_shortenings(word)))
