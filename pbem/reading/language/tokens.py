"""Splits a sentence into tokens. Anything unforeseen becomes a token that no pattern holds."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pbem.reading.language.vocabulary import FILES, NUMBER_WORDS, meanings, phrases, written
from pbem.reading.text import INVISIBLE, any_of, fold

WORD, NUMBER, MONEY, COMPANY, ADDRESS, SIGN = "#word", "#number", "#money", "#company", "#address", "#sign"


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
    has_capital: bool = False


QUOTES = frozenset("".join(written("quotation_marks")))
_GAPS = frozenset(",;:.!?()[]/|=–—-•·¡¿") | QUOTES
_SILENT = frozenset("*_`'’‘´$€£")
_SAME_SIGN = {"<=": "≤", "=<": "≤", ">=": "≥", "×": "x", "⬆": "↑", "⬇": "↓"}
_TELLING_PICTURES = frozenset("☐❌❓❔🚫⛔🛑🤔🤷🙅👎🤥↑↓⬆⬇✖❎")
_SPOKEN = {
    phrase.replace("_", " "): mark
    for file in FILES.values()
    for mark, listed in file.get("spoken_marks", {}).items()
    for phrase in listed.split()
}
_NUMBER_STARTS = frozenset(phrase.split()[0] for phrase in NUMBER_WORDS)

BULLET = re.compile(
    r"[\s*_]*(?:[-=]>|[-–—+•·◦▪■‣⁃∙●○→►▶➢➤✓✔\uf0a7\uf0b7]+|o\s|[(#]?0?[12]?[0-9]\s?[.):/°-](?![0-9.])|"
    r"\(?(?:[a-zA-Z]|[ivx]{2,4})\)|(?:[a-dA-D]|[ivx]{1,4})\.\s)?[\s*_]*"
)
_TOKEN = re.compile(
    r"(?P<address>(?<![^\s<(,;:])[^\s@<>(),;:]{1,64}@[^\W\d][\w.-]{0,250}\w)"
    r"|(?P<link>\b(?:https?://|www\.)\S+)"
    r"|(?P<picture>\[(?:image|cid):[^\[\]]{0,200}\]|(?<!\S)(?:[:;=]['-]?[)(DPp/]+|\^\^|<3|[xX]D|~)(?!\S)|[-=]+>|[→⟶⇒➔➜➡])"
    rf"|(?P<spoken>\b(?i:{any_of(_SPOKEN)})\b)"
    r"|(?P<word>[^\W\d_]+)"
    r"|(?P<thousands>[0-9]{1,3}(?:[.,][0-9]{1,3})?)[kK]\b"
    r"|(?P<number>(?:[1-9]|[1-4][0-9])[.,'’ ][0-9]{3}(?![0-9])|[0-9]+)(?:[.,]00(?![0-9])|(?P<fraction>\.[0-9]+))?"
    r"|(?P<sign>\[ \]|<=|=<|>=|(?<![^\s(])-(?=[0-9])|\S)"
)
_AMOUNT_BEFORE = re.compile(r"(?:[0-9]{2}|[0-9][kK]|[$€£][0-9])\s?[$€£]?\s?$")
_AMOUNT_AFTER = re.compile(r"\s?[$€£]?\s?[0-9]")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")
_CIRCLED = re.compile("[①-⑨]")
_INVISIBLE_IN_NUMBER = re.compile(f"(?<=[0-9]){INVISIBLE.pattern}(?=[0-9])")


def tidy(text: str) -> str:
    """In plain forms of the characters, with single spaces and nothing invisible."""
    if not text.isascii():
        text = _CIRCLED.sub(lambda found: f"({unicodedata.digit(found[0])}) ", text)
        text = unicodedata.normalize("NFKC", INVISIBLE.sub("", _INVISIBLE_IN_NUMBER.sub(" ", text)))
    return " ".join(text.split())


def without_bullet(line: str) -> str:
    found = BULLET.match(line)
    return line[found.end() :] if found else line


def tokenize(text: str, companies: Mapping[str, str]) -> tuple[list[Token], str]:
    """The tokens of a tidy text, and the punctuation after the last."""
    tokens: list[Token] = []
    gap = ""
    for found in _TOKEN.finditer(text):
        piece, (start, end), value = found[0], found.span(), ""
        if found["word"]:
            piece = fold(piece)
            piece = _DRAWN_OUT.sub(r"\1", piece) if len(piece) > 3 else piece
            piece = meanings("spellings").get(piece, piece)
            value = companies.get(piece) or (companies.get(piece[:-1], "") if piece[-1:] == "s" else "")
            kind = COMPANY if value else NUMBER if piece in _NUMBER_STARTS else WORD
        elif found["thousands"]:
            kind, value = MONEY, str(round(float(found["thousands"].replace(",", ".")) * 1000))
        elif found["number"] and not found["fraction"] and len(found["number"]) <= 9:
            value = str(int(re.sub("[^0-9]", "", found["number"])))
            is_money = not {"$", "€", "£"}.isdisjoint(text[max(0, start - 1) : start] + text[end : end + 2].strip()[:1])
            is_money = is_money and not re.match(r" [$€£]\w", text[end : end + 3])
            kind, piece = MONEY if is_money else NUMBER, value
        elif found["address"] or found["link"]:
            kind = ADDRESS
        elif found["picture"] and _is_change(text, start, end):
            kind, piece = SIGN, "→"
        elif found["picture"] or found["spoken"]:
            gap += _SPOKEN.get(piece.lower(), ",")
            continue
        elif piece in _SILENT or (piece == "-" and text[start - 1 : start].isalpha() and text[end : end + 1].isalpha()):
            continue
        elif piece in _GAPS and not (piece == "-" and _is_minus(text, start)):
            gap += piece
            continue
        elif len(piece) == 1 and not piece.isascii() and _is_ornament(piece):
            gap += ","
            continue
        else:
            kind, piece = SIGN, _SAME_SIGN.get(piece, piece)
        tokens.append(Token(piece, kind, value, gap, start, end, found[0][0].isupper()))
        gap = ""
    return tokens, gap


def _is_ornament(character: str) -> bool:
    category = unicodedata.category(character)
    return (category in ("So", "Sk") or category[0] == "P") and character not in _TELLING_PICTURES


def _is_change(text: str, start: int, end: int) -> bool:
    """An arrow between two amounts, as in "$700 → $600", tells of a change. It makes no list of them."""
    is_between = _AMOUNT_BEFORE.search(text, max(0, start - 12), start) and _AMOUNT_AFTER.match(text, end)
    return text[end - 1] in ">→⟶⇒➔➜➡" and bool(is_between)


def _is_minus(text: str, at: int) -> bool:
    return text[at + 1 : at + 2].isdigit() and text[at - 1 : at] in ("", " ", "(")


def number_at(tokens: Sequence[Token], at: int, language: str) -> tuple[int, int] | None:
    """The longest number that starts here, in digits or in the language's words, and where it ends."""
    if at >= len(tokens) or tokens[at].kind not in (NUMBER, MONEY):
        return None
    if tokens[at].value:
        value, end = int(tokens[at].value), at + 1
        scale = _word_at(tokens, end, language)
        return (value * scale[0], scale[1]) if scale and scale[0] >= 100 > value else (value, end)
    thousands, value, end = 0, 0, at
    while True:
        is_joined = end > at and end < len(tokens) and tokens[end].text in phrases("within_numbers", language)
        word = _word_at(tokens, end + is_joined, language, first=end == at)
        if word is None:
            break
        part, after = word
        if part == 1000 and not thousands:
            thousands, value = (value or 1) * 1000, 0
        elif part == 100 and value < 100 and not is_joined:
            value = (value or 1) * 100
        elif part >= 100 or (value and (_word_at(tokens, after, language) or (0,))[0] >= 100):
            break  # "three hundred two hundred" is two numbers
        elif end == at or not value % 100 or (value % 100 >= 20 and not value % 10 and part < 20):
            value += part
        elif value < 20 and part >= 10 and not (thousands or is_joined):  # "two fifty"
            value = value * 100 + part
        else:
            break
        end = after
    return (thousands + value, end) if end > at else None


def _word_at(tokens: Sequence[Token], at: int, language: str, first: bool = False) -> tuple[int, int] | None:
    if at >= len(tokens) or (tokens[at].gap and not first):
        return None
    for size in (2, 1):
        value = meanings("numbers", language).get(" ".join(token.text for token in tokens[at : at + size]))
        if value and at + size <= len(tokens):
            return int(value), at + size
    return None
