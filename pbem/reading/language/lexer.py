"""Splits a line into classified words. Anything unforeseen becomes a word that no order may hold."""

import re
import unicodedata
from typing import NamedTuple

from pbem.reading.language.vocabulary import COMMAND_WORDS, NUMBER_WORDS, ORDER_WORDS, phrases
from pbem.reading.text import INVISIBLE, fold

BARE_COMMANDS = frozenset({"STATUS", "HELP", "YES", "TRY", "WAIT", "READY", "CANCEL", "HISTORY", "GAMES"}) | frozenset(
    {"START", "LEAVE", "STOP", "PAUSE", "RESUME", "ABANDON", "RESIGN"}
)
TRADE_VERBS = frozenset({"BID", "BUY", "SELL", "RAISE", "LOWER"})


class Word(NamedTuple):
    kind: str
    """verb, number, company, ALL, MAX, MIN, filler, polite, break, price, times, or other"""
    value: str
    text: str


_KNOWN: dict[str, tuple[str, str]] = {
    **dict.fromkeys(phrases("filler") | {"$", ":", "=", "(", ")"}, ("filler", "")),
    **dict.fromkeys(phrases("polite"), ("polite", "")),
    **dict.fromkeys(phrases("joiner") | set(",;.!&/+"), ("break", "")),
    **dict.fromkeys(phrases("price") | {"@"}, ("price", "")),
    **dict.fromkeys(("x", "×"), ("times", "")),
    **{word: ("number", number) for word, number in NUMBER_WORDS.items()},
    **{word: ("verb", verb) for word, verb in COMMAND_WORDS.items() if verb in BARE_COMMANDS},
    **{word: (name, "") if name in ("ALL", "MAX", "MIN") else ("verb", name) for word, name in ORDER_WORDS.items()},
}
_PHRASE_STARTS = {phrase.split()[0] for phrase in _KNOWN if " " in phrase}

_BULLET = re.compile(
    r"[\s*_]*(?:[-=]>|[-–—+•·◦▪■‣⁃∙●○→►▶➢➤✓✔\uf0a7\uf0b7]+|o\s|[(#]?[0-9]{1,3}\s?[.):/°-](?![0-9])|[a-z]\))?[\s*_]*"
)
_SMILEY = re.compile(r"(?<!\S)[:;]-?[)(dp](?!\S)")
_LINK = re.compile(r"\b(?:https?://|www\.)\S+")
_PICTURE = re.compile(r"\[(?:image|cid):[^\[\]]{0,200}\]")
PIECE = re.compile(r"[0-9]+|[^\W\d_]+|[^\s*_`]")
_CENTS = re.compile(r"(?<=[0-9])[.,]00(?![0-9])")
_THOUSANDS = re.compile(r"(?<![0-9.,])([1-9]|[1-4][0-9])(?:[.,'’]|\s+)([0-9]{3})(?![0-9])")
_THOUSANDS_IN_LIST = re.compile(r"(?<=[0-9]{3},)([1-9]|[1-4][0-9])[., ]([0-9]{3})(?![0-9])")
_DECIMAL = re.compile(r"(?<=[0-9])\.(?=[0-9])")
_APOSTROPHE = re.compile(r"(?<=[^\W\d])['’](?=[^\W\d])")
_DASH = re.compile(r"\s[-–—]\s(?=[^\W\d])")
_INVISIBLE_IN_NUMBER = re.compile(f"(?<=[0-9]){INVISIBLE.pattern}(?=[0-9])")


def without_bullet(line: str) -> str:
    found = _BULLET.match(line)
    return line[found.end() :] if found else line


def lex(line: str, companies: dict[str, str]) -> list[Word]:
    text = without_bullet(" ".join(fold(_INVISIBLE_IN_NUMBER.sub(" ", line)).split()))
    text = _LINK.sub("link", _PICTURE.sub(" ", text))
    text = _DASH.sub(" , ", _APOSTROPHE.sub(" ", _SMILEY.sub(" ", text)))
    text = _THOUSANDS_IN_LIST.sub(r"\1\2", _THOUSANDS.sub(r"\1\2", _CENTS.sub("", text)))
    pieces = [piece for piece in PIECE.findall(_DECIMAL.sub("~", text)) if not _is_emoji(piece)]
    words = []
    at = 0
    while at < len(pieces):
        piece, size = pieces[at], 1
        if piece in _PHRASE_STARTS:
            size = next((n for n in (4, 3, 2) if " ".join(pieces[at : at + n]) in _KNOWN), 1)
            piece = " ".join(pieces[at : at + size])
        words.append(_classify(piece, companies))
        at += size
    return words


def _classify(piece: str, companies: dict[str, str]) -> Word:
    if piece in companies:
        return Word("company", companies[piece], piece)
    if piece.isascii() and piece.isdigit() and len(piece) <= 9:
        return Word("number", piece, piece)
    if piece in _KNOWN:
        return Word(*_KNOWN[piece], piece)
    if piece.endswith("s") and piece[:-1] in companies:
        return Word("company", companies[piece[:-1]], piece)
    return Word("other", "", piece)


def _is_emoji(piece: str) -> bool:
    return len(piece) == 1 and piece >= "\U0001f300" and unicodedata.category(piece) in ("So", "Sk")
