"""The kinds of column that SQLite lacks: a time, and the delays from which `referee/schedule/` works out deadlines."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum, auto

from pydantic import TypeAdapter
from sqlalchemy import BigInteger, Dialect, String, TypeDecorator

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)


class Moment(TypeDecorator[datetime]):
    """An aware time, stored as microseconds since 1970."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else (value - _EPOCH) // _TICK

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else _EPOCH + value * _TICK


class Cause(StrEnum):
    HOLIDAY = auto()
    CUT_SHORT = auto()  # a holiday that its player has ended, but on which a deadline still stands
    PAUSE = auto()  # it has no length until it ends
    AFTER_PAUSE = auto()  # what is added to the time that was left, to make half a period
    EXTENSION = auto()
    GRACE = auto()
    LATE_ENTRY = auto()  # a player came to be awaited after the wait had opened
    LATE_MAIL = auto()
    OUTAGE = auto()
    UNDO = auto()  # a player keeps the deadline that they had when an UNDO put their turn off
    NOTICE = auto()  # the time to learn that decisions now get less time


HOLIDAYS = (Cause.HOLIDAY, Cause.CUT_SHORT)
"""The causes that draw on a player's allowance."""
ORGANISERS = (Cause.PAUSE, Cause.AFTER_PAUSE, Cause.EXTENSION)
"""The causes that draw on the organiser's allowance."""


@dataclass(frozen=True, slots=True)
class Delay:
    """A stretch of time in which no deadline falls."""

    cause: Cause
    since: datetime
    until: datetime
    noted_at: datetime
    """If this lies ahead, the clock has been set back."""
    seat: int | None = None
    """None if it is for everyone."""
    by_host: bool = False

    @property
    def length(self) -> timedelta:
        return self.until - self.since


_AS_JSON = TypeAdapter(tuple[Delay, ...])


class Delays(TypeDecorator[tuple[Delay, ...]]):
    """A column that holds them as JSON."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: tuple[Delay, ...] | None, dialect: Dialect) -> str:
        return _AS_JSON.dump_json(value or ()).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> tuple[Delay, ...]:
        return _AS_JSON.validate_json(value or "[]")
