"""Parses a mail within limits, and decodes its parts."""

import re
from dataclasses import replace
from email.message import Message
from email.parser import BytesHeaderParser, BytesParser
from email.policy import Policy
from functools import partial
from itertools import count

from bs4.dammit import EncodingDetector, UnicodeDammit

from pbem.reading.limits import OverLimit, ReadingLimits, Unopened
from pbem.trimming import RAW_HEADERS, SIGNED_TYPES, Keep, Trimmer, parameter

_LONGEST_HEAD = 256 * 1024
_PIECE = 64 * 1024
_MOST_COMPARISONS = 1_000_000
"""The parser compares each line with the boundary of each level, so a mail of many lines may nest less deeply."""
_WESTERN = ("cp1252", "iso-8859-15")
"""The first is what programs mean by Latin-1, and the second takes any bytes."""
_POSES_AS_ASCII = re.compile(r"2022|utf-?7|utf-?16-?[lb]e", re.IGNORECASE)


class _Part(Message):
    """Stops the parser at the first part too many, and keeps it out of attached mails."""

    def __init__(self, limits: ReadingLimits, numbers: "count[int]", policy: Policy) -> None:
        super().__init__(policy)
        self.limits, self.numbers, self.depth = limits, numbers, 1

    def attach(self, payload: "_Part") -> None:  # type: ignore[override]
        payload.depth = self.depth + 1
        if payload.depth > self.limits.mime_depth:
            raise OverLimit(Unopened.MIME_DEPTH, self.limits.mime_depth)
        if next(self.numbers) > self.limits.mime_parts:
            raise OverLimit(Unopened.MIME_PARTS, self.limits.mime_parts)
        super().attach(payload)

    def get_content_type(self) -> str:
        """The type `message/x` becomes `attached/x`, which the parser leaves whole."""
        return super().get_content_type().replace("message/", "attached/")

    def get_boundary(self, failobj: None = None) -> str | None:  # type: ignore[override]
        return parameter(self, "boundary") or None


def parse_head(raw: bytes) -> Message:
    return BytesHeaderParser(policy=RAW_HEADERS).parsebytes(_as_sent(raw[:_LONGEST_HEAD]))


def parse(raw: bytes, limits: ReadingLimits) -> Message:
    """Raises `OverLimit`. Large attachments come out empty."""
    if len(raw) > limits.mail_bytes:
        raise OverLimit(Unopened.MAIL_BYTES, limits.mail_bytes)
    message = _parse(_as_sent(raw), limits)
    if message.get_content_type() in SIGNED_TYPES:
        if len(message.get_payload()) > limits.text_bytes:
            raise OverLimit(Unopened.TEXT_BYTES, limits.text_bytes)
        message.set_payload([_parse(_signed_content(content(message)), limits)])
    return message


def _as_sent(raw: bytes) -> bytes:
    """A mail that was saved by an editor may start with a byte-order mark or an empty line."""
    raw, encoding = EncodingDetector.strip_byte_order_mark(raw)
    return (raw.decode(encoding, "replace").encode() if encoding else raw).lstrip(b"\r\n")


def _parse(raw: bytes, limits: ReadingLimits) -> Message:
    """The parser holds every line as a string, so it gets only what will be read."""
    trimmer = Trimmer(Keep(limits.text_bytes, limits.mime_parts))
    for at in range(0, len(raw), _PIECE):
        trimmer.feed(raw[at : at + _PIECE])
    kept = trimmer.finish()
    if trimmer.is_too_large:
        raise OverLimit(Unopened.TEXT_BYTES, limits.text_bytes)
    lines = 1 + max(kept.count(b"\n"), kept.count(b"\r"))
    if lines * limits.mime_depth > _MOST_COMPARISONS:
        limits = replace(limits, mime_depth=1 + _MOST_COMPARISONS // lines)
    try:
        return BytesParser(partial(_Part, limits, count(1)), policy=RAW_HEADERS).parsebytes(kept)
    except RecursionError:
        raise OverLimit(Unopened.MIME_DEPTH, limits.mime_depth) from None


def _signed_content(signed: bytes) -> bytes:
    """What an S/MIME signature wraps, unchecked. It is empty if the mail is encrypted or cut short."""
    from asn1crypto.cms import ContentInfo  # slow to load, and seldom needed

    try:
        inner = ContentInfo.load(signed)["content"]["encap_content_info"]["content"].native
    except Exception:  # the library raises many kinds on broken data
        return b""
    return inner if isinstance(inner, bytes) else b""


def content(part: Message) -> bytes:
    """A part's bytes without their transfer encoding."""
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def decode(data: bytes, charset: str = "") -> str:
    """Labels are often wrong, and text that is valid UTF-8 is almost never anything else."""
    if not data:
        return ""
    likely = [charset, "utf-8"] if _POSES_AS_ASCII.search(charset) else ["utf-8", charset]
    dammit = UnicodeDammit(data, user_encodings=[*likely, *_WESTERN], exclude_encodings=["iso-8859-1", "latin1"])
    return (dammit.unicode_markup or "").encode("utf-8", "replace").decode()
