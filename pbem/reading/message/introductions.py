"""Finds what a mail program writes above a quote: a divider, a header block or a "… wrote:" line."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pbem.reading.message import words
from pbem.reading.message.header_blocks import author_in, fields_at, header_block
from pbem.reading.message.marks import QUOTE
from pbem.reading.text import INVISIBLE

OUR_NAME = "Dividends"

_DASHES = "-—‐"
_MAY_INTRODUCE = re.compile(rf"[{_DASHES}:：0-9@_=*]")
_KNOWN_DIVIDER = re.compile(
    rf"(?:--|——|‐‐) ?{words.pattern('quote', 'dividers')}(?: ?[{_DASHES}]| .{{0,80}}@)", re.IGNORECASE
)
_LEAD_IN = re.compile(words.pattern("quote", "lead_ins"), re.IGNORECASE)
_ANY_DIVIDER = re.compile(
    rf"[{_DASHES}=]{{2}} ?[^\W\d_][^\d:：@]{{2,60}}?[{_DASHES}=]{{2}}[{_DASHES}=* ]*(?![^{_DASHES}:：]{{1,40}}--)"
)
_RULE = re.compile(rf"[{_DASHES}=_* ]{{5,}}")
_FORWARD = re.compile(words.pattern("quote", "forward"), re.IGNORECASE)
_WROTE = re.compile(words.pattern("quote", "wrote"), re.IGNORECASE)
_OPENER = re.compile(rf"{words.pattern('quote', 'openers')} (?=[^0-9]{{0,24}}[0-9])")
_DATE_ALONE = re.compile(rf"{words.pattern('quote', 'openers')} [0-9/.:h à]{{8,24}}")
_DATED = re.compile(r"[0-9]:[0-9]{2}|\b20[0-9]{2}\b.*<|>.*\b20[0-9]{2}\b")
_OUR_NAME = re.compile(rf"\"?{OUR_NAME}\"? (?:<\S+@\S+>$|(?=\S+(?: \S+)? ?:$))")
_LONGEST = 400
_SHORTEST_WRAPPED = 30


class Introduction(NamedTuple):
    before: str
    """New text that stands before it on its first line."""
    end: int
    """The line after it."""
    author: str = ""
    """The piece of it that says who wrote the quoted mail."""
    is_forward: bool = False


def tidied(lines: Iterable[str]) -> list[str]:
    """The form in which `introduction` takes its lines."""
    short = (line[:_LONGEST] for line in lines)
    return [" ".join((line if line.isascii() else INVISIBLE.sub("", line)).split()) for line in short]


def introduction(lines: Sequence[str], at: int, is_forward: bool = False) -> Introduction | None:
    """The one that starts on this line, if any."""
    line = lines[at]
    if not _MAY_INTRODUCE.search(line):
        return None
    if _RULE.fullmatch(line):
        below = _next_text(lines, at + 1)
        found = None if below is None or _RULE.fullmatch(lines[below]) else _unruled(lines, below, is_forward, signs=1)
        return None if found is None or found.before else found
    return _unruled(lines, at, is_forward, signs=0)


def _unruled(lines: Sequence[str], at: int, is_forward: bool, signs: int) -> Introduction | None:
    line = lines[at]
    if divider := _divider(lines, at):
        return divider
    if block := header_block(lines, at, signs + is_forward):
        return Introduction("", *block)
    if _DATE_ALONE.fullmatch(line) and at + 1 < len(lines) and (block := header_block(lines, at + 1, signs=1)):
        return Introduction("", *block)
    if _OUR_NAME.match(line):
        return Introduction("", at + 1, line)
    return _attribution(lines, at)


def _next_text(lines: Sequence[str], at: int) -> int | None:
    return next((ahead for ahead in range(at, min(len(lines), at + 4)) if lines[ahead]), None)


def _divider(lines: Sequence[str], at: int) -> Introduction | None:
    """One in words that we know needs nothing else. Any other needs a header block after it."""
    line = lines[at]
    has_dashes = "--" in line or "==" in line or not line.isascii()
    known = _LEAD_IN.match(line) or (_KNOWN_DIVIDER.search(line) if has_dashes else None)
    shaped = _ANY_DIVIDER.search(line) if has_dashes else None
    if not (known or shaped):
        return None
    before = line[: min(found.start() for found in (known, shaped) if found)].rstrip(_DASHES + "=* ")
    rest = line[shaped.end() :] if shaped else ""
    below = _next_text(lines, at + 1)
    is_forward = bool(_FORWARD.search(line[len(before) : len(line) - len(rest)]))
    if rest and (block := header_block([rest, *lines[at + 1 : at + 30]], 0, signs=2)):
        return Introduction(before, at + block.end, block.author, is_forward)
    if not rest and below is not None and (block := header_block(lines, below, signs=2)):
        return Introduction(before, *block, is_forward)
    if not known:
        return None
    fields, end = fields_at(lines, at + 1)
    return Introduction(before, end, author_in(fields), is_forward)


def _attribution(lines: Sequence[str], at: int) -> Introduction | None:
    opener = _OPENER.search(lines[at])
    may_wrap = (opener is not None and opener.start() == 0) or bool(_DATED.search(lines[at]))
    text = ""
    for end in range(at + 1, min(len(lines), at + (4 if may_wrap else 1)) + 1):
        line = lines[end - 1]
        if not line or line == QUOTE or (text and _OPENER.match(line)):
            break
        text += " " + line
        if is_attribution(text, opener is not None, quote_follows=QUOTE in lines[end : end + 3]):
            return Introduction(lines[at][: opener.start()].rstrip("- ") if opener else "", end, text)
        if len(line) < _SHORTEST_WRAPPED and "<" not in line and ">" not in line:
            break
    return None


def is_attribution(text: str, has_opener: bool = False, *, quote_follows: bool) -> bool:
    if not text.endswith((":", "：")):
        return has_opener and "@" in text and bool(_WROTE.fullmatch(text.rstrip("- ").rpartition(" ")[2]))
    is_dated = has_opener or bool(_DATED.search(text))
    if "@" in text and (is_dated or text.endswith(">:")):
        return True
    return bool(_WROTE.search(text)) and (is_dated or "@" in text or quote_follows)
