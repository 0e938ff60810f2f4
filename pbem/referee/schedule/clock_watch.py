"""Notices that the host's clock has been set.

A step back shows in the time itself. A step ahead looks like time that passed, so it is known in only two ways: by a
steady clock while the server runs, or as the undoing of an earlier step back.
"""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import func
from sqlmodel import select

from pbem.referee.changes import Changes
from pbem.referee.game import Table
from pbem.referee.schedule import clock_steps
from pbem.referee.transaction import Transaction
from pbem.store import marks
from pbem.store.tables import Game

_SEEN, _SET_BACK = "referee's time", "clock set back"
_SLACK = timedelta(seconds=5)
_NOTED_EVERY = timedelta(minutes=10)
_DOUBTED_FOR = timedelta(days=30)
"""A clock that has run so long since it was set back is taken to be right."""
_WORTH_AN_ALERT = timedelta(minutes=10)


def steady_seconds() -> float:
    """It goes on while the machine sleeps, where the system allows."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


@dataclass(frozen=True, slots=True)
class _SetBack:
    """The latest step back. It may have been the mistake, and not its correction."""

    to: datetime
    by: timedelta
    history: clock_steps.History

    @classmethod
    def load(cls, tx: Transaction) -> "_SetBack | None":
        if (stored := marks.get_mark(tx.session, _SET_BACK)) is None:
            return None
        to, seconds, history = json.loads(stored)
        return cls(datetime.fromisoformat(to), timedelta(seconds=seconds), history)

    def save(self, tx: Transaction) -> None:
        marks.set_mark(tx.session, _SET_BACK, json.dumps([self.to.isoformat(), self.by.total_seconds(), self.history]))


class ClockWatch:
    def __init__(self) -> None:
        self._seen: datetime | None = None
        self._steady: float | None = None
        self._stored_at: datetime | None = None

    def note(self, now: datetime, steady: float | None) -> None:
        self._seen, self._steady = now, steady

    def is_as_expected(self, now: datetime, steady: float | None) -> bool:
        """If not, call `look_into` before `note`. It needs no database."""
        if self._seen is None or self._stored_at is None or now - self._stored_at >= _NOTED_EVERY:
            return False
        return now > self._seen - _SLACK and abs(self._step(now, steady) or timedelta()) < _SLACK

    def last_seen(self, tx: Transaction) -> datetime:
        """Before the first look, the latest stored time. The host's commands write times too, while no server runs."""
        if self._seen:
            return self._seen
        latest = tx.session.exec(select(func.max(Game.deadline_set_at), func.max(Game.created_at))).one()
        noted = (marks.get_time(tx.session, name) for name in (_SEEN, marks.HEARTBEAT))
        return max(filter(None, (*noted, *latest)), default=tx.now)

    def look_into(self, tx: Transaction, steady: float | None) -> Callable[[Table], Changes] | None:
        """If the clock has been set, returns what mends each open game."""
        seen, mend = self.last_seen(tx), None
        step, set_back = self._step(tx.now, steady), _SetBack.load(tx)
        if set_back and seen - set_back.to > _DOUBTED_FOR:
            set_back = None
        if step is None and seen > tx.now:
            step = tx.now - seen
        elif step is None and set_back and tx.now - seen >= set_back.by - _SLACK:
            step = set_back.by
        if step and step <= -_SLACK:
            history = clock_steps.pull_back(tx, -step)
            mend = partial(clock_steps.mend_after_step_back, tx, -step)
            if -step >= _NOTED_EVERY:
                _SetBack(tx.now, -step, history).save(tx)
        elif step and step >= _SLACK:
            undone = set_back if set_back and abs(step - set_back.by) <= set_back.by / 10 else None
            mend = partial(clock_steps.mend_after_step_ahead, tx, step, undone.to if undone else None)
            if undone:
                clock_steps.put_history_right(tx, step, undone.to, undone.history)
                marks.set_mark(tx.session, _SET_BACK, "")
        if step and abs(step) >= _WORTH_AN_ALERT:
            length = timedelta(seconds=round(abs(step).total_seconds()))
            text = f"The clock was set {'ahead' if step > timedelta() else 'back'} by {length}. Deadlines allow for it."
            marks.alert(tx.session, "clock", f"{text} Check that it is right: {tx.now:%Y-%m-%d %H:%M} UTC.", tx.now)
        marks.set_mark(tx.session, _SEEN, tx.now)
        self._stored_at = tx.now
        return mend

    def _step(self, now: datetime, steady: float | None) -> timedelta | None:
        """How far the clock was set since it was last seen. None without a steady clock to tell."""
        if self._seen is None or self._steady is None or steady is None:
            return None
        return now - self._seen - timedelta(seconds=steady - self._steady)
