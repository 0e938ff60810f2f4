"""Empties the outbox: urgent mail first, within the provider's limits, each mail at least once."""

import logging
import threading
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import bindparam, exists, func, or_
from sqlalchemy.exc import DBAPIError
from sqlmodel import col, select, update

from pbem.delivery import shares, undelivered
from pbem.store import marks
from pbem.store.database import Database, cause
from pbem.store.tables import Game, Mark, Outgoing
from pbem.transport.account import NeedsHost, Now, Unavailable
from pbem.transport.carriers import Carrier, NotSent, Relay

log = logging.getLogger(__name__)

_BATCH = 50
_LINGER = timedelta(seconds=30)
_MOST_REFUSALS = 20
"""In a row. Then, for up to a minute, only mail that has never been refused is tried."""

_ID, _QUEUED = col(Outgoing.id), col(Outgoing.state) == "queued"
_CLOCK_WENT_BACK = func.coalesce(Outgoing.tried_at, Outgoing.created_at) > bindparam("now")
_IS_CATCHING_UP = exists().where(col(Mark.name) == marks.CATCHING_UP, col(Mark.value) != "")
_DUE = (
    select(Outgoing.id, Outgoing.urgent, Outgoing.attempts, shares.READER)
    .where(
        _QUEUED,
        or_(col(Outgoing.next_try_at) <= bindparam("now"), _CLOCK_WENT_BACK),
        or_(col(Outgoing.attempts) == 0, bindparam("retries")),
        or_(~_IS_CATCHING_UP, col(Outgoing.kind) == "alert"),
    )
    .order_by(col(Outgoing.urgent).desc(), col(Outgoing.attempts), _ID)
)
_FIRST_DUE = _DUE.limit(_BATCH)
_GAME = select(Game.name).where(Game.id == Outgoing.game_id).scalar_subquery().label("game")
_ONE = select(Outgoing, _GAME).where(bindparam("mail") == _ID, _QUEUED)
_SENT = update(Outgoing).where(bindparam("mail") == _ID).values(state="sent", done_at=bindparam("now"))


@dataclass(frozen=True, slots=True)
class _Pause:
    """It also ends if the clock is set back to before it began."""

    since: datetime
    length: timedelta = timedelta()

    def lasts(self, now: datetime) -> bool:
        return self.since <= now < self.since + self.length


