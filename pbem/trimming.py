"""Takes a mail in pieces and keeps only what will be read, so that no large mail is ever in memory whole.

A small mail is kept as it came. Of a large one, the headers and boundaries stay, and so do its text, its small parts
and the top of each attached mail. What breaks a limit is cut just past it, so that the reader still refuses it.
"""

import base64
import binascii
import quopri
import re
from dataclasses import dataclass
from email.message import Message
from email.parser import BytesHeaderParser
from email.policy import Compat32

SMALL_MAIL = 64 * 1024
SMALL_PART = 16 * 1024
TOP_OF_A_MAIL = 32 * 1024
SIGNED_TYPES = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_ALL_HEADERS = 512 * 1024
_LONGEST_BOUNDARY = 5000
_LONGEST_HEADER = 4000
_HEADER = re.compile(rb"From |[!-9;-~]*:|[\t ]")
_PICTURE = re.compile(rb"data:image/[a-z+]{1,12};base64,[A-Za-z0-9+/=\s]*")
_NOT_BASE64 = bytes(set(range(256)) - set(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"))


@dataclass(frozen=True, slots=True)
class Keep:
    """The reader's limits."""

    text_bytes: int = 1024 * 1024
    mime_parts: int = 200


class _RawHeaders(Compat32):
    """Headers stay raw text, because the modern policy raises on broken ones."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        """Long values are cut, as some parsers are slow. Not so the provider's verdict, which may come last."""
        name, value = super().header_source_parse(sourcelines)
        if name.lower() == "content-transfer-encoding":
            value = value.strip().strip('";')
        return name, value if name.lower() == "authentication-results" else value[:_LONGEST_HEADER]

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


RAW_HEADERS = _RawHeaders()


def parameter(head: Message, name: str) -> str:
    """A parameter of Content-Type, or "" if it is missing or broken."""
    if name not in str(head.get("Content-Type", "")).lower():
        return ""
    try:
        value = head.get_param(name, "")
    except (ValueError, TypeError):
        return ""
    return (value[2] if isinstance(value, tuple) else value).strip('"').rstrip()


def boundary_of(head: Message) -> bytes:
    return parameter(head, "boundary").encode("utf-8", "surrogateescape")[:1000]


def is_file(head: Message) -> bool:
    is_named = head.get_content_type() == "text/plain" and "filename" in str(head.get("Content-Disposition", ""))
    return is_named or head.get_content_disposition() == "attachment"


def is_read(head: Message) -> bool:
    """Whether any of a large part with these headers is kept."""
    kind = head.get_content_type()
    is_text = kind in ("text/plain", "text/html") and not is_file(head)
    return is_text or kind.startswith(("message/", "multipart/", "text/rfc822-headers", *SIGNED_TYPES))


class _Body:
    """Keeps `room` bytes at most: the top of a longer body, or none of it."""

    def __init__(self, room: int, *, keeps_top: bool) -> None:
        self.room, self.keeps_top, self.kept = room, keeps_top, bytearray()

    def feed(self, data: bytes) -> None:
        self.kept += data[: self.room + 1 - len(self.kept)]

    def finish(self) -> bytes:
        if len(self.kept) <= self.room:
            return bytes(self.kept)
        return bytes(self.kept) + b"\r\n" if self.keeps_top else b"\r\n"


class _Text(_Body):
    """`room` counts decoded text. Longer HTML first loses the pictures that are written into it."""

    def __init__(self, room: int, encoding: str, is_html: bool) -> None:
        super().__init__(room, keeps_top=True)
        self.encoding, self.is_html = encoding, is_html
        self._as_it_came: bytearray | None = bytearray()
        self._size, self._undecoded, self._unsearched = 0, b"", b""

    def feed(self, data: bytes) -> None:
        if len(self.kept) > self.room:
            return
        text = self._decode(data)
        self._size += len(text)
        super().feed(self._without_pictures(text) if self.is_html else text)
        if self._as_it_came is not None:
            self._as_it_came += data
            if self._size > self.room or len(self._as_it_came) > 4 * self._size + 4096:
                self._as_it_came = None

    def finish(self) -> bytes:
        if self._as_it_came is not None:
            return bytes(self._as_it_came)
        text = bytes(self.kept) + _PICTURE.sub(b"", self._unsearched) + self._decode(b"", is_last=True)
        if self.encoding == "base64":
            return base64.encodebytes(text)
        return (quopri.encodestring(text) if self.encoding == "quoted-printable" else text) + b"\r\n"

    def _decode(self, data: bytes, *, is_last: bool = False) -> bytes:
        if self.encoding == "base64":
            data = self._undecoded + data.translate(None, _NOT_BASE64)
            whole = len(data) - (len(data) % 4 == 1 if is_last else len(data) % 4)
            self._undecoded = data[whole:]
            return binascii.a2b_base64(data[:whole] + b"=" * (-whole % 4))
        if self.encoding == "quoted-printable":
            data = self._undecoded + data
            escape = -1 if is_last else data.find(b"=", -2)
            data, self._undecoded = (data, b"") if escape < 0 else (data[:escape], data[escape:])
            return binascii.a2b_qp(data)
        return data

    def _without_pictures(self, text: bytes) -> bytes:
        """The end waits for the next piece, as a picture may begin there or go on."""
        text, start = self._unsearched + text, 0
        kept = []
        for picture in _PICTURE.finditer(text):
            kept.append(text[start : picture.start()])
            if (start := picture.end()) == len(text):
                self._unsearched = b"data:image/x;base64,"
                return b"".join(kept)
        cut = max(start, len(text) - 40)
        self._unsearched = text[cut:]
        return b"".join([*kept, text[start:cut]])


class Trimmer:
    def __init__(self, keep: Keep) -> None:
        self.keep, self.size = keep, 0
        self.is_too_large = False
        """Its headers alone are more than can be kept."""
        self._kept, self._pending = bytearray(), b""
        self._head: bytearray | None = bytearray()
        """None while in a body."""
        self._kind, self._body = "", _Body(0, keeps_top=False)
        self._boundaries: list[bytes] = []
        self._delimiter: re.Pattern[bytes] | None = None
        self._spent: dict[str, int] = {}
        self._parts = self._header_bytes = 0
        self._is_mid_line = False

    def feed(self, data: bytes) -> None:
        self.size += len(data)
        if self.is_too_large or self._parts > self.keep.mime_parts:
            return
        self._pending += data
        if self.size > SMALL_MAIL:
            whole = self._pending.rfind(b"\n") + 1
            if len(self._pending) - whole > _LONGEST_BOUNDARY:
                whole = len(self._pending)
            lines, self._pending = self._pending[:whole], self._pending[whole:]
            self._take(lines)

    def finish(self) -> bytes:
        if self.size <= SMALL_MAIL:
            return self._pending
        self._take(self._pending)
        self._end_part()
        return bytes(self._kept)

    def _take(self, data: bytes) -> None:
        """`data` ends with a line's end, unless that line is too long to be a boundary."""
        text = (b" " if self._is_mid_line else b"\n") + data
        at = 1
        while at < len(text) and not self.is_too_large and self._parts <= self.keep.mime_parts:
            if self._head is not None:
                at = self._take_header(text, at, self._head)
            elif found := self._delimiter and self._delimiter.search(text, at - 1):
                self._body.feed(text[at : found.start() + 1])
                self._cross(found)
                at = found.end()
            else:
                self._body.feed(text[at:])
                break
        self._is_mid_line = not text.endswith(b"\n")

    def _take_header(self, text: bytes, at: int, head: bytearray) -> int:
        line = text[at : text.find(b"\n", at) + 1 or len(text)]
        is_line_start = text[at - 1] == ord("\n")
        is_boundary = self._delimiter and self._delimiter.match(text, at - 1)
        if is_line_start and (is_boundary or not _HEADER.match(line)):
            blank = line if line in (b"\n", b"\r\n") else b""
            self._kept += head + blank or b"\r\n"  # an empty part still counts
            self._begin_body(BytesHeaderParser(policy=RAW_HEADERS).parsebytes(bytes(head)))
            return at + len(blank)
        self._header_bytes += len(line)
        self.is_too_large = self._header_bytes > _ALL_HEADERS
        head += line[:_ALL_HEADERS]
        return at + len(line)

    def _begin_body(self, head: Message) -> None:
        kind, self._head = head.get_content_type(), None
        is_multipart = kind.startswith("multipart/")
        if is_multipart and (boundary := boundary_of(head)):
            self._set_boundaries([*self._boundaries, boundary])
        self._kind = "multipart" if is_multipart else kind if not kind.startswith("message/") else "message"
        room = max(0, self.keep.text_bytes - self._spent.get(self._kind, 0))
        if not is_read(head):
            self._kind, self._body = "", _Body(SMALL_PART, keeps_top=False)
        elif is_multipart or kind in ("text/plain", "text/html"):  # a multipart without its boundary is read as text
            encoding = head.get("Content-Transfer-Encoding", "").lower()
            self._body = _Text(room, encoding, kind == "text/html")
        else:
            self._body = _Body(room if kind in SIGNED_TYPES else TOP_OF_A_MAIL, keeps_top=True)

    def _cross(self, delimiter: re.Match[bytes]) -> None:
        self._end_part()
        self._kept += delimiter[0][1:]
        depth = self._boundaries.index(delimiter[1])
        self._set_boundaries(self._boundaries[: depth if delimiter[2] else depth + 1])
        if not delimiter[2]:
            self._parts, self._head = self._parts + 1, bytearray()
            self._kept += b"\r\n" * (self._parts > self.keep.mime_parts)

    def _end_part(self) -> None:
        self._kept += self._body.finish() if self._head is None else self._head
        self._spent[self._kind] = self._spent.get(self._kind, 0) + len(self._body.kept)
        self._kind, self._head, self._body = "", None, _Body(SMALL_PART, keeps_top=False)

    def _set_boundaries(self, boundaries: list[bytes]) -> None:
        if boundaries != self._boundaries:
            names = b"|".join(map(re.escape, boundaries))
            self._delimiter = re.compile(rb"\n--(%b)(--)?[ \t]{0,100}\r?(?:\n|\Z)" % names) if names else None
        self._boundaries = boundaries
