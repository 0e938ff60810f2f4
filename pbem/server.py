"""Wires the parts together and runs them: one thread each for mail in, the referee, mail out and housekeeping."""

import gc
import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, suppress
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from sqlalchemy.exc import DBAPIError
from sqlmodel import Session

from pbem.clock import system_time
from pbem.config import Config
from pbem.delivery.attempts import Attempts
from pbem.housekeeping import Housekeeping
from pbem.reading.language.vocabulary import LANGUAGES
from pbem.reading.message.tokens import TOKEN
from pbem.referee.referee import Referee
from pbem.reports.composer import Composer
from pbem.store import marks
from pbem.store.database import Database, cause
from pbem.store.locks import sole_use
from pbem.transport.account import Misconfigured, Now, Unavailable
from pbem.transport.carriers import Carrier, MaildirCarrier, Relay
from pbem.transport.listener import Listener
from pbem.transport.poller import Poller
from pbem.transport.sender import Sender
from pbem.trimming import Keep

log = logging.getLogger(__name__)

_HEARTBEAT = timedelta(seconds=30)
_UPKEEP_EVERY = 0.9
"""Seconds. It mostly falls in an idle turn of the loop, and so delays no receipt."""
_SUSPENDED_AFTER = 120
"""Seconds of real time between two turns of the loop that mean that the machine slept."""
_USUAL_GAP = timedelta(minutes=30)
_GAP_DOUBTED_FOR = timedelta(minutes=5)


class _Gap(NamedTuple):
    """A long time between two runs. The server was off, or the clock is wrong."""

    since: datetime
    found_at: datetime


def collect_garbage_seldom() -> None:
    """For a process that only serves, once it has started. Else collections take most of the time for a long text."""
    gc.freeze()
    gc.set_threshold(10_000)


def open_referee(config: Config, now: Now = system_time) -> Referee:
    composer = Composer(config.address, TOKEN, config.plus_addressing, config.own_templates)
    composer.templates.check_own(LANGUAGES)
    return Referee(policy=config.policy(), composer=composer, now=now, database=Database(config.database))


