"""Reads the host's files, however an editor saved them."""

import json
import re
import unicodedata
from pathlib import Path
from typing import TypeVar

from bs4.dammit import UnicodeDammit

from pbem.engine.checking import Settings, SettingsError, checked, parse_toml
from pbem.engine.record import Record, RecordError, parse_record
from pbem.engine.rules import Rules
from pbem.errors import HostError

S = TypeVar("S", bound=Settings)

_SLIPS = {"`": "delete the code fence there", "\0": "save the file as UTF-8"}


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise HostError(f"cannot read {path}: {(error.strerror or str(error)).lower()}") from None


def read_text(path: Path) -> str:
    data = read_bytes(path)
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup if data else ""
    return re.sub(r"\r+\n?", "\n", text or "")


def load_settings(model: type[S], path: Path) -> S:
    text = read_text(path)
    try:
        return checked(model, parse_toml(text))
    except SettingsError as error:
        raise HostError(f"{path}: {error}{_odd_character(text, str(error))}") from None


def _odd_character(text: str, error: str) -> str:
    """Names the character at which the parser stopped, if it is easy to overlook. The line may hold a password."""
    place = re.search(r"at line (\d+), column (\d+)\)$", error)
    found = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1] if place else ""
    if found in _SLIPS:
        return f"; {_SLIPS[found]}"
    if found.isascii() and found.isprintable():
        return ""
    return f"; delete or retype the {unicodedata.name(found, 'control character').lower()} there"


def load_rules(path: Path) -> Rules:
    from pbem.reading.language.vocabulary import RESERVED, meanings
    from pbem.reading.text import plain

    rules = load_settings(Rules, path)
    words = [plain(company) for company in rules.companies]
    for company, word in zip(rules.companies, words, strict=True):
        if word in RESERVED:
            raise HostError(f"{path}: companies: {company} is a word of the orders, so it cannot name a company")
        if words.count(word) > 1 or meanings("companies").get(word) in rules.companies:
            raise HostError(f"{path}: companies: {company} would be read as another of the companies")
    return rules


def load_record(path: Path) -> Record:
    try:
        return parse_record(json.loads(read_text(path)))
    except RecordError as error:
        raise HostError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise HostError(f"{path}: not valid JSON: {error}") from None
