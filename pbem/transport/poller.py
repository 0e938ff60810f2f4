"""Copies new mail from the host's mailbox into the database. It never changes the mailbox."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from imaplib import IMAP4

from imapclient import IMAPClient
from sqlalchemy.exc import DBAPIError

from pbem.delivery import unfetched
from pbem.store import marks
from pbem.store.database import Database, cause
from pbem.store.tables import Incoming
from pbem.transport.account import Account, Misconfigured, NeedsHost, Now, Unavailable
from pbem.transport.fetching import FolderPass
from pbem.transport.folder import Folder
from pbem.transport.imap import IMAP_ERRORS, hang_up, is_passing, junk_folder, log_in
from pbem.trimming import Keep

log = logging.getLogger(__name__)
_LONGEST_PAUSE = 300
_JUNK_PATIENCE = timedelta(days=1)
"""How long deadlines wait for a junk folder that exists and will not open."""


@dataclass
class Poller:
    database: Database
    account: Account
    now: Now
    on_mail: Callable[[], None]
    mail_bytes: int
    folder: str = "INBOX"
    junk: str | None = None
    """None finds it, and "" leaves it unread."""
    poll_seconds: float = 60
    read_up_to: datetime | None = None
    """Every mail that reached the mailbox by then is in the database, or set aside."""
    keep: Keep = field(default_factory=Keep)

    def __post_init__(self) -> None:
        self.hurry = threading.Event()
        self.is_reading = False
        """While it is, the database may hold a later mail and still lack an earlier one."""
        self.is_behind = False
        """Whether trouble kept `read_up_to` short of the last poll, so that polling sooner would not help."""
        self._client: IMAPClient | None = None
        self._noted_at: datetime | None = None
        self._polled_at: datetime | None = None
        self._junk_read: str | None = None

    def poll(self) -> int:
        """Read all that is new, and return how many mails that was."""
        with self.database.reading() as session:
            last_poll = marks.get_time(session, marks.LAST_POLL)
        try:
            self._check_connection()
            began, self.is_reading = self.now(), True
            since = min(began, self._polled_at or last_poll or began)
            found, junk_trouble = self._read_junk(since)
            found += self._read(self.folder, since, is_junk=False)
            stuck_since = self._weigh_unfetched()
            self.is_behind = bool(junk_trouble or stuck_since)
            if junk_trouble is None:
                self._polled_at = began
                self.read_up_to = min(began, stuck_since - timedelta.resolution) if stuck_since else began
        except IMAP_ERRORS as error:
            self.close()
            raise self.account.failure(error) from None
        finally:
            self.is_reading = False
        self.on_mail()
        if junk_trouble:
            self.note_trouble(junk_trouble)
        elif self._noted_at is None or abs(began - self._noted_at) >= timedelta(seconds=20):
            with self.database.transaction() as session:
                marks.set_mark(session, marks.LAST_POLL, began)
                marks.set_mark(session, marks.IMAP_TROUBLE, "")
            self._noted_at = began
        return found

    def run(self, stop: threading.Event) -> None:
        failures, patience = 0, 1.0
        while not stop.is_set():
            try:
                self.hurry.clear()
                # A mail that lands just before IDLE begins goes unannounced, so look again soon after any mail.
                patience = 1.0 if self.poll() else min(patience * 2, self.poll_seconds)
                failures = 0
                self._wait(min(patience, self.poll_seconds), stop)
            except Exception as error:  # the poller must outlive whatever a server sends
                self.close()
                self.note_trouble(error)
                stop.wait(min(0.5 * 2**failures, _LONGEST_PAUSE, self.poll_seconds * 5))
                failures = min(failures + 1, 20)
        self.close()

    def close(self) -> None:
        if self._client:
            hang_up(self._client)
        self._client = None

    def note_trouble(self, error: Exception) -> None:
        text = str(error) if isinstance(error, Unavailable) else f"cannot read the mailbox: {cause(error)}"
        log.warning("%s", text)
        self._noted_at = None
        with suppress(DBAPIError), self.database.transaction() as session:
            marks.set_mark(session, marks.IMAP_TROUBLE, text)
            last = marks.get_time(session, marks.LAST_POLL)
            if isinstance(error, NeedsHost) or (last and self.now() - last > timedelta(hours=6)):
                marks.alert(session, "imap", f"No mail is being read, and deadlines wait: {text}", self.now())

    def _wait(self, seconds: float, stop: threading.Event) -> None:
        client = self._connection()
        can_idle = client.has_capability("IDLE")
        until = time.monotonic() + seconds
        try:
            if can_idle:
                client.idle()
            while not stop.is_set() and time.monotonic() < until:
                began = time.monotonic()
                if can_idle and (client.idle_check(timeout=0.5) or time.monotonic() - began < 0.01):
                    break  # an instant return without news means that the connection is gone
                if self.hurry.is_set() if can_idle else self.hurry.wait(0.5):
                    break
            if can_idle and not stop.is_set():
                client.idle_done()
        except IMAP_ERRORS as error:
            raise self.account.failure(error) from None

    def _connection(self) -> IMAPClient:
        self._client = self._client or log_in(self.account)
        return self._client

    def _check_connection(self) -> None:
        """Servers end a connection that has been idle, and that is no trouble."""
        try:
            if self._client:
                self._client.noop()
        except IMAP_ERRORS:
            self.close()
        self._connection()

    def _open(self, name: str) -> Folder:
        try:
            return Folder(self._connection(), name)
        except IMAP4.abort:
            raise
        except IMAP4.error as error:
            words = f"{self.account} cannot open {name}: {self.account.words(error)}"
            if not is_passing(error):
                raise Misconfigured(words) from None
            self.close()  # Outlook's "authenticated but not connected" lasts as long as the connection
            raise Unavailable(words) from None

    def _read(self, name: str, since: datetime, *, is_junk: bool) -> int:
        tools = self.database, self.account, self.now, self.mail_bytes, self.keep
        return FolderPass(*tools, lambda: self._open(name), self.close, is_junk, since).read()

    def _read_junk(self, since: datetime) -> tuple[int, Unavailable | None]:
        """Trouble here never keeps the inbox from being read. It is returned if deadlines should wait for its end."""
        name = self._junk_read = None
        try:
            name = junk_folder(self._connection()) if self.junk is None else self.junk
            found = self._read(name, since, is_junk=True) if name else 0
        except (Unavailable, *IMAP_ERRORS) as error:
            if not isinstance(error, Misconfigured):
                self.close()
            trouble = error if isinstance(error, Unavailable) else self.account.failure(error)
            is_missing = isinstance(error, Misconfigured) and name and not self._connection().folder_exists(name)
            with self.database.transaction() as session:
                began = min(self.now(), marks.get_time(session, marks.JUNK_TROUBLE) or self.now())
                marks.set_mark(session, marks.JUNK_TROUBLE, began)
                if not is_missing and self.now() - began < _JUNK_PATIENCE:
                    return 0, Unavailable(str(trouble))
                marks.alert(session, "junk", f"The junk folder is not being read: {trouble}", self.now())
            return 0, None
        self._junk_read = name
        with self.database.reading() as session:
            had_trouble = marks.get_mark(session, marks.JUNK_TROUBLE)
        if had_trouble:
            with self.database.transaction() as session:
                marks.set_mark(session, marks.JUNK_TROUBLE, "")
        return found, None

    def _weigh_unfetched(self) -> datetime | None:
        """Set aside the mail that alone is not handed over. Returns the arrival of the oldest that is still awaited."""
        now, folders = self.now(), [*filter(None, [self._junk_read]), self.folder]
        with self.database.reading() as session:
            stuck = unfetched.waiting(session)
        if not stuck:
            return None
        overdue = [row for row in stuck if unfetched.has_failed_for(row, unfetched.PATIENCE, now)]
        others_come = self._others_come(folders, {(row.folder, row.uid) for row in stuck}) if overdue else False
        with self.database.transaction() as session:
            for each in overdue:
                is_alone = others_come is None and len(stuck) == 1
                if others_come or (is_alone and unfetched.has_failed_for(each, unfetched.PATIENCE_ALONE, now)):
                    unfetched.set_aside(session, session.get_one(Incoming, each.id), now)
            session.flush()
            return unfetched.earliest(session, folders)

    def _others_come(self, folders: list[str], stuck: set[tuple[str | None, int | None]]) -> bool | None:
        """Whether the server hands over other mail, or None if there is none to ask for."""
        answers = []
        for name in folders:  # the inbox is last, and stays open for IDLE
            folder = self._open(name)
            others = [uid for uid in folder.uids() if (name, uid) not in stuck]
            answers += [folder.hands_over(uid) for uid in others[-1:]]
        return any(answers) if answers else None
