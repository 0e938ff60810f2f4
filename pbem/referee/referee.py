"""Takes the next mail or timer, in the order of their times, and handles it in one transaction."""

import logging
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, exists
from sqlalchemy.exc import OperationalError
from sqlmodel import col, select

from pbem.clock import system_time
from pbem.referee import postponed
from pbem.referee.admin.restoring import make_up_for_restore
from pbem.referee.admin.unreachable import tell_organisers
from pbem.referee.changes import Send
from pbem.referee.every_game import in_open_games
from pbem.referee.finish import finish
from pbem.referee.inbound.intake import take_in
from pbem.referee.outbound.outbox import post
from pbem.referee.policy import Policy
from pbem.referee.reviews import Reviews, UnderReview
from pbem.referee.schedule.clock_watch import ClockWatch, steady_seconds
from pbem.referee.schedule.prompts import note_arrival
from pbem.referee.schedule.timers import SENDERS_RETRY_WITHIN, do_what_is_due, give_back_time
from pbem.referee.transaction import Transaction
from pbem.reports.composer import Composer
from pbem.statuses import Status
from pbem.store.columns import Moment
from pbem.store.database import Database
from pbem.store.marks import CATCHING_UP, alert
from pbem.store.tables import Alert, Game, Incoming, Mark, Unreachable

log = logging.getLogger(__name__)

_NEW = col(Incoming.state) == "new"
_NEXT_MAIL = select(Incoming).where(_NEW).order_by(col(Incoming.arrived_at), col(Incoming.id)).limit(1)
_NEXT_GAME = select(Game.id).where(col(Game.wake_at) <= bindparam("until")).order_by(col(Game.wake_at)).limit(1)
_MOMENT = Moment()
_WAITING = "SELECT (SELECT min(arrived_at) FROM incoming WHERE state = 'new'), (SELECT min(wake_at) FROM game)"
_CHORES = select(
    exists().where(col(Mark.name) == CATCHING_UP, col(Mark.value) != ""),
    exists().where(~col(Unreachable.organiser_told)),
    exists().where(postponed.IN_ENDED_GAMES),
)


