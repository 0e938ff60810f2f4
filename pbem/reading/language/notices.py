"""Knows an automatic notice by its wording, where no header gives it away."""

import re

from pbem.reading.language.vocabulary import phrases
from pbem.reading.text import any_of, plain

_REACTION = re.compile(rf"\b{any_of(phrases('reaction'))}")
_AWAY = re.compile(rf"\b{any_of(phrases('away_notice'))}\b")
_AWAY_SIGN = re.compile(rf"\b{any_of(phrases('away_sign'))}\b")


def by_wording(text: str) -> str | None:
    """Only for a mail without commands: a person may well write "I'm out of the office" above their orders.

    A phrase that people also use, such as "when I return", counts only beside another, and where nothing is asked.
    """
    words = plain(text[:2000])
    if _REACTION.search(words):
        return "reaction_wording"
    has_signs = len(set(_AWAY_SIGN.findall(words))) > 1 and "?" not in text[:2000]
    return "out_of_office_wording" if has_signs or _AWAY.search(words) else None
