"""Quiet hours: where a deadline and a reminder may fall. Sums are done in UTC; only `is_awake` reads a wall clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

DEFAULT_QUIET = (22 * 60, 8 * 60)

# Every zone's offset, clock change and quiet hour lies on a quarter hour, so nobody wakes or sleeps in between.
_QUARTER = timedelta(minutes=15)
_QUARTERS_A_DAY = 96


@dataclass(frozen=True, slots=True)
class Sleeper:
    zone: tzinfo
    quiet: tuple[int, int] = DEFAULT_QUIET
    """From and until, in minutes after midnight."""

    @property
    def night_minutes(self) -> int:
        return (self.quiet[1] - self.quiet[0]) % 1440

    def is_awake(self, moment: datetime) -> bool:
        local = moment.astimezone(self.zone)
        return (local.hour * 60 + local.minute - self.quiet[0]) % 1440 >= self.night_minutes

    def night_began(self, moment: datetime) -> datetime:
        """For a moment in the night."""
        began = _next_quarter(moment) - _QUARTER
        while not self.is_awake(began - _QUARTER):
            began -= _QUARTER
        return began

    def wakes_at(self, moment: datetime) -> datetime:
        """That moment, or else the end of the night in which it falls."""
        while not self.is_awake(moment):
            moment = _next_quarter(moment)
        return moment

    def fair_share(self, period: timedelta) -> timedelta:
        """The waking time that a period of this length holds on average."""
        return period * (1440 - self.night_minutes) / 1440

    def has_had(self, start: datetime, share: timedelta) -> datetime:
        """When the waking time since `start` reaches `share`."""
        moment = start
        while share > timedelta():
            following = _next_quarter(moment)
            if self.is_awake(moment):
                following = min(following, moment + share)
                share -= following - moment
            moment = following
        return moment


def fair_deadline(start: datetime, due: datetime, period: timedelta, sleepers: Sequence[Sleeper]) -> datetime:
    """`due`, unless someone is asleep then.

    In that case it is the first later time at which each has had their fair share of waking hours since `start`
    and, if their days overlap at all, all are awake.
    """
    if all(sleeper.is_awake(due) for sleeper in sleepers):
        return due
    fair = max(sleeper.has_had(start, sleeper.fair_share(period)) for sleeper in set(sleepers))
    earliest = max(due, _next_quarter(fair - timedelta.resolution)) if fair > due else due
    moment = earliest
    for _ in range(_QUARTERS_A_DAY + 5):  # a day, and the hour that a clock change may add
        if all(sleeper.is_awake(moment) for sleeper in sleepers):
            return moment
        moment = _next_quarter(moment)
    return earliest


def next_reminder(now: datetime, deadline: datetime, period: timedelta, sent: int, who: Sleeper) -> datetime | None:
    """With half the period left, and again with an eighth. One that would come at night comes the evening before."""
    not_before = now + period / 16
    for target in (deadline - period / 2, deadline - period / 8)[sent:]:
        if target < not_before:
            continue
        if who.is_awake(target):
            return target
        evening, morning = target, who.wakes_at(target)
        while not who.is_awake(evening):
            evening = _next_quarter(evening) - 2 * _QUARTER
        if evening >= not_before + period / 16:
            return evening
        if morning + _QUARTER < deadline:
            return morning
    return None


def _next_quarter(moment: datetime) -> datetime:
    return moment.replace(minute=moment.minute // 15 * 15, second=0, microsecond=0) + _QUARTER
