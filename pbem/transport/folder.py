"""One folder of the mailbox, opened for reading. It allows for what real servers leave out or refuse."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from imaplib import IMAP4
from typing import Any

from imapclient import IMAPClient

from pbem.transport.outline import Assembly, OddOutline
from pbem.trimming import Keep, Trimmer

_PIECE = 2 * 1024 * 1024


class NotHandedOver(IMAP4.error):
    """The server answered a fetch without the mail."""


@dataclass(frozen=True, slots=True)
class Listed:
    """What the server says of a mail. It may leave any of it out."""

    arrived_at: datetime | None = None
    size: int | None = None
    identity: str | None = None
    """A digest of its `Message-ID`."""


@dataclass(frozen=True, slots=True)
class Download:
    raw: bytes
    digest: str
    """Of all that was fetched, however much of it is in `raw`."""
    too_large: bool = False


class Folder:
    def __init__(self, client: IMAPClient, name: str) -> None:
        self.client, self.name = client, name
        state = client.select_folder(name, readonly=True)
        self.validity: int = state.get(b"UIDVALIDITY", 0)
        self.next_uid: int | None = state.get(b"UIDNEXT")
        self.is_empty: bool = state.get(b"EXISTS") == 0

    def uids(self, first: int = 1, last: int | None = None) -> list[int]:
        found = self._search(["UID", f"{first}:{last or '*'}"])
        return sorted(uid for uid in found if first <= uid <= (last or uid))

    def newest(self) -> int:
        return max(self._search(["UID", "*"]), default=0)

    def since(self, day: date) -> list[int]:
        return self._search(["SINCE", day])

    def _search(self, criteria: list[Any]) -> list[int]:
        """Proton Bridge refuses a search for UIDs that do not exist."""
        try:
            return [] if self.is_empty else list(self.client.search(criteria))
        except IMAP4.error as error:
            if "no such message" not in str(error).lower():
                raise
            return list(self.client.search(["ALL"]))

    def listing(self, uids: Sequence[int]) -> dict[int, Listed]:
        """A refusal gives an empty listing: the mail itself may still be handed over."""
        try:
            fetched = self.client.fetch(uids, ["INTERNALDATE", "RFC822.SIZE", "BODY.PEEK[HEADER.FIELDS (MESSAGE-ID)]"])
        except IMAP4.abort:
            raise
        except IMAP4.error:
            return {}
        return {uid: _listed(facts) for uid, facts in fetched.items()}

    def download(self, uid: int, size: int | None, mail_bytes: int, keep: Keep, *, whole: bool) -> Download:
        """With `whole`, a large mail is fetched from end to end, and not part by part."""
        if size == 0 and not self._section(uid, "", default=b""):
            return Download(b"", "")
        if size and _PIECE < size <= mail_bytes and not whole:
            with suppress(OddOutline, RecursionError, IMAP4.error):
                if found := _trimmed(self._read_parts(uid, keep), mail_bytes, keep):
                    return found
        if (size or 0) <= mail_bytes and (found := _trimmed(self._pieces(uid, "", size), mail_bytes, keep)):
            return found
        head = self._section(uid, "HEADER")
        trimmer = Trimmer(keep)
        trimmer.feed(head)
        return Download(trimmer.finish(), hashlib.sha256(head).hexdigest(), too_large=True)

    def hands_over(self, uid: int) -> bool:
        try:
            return bool(self._section(uid, "", span=(0, 1000)))
        except IMAP4.abort:
            raise
        except IMAP4.error:
            return False

    def _read_parts(self, uid: int, keep: Keep) -> Iterator[bytes]:
        outline = self.client.fetch([uid], ["BODYSTRUCTURE"]).get(uid, {}).get(b"BODYSTRUCTURE")
        return Assembly(partial(self._section, uid), partial(self._pieces, uid), keep.mime_parts).mail(outline)

    def _pieces(self, uid: int, name: str, size: int | None) -> Iterator[bytes]:
        """Some servers state a size that is only an estimate, so a short piece is what ends the mail."""
        if size is not None and size <= _PIECE:
            yield self._section(uid, name)
            return
        at, was_short = 0, False
        while piece := self._section(uid, name, span=(at, _PIECE), default=b"" if was_short or at == size else None):
            yield piece
            at, was_short = at + len(piece), len(piece) != _PIECE
            if len(piece) > _PIECE or (was_short and at >= (size or 0)):
                return

    def _section(self, uid: int, name: str, span: tuple[int, int] | None = None, default: bytes | None = None) -> bytes:
        asked = f"BODY.PEEK[{name}]" + (f"<{span[0]}.{span[1]}>" if span else "")
        fetched, key = self.client.fetch([uid], [asked]).get(uid, {}), f"BODY[{name}]".encode()
        found = fetched.get(key + b"<%d>" % span[0]) if span else None
        found = found or (None if span and span[0] else fetched.get(key))
        if isinstance(found, bytes) and found:
            return found
        if default is None:
            raise NotHandedOver("the server's answer did not hold the mail")
        return default


def _trimmed(pieces: Iterator[bytes], most: int, keep: Keep) -> Download | None:
    """None if there is more than the most that may be fetched."""
    trimmer, digest = Trimmer(keep), hashlib.sha256()
    for piece in pieces:
        trimmer.feed(piece)
        digest.update(piece)
        if trimmer.size > most:
            return None
    return Download(trimmer.finish(), digest.hexdigest(), trimmer.is_too_large)


def _listed(facts: Mapping[bytes, Any]) -> Listed:
    arrived_at, size = facts.get(b"INTERNALDATE"), facts.get(b"RFC822.SIZE")
    header = next((value for key, value in facts.items() if key.startswith(b"BODY[HEADER.FIELDS")), None)
    name = b"".join(header.split()) if isinstance(header, bytes) else b""
    return Listed(
        arrived_at.astimezone(UTC) if arrived_at else None,
        size if isinstance(size, int) else None,
        hashlib.sha256(name).hexdigest()[:16] if name else None,
    )
