"""Takes the text out of an opaque-signed S/MIME mail (RFC 8551). The signature is not checked."""

from collections.abc import Iterator

SIGNED_TYPES = ("application/pkcs7-mime", "application/x-pkcs7-mime")

_OCTETS, _IDENTIFIER, _CONSTRUCTED = 0x04, 0x06, 0x20
_SIGNED_DATA = memoryview(bytes.fromhex("2a864886f70d010702"))
_DATA = memoryview(bytes.fromhex("2a864886f70d010701"))
_MOST_VALUES = 100_000


def signed_content(ber: bytes) -> bytes:
    """Empty if this is no whole signed message, as when it is encrypted."""
    values = _values(memoryview(ber))
    if next(values, None) != (_IDENTIFIER, _SIGNED_DATA) or (_IDENTIFIER, _DATA) not in values:
        return b""
    pieces: list[memoryview] = []
    for tag, value in values:
        if tag != _OCTETS:
            return b"".join(pieces)
        pieces.append(value)
    return b""


def _values(ber: memoryview) -> Iterator[tuple[int, memoryview]]:
    """The tag and bytes of each primitive value, however deep it stands."""
    at = 0
    for _ in range(_MOST_VALUES):
        if at + 2 > len(ber):
            return
        tag, length = ber[at], ber[at + 1]
        at += 2
        if length & 0x80:
            digits = length & 0x7F
            length = int.from_bytes(ber[at : at + digits], "big")
            at += digits
        if not tag & _CONSTRUCTED:
            yield tag, ber[at : at + length]
            at += length
