"""Reads the host's files, however an editor saved them."""

import codecs
import json
import re
from pathlib import Path
from typing import TypeVar

from pbem.engine.checking import Settings, SettingsError, checked, parse_toml
from pbem.engine.record import Record, RecordError, parse_record
from pbem.engine.rules import Rules

S = TypeVar("S", bound=Settings)

_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # copied along from a page of the docs
_STRING_OR_ODD_SPACE = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#[^\n]*)|[\xa0\u202f\u200b\ufeff]""")


class FileError(Exception):
    """The message is one line that names the file, fit to show."""


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise FileError(f"cannot read {path}: {(error.strerror or str(error)).lower()}") from None


def read_text(path: Path) -> str:
    data = read_bytes(path)
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return _FENCE.sub("", re.sub(r"\r+\n?", "\n", text).rstrip("\x1a\0"))


def load_settings(model: type[S], path: Path) -> S:
    text = _STRING_OR_ODD_SPACE.sub(lambda found: found[1] or " ", read_text(path))
    try:
        return checked(model, parse_toml(text))
    except SettingsError as error:
        raise FileError(f"{path}: {error}") from None


def load_rules(path: Path) -> Rules:
    from pbem.reading.language.vocabulary import RESERVED, meanings
    from pbem.reading.text import plain

    rules = load_settings(Rules, path)
    words = [plain(company) for company in rules.companies]
    for company, word in zip(rules.companies, words, strict=True):
        if word in RESERVED:
            raise FileError(f"{path}: companies: {company} is a word of the orders, so it cannot name a company")
        if words.count(word) > 1 or meanings("companies").get(word) in rules.companies:
            raise FileError(f"{path}: companies: {company} would be read as another of the companies")
    return rules


def load_record(path: Path) -> Record:
    try:
        return parse_record(json.loads(read_text(path)))
    except RecordError as error:
        raise FileError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise FileError(f"{path}: not valid JSON: {error}") from None
