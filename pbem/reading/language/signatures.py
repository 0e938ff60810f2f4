"""Takes signatures and disclaimers out of the new text, unless they may correct what stands above them."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from pbem.reading.language.vocabulary import phrases, written
from pbem.reading.message.quotes import DOUBT, QUOTE
from pbem.reading.text import INVISIBLE, any_of, plain

_DEVICE = re.compile(any_of(written("device")))
_DISCLAIMER = re.compile(rf"\b{any_of(phrases('disclaimer'))}\b")
_AFTER_DEVICE = re.compile(r"[,.;:!–—-] ")
_RULE = re.compile(r"[-_=—–*~ ]{2,}|[—–]")

Place = Literal["body", "closing", "doubt"]


class Line(NamedTuple):
    text: str
    place: Place
    """After a sign-off or a rule the text is `closing`: orders count there, and so do corrections, but a name and
    address are no commands. A line in `doubt` may be new or not, so an order there is asked about."""


def unsigned(
    lines: Sequence[str], is_command: Callable[[str], bool], may_correct: Callable[[str], bool] = lambda text: False
) -> Iterator[Line]:
    """The lines that count, with an empty line wherever some were left out."""
    place: Place = "body"
    hidden = in_disclaimer = False
    for at, raw in enumerate(lines):
        text = raw.strip() if INVISIBLE.sub("", raw).strip() else ""
        if raw in (QUOTE, DOUBT):
            place, hidden, in_disclaimer = "doubt" if raw == DOUBT else "body", False, False
            text = ""
        elif not text:
            in_disclaimer = False
        elif text == "--":
            hidden = hidden or _opens_signature(lines, at, is_command)
            place = "closing" if hidden else "doubt" if raw != "--" else place
            text = ""
        elif device := _DEVICE.search(text):
            yield Line("" if hidden else text[: device.start()].strip(), place)
            model, rest = text[device.end() :], _AFTER_DEVICE.split(text[device.end() :], maxsplit=1)[1:]
            text = rest[0] if rest and may_correct(rest[0]) else text[device.start() :] if may_correct(model) else ""
        elif place != "doubt":
            words = plain(text[:2000])
            if _RULE.fullmatch(text):
                place, text = "closing", ""
            elif words in phrases("sign_off"):
                place = "closing"
            elif (in_disclaimer or _opens_disclaimer(words, lines[at + 1 : at + 3])) and not is_command(text):
                place, in_disclaimer = "closing", in_disclaimer or not _is_short_aside(text, at, lines)
                text = "" if in_disclaimer and phrases("personal").isdisjoint(words.split()) else text
            elif in_disclaimer and len(lines[at - 1]) > 55:  # a wrapped piece of it that happens to be a command
                text = ""
            if hidden and not may_correct(text):
                text = ""
        yield Line(text, place)


def _opens_signature(lines: Sequence[str], at: int, is_command: Callable[[str], bool]) -> bool:
    """Two dashes before an order are a mere rule. With the standard's space after them, that needs more to show."""
    block = [line for line in takewhile(lambda line: line != QUOTE, lines[at + 1 : at + 8]) if line.strip()]
    if not block or not is_command(block[0]):
        return True
    return lines[at] != "--" and not all(map(is_command, block)) and any(map(is_command, lines[max(0, at - 8) : at]))


def _opens_disclaimer(words: str, following: Sequence[str]) -> bool:
    """Its tell-tale words may come a wrapped line or two later."""
    for line in following:
        if len(words) < 55 or not line.strip():
            break
        words += " " + plain(line[:2000])
    return bool(_DISCLAIMER.search(words))


def _is_short_aside(text: str, at: int, lines: Sequence[str]) -> bool:
    """ "Confidential: buy 2 steel" is too short for a disclaimer, and must not be skipped in silence."""
    return len(text) < 45 and (at == 0 or len(lines[at - 1]) < 55)
