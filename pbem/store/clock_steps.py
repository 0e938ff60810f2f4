"""Brings the times of mail and marks back from the future, after the clock was ahead and has been put right."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import BigInteger, func, literal, type_coerce
from sqlmodel import Session, update

from pbem.store import marks
from pbem.store.tables import Alert, Incoming, Moment, Outgoing

_TIMES: dict[Any, tuple[str, ...]] = {
    Incoming: ("arrived_at", "failing_since"),
    Outgoing: ("created_at", "next_try_at", "deferred_since", "done_at"),
    Alert: ("at",),
}
_MARKS = (marks.HEARTBEAT, marks.LISTENED, marks.LAST_POLL, marks.FIRST_MAIL)
_WORTH_MENDING = timedelta(seconds=5)


def pull_back(session: Session, now: datetime) -> None:
    """The step is known from the heartbeat, so call this before the heartbeat is written."""
    step = (marks.get_time(session, marks.HEARTBEAT) or now) - now
    if step < _WORTH_MENDING:
        return
    for table, names in _TIMES.items():
        for column in (getattr(table, name) for name in names):
            earlier = type_coerce(column, BigInteger) - step // timedelta(microseconds=1)
            session.exec(update(table).where(column > now).values({column: func.min(earlier, literal(now, Moment))}))
    for name in _MARKS:
        if (moment := marks.get_time(session, name)) and moment > now:
            marks.set_mark(session, name, min(moment - step, now))
    session.flush()
