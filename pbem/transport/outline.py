"""Puts a large mail together from those of its parts that are read, so that its attachments are never downloaded."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from email.parser import BytesHeaderParser
from typing import Any

from pbem.trimming import RAW_HEADERS, SMALL_PART, TOP_OF_A_MAIL, boundary_of, is_read


class OddOutline(Exception):
    """The server's outline does not fit the mail's headers, or is too long. The mail must be fetched as it is."""


@dataclass
class Assembly:
    section: Callable[[str], bytes]
    """Fetches headers, by the name of their section."""
    pieces: Callable[[str, int], Iterator[bytes]]
    """Fetches a body, by the name of its section and its size."""
    parts_left: int

    def mail(self, outline: Any) -> Iterator[bytes]:
        """`outline` is the server's BODYSTRUCTURE."""
        if not isinstance(outline, tuple) or not outline or not isinstance(outline[0], list):
            raise OddOutline
        return self._part("", self.section("HEADER"), outline)

    def _part(self, name: str, header: bytes, outline: Any) -> Iterator[bytes]:
        head = BytesHeaderParser(policy=RAW_HEADERS).parsebytes(header)
        is_multipart, boundary = head.get_content_maintype() == "multipart", boundary_of(head)
        self.parts_left -= 1
        if self.parts_left < 0 or is_multipart != isinstance(outline[0], list) or (is_multipart and not boundary):
            raise OddOutline
        yield (header.rstrip(b"\r\n") + b"\r\n" if header.strip() else b"") + b"\r\n"
        if is_multipart:
            for number, child in enumerate(outline[0], 1):
                child_name = f"{name}.{number}".lstrip(".")
                yield b"--%b\r\n" % boundary
                yield from self._part(child_name, self.section(f"{child_name}.MIME"), child)
                yield b"\r\n"
            yield b"--%b--\r\n" % boundary
            return
        size = outline[6] if len(outline) > 6 else None
        if not isinstance(size, int):
            raise OddOutline
        if size and (size <= SMALL_PART or is_read(head)):
            for piece in self.pieces(name, size):
                yield piece
                if head.get_content_maintype() == "message" and len(piece) > TOP_OF_A_MAIL:
                    return
