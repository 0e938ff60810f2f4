"""Chooses the parts of a mail that hold its text, and decodes them."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message

from pbem.reading.limits import OverLimit, ReadingLimits, TooBig
from pbem.reading.message.parts import content, parameter, parse, parse_head
from pbem.reading.message.smime import SIGNED_TYPES

__all__ = ["Text", "decode", "first_text", "parameter", "parse", "parse_head", "versions"]

_NOT_CHARSETS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined")
_PICTURE = re.compile(rb"data:image/[a-z+]{1,12};base64,[A-Za-z0-9+/=\s]*")
_MOST_PICTURES = 1000


@dataclass(frozen=True, slots=True)
class Text:
    content: str
    is_html: bool
    wrapped: bool
    """Whether the mail program may have broken long lines without saying so."""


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


def first_text(message: Message) -> Message | None:
    return next(_text_parts(message, "text/plain"), None)


def _text_parts(part: Message, prefer: str) -> Iterator[Message]:
    kind = part.get_content_type()
    if kind.startswith("message/") or (part.get_content_disposition() == "attachment" and kind not in SIGNED_TYPES):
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
        is_html = part.get_content_type() == "text/html"
        data = content(part)
        if is_html and len(data) > 10_000:
            data = _PICTURE.sub(b"", data, _MOST_PICTURES)  # photos are not text
        size += len(data)
        if size > limits.text_bytes:
            raise OverLimit(TooBig.TEXT_BYTES, limits.text_bytes)
        text = decode(data, parameter(part, "charset"))
        flowed = not is_html and parameter(part, "format").lower() == "flowed"
        if flowed:
            text = _unflow(text, parameter(part, "delsp").lower() == "yes")
        texts.append(Text(text, is_html, wrapped=not is_html and not flowed))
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
            text = data.decode(attempt)
            return text if attempt == "utf-8" else text.encode("utf-8", "replace").decode()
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
