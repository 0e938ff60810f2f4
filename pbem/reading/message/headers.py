"""Reads headers without ever raising, however broken they are."""

import re
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime

import authres

from pbem.reading.message.addresses import clean_address
from pbem.reading.message.mime import decode

_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,200}>")
_ENCODED_WORD = re.compile(r"=\?[^?\s]{1,40}\?[bBqQ]\?[^?\s]*\?=(?:\s+=\?[^?\s]{1,40}\?[bBqQ]\?[^?\s]*\?=)*")
_QUOTED_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.){0,300}"|\([^()]{0,300}\)')
_MAILBOX = re.compile(r"([^<>]*)<([^<>]*)>\s*")


def raw_values(message: Message, name: str) -> list[str]:
    values = message.get_all(name, [])[:20]
    return [" ".join(decode(value.encode("utf-8", "surrogateescape")).split()) for value in values]


def text(message: Message, name: str) -> str:
    """The first such header, decoded, on one line."""
    return _decoded(next(iter(raw_values(message, name)), ""))


def _decoded(value: str) -> str:
    return " ".join(_ENCODED_WORD.sub(_decode_words, value).split()) if "=?" in value else value


def _decode_words(found: re.Match[str]) -> str:
    try:
        pieces = decode_header(found[0])
    except (HeaderParseError, ValueError):
        return found[0]
    return "".join(piece if isinstance(piece, str) else decode(piece, charset or "") for piece, charset in pieces)


def sender(message: Message) -> tuple[str, str | None]:
    """The display name and the address. There is no address unless `From` plainly holds exactly one."""
    values = raw_values(message, "From")
    if len(values) != 1:
        return "", None
    bare = _QUOTED_OR_COMMENT.sub("", values[0])
    mailbox = _MAILBOX.fullmatch(bare)
    if mailbox is None:
        return "", clean_address(bare)
    if "@" in mailbox[1] and "," in mailbox[1]:
        return "", None
    name = values[0].rpartition("<")[0].strip().strip('"').replace("\\", "")
    return _decoded(name), clean_address(mailbox[2])


def message_id(message: Message) -> str | None:
    found = _MESSAGE_ID.search(text(message, "Message-ID"))
    return found[0] if found and "@" in found[0] and "=?" not in found[0] else None


def date(message: Message) -> tuple[datetime | None, int | None]:
    """The mail's own time in UTC, and its sender's offset in minutes if that is stated."""
    try:
        written = parsedate_to_datetime(text(message, "Date"))
        offset = written.utcoffset()
        if offset is None:
            return written.replace(tzinfo=UTC), None
        minutes = int(offset.total_seconds()) // 60
        return written.astimezone(UTC), minutes if abs(minutes) <= 14 * 60 and minutes % 15 == 0 else None
    except (ValueError, TypeError, OverflowError, IndexError):
        return None, None


def dmarc_failed(results: tuple[str, ...], provider: str) -> bool:
    """The verdict of the provider's topmost header. A sender can add headers, but only under that one."""
    for value in results:
        if value.partition(";")[0].lower().split()[:1] != [provider.lower()] or "dmarc" not in value.lower():
            continue
        try:
            parsed = authres.AuthenticationResultsHeader.parse(f"Authentication-Results: {value}")
            return any(each.method.lower() == "dmarc" and each.result.lower() == "fail" for each in parsed.results)
        except Exception:  # authres raises many kinds, also on headers that real providers write
            return bool(re.search(r"\bdmarc ?= ?fail\b", value, re.IGNORECASE))
    return False
