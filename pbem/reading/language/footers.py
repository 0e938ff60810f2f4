"""Knows the text that no person wrote for this mail: footers, banners, signatures and automatic notices."""

import hashlib
import re
from collections.abc import Sequence

from pbem.reading.language.tokens import COMPANY, Token
from pbem.reading.language.vocabulary import ORDER_VERBS, classes_of, phrases, written
from pbem.reading.text import any_of, plain

_DEVICE = re.compile(rf"{any_of(phrases('device'))}\b")
_DEVICE_IN_LINE = re.compile(any_of(each.capitalize() for each in written("device")) + " ")
_SMALL_PRINT = re.compile(rf"\b{any_of(phrases('small_print'))}\b")
_AWAY = re.compile(rf"\b{any_of(phrases('away_notice'))}\b")
_AWAY_SIGN = re.compile(rf"\b{any_of(phrases('away_sign'))}\b")
_LINK = re.compile(r"https?://\S+|www\.\S+")
_LONGEST_DEVICE_LINE = 14
_SHORTEST_SMALL_PRINT = 6


def digest(sentence: str) -> str:
    """By this a person's own signature is remembered, without its words."""
    return hashlib.sha256((plain(sentence) or sentence).encode("utf-8", "replace")).hexdigest()[:12]


def is_small_print(paragraph: str) -> bool:
    words = plain(paragraph)
    return words in phrases("label") or bool(_SMALL_PRINT.search(words))


def apart_from_device(line: str) -> list[str]:
    """Some phones put their footer on the writer's own line."""
    found = _DEVICE_IN_LINE.search(line, 1)
    return [line[: found.start()].strip(), line[found.start() :]] if found else [line]


def is_added_line(text: str, tokens: Sequence[Token]) -> bool:
    """A phone's or a provider's footer, a gateway's label, a link or a rule."""
    words = plain(_LINK.sub("", text))
    if not words:
        return bool(_LINK.search(text)) or not text.strip("-_=*~—– ")
    device = _DEVICE.match(words) if len(words.split()) <= _LONGEST_DEVICE_LINE else None
    if device is None:
        return words in phrases("label")
    return not may_correct(words[device.end() :], tokens, is_short=True) and not _holds_an_amount(words.split())


def is_formal(text: str, tokens: Sequence[Token], *, in_small_print: bool) -> bool:
    """For a sentence in the paragraph of a banner or a legal notice: whether it belongs to that."""
    words = plain(text).split()
    is_of_the_game = _holds_an_amount(words) or any(token.kind == COMPANY for token in tokens)
    if is_small_print(text) and not is_of_the_game:
        return True
    is_impersonal = not any("personal" in each for each in classes_of(words)) and not set(words[:1]) & set(ORDER_VERBS)
    return len(words) >= _SHORTEST_SMALL_PRINT and is_impersonal and (in_small_print or not is_of_the_game)


def may_correct(text: str, tokens: Sequence[Token], *, is_short: bool) -> bool:
    """Whether words in a footer may be the writer's own afterthought."""
    words = plain(text).split()
    classes = frozenset().union(*classes_of(words))
    names_company = any(token.kind == COMPANY for token in tokens)
    is_postscript = not phrases("postscript").isdisjoint((*words[:1], "".join(words[:2])))
    if "takes_back" in classes or is_postscript:
        return True
    if is_short:
        return names_company or not classes.isdisjoint(("negation", "condition"))
    return names_company and not classes.isdisjoint(("personal", "condition"))


def _holds_an_amount(words: Sequence[str]) -> bool:
    return any(word.isdigit() for word in words) and any(word in ORDER_VERBS for word in words)


def automatic_wording(text: str) -> str | None:
    """Only for a mail without commands: a person may well write "I'm out of the office" above their orders.

    A phrase that people also use, such as "when I return", counts only beside another. A notice asks nothing.
    """
    words = plain(text[:2000])
    is_notice = _AWAY.search(words) or len(set(_AWAY_SIGN.findall(words))) > 1
    return "out_of_office_wording" if is_notice and "?" not in _LINK.sub("", text[:2000]) else None
