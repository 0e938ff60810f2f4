"""Text without its case, accents and invisible characters, which is how words are compared."""

import re
import unicodedata
from collections.abc import Iterable

INVISIBLE = re.compile("[\u00ad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff\ufffc]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Lower case, without accents or invisible characters."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", INVISIBLE.sub("", text))).casefold()


def plain(text: str) -> str:
    """The folded words of a text, with one space between them."""
    return " ".join(_WORD.findall(fold(text)))


def any_of(options: Iterable[str]) -> str:
    """A pattern for any of these phrases, the longest first."""
    return "(?:" + "|".join(map(re.escape, sorted(options, key=lambda option: (-len(option), option)))) + ")"
