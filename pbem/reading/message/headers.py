"""Reads headers without ever raising, however broken they are."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime

import authres

from pbem.reading.message import words
from pbem.reading.message.addresses import ADDRESS, addresses_in, clean_address
from pbem.reading.message.mime import decode
from pbem.reading.text import plain

_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,200}>")
_ENCODED_WORD = re.compile(r"=\?[^?\s]{1,40}\?[bBqQ]\?[^?\s]*\?=(?:\s+=\?[^?\s]{1,40}\?[bBqQ]\?[^?\s]*\?=)*")
_QUOTED_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.){0,300}"|\([^()]{0,300}\)')
_BETWEEN_ADDRESSES = re.compile(r"[\s,;:<>]+")
_MAILBOX = re.compile(r"([^<>]*)<([^<>]*)>\s*")
_REPLY = re.compile(rf"{words.pattern('subject', 'reply')}(?:\[[0-9]+\])? ?[:：]", re.IGNORECASE)
_FORWARD = re.compile(rf"{words.pattern('subject', 'forward')} ?[:：]", re.IGNORECASE)
_TAG_SHAPES = (
    r"[\[({<*#][^\[\](){}<>]{1,40}?[\])}>*#]+",  # [EXT], **SPAM**
    r"[A-Z]{3,12} ",  # EXT
    r"[^\[:]{1,30}?(?::| [-–|] )",  # External mail:
    r"\W",  # ⚠
)
_TAG = re.compile(rf"(?:{'|'.join(_TAG_SHAPES)})[^\w\[({{<*#]*")
_MOST_TAGS = 4
_DMARC = re.compile(r"; ?dmarc ?= ?(\w+)", re.IGNORECASE)
_BARE_DMARC = re.compile(r"[; ]dmarc *= *(\w+)")
_LONGEST_PARSED = 4000


def raw_values(message: Message, name: str) -> list[str]:
    values = message.get_all(name, [])[:20]
    values = [value if value.isascii() else decode(value.encode("utf-8", "surrogateescape")) for value in values]
    return [" ".join(value.split()) for value in values]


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
    if len(set(values)) != 1:
        return "", None
    bare = _QUOTED_OR_COMMENT.sub("", values[0])
    mailbox = _MAILBOX.fullmatch(bare)
    if mailbox is None:
        address = clean_address(bare)
        return ("", address) if address else _broken_sender(bare if "@" in bare or "<" in bare else values[0])
    if "@" in mailbox[1] and "," in mailbox[1]:
        return "", None
    name = values[0].rpartition("<")[0].strip().strip('"').replace("\\", "")
    return _decoded(name), clean_address(mailbox[2])


def _broken_sender(value: str) -> tuple[str, str | None]:
    """As in `Ann <ann@example.com`."""
    found = addresses_in(value)
    rest = ADDRESS.sub("", value)
    if len(found) != 1 or "@" in rest:
        return "", None
    return _decoded(rest.strip(' <>()[]",;:')), found[0]


def recipients(message: Message) -> tuple[str, ...]:
    """The addresses in `To`, `Cc` and `Bcc`. One that we could not write to is kept too, as it got a copy."""
    values = [value for name in ("To", "Cc", "Bcc") for value in raw_values(message, name)]
    pieces = _BETWEEN_ADDRESSES.split(_QUOTED_OR_COMMENT.sub(" ", ",".join(values)))
    return tuple(dict.fromkeys(clean_address(each) or each.lower() for each in pieces if "@" in each))


def sender_word(message: Message) -> str:
    """The letters and digits of the sender's local part, or of all of `From` if it holds no address."""
    return plain((sender(message)[1] or text(message, "From")).partition("@")[0]).replace(" ", "")


def takes_no_answer(message: Message) -> bool:
    return text(message, "Return-Path") == "<>" or sender_word(message) in words.listed("sender", "no_reply")


def has_forward_label(subject: str) -> bool:
    return bool(_FORWARD.match(subject))


def has_reply_label(subject: str) -> bool:
    """That of a forward counts too."""
    return bool(_REPLY.match(subject)) or has_forward_label(subject)


def untagged(subject: str) -> list[str]:
    """The subject, and what is left of it after each tag that a gateway or a filter may have put before it."""
    found = [subject[:300]]
    while len(found) <= _MOST_TAGS and not has_reply_label(found[-1]) and (tag := _TAG.match(found[-1])):
        found.append(found[-1][tag.end() :])
    return found


def is_reply(message: Message) -> bool:
    return "In-Reply-To" in message or "References" in message or has_reply_label(text(message, "Subject"))


def references(message: Message) -> str:
    """The mails of the thread, newest first."""
    return "<".join(reversed(text(message, "References").split("<")))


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
    """The topmost verdict of the provider or a host under it. A sender can add headers, but only under that one."""
    trusted = "." + provider.lower().strip(".")
    for value in results:
        host = "".join(_QUOTED_OR_COMMENT.sub(" ", value.partition(";")[0]).lower().split()[:1])
        if f".{host.rstrip('.')}".endswith(trusted) and (verdicts := _dmarc_verdicts(value)):
            return "fail" in verdicts
    return False


def _dmarc_verdicts(value: str) -> list[str]:
    """A header echoes words that the sender chose, in comments and quotes. They neither pass a mail nor hide a fail."""
    if "dmarc" not in value.lower():
        return []
    if "fail" in map(str.lower, _DMARC.findall(value)):
        return ["fail"]
    if len(value) <= _LONGEST_PARSED:
        with suppress(Exception):  # authres raises many kinds, also on headers that real providers write
            parsed = authres.AuthenticationResultsHeader.parse(f"Authentication-Results: {value}")
            return [each.result.lower() for each in parsed.results if each.method.lower() == "dmarc"]
    return _BARE_DMARC.findall(_QUOTED_OR_COMMENT.sub(" ", value).lower())
