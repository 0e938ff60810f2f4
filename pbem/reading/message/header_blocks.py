"""Knows the From, Date, To and Subject lines above a quoted or forwarded mail, by their shape.

Their labels may be in any language. What gives them away is a run of labelled lines that holds an address in angle
brackets, a full date or both, often under a divider.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pbem.reading.message import words
from pbem.verbs import VERBS

_LABEL = r"[^\W\d_][^\d:：<>@,;!?]{0,24}?"
_FIELD = re.compile(rf"\**({_LABEL}) ?\**[:：](?!//)\** ?(.*)")
_LABEL_AFTER_ADDRESS = re.compile(rf"@[^\s<>]{{1,200}}> ?{_LABEL}[:：]")
_KNOWN_WITHIN = re.compile(rf"{words.pattern('quote', 'fields')} ?[:：] ", re.IGNORECASE)
_FROM = frozenset(words.listed("quote", "from"))
_KNOWN = _FROM | frozenset(words.listed("quote", "fields"))
_BRACKETED_ADDRESS = re.compile(r"(?:<(?!mailto:)|\[) ?[^\s<>\[\]@]{1,80}@")
_DATE = re.compile(r"(?<![0-9$])20[0-9]{2}(?![0-9])|(?<![0-9./-])(?:[0-9]{1,2}[./-]){2}[0-9]{2}(?![./-]?[0-9])")
_TIME = re.compile(r"(?<![0-9./])[0-2]?[0-9][:.h][0-5][0-9](?![0-9/]|\.[0-9]{4})")
_MOST_FIELDS = 12
_ENOUGH = 4


class Field(NamedTuple):
    label: str
    value: str


class Block(NamedTuple):
    end: int
    """The line after it."""
    author: str
    """The field that most likely says who wrote the quoted mail."""


def header_block(lines: Sequence[str], at: int, signs: int = 0) -> Block | None:
    """The block that starts on this line. `signs` counts other evidence, such as a divider above it."""
    first = _field(lines[at])
    if first is None:
        return None
    if "@" in first.value and _is_run_together(first, signs):
        return Block(at + 1, first.value.partition(">")[0])
    if signs < 2 and first.label not in _KNOWN and not _signs_in([first.value]) and not _date_follows(lines, at):
        return None  # such as the sender's own "PS: …" straight above a block
    fields, end = fields_at(lines, at)
    labels = {field.label for field in fields}
    is_known = bool(labels & _FROM and labels & _KNOWN - _FROM)
    if len(labels) < 2 or not (is_known or signs + len(labels) - 2 + _signs_in([f.value for f in fields]) >= _ENOUGH):
        return None
    return Block(end, author_in(fields)) if is_known or _signs_in([field.value for field in fields]) >= 2 else None


def _date_follows(lines: Sequence[str], at: int) -> bool:
    """Then a bare name on this line is the author's."""
    following = _field(lines[at + 1]) if at + 1 < len(lines) else None
    if following is None or following.label in _KNOWN or "@" in following.value:
        return False
    return _date_signs(following.value) == 2


def author_in(fields: Sequence[Field]) -> str:
    labelled = (field.value for field in fields if field.label in _FROM)
    return next(labelled, None) or next((field.value for field in fields if "@" in field.value), "")


def fields_at(lines: Sequence[str], at: int) -> tuple[list[Field], int]:
    """The labelled lines from here on, and the line after them. Some programs put an empty line after each."""
    fields: list[Field] = []
    end, is_spaced = at, False
    while at < len(lines) and len(fields) < _MOST_FIELDS and (field := _field(lines[at])):
        if fields and field.label == fields[0].label:
            break
        value, at = field.value, at + 1
        for _ in range(3):
            if not _continues(value, lines[at : at + 2]):
                break
            value, at = f"{value} {lines[at]}", at + 1
        fields.append(Field(field.label, value))
        end = at
        has_gap = at < len(lines) and not lines[at]
        is_spaced = has_gap if len(fields) == 1 else is_spaced
        at += is_spaced and has_gap
    return fields, end


def _field(line: str) -> Field | None:
    found = _FIELD.fullmatch(line) if ":" in line or "：" in line else None
    if found is None or found[1].upper() in VERBS or found[1].count(" ") > 2:
        return None
    return Field(found[1].lower(), found[2])


def _continues(value: str, following: Sequence[str]) -> bool:
    """Whether the next line is the rest of a value, which was wrapped or stands under its label."""
    if not following or not following[0] or following[0].startswith("\x00") or _FIELD.fullmatch(following[0]):
        return False
    is_cut = not value or value.endswith((",", ";", "<")) or following[0].startswith("<")
    return is_cut or (len(value) > 40 and len(following) > 1 and _field(following[1]) is not None)


def _is_run_together(first: Field, signs: int) -> bool:
    if first.label in _FROM and _KNOWN_WITHIN.search(first.value):
        return True
    return bool(_LABEL_AFTER_ADDRESS.search(first.value)) and signs + 1 + _signs_in([first.value]) >= _ENOUGH


def _signs_in(values: Sequence[str]) -> int:
    """Up to two for an address, and up to two for a date."""
    address = max((2 if _BRACKETED_ADDRESS.search(value) else 1 for value in values if "@" in value), default=0)
    return address + max(map(_date_signs, values), default=0)


def _date_signs(value: str) -> int:
    if not _DATE.search(value):
        return 0
    return 2 if _TIME.search(value) else int(sum(map(str.isdigit, value)) <= 8)  # more digits make a phone number
