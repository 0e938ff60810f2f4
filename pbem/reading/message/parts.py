"""Finds a mail's parts within limits, without copying or decoding their content.

The standard library's parser keeps every line of every attachment as a string, which takes up to forty times the
size of the mail. Here a part is its headers and a view of the mail's own bytes.
"""

import binascii
import codecs
import re
from collections.abc import Iterator
from email.message import Message
from email.policy import Compat32
from typing import Any

from pbem.reading.limits import OverLimit, ReadingLimits, TooBig
from pbem.reading.message.smime import SIGNED_TYPES, signed_content

_LONGEST_HEADER = 4000
_LONGEST_HEAD = 256 * 1024
_LONGEST_UUENCODED = 256 * 1024
_HEADER_START = rb"From |[!-9;-~]{0,200}:|[ \t]"
_HEAD_STARTS = re.compile(_HEADER_START)
_HEAD_ENDS = re.compile(rb"\n(?!%b)" % _HEADER_START)
_EMPTY_LINE = re.compile(rb"\r?\n")
_FIELD = re.compile(r"^([!-9;-~]+):[ \t]*(.*(?:\n[ \t].*)*)", re.MULTILINE)
_AFTER_BOUNDARY = re.compile(rb"(--)?[ \t]{0,999}\r?(?:\n|\Z)")
_NOT_BASE64 = bytes(byte for byte in range(256) if not re.match(rb"[A-Za-z0-9+/]", bytes([byte])))


class _Policy(Compat32):
    """Headers stay raw text, because the modern policy raises on broken ones."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


_POLICY = _Policy()


class Part(Message):
    encoded: memoryview | None = None
    """The content of a part that has no parts of its own. An attached mail counts as such a part."""

    def get_payload(self, *args: Any, **options: Any) -> Any:
        if self.encoded is not None:
            self.set_payload(str(self.encoded, "ascii", "surrogateescape"))
            self.encoded = None
        return super().get_payload(*args, **options)


def parse_head(raw: bytes) -> Message:
    head = _tidy(raw[:_LONGEST_HEAD])
    return _part_with(head[: _head_end(head, 0, len(head))])


def parse(raw: bytes, limits: ReadingLimits) -> Message:
    """Stops with `OverLimit` at the first part too many."""
    if len(raw) > limits.mail_bytes:
        raise OverLimit(TooBig.MAIL_BYTES, limits.mail_bytes)
    raw = _tidy(raw)
    try:
        return _Parser(limits).part(raw, 0, len(raw), depth=1)
    except RecursionError:
        raise OverLimit(TooBig.MIME_DEPTH, limits.mime_depth) from None


class _Parser:
    def __init__(self, limits: ReadingLimits) -> None:
        self.limits = limits
        self.parts_left = limits.mime_parts
        self.header_bytes_left = max(limits.text_bytes, _LONGEST_HEAD)

    def part(self, raw: bytes, start: int, end: int, depth: int) -> Part:
        head_end = _head_end(raw, start, min(end, start + self.header_bytes_left + 1000))
        self.header_bytes_left -= head_end - start
        if self.header_bytes_left < 0:
            raise OverLimit(TooBig.TEXT_BYTES, self.limits.text_bytes)
        part = _part_with(raw[start:head_end])
        gap = _EMPTY_LINE.match(raw, head_end, end)
        start = gap.end() if gap else head_end
        kind = part.get_content_type()
        if kind.startswith("multipart/") and (boundary := parameter(part, "boundary")):
            for span in _spans(raw, start, end, b"\n--" + boundary.encode("utf-8", "surrogateescape")):
                self._attach(part, raw, span, depth + 1, is_digest=kind == "multipart/digest")
        if not part.is_multipart():
            part.encoded = memoryview(raw)[start:end]
            if depth == 1 and kind in SIGNED_TYPES and (inner := signed_content(content(part))):
                part.encoded = None
                self._attach(part, inner, (0, len(inner)), depth + 1, is_digest=False)
        return part

    def _attach(self, parent: Part, raw: bytes, span: tuple[int, int], depth: int, is_digest: bool) -> None:
        self.parts_left -= 1
        if depth > self.limits.mime_depth:
            raise OverLimit(TooBig.MIME_DEPTH, self.limits.mime_depth)
        if self.parts_left < 0:
            raise OverLimit(TooBig.MIME_PARTS, self.limits.mime_parts)
        child = self.part(raw, *span, depth)
        if is_digest:
            child.set_default_type("message/rfc822")
        parent.attach(child)


def _tidy(raw: bytes) -> bytes:
    """Undo what saving a mail to a file may do to it."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = raw.decode("utf-16", "replace").encode()
    raw = raw.removeprefix(codecs.BOM_UTF8).lstrip(b"\r\n")
    return raw if b"\n" in raw else raw.replace(b"\r", b"\n")


