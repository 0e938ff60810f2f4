"""What the server does beside the games: pruning, daily backups, and fetching `heartbeat_url`."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from http.client import HTTPException
from urllib.request import Request, urlopen

from pbem.config import Config
from pbem.store import marks
from pbem.store.backups import back_up_daily
from pbem.store.database import Database, StoreError, cause
from pbem.store.health import health
from pbem.store.upkeep import prune
from pbem.transport.account import Now

log = logging.getLogger(__name__)


@dataclass
class Every:
    """Tells when a period has passed. A clock that is set back by a period counts too."""

    period: timedelta
    last: datetime | None = None

    def is_due(self, now: datetime) -> bool:
        return self.last is None or abs(now - self.last) >= self.period

    def begins(self, now: datetime) -> bool:
        """If it is due, the next period begins."""
        is_due = self.is_due(now)
        self.last = now if is_due else self.last
        return is_due


@dataclass
class Housekeeping:
    config: Config
    database: Database
    now: Now
    is_at_work: Callable[[], bool]
    """Whether the server is free of a fault that the database cannot show, such as a full disk."""

    def __post_init__(self) -> None:
        self._pruning = Every(timedelta(hours=6))
        self._backups = Every(timedelta(seconds=30))
        self._pings, self._health_checks = Every(timedelta(seconds=30)), Every(timedelta(seconds=3))

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self.tidy()
            self.report()
            stop.wait(1)

    def tidy(self) -> None:
        for job in (self._prune, self._back_up):
            try:
                job(self.now())
            except Exception as error:  # such as a full disk
                log.error("cannot look after the database: %s", cause(error))

    def report(self) -> None:
        """Fetch `heartbeat_url` if all is well. The host's monitor raises the alarm when this stops."""
        now, url = self.now(), self.config.heartbeat_url
        if not (url and self._pings.is_due(now) and self._health_checks.begins(now) and self.is_at_work()):
            return
        try:
            with self.database.reading() as session:
                if health(session, now, running=True, polls=self.config.imap is not None).problems:
                    return
        except Exception as error:
            log.error("cannot tell how the server is doing: %s", cause(error))
            return
        self._pings.begins(now)
        if trouble := ping(url):
            log.warning("%s", trouble)

    def _prune(self, now: datetime) -> None:
        if self._pruning.begins(now):
            with self.database.transaction() as session:
                prune(session, now, timedelta(days=self.config.keep_mail_days))
            self.database.give_back_space()

    def _back_up(self, now: datetime) -> None:
        with self.database.reading() as session:  # until then it may hold someone who was erased
            if not self._backups.is_due(now) or marks.get_mark(session, marks.CATCHING_UP):
                return
        self._backups.begins(now)
        trouble = ""
        try:
            if self.config.keep_backups:
                back_up_daily(self.database.path, now, self.config.keep_backups)
        except StoreError as error:
            trouble = f"today's backup failed: {error}"
        self._backups.period = min(2 * self._backups.period, timedelta(hours=1)) if trouble else timedelta(seconds=30)
        with self.database.reading() as session:
            if not trouble and not marks.get_mark(session, marks.BACKUP_TROUBLE):
                return
        with self.database.transaction() as session:
            marks.set_mark(session, marks.BACKUP_TROUBLE, trouble)
            if trouble:
                marks.alert(session, "backup", f"The earlier backups are kept, but {trouble}", now)


def ping(url: str) -> str | None:
    """Returns what went wrong, without the address, which is a secret."""
    try:
        urlopen(Request(url, headers={"User-Agent": "pbem"}), timeout=10).close()
    except (OSError, HTTPException, ValueError) as error:
        return f"cannot fetch heartbeat_url: {getattr(error, 'reason', None) or type(error).__name__}"
    return None