class Server:
    """Use it in a `with`, which holds the lock on the data. Inside, call `start` or `once`."""

    def __init__(self, config: Config, now: Now = system_time) -> None:
        self.config, self.now = config, now
        self.stopping = threading.Event()
        self.port: int | None = None
        self._wake = threading.Event()
        self._cleanup = ExitStack()
        self._beat_at: datetime | None = None
        self._upkeep_at = -math.inf
        self._fault = ""
        self._was_down = False
        self._gap: _Gap | None = None

    def __enter__(self) -> Self:
        config, now = self.config, self.now
        oauth = config.oauth_client(now)
        imap = config.account(config.imap, oauth) if config.imap else None
        carrier: Carrier = MaildirCarrier(config.data / "maildir")
        if config.smtp:
            carrier = Relay(config.account(config.smtp, oauth), config.address)
        with ExitStack() as cleanup:
            cleanup.enter_context(sole_use(config.data))
            self.referee = open_referee(config, now)
            database = self.database = self.referee.database
            cleanup.callback(database.close)
            self._cleanup = cleanup.pop_all()
        limits = self.referee.policy.limits
        mail_bytes, keep = limits.mail_bytes, Keep(limits.text_bytes, limits.mime_parts)
        caps = (config.smtp.per_minute, config.smtp.per_day) if config.smtp else ()
        self.sender = Sender(database, carrier, now, *caps)
        self.listener = self.poller = None
        if config.listener:
            self.listener = Listener(database, config.address, mail_bytes, now, self._wake.set, keep)
        if imap and config.imap:
            folders = config.imap.folder, config.imap.junk_folder
            self.poller = Poller(
                database, imap, now, self._wake.set, mail_bytes, *folders, config.imap.poll_seconds, keep=keep
            )
        self.referee.has_read_mailbox = lambda: self.poller is None or self.poller.read_up_to is not None
        self.housekeeping = Housekeeping(config, database, now, is_at_work=lambda: not self._fault)
        self._attempts = Attempts(database)
        return self

    def __exit__(self, *error: object) -> None:
        self.stopping.set()
        self._wake.set()
        self.sender.wake.set()
        self._cleanup.close()

    def start(self, when_ready: Callable[[], object] = lambda: None) -> None:
        """Raises `Misconfigured` where the server cannot work. A mail server that is merely down is tried again."""
        self._gap = self._find_gap()
        if self.listener and (listen := self.config.listener):
            self._was_down = True
            self.port = self.listener.start(listen.host, listen.port)
            self._cleanup.callback(self.listener.stop)
        self._try_logins()
        when_ready()
        jobs = [self._referee_loop, self.sender.run, self.housekeeping.run, *([self.poller.run] if self.poller else [])]
        threads = [threading.Thread(target=job, args=(self.stopping,), daemon=True) for job in jobs]
        self._cleanup.callback(_join, threads)
        for thread in threads:
            thread.start()

    def once(self) -> None:
        """Read the mailbox, do what is due, send, and return. Raises `Unavailable` after doing what it could."""
        self.listener, self._gap = None, self._find_gap()
        trouble = self._poll_now()
        self._run_upkeep()
        self.sender.send_due(self.stopping)
        self.work(self.poller.read_up_to if self.poller else None)
        self._gap = None
        self.referee.run_upkeep()
        self.housekeeping.tidy()
        self._beat(mode="once")
        self.sender.send_due(self.stopping)
        self.sender.carrier.close()
        if self.poller:
            self.poller.close()
        if trouble or self.sender.trouble:
            raise trouble or Unavailable(self.sender.trouble)
        self.housekeeping.report()

    def work(self, read_up_to: datetime | None) -> None:
        """Handle every mail that is in, and every timer up to that moment."""
        while not self.stopping.is_set() and self._work_once(read_up_to):
            pass

    def _work_once(self, read_up_to: datetime | None) -> bool:
        mail_at, timer_at = self.referee.waiting()
        if self.poller and read_up_to and read_up_to > self.now():  # from before the clock was set back
            read_up_to = None
        timer_is_due = timer_at is not None and read_up_to is not None and timer_at <= read_up_to
        if self.poller and not self.poller.is_behind and timer_at and not timer_is_due and timer_at <= self.now():
            self.poller.hurry.set()
        if self._gap and not mail_at and timedelta() <= self.now() - self._gap.found_at < _GAP_DOUBTED_FOR:
            # On this first look, only a mail that arrived after a timer shows that its time has really come.
            timer_is_due = timer_is_due and timer_at is not None and timer_at <= self._gap.since
        if not (mail_at or timer_is_due):
            return False
        is_mail_next = mail_at and not (timer_is_due and timer_at and timer_at < mail_at)
        with self._attempts.counted(self.now()) if is_mail_next else nullcontext():
            has_worked = self.referee.step(read_up_to if timer_is_due else None)
        if has_worked:
            self.sender.wake.set()
        return has_worked

    def _poll_now(self) -> Unavailable | None:
        if self.poller:
            try:
                self.poller.poll()
            except Unavailable as error:
                self.poller.note_trouble(error)
                return error
        return None

    def _try_logins(self) -> None:
        """Once a login has worked, a fault is more likely the provider's, and the rest of the server should run."""
        with self.database.reading() as session:
            has_read, has_sent = (marks.get_mark(session, name) for name in (marks.LAST_POLL, marks.SMTP_WORKED))
        with suppress(DBAPIError):  # the threads report a full disk, and try again
            if isinstance(trouble := self._poll_now(), Misconfigured) and not has_read:
                raise trouble
            if isinstance(trouble := self.sender.try_the_connection(), Misconfigured) and not has_sent:
                raise trouble

    def _referee_loop(self, stop: threading.Event) -> None:
        last_turn = time.time()
        while not stop.is_set():
            self._wake.clear()
            self._was_down = self._was_down or time.time() - last_turn > _SUSPENDED_AFTER
            last_turn = time.time()
            try:
                if self._was_down or time.monotonic() - self._upkeep_at >= _UPKEEP_EVERY:
                    self._run_upkeep()
                self._make_up_for_outage()
                if self.poller:
                    is_busy = not self.poller.is_reading and self._work_once(self.poller.read_up_to)
                else:
                    is_busy = self._work_once(self.now())
                if self._beat_at is None or abs(self.now() - self._beat_at) >= _HEARTBEAT:
                    self._beat(mode="serve")
                self._fault = ""
            except Exception as error:  # such as a full disk; what was not committed is tried again
                if cause(error) != self._fault:
                    log.error("cannot go on for now: %s", cause(error))
                self._fault, is_busy = cause(error), False
            self._wake.wait(0.001 if is_busy else 1)  # the short wait lets the sender go first
        with suppress(DBAPIError):
            if not self._was_down:
                with self.database.transaction() as session:
                    self._note_alive(session, self.now())

    def _run_upkeep(self) -> None:
        self.referee.run_upkeep()
        self._upkeep_at = time.monotonic()

    def _find_gap(self) -> _Gap | None:
        """Call it before anything else reads the clock."""
        gap = _Gap(self.referee.last_look(), self.now())
        return gap if gap.found_at - gap.since > _USUAL_GAP else None

    def _make_up_for_outage(self) -> None:
        if self.listener and (self._was_down or self.listener.turned_away):
            with self.referee.transaction() as tx:
                if down_since := _last_listened(tx.session):
                    self.referee.make_up_for_outage(tx, down_since)
                marks.set_mark(tx.session, marks.LISTENED, tx.now)
            self.listener.turned_away = False
        self._was_down = False

    def _beat(self, mode: str) -> None:
        now = self.now()
        with self.database.transaction() as session:
            self._note_alive(session, now)
            marks.set_mark(session, marks.MODE, mode)
        self._beat_at = now
        self.referee.pass_on_alerts()

    def _note_alive(self, session: Session, now: datetime) -> None:
        """A run that has a listener in its config and does not listen, as with `--once`, leaves the outage standing."""
        if not self.config.listener:
            marks.set_mark(session, marks.LISTENED, "")
        elif not self.listener:
            marks.set_mark(session, marks.LISTENED, _last_listened(session) or now)
        elif not self.listener.turned_away:
            marks.set_mark(session, marks.LISTENED, now)
        marks.set_mark(session, marks.HEARTBEAT, now)


def _last_listened(session: Session) -> datetime | None:
    return marks.get_time(session, marks.LISTENED) or marks.get_time(session, marks.HEARTBEAT)


def _join(threads: list[threading.Thread]) -> None:
    """A thread that hangs on a dead connection is left behind. It holds no transaction."""
    until = time.monotonic() + 4
    for thread in threads:
        thread.join(max(0, until - time.monotonic()))
