"""Parses a mail within limits, and decodes the parts that hold its text."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from itertools import count
from typing import Any

from pbem.reading.limits import OverLimit, ReadingLimits

_LONGEST_HEADER = 4000
_LONGEST_HEAD = 256 * 1024
_NOT_CHARSETS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined")


class _Policy(Compat32):
    """Headers stay raw text, because the modern policy raises on broken ones; and short, as some parsers are slow."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        return name, value[:_LONGEST_HEADER]

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


_POLICY = _Policy()


@dataclass(frozen=True, slots=True)
class Text:
    content: str
    is_html: bool
    wrapped: bool
    """Whether the mail program may have broken long lines without saying so."""


def parse_head(raw: bytes) -> Message:
    return BytesParser(policy=_POLICY).parsebytes(_tidy(raw[:_LONGEST_HEAD]), headersonly=True)


def parse(raw: bytes, limits: ReadingLimits) -> Message:
    """Stops with `OverLimit` at the first part too many."""
    if len(raw) > limits.mail_bytes:
        raise OverLimit("mail_bytes", limits.mail_bytes)
    parts = count(1)

    class Part(Message):
        depth = 1

        def attach(self, payload: Any) -> None:
            payload.depth = self.depth + 1
            if payload.depth > limits.mime_depth:
                raise OverLimit("mime_depth", limits.mime_depth)
            if next(parts) > limits.mime_parts:
                raise OverLimit("mime_parts", limits.mime_parts)
            super().attach(payload)

        def get_boundary(self, failobj: Any = None) -> Any:
            return parameter(self, "boundary") or failobj

    try:
        return BytesParser(Part, policy=_POLICY).parsebytes(_tidy(raw))
    except RecursionError:
        raise OverLimit("mime_depth", limits.mime_depth) from None


def _tidy(raw: bytes) -> bytes:
    """Undo what saving a mail to a file may do to it."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = raw.decode("utf-16", "replace").encode()
    return raw.removeprefix(codecs.BOM_UTF8).lstrip(b"\r\n")


def parameter(part: Message, name: str) -> str:
    """A parameter of Content-Type, or "" if it is missing or broken."""
    try:
        value = part.get_param(name, "")
    except (ValueError, TypeError):
        return ""
    return (value[2] if isinstance(value, tuple) else value).strip('"').rstrip()


def versions(message: Message, limits: ReadingLimits) -> tuple[list[Text], list[Text]]:
    """The body twice: made of plain text wherever there is a choice, and made of HTML wherever there is."""
    plain, rich = (list(_text_parts(message, prefer)) for prefer in ("text/plain", "text/html"))
    if plain == rich:
        return _decode_all(plain, limits), []
    texts = _decode_all(plain, limits)
    try:
        return texts, _decode_all(rich, limits)
    except OverLimit:
        return texts, []


def _text_parts(part: Message, prefer: str) -> Iterator[Message]:
    kind = part.get_content_type()
    if part.get_content_disposition() == "attachment" or kind.startswith("message/"):
        return
    if not part.is_multipart():
        is_named_file = "filename" in part.get("Content-Disposition", "") and kind == "text/plain"
        if (kind in ("text/plain", "text/html") and not is_named_file) or kind.startswith("multipart/"):
            yield part
        return
    children = [list(_text_parts(child, prefer)) for child in part.get_payload() if isinstance(child, Message)]
    children = [found for found in children if found]
    if kind == "multipart/alternative":
        children = sorted(children, key=lambda found: found[0].get_content_type() != prefer)[:1]
    for found in children:
        yield from found


def _decode_all(parts: list[Message], limits: ReadingLimits) -> list[Text]:
    texts = []
    size = 0
    for part in parts:
        if encoding := part.get("Content-Transfer-Encoding"):
            part.replace_header("Content-Transfer-Encoding", encoding.strip().strip('";'))
        payload = part.get_payload(decode=True)
        data = payload if isinstance(payload, bytes) else b""
        is_html = part.get_content_type() == "text/html"
        if is_html and len(data) > 10_000:
            data = re.sub(rb"data:image/[a-z+]{1,12};base64,[A-Za-z0-9+/=\s]*", b"", data)  # photos are not text
        size += len(data)
        if size > limits.text_bytes:
            raise OverLimit("text_bytes", limits.text_bytes)
        content = decode(data, parameter(part, "charset"))
        flowed = not is_html and parameter(part, "format").lower() == "flowed"
        if flowed:
            content = _unflow(content, parameter(part, "delsp").lower() == "yes")
        texts.append(Text(content, is_html, wrapped=not is_html and not flowed))
    return texts


def decode(data: bytes, charset: str = "") -> str:
    """Believe the bytes before the label: text that is valid UTF-8 is almost never anything else."""
    try:
        named = codecs.lookup(charset).name
    except (LookupError, ValueError):
        named = ""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        named = "utf-16"
    is_wide = named.startswith(("utf-16", "utf-32"))
    if named in _NOT_CHARSETS or (is_wide and b"\0" not in data):
        named = ""
    if named == "iso8859-1":
        named = "cp1252"
    seems_ascii = named.startswith(("utf-16", "utf-32", "utf-7", "iso2022", "hz"))
    for attempt in (named, "utf-8") if seems_ascii else ("utf-8", named):
        try:
            return data.decode(attempt).encode("utf-8", "replace").decode()
        except (LookupError, ValueError):
            continue
    return _guess(data)


def _guess(data: bytes) -> str:
    mostly = data.decode("utf-8", "replace")
    broken = mostly.count("\ufffd")
    if len(mostly) - len(mostly.encode("ascii", "ignore")) > 2 * broken:
        return mostly
    if broken < len(data) / 4:
        return data.decode("cp1252", "replace")
    from charset_normalizer import from_bytes

    best = from_bytes(data[:20_000]).best()
    return data.decode(best.encoding if best else "cp1252", "replace").encode("utf-8", "replace").decode()


def _unflow(text: str, delete_space: bool) -> str:
    """Join the soft line breaks of RFC 3676, which only join lines of one depth of quoting."""
    lines: list[list[str]] = []
    open_depth = None
    for line in text.splitlines():
        body = line.lstrip(">")
        depth = len(line) - len(body)
        body = body.removeprefix(" ")
        is_soft = body.endswith(" ") and body != "-- " and bool(body.strip())
        if open_depth != depth or body == "-- " or not body:
            lines.append([">" * depth])
        lines[-1].append(body[:-1] if is_soft and delete_space else body)
        open_depth = depth if is_soft else None
    return "\n".join("".join(pieces) for pieces in lines)