@dataclass
class Sender:
    database: Database
    carrier: Carrier
    now: Now
    per_minute: int | None = None
    per_day: int | None = None

    def __post_init__(self) -> None:
        self.wake = threading.Event()
        self.trouble: str | None = None
        """What keeps our account from sending, as of the latest try."""
        self._failures = self._refusals = 0
        self._marks_are_stale, self._is_cut_off = True, False
        self._last_sent = self.now()
        self._pause = self._pause_of_retries = _Pause(self._last_sent)
        self._unrecorded: Any = None
        self._refused: set[int] = set()

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self.wake.clear()
            try:
                self.send_due(stop)
            except Exception as error:  # such as a full disk; the mail stays queued
                log.error("cannot work the outbox: %s", cause(error))
            if abs(self.now() - self._last_sent) > _LINGER:
                self.carrier.close()
            self.wake.wait(1)
        self.carrier.close()

    def send_due(self, stop: threading.Event | None = None) -> None:
        self._record_sent()
        while not self._pause.lasts(self.now()) and not (stop and stop.is_set()):
            batch = self._next_batch()
            is_retry_through = False
            for mail_id in batch:
                if not self._pause.lasts(self.now()) and not (stop and stop.is_set()):
                    is_retry_through |= self._send(mail_id)
            if not batch and self._is_cut_off:
                self.try_the_connection()
            if not batch or (len(batch) < _BATCH and not (self.per_minute or self.per_day or is_retry_through)):
                break
        if self._refused:
            with self.database.transaction() as session:
                self.trouble = undelivered.weigh(session, self._refused, self.now()) or self.trouble
            self._refused = set()

    def try_the_connection(self) -> Unavailable | None:
        """Shows whether the relay works when there is no mail to send."""
        try:
            self.carrier.open()
        except Unavailable as error:
            self._note_outage(error, waiting_since=self.now())
            return error
        with self.database.transaction() as session:
            marks.set_mark(session, marks.SMTP_TROUBLE, "")
        self.trouble, self._is_cut_off = None, False
        return None

    def _next_batch(self) -> list[int]:
        now, is_capped = self.now(), self.per_minute or self.per_day
        terms = {"now": now, "retries": not self._pause_of_retries.lasts(now)}
        with self.database.engine.connect() as connection:
            due = connection.execute(_DUE if is_capped else _FIRST_DUE, terms).all()
            chosen = shares.within_caps(connection, due, now, self.per_minute, self.per_day)[:_BATCH] if due else []
        return sorted(chosen) if len(chosen) == len(due) else chosen

    def _send(self, mail_id: int) -> bool:
        """True if it went after having been refused, so that others like it are due again."""
        with self.database.engine.connect() as connection:
            mail = connection.execute(_ONE, {"mail": mail_id}).first()
        if mail is None or (mail.attempts and self._pause_of_retries.lasts(self.now())):
            return False
        try:
            self.carrier.send(mail.recipient, mail.raw or b"")
        except NotSent as error:
            self._note_refusal(mail, error)
            return False
        except Unavailable as error:
            self._note_outage(error, waiting_since=mail.created_at)
            return False
        log.info("out #%d to %s: %s%s sent", mail_id, mail.recipient, mail.kind, _of(mail))
        self._failures = self._refusals = 0
        self._last_sent, self._unrecorded = self.now(), mail
        self._pause_of_retries = _Pause(self._last_sent)
        self._record_sent()
        return mail.refusal is not None

    def _record_sent(self) -> None:
        """While this fails, as on a full disk, nothing more is sent, so one mail does not go out over and over."""
        if (mail := self._unrecorded) is None:
            return
        with self.database.transaction() as session:
            session.connection().execute(_SENT, {"mail": mail.id, "now": self._last_sent})
            if mail.refusal and not mail.bounces:
                alike = or_(col(Outgoing.recipient) == mail.recipient, col(Outgoing.wording) == mail.wording)
                waiting = update(Outgoing).where(_QUEUED, col(Outgoing.bounces) == 0, _ID.not_in(self._refused), alike)
                session.connection().execute(waiting.values(next_try_at=self._last_sent))
            if self._marks_are_stale:
                marks.set_mark(session, marks.SMTP_TROUBLE, "")
                if isinstance(self.carrier, Relay):
                    marks.set_mark(session, marks.SMTP_WORKED, self._last_sent)
        self._unrecorded, self.trouble, self._marks_are_stale, self._is_cut_off = None, None, False, False

    def _note_outage(self, error: Unavailable, waiting_since: datetime) -> None:
        """The relay cannot be used at all, so all sending pauses."""
        now, longest = self.now(), 900 if isinstance(error, NeedsHost) else 120
        self._pause = _Pause(now, timedelta(seconds=min(2 ** min(self._failures, 20), longest)))
        self._failures += 1
        if str(error) != self.trouble:
            log.warning("mail is kept for another try: %s", error)
        self.trouble, self._marks_are_stale, self._is_cut_off = str(error), True, True
        with self.database.transaction() as session:
            marks.set_mark(session, marks.SMTP_TROUBLE, str(error))
            if isinstance(error, NeedsHost) or now - waiting_since > timedelta(hours=6):
                marks.alert(session, "smtp", f"Mail is being kept, not sent: {error}", now)

    def _note_refusal(self, mail: Any, error: NotSent) -> None:
        now = self.now()
        log.warning("out #%d to %s: %s%s not taken: %s", mail.id, mail.recipient, mail.kind, _of(mail), error)
        self._refusals += 1
        if self._refusals % _MOST_REFUSALS == 0:
            self._pause_of_retries = _Pause(now, timedelta(seconds=min(5 * self._refusals // _MOST_REFUSALS, 60)))
        try:
            with self.database.transaction() as session:
                if row := session.get(Outgoing, mail.id):
                    undelivered.note_refusal(row, error.diagnosis, str(error), now)
        except DBAPIError:
            self._pause = _Pause(now, timedelta(seconds=5))
            raise
        self._refused.add(mail.id)


def _of(mail: Any) -> str:
    return f" in {mail.game}" if mail.game else ""
