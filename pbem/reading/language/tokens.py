"""Splits a sentence into tokens. Anything unforeseen becomes a token that no pattern holds."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pbem.reading.language.vocabulary import FILES, NUMBER_WORDS, meanings, phrases, written
from pbem.reading.text import INVISIBLE, any_of, fold

WORD, NUMBER, MONEY, COMPANY, ADDRESS, SIGN = "#word", "#number", "#money", "#company", "#address", "#sign"
QUOTES = frozenset("".join(written("quotation_marks")))


class Token(NamedTuple):
    text: str
    """Folded."""
    kind: str
    value: str
    """The name of a company, or the digits of a number that was written in digits."""
    gap: str
    """The punctuation between the token before and this one."""
    start: int
    end: int


_PUNCTUATION = frozenset(",;:.!?()[]/|=–—-•·¡¿")
_SILENT = frozenset("*_`'’‘´$€£🏻🏼🏽🏾🏿")
_FRIENDLY = frozenset(written("friendly"))
_SAME_SIGN = {"<=": "≤", "=<": "≤", ">=": "≥", "×": "x", "⬆": "↑", "⬇": "↓"} | dict.fromkeys(QUOTES, '"')
_SPOKEN = {
    phrase.replace("_", " "): mark
    for file in FILES.values()
    for mark, listed in file.get("spoken_marks", {}).items()
    for phrase in listed.split()
}
_NUMBER_STARTS = frozenset(phrase.split()[0] for phrase in NUMBER_WORDS)
_TOKEN = re.compile(
    r"(?P<address>(?<![^\s<(,;:])[^\s@<>(),;:]{1,64}@[^\W\d][\w.-]{0,250}\w|\b(?:https?://|www\.)\S+)"
    r"|(?P<pause>\[(?:image|cid):[^\[\]]{0,200}\]|(?<!\S)(?:[:=]-?[)D]+|\^\^|<3)(?!\S)"
    rf"|\b(?i:{any_of(_SPOKEN)})\b)"
    r"|(?P<word>[^\W\d_]+)"
    r"|(?P<thousands>[0-9]{1,3}(?:[.,][0-9]{1,3})?)[kK]\b"
    r"|(?P<number>(?:[1-9]|[1-4][0-9])[.,'’ ][0-9]{3}(?![0-9])|[0-9]+)(?:[.,]00(?![0-9])|(?P<fraction>\.[0-9]+))?"
    r"|(?P<sign>\[ \]|<=|=<|>=|(?<![^\s(])-[0-9]+)|\S"
)
_CURRENCY_AFTER = re.compile(r"[$€£]| [$€£](?!\w)")
_INVISIBLE_IN_NUMBER = re.compile(f"(?<=[0-9]){INVISIBLE.pattern}(?=[0-9])")


def tidy(text: str) -> str:
    """In plain forms of the characters, with single spaces and nothing invisible."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", INVISIBLE.sub("", _INVISIBLE_IN_NUMBER.sub(" ", text)))
    return " ".join(text.split())


def tokenize(text: str, companies: Mapping[str, str]) -> tuple[list[Token], str]:
    """The tokens of a tidy text, and the punctuation after the last."""
    tokens: list[Token] = []
    gap = ""
    for found in _TOKEN.finditer(text):
        piece, (start, end) = found[0], found.span()
        is_hyphen = piece == "-" and text[start - 1 : start].isalpha() and text[end : end + 1].isalpha()
        if found["pause"] or piece in _FRIENDLY:
            gap += _SPOKEN.get(piece.lower(), ",")
        elif piece in _PUNCTUATION and not is_hyphen:
            gap += piece
        elif piece not in _SILENT and not is_hyphen:
            tokens.append(Token(*_classified(found, companies), gap, start, end))
            gap = ""
    return tokens, gap


def _classified(found: re.Match[str], companies: Mapping[str, str]) -> tuple[str, str, str]:
    """A token's text, kind and value."""
    if found["word"]:
        word = fold(found[0])
        word = meanings("spellings").get(word, word)
        company = companies.get(word) or companies.get(word.removesuffix("s"), "")
        return word, COMPANY if company else NUMBER if word in _NUMBER_STARTS else WORD, company
    if found["thousands"]:
        return found[0], MONEY, str(round(float(found["thousands"].replace(",", ".")) * 1000))
    if found["number"] and not found["fraction"] and len(found["number"]) <= 9:
        digits = str(int(re.sub("[^0-9]", "", found["number"])))
        follows_a_sign = found.string[: found.start()].endswith(tuple("$€£"))
        is_money = follows_a_sign or _CURRENCY_AFTER.match(found.string, found.end())
        return digits, MONEY if is_money else NUMBER, digits
    return _SAME_SIGN.get(found[0], found[0]), ADDRESS if found["address"] else SIGN, ""


def number_at(tokens: Sequence[Token], at: int, language: str | None = None) -> tuple[int, int] | None:
    """The longest number that starts here, in digits or in the language's words, and where it ends."""
    if at >= len(tokens) or tokens[at].kind not in (NUMBER, MONEY):
        return None
    if tokens[at].value:
        value, end = int(tokens[at].value), at + 1
        scale = _word_at(tokens, end, language)
        return (value * scale[0], scale[1]) if scale and scale[0] >= 100 > value else (value, end)
    value, end = _word_at(tokens, at, language, is_first=True) or (0, at)
    while end > at:
        is_joined = end < len(tokens) and tokens[end].text in phrases("within_numbers")
        word = _word_at(tokens, end + is_joined, language)
        following = word and _word_at(tokens, word[1], language)
        total = word and _with_part(value, word[0], is_joined, bool(following and following[0] >= 100))
        if not word or not total:
            break
        value, end = total, word[1]
    return (value, end) if end > at else None


def _with_part(value: int, part: int, is_joined: bool, is_before_hundred: bool) -> int | None:
    """A spoken number with its next word. None if that word begins another number."""
    thousands, rest = divmod(value, 1000)
    if part == 1000:
        return None if thousands else value * 1000
    if part == 100:
        return thousands * 1000 + (rest or 1) * 100 if rest < 100 and not is_joined else None
    if rest and is_before_hundred:  # "three hundred two hundred"
        return None
    if rest % 100 == 0 or (rest % 100 >= 20 and rest % 10 == 0 and part < 20):
        return value + part
    return value * 100 + part if value < 20 and part >= 10 and not is_joined else None  # "two fifty"


def _word_at(tokens: Sequence[Token], at: int, language: str | None, is_first: bool = False) -> tuple[int, int] | None:
    if at >= len(tokens) or (tokens[at].gap and not is_first):
        return None
    for size in (2, 1):
        value = meanings("numbers", language).get(" ".join(token.text for token in tokens[at : at + size]))
        if value and at + size <= len(tokens):
            return int(value), at + size
    return None
