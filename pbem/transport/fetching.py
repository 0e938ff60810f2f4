"""One pass over a folder: its new mail goes into the inbox, and mail that was not handed over is asked for again."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime
from imaplib import IMAP4

from sqlmodel import Session, col, select

from pbem.delivery import unfetched
from pbem.store.database import Database
from pbem.store.tables import Incoming
from pbem.transport.account import Account, Now, Unavailable
from pbem.transport.cursors import Cursor, find_place
from pbem.transport.folder import Download, Folder, Listed
from pbem.trimming import SMALL_MAIL, Keep

log = logging.getLogger(__name__)
_BATCH = 200
_MOST_FAILURES = 5
"""In a row. Then the trouble is the server's, and the pass ends."""


@dataclass
class FolderPass:
    database: Database
    account: Account
    now: Now
    mail_bytes: int
    keep: Keep
    open_folder: Callable[[], Folder]
    hang_up: Callable[[], None]
    is_junk: bool
    not_before: datetime
    """No new mail can have arrived earlier. It stands in for a date that the server does not give."""

    def __post_init__(self) -> None:
        self.folder = self.open_folder()

    def read(self) -> int:
        """Returns how many mails were new."""
        name = f"cursor {self.account.user} {self.folder.name}"
        cursor, uids = find_place(self.database, self.folder, self._listing, name, self.now())
        found, failures = self._ask_again(cursor), 0
        for batch in (uids[start : start + _BATCH] for start in range(0, len(uids), _BATCH)):
            listing = self._listing(batch)
            for uid in batch:
                listed, result = self._fetch(uid, listing.get(uid, Listed()))
                if isinstance(result, str):  # many a fault strikes only once
                    listed, result = self._fetch(uid, listed, whole=True)
                cursor.move_to(uid, listed)
                with self.database.transaction() as session:
                    row = Incoming(arrived_at=self.not_before, state=unfetched.STATE, folder=self.folder.name, uid=uid)
                    found += self._store(session, row, cursor, listed, result)
                    cursor.save(session, name)
                self.not_before = max(self.not_before, row.arrived_at)
                failures = failures + 1 if isinstance(result, str) else 0
                if failures == _MOST_FAILURES:
                    raise Unavailable(f"{self.account} hands over no mail: {result}")
        return found

    def _ask_again(self, cursor: Cursor) -> int:
        with self.database.reading() as session:
            waiting = {row.uid or 0: row for row in unfetched.waiting(session, self.folder.name)}
        still_there = set(self.folder.uids(min(waiting), max(waiting))) if waiting else set()
        found = failures = 0
        for uid, each in sorted(waiting.items(), key=lambda item: item[1].tried_at or self.not_before):
            is_gone = uid not in still_there
            if not is_gone and (failures >= _MOST_FAILURES or not unfetched.is_due(each, self.now())):
                continue
            listed, result = (Listed(), "") if is_gone else self._fetch(uid, Listed(), whole=each.attempts % 2 == 0)
            with self.database.transaction() as session:
                if (row := session.get(Incoming, each.id)) is None or row.folder is None:
                    continue
                if is_gone:
                    row.state, row.folder, row.outcome = "done", None, "deleted from the mailbox before it was read"
                else:
                    found += self._store(session, row, cursor, listed, result)
                    failures += isinstance(result, str)
        return found

    def _listing(self, uids: list[int]) -> dict[int, Listed]:
        try:
            return self.folder.listing(uids)
        except Exception:  # as below
            self._connect_again()
            return {}

    def _fetch(self, uid: int, listed: Listed, *, whole: bool = False) -> tuple[Listed, Download | str]:
        """The mail, or why it did not come."""
        if listed.arrived_at is None or listed.size is None:
            listed = self._listing([uid]).get(uid, listed)
        whole = whole or ((listed.size or 0) > SMALL_MAIL and self._may_be_stored_whole(listed))
        try:
            return listed, self.folder.download(uid, listed.size, self.mail_bytes, self.keep, whole=whole)
        except Exception as error:  # imapclient raises many kinds on an answer that it cannot parse
            if isinstance(error, IMAP4.abort) or not isinstance(error, IMAP4.error):
                self._connect_again()
            return listed, self.account.words(error)

    def _may_be_stored_whole(self, listed: Listed) -> bool:
        """A row without a UID is from a release that took the digest of every byte."""
        since = (listed.arrived_at or self.not_before) - timedelta(hours=1)
        since_then = col(Incoming.state).in_(("new", "done", "failed")), col(Incoming.arrived_at) >= since
        older = select(Incoming.id).where(*since_then, col(Incoming.digest).is_not(None), col(Incoming.uid).is_(None))
        with self.database.reading() as session:
            return session.exec(older.limit(1)).first() is not None

    def _connect_again(self) -> None:
        """One mail may be what breaks the connection."""
        self.hang_up()
        opened = self.open_folder()
        self.folder.client = opened.client
        if opened.validity != self.folder.validity:
            raise Unavailable(f"{self.account} renumbered {self.folder.name} while it was being read")

    def _store(self, session: Session, row: Incoming, cursor: Cursor, listed: Listed, result: Download | str) -> bool:
        now = self.now()
        stated = None if isinstance(result, str) else _stated_arrival(result.raw, listed)
        row.arrived_at = min(listed.arrived_at or max(row.arrived_at, stated or row.arrived_at), now)
        if isinstance(result, str):
            log.warning("a mail in %s was not handed over: %s", row.folder, result)
            unfetched.note_failure(row, result, now)
            session.add(row)
            return False
        digest = result.digest + (" junk" if self.is_junk else "")
        if not result.raw or session.exec(select(Incoming.id).where(Incoming.digest == digest)).first():
            row.state, row.folder, row.outcome = "done", None, "it was read before"
            return False
        is_old = cursor.was_there_first(row.uid or 0, listed.arrived_at or stated or row.arrived_at)
        row.digest, row.raw, row.too_large = digest, result.raw, result.too_large
        row.needs_token = self.is_junk or is_old
        row.state, row.folder, row.outcome, row.attempts = "new", None, "", 0
        session.add(row)
        return True


def _stated_arrival(raw: bytes, listed: Listed) -> datetime | None:
    """For want of the server's date: that of the topmost `Received` header, or the sender's own."""
    if listed.arrived_at:
        return None
    head = BytesHeaderParser().parsebytes(raw[:65536])
    for text in (str(head.get("Received", "")).rpartition(";")[2], str(head.get("Date", ""))):
        try:
            stated = parsedate_to_datetime(text)
            return stated.replace(tzinfo=stated.tzinfo or UTC).astimezone(UTC)
        except (ValueError, TypeError, OverflowError, IndexError):
            continue
    return None