def _head_end(raw: bytes, start: int, end: int) -> int:
    """Where the first line starts that is no header."""
    if not _HEAD_STARTS.match(raw, start, end):
        return start
    found = _HEAD_ENDS.search(raw, start, end)
    return found.end() if found else end


def _part_with(head: bytes) -> Part:
    """Values are cut short, as some parsers are slow. The provider's verdict is not: it may stand at the very end."""
    part = Part(_POLICY)
    for name, value in _FIELD.findall(head.decode("ascii", "surrogateescape")):
        is_cut = len(value) > _LONGEST_HEADER and name.lower() != "authentication-results"
        part.set_raw(name, (value[:_LONGEST_HEADER] if is_cut else value).rstrip("\r"))
    return part


def _spans(raw: bytes, start: int, end: int, delimiter: bytes) -> Iterator[tuple[int, int]]:
    """Where each part between the boundaries starts and ends. The last boundary may be missing."""
    opened = None
    while found := _next_boundary(raw, max(0, (opened or start) - 1), end, delimiter):
        at, after = found
        if opened is not None and at >= opened:
            yield opened, max(opened, at - (raw[at - 1 : at] == b"\r"))
        if after[1]:
            return
        opened = after.end()
    if opened is not None:
        yield opened, end


def _next_boundary(raw: bytes, start: int, end: int, delimiter: bytes) -> tuple[int, re.Match[bytes]] | None:
    at = raw.find(delimiter, start, end)
    if at < 0:
        return None
    if after := _AFTER_BOUNDARY.match(raw, at + len(delimiter), end):
        return at, after
    # That line only starts like the boundary. Compiling a pattern costs more than `find`, but skips millions of them.
    after = re.compile(re.escape(delimiter) + _AFTER_BOUNDARY.pattern).search(raw, at, end)
    return (after.start(), after) if after else None


def parameter(part: Message, name: str) -> str:
    """A parameter of Content-Type, or "" if it is missing or broken."""
    if name.lower() not in str(part.get("Content-Type", "")).lower():
        return ""
    try:
        value = part.get_param(name, "")
    except (ValueError, TypeError):
        return ""
    return (value[2] if isinstance(value, tuple) else value).strip('"').rstrip()


def content(part: Message, most: int | None = None) -> bytes:
    """A part's bytes without their transfer encoding, or what the first `most` encoded bytes give."""
    encoded = part.encoded if isinstance(part, Part) else None
    encoding = str(part.get("Content-Transfer-Encoding", "")).strip().strip('";').lower()
    if encoded is None or ("uue" in encoding and len(encoded) < _LONGEST_UUENCODED):
        payload = part.get_payload(decode=True)
        if isinstance(payload, bytes):
            return payload[:most]
        return b"\n".join(child.as_bytes() for child in part.get_payload() or () if isinstance(child, Message))[:most]
    encoded = encoded[:most]
    if encoding == "quoted-printable":
        return binascii.a2b_qp(encoded)
    return _from_base64(encoded) if encoding == "base64" else bytes(encoded)


def _from_base64(encoded: memoryview) -> bytes:
    try:
        return binascii.a2b_base64(encoded)
    except binascii.Error:  # it was cut short, or lacks its padding
        letters = bytes(encoded).translate(None, _NOT_BASE64)
        letters += b"A==" if len(letters) % 4 == 1 else b"=="
        return binascii.a2b_base64(letters)
