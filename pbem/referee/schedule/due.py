"""The rule for when a wait ends. These are pure functions, and every sum is done in UTC."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from pbem.referee.schedule.quiet_hours import Sleeper, fair_deadline

_SATURDAY = 5
_MOST_FOR_NIGHTS = timedelta(days=3)
"""And for the fixed hour, so that nobody stalls a game by changing zones, or by many short holidays or pauses."""


@dataclass(frozen=True, slots=True)
class FixedHour:
    minute: int
    """After midnight."""
    zone: tzinfo

    def at_or_after(self, moment: datetime) -> datetime:
        """On a day whose clocks skip the hour, it falls as long after midnight as on any other."""
        today = moment.astimezone(self.zone).date()
        times = (_at(today + timedelta(days=days), self.minute, self.zone) for days in range(-1, 3))
        return next(each for each in times if each >= moment)


@dataclass(frozen=True, slots=True)
class Resting(Sleeper):
    """Someone whose weekend counts as their night."""

    def is_awake(self, moment: datetime) -> bool:
        return Sleeper.is_awake(self, moment) and moment.astimezone(self.zone).weekday() < _SATURDAY


@dataclass(frozen=True, slots=True)
class Wait:
    opened_at: datetime
    period: timedelta
    sleepers: tuple[Sleeper, ...] = ()
    weekends: tuple[tzinfo, ...] = ()
    """The zones in which Saturday and Sunday do not count."""
    absences: tuple[tuple[datetime, datetime], ...] = ()
    hour: FixedHour | None = None
    bought: tuple[tuple[datetime, datetime], ...] = ()
    """The delays that come out of the organiser's allowance."""
    not_before: tuple[datetime, ...] = ()
    """The ends of all other delays."""
    exact: tuple[datetime, ...] = ()
    """The ends of those that have a stated length, and so do not run on to the fixed hour."""

    def deadline(self, told: datetime | None = None) -> datetime:
        """Never earlier than the one that the players were told."""
        owed = max([self.time_after(self.opened_at, self.period), *self.not_before])
        earliest = max(owed, told or owed, *(until for _, until in self.bought))
        due = replace(self, hour=None, sleepers=()).falls_due(earliest)
        paid_for = _time_within(self.absences, owed, due) + _time_within(self.bought, self.opened_at, due)
        if due - owed - paid_for >= _MOST_FOR_NIGHTS:
            return due
        stays_off_the_hour = due in (told, *self.exact) and self.hour and self.hour.at_or_after(due) != due
        return (replace(self, hour=None) if stays_off_the_hour else self).falls_due(due)

    def time_after(self, start: datetime, length: timedelta) -> datetime:
        """When everyone's clock has run for this long."""
        return max((_weekday_time_after(start, length, zone) for zone in self.weekends), default=start + length)

    def falls_due(self, earliest: datetime) -> datetime:
        """`earliest`, or the first later moment that every rule allows."""
        due = max(earliest, self.time_after(self.opened_at, self.period)) if self.weekends else earliest
        while later := next((each for each in self._demands(due) if each > due), None):
            due = later
        return due

    def _demands(self, due: datetime) -> Iterator[datetime]:
        yield from (until for since, until in self.absences if since <= due)
        yield from (_past_weekend(due, zone) for zone in self.weekends)
        if self.hour is None:
            yield fair_deadline(self.opened_at, due, self.period, self.sleepers)
            return
        yield self.hour.at_or_after(due)
        asleep = (who for who in self.sleepers if not who.is_awake(due))
        yield from (who.has_had(self.opened_at, who.fair_share(self.period)) for who in asleep)


def _time_within(spans: tuple[tuple[datetime, datetime], ...], start: datetime, end: datetime) -> timedelta:
    return sum((max(min(until, end) - max(since, start), timedelta()) for since, until in spans), timedelta())


def _weekday_time_after(start: datetime, length: timedelta, zone: tzinfo) -> datetime:
    while length > timedelta():
        start = _past_weekend(start, zone)
        today = start.astimezone(zone).date()
        run = min(length, _at(today + timedelta(days=_SATURDAY - today.weekday()), 0, zone) - start)
        start, length = start + run, length - run
    return start + length


def _past_weekend(moment: datetime, zone: tzinfo) -> datetime:
    today = moment.astimezone(zone).date()
    return moment if today.weekday() < _SATURDAY else _at(today + timedelta(days=7 - today.weekday()), 0, zone)


def _at(day: date, minute: int, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(*divmod(minute, 60)), zone).astimezone(UTC)
