"""Knows an automatic notice by its wording, where no header gives it away."""

import re

from pbem.reading.language.vocabulary import phrases
from pbem.reading.text import any_of, plain

_REACTION = re.compile(
    r"\b(?:reacted to your message|reacted via gmail|a reagi a votre message|a reagi (?:via|depuis))"
)
_AWAY = re.compile(rf"\b{any_of(phrases('away_notice'))}\b")


def by_wording(text: str) -> str | None:
    """Only for a mail without commands: a person may well write "I'm out of the office" above their orders."""
    words = plain(text[:2000])
    if _REACTION.search(words):
        return "reaction_wording"
    return "out_of_office_wording" if _AWAY.search(words) else None
