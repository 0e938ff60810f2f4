"""Finds where table talk starts in a line. Its verbs are everyday words, so what follows them decides."""

import re
from typing import NamedTuple

from pbem.reading.commands import Request
from pbem.reading.language.grammar import Setting
from pbem.reading.language.requests import TALK
from pbem.reading.language.tokens import without_bullet
from pbem.reading.language.vocabulary import CANONICAL, KEYWORDS, phrases, written
from pbem.reading.text import INVISIBLE, any_of, fold, plain
from pbem.verbs import VERBS, Argument

_TO_ALL = next(name for name in TALK if VERBS[name].argument is Argument.TEXT)
_EVERYONE = re.compile(rf"{any_of(written('everyone'))}\b[\s:,]*", re.IGNORECASE)
_BEFORE = re.compile(rf"(?:{any_of(written('polite'))}[\s,]+){{0,2}}", re.IGNORECASE)
_HEAD = re.compile(r"([^\W\d_]+)(?:\s+([^\W\d_]+)(?=[\s:*]|$))?")
_NOT_TALK = re.compile(rf"{any_of(phrases('not_talk'))}\b")
_START = re.compile(r"^|; ?|(?<=[.!]) ")


class Talk(NamedTuple):
    before: str
    """What stands before it on its line."""
    request: Request
    is_shouted: bool
    is_prose: bool = False
    """Whether it is written as any sentence is: with one capital, no colon, and a mark at its end."""


def find_talk(line: str, setting: Setting) -> Talk | None:
    text = " ".join(INVISIBLE.sub("", line).split())
    for start in _START.finditer(text):
        talk = _opening(text, start.end(), setting)
        if talk and (talk.is_shouted or start[0] != " "):
            return talk._replace(before=text[: start.start()])
    return None


def _opening(text: str, at: int, setting: Setting) -> Talk | None:
    opening = text[at : at + 80]
    courtesy = _BEFORE.match(opening, len(opening) - len(without_bullet(opening)))
    head = _HEAD.match(text, at + courtesy.end()) if courtesy else None
    if not head:
        return None
    end = head.end() if fold(head[0]) in KEYWORDS else head.end(1)
    verb, language = KEYWORDS.get(fold(text[head.start() : end]), ("", ""))
    if verb not in TALK:
        return None
    rest, is_shouted = text[end:].lstrip("*_"), head[1].isupper()
    if rest and rest[0] not in " :=":
        return None
    is_sure = is_shouted or rest.lstrip().startswith(":")
    rest = rest.lstrip(" :=")
    if not is_shouted and language != CANONICAL and not setting.speaks(language):
        return None
    if verb != _TO_ALL and (everyone := _EVERYONE.match(rest)):
        return Talk("", Request(_TO_ALL, (rest[everyone.end() :],)), is_shouted)
    opens_with_pronoun = verb != _TO_ALL and plain(rest[:80]).partition(" ")[0] in phrases("pronoun")
    if not is_sure and (opens_with_pronoun or _NOT_TALK.match(plain(text[head.start() : head.start() + 80]))):
        return None
    is_prose = head[1].istitle() and not is_sure and rest.endswith((".", "!", "?"))
    return Talk("", Request(verb, (rest,)), is_shouted, is_prose)