@dataclass
class Referee:
    database: Database
    policy: Policy
    composer: Composer
    now: Callable[[], datetime]
    steady: Callable[[], float] | None = None
    """Seconds by a clock that nobody sets. With the system's time, the system's is used."""
    has_read_mailbox: Callable[[], bool] = lambda: True

    def __post_init__(self) -> None:
        self._watch = ClockWatch()
        self._reviews = Reviews()
        self._has_run_upkeep = self._is_catching_up = False

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self.database.transaction() as session:
            yield Transaction(session, self.now(), self.policy, self.composer)

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """For looking only. It holds up no writer."""
        with self.database.reading() as session:
            yield Transaction(session, self.now(), self.policy, self.composer)

    def waiting(self) -> tuple[datetime | None, datetime | None]:
        """When the oldest unhandled mail arrived, and when the next timer is due."""
        engine = self.database.engine
        with closing(engine.raw_connection()) as connection:  # the quickest way, as it runs twice a mail
            row = connection.cursor().execute(_WAITING).fetchone()
        mail_at, timer_at = (_MOMENT.process_result_value(each, engine.dialect) for each in row)
        return mail_at, timer_at

    def run_upkeep(self) -> None:
        """Act on a step of the clock, on a restore, and on players whom mail does not reach. Call it before `step`."""
        self._mind_the_clock()
        with self.database.engine.connect() as connection:
            has_chores = any(connection.execute(_CHORES).one())
        if has_chores:
            with self.transaction() as tx:
                self._is_catching_up = make_up_for_restore(tx, has_read_mailbox=self.has_read_mailbox())
                tell_organisers(tx)
                postponed.release(tx.session)
        self._has_run_upkeep = True

    def last_look(self) -> datetime:
        """When the clock was last read, by this process or an earlier one."""
        with self.reading() as tx:
            return self._watch.last_seen(tx)

    def make_up_for_outage(self, tx: Transaction, down_since: datetime) -> None:
        is_near = col(Game.deadline_at) > down_since, col(Game.deadline_at) < tx.now + SENDERS_RETRY_WITHIN
        in_open_games(tx, lambda table: give_back_time(tx, table, down_since), Game.status == Status.RUNNING, *is_near)

    def step(self, read_up_to: datetime | None) -> bool:
        """False if there was nothing to do. No timer after `read_up_to` is acted on; with None, no timer is."""
        if not self._has_run_upkeep:
            self.run_upkeep()
        self._mind_the_clock()
        has_worked = self._take_next(read_up_to) or self._reviews.work()
        if self._is_catching_up:
            self.run_upkeep()
        return has_worked

    def _take_next(self, read_up_to: datetime | None) -> bool:
        mail_id = game_id = None
        next_mail, next_game = _NEXT_MAIL, _NEXT_GAME
        if self._reviews.games:
            next_mail = next_mail.where(col(Incoming.id).not_in(self._reviews.mails))
            next_game = next_game.where(col(Game.id).not_in(self._reviews.games))
        try:
            with self.transaction() as tx:
                tx.reviews = self._reviews
                row = tx.session.exec(next_mail).first()
                until = read_up_to and min(read_up_to, row.arrived_at - timedelta.resolution if row else tx.now)
                if until:
                    game_id = tx.session.connection().execute(next_game, {"until": until}).scalar()
                if until and game_id is not None:
                    finish(tx, do_what_is_due(tx, tx.table(game_id), until))
                    return True
                if row is None:
                    return False
                mail_id, row.state = row.id, "done"
                note_arrival(tx, row.arrived_at)
                row.outcome = take_in(tx, row)
                if row.state != "done":
                    row.outcome = row.outcome.replace("dropped", "kept", 1)
        except UnderReview as waiting:
            if mail_id is not None:
                self._reviews.mails[mail_id] = waiting.game_id
            self._reviews.work()
            return True
        except OperationalError:  # the disk's fault, not the mail's: it will be tried again
            raise
        except Exception as error:
            self._set_aside(mail_id, game_id, error)
            return True
        place = f" in {row.game}" if row.game else ""
        log.info("in #%d from %s%s: %s", row.id, row.sender or "nobody", place, row.outcome)
        return True

    def pass_on_alerts(self) -> None:
        unsent = select(Alert).where(col(Alert.passed_on).is_(False))
        with self.database.reading() as session:
            if session.exec(unsent).first() is None:
                return
        with self.transaction() as tx:
            for each in tx.session.exec(unsent).all():
                each.passed_on = True
                if self.policy.notify and self.policy.notify not in each.key.split():
                    post(tx, Send(self.policy.notify, "alert", "alert", facts={"text": each.text}))

    def _mind_the_clock(self) -> None:
        steady = self.steady or (steady_seconds if self.now is system_time else None)
        now, seconds = self.now(), steady() if steady else None
        if not self._watch.is_as_expected(now, seconds):
            with self.transaction() as tx:
                now, seconds = tx.now, steady() if steady else None
                if mend := self._watch.look_into(tx, seconds):
                    in_open_games(tx, mend)
        self._watch.note(now, seconds)

    def _set_aside(self, mail_id: int | None, game_id: int | None, error: Exception) -> None:
        """The error's own words may quote a sealed order, so the log gets only its kind."""
        kind = type(error).__name__
        with self.transaction() as tx:
            if mail_id is not None and (row := tx.session.get(Incoming, mail_id)):
                row.state, row.outcome, row.traceback = "failed", f"set aside: {kind}", traceback.format_exc()
                text = f"Mail #{mail_id} was set aside after a fault ({kind}). See `pbem mail show {mail_id}`."
                alert(tx.session, f"mail {mail_id}", text, tx.now)
            elif game_id is not None and (game := tx.session.get(Game, game_id)):
                game.wake_at = tx.now + timedelta(hours=1)
                place = traceback.extract_tb(error.__traceback__)[-1]
                text = f"A timer of {game.name} failed ({kind} in {place.name}) and is tried again each hour."
                alert(tx.session, f"game {game_id}", text, tx.now)
            else:
                raise error
