"""The deadline rule, against a model that only looks at wall clocks."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.referee.schedule.due import FixedHour, Resting, Wait
from pbem.referee.schedule.quiet_hours import Sleeper, fair_deadline, next_reminder

QUARTER = timedelta(minutes=15)
ODD_ZONES = ["Asia/Kathmandu", "Australia/Lord_Howe", "Pacific/Kiritimati", "Pacific/Pago_Pago", "Europe/Paris"]
CLOCK_CHANGES = [datetime(2026, month, day, tzinfo=UTC) for month, day in [(3, 7), (3, 28), (4, 3), (10, 2), (10, 24)]]

zones = (st.sampled_from(ODD_ZONES) | st.sampled_from(sorted(z for z in available_timezones() if "/" in z))).map(
    ZoneInfo
)
nights = st.builds(
    lambda start, length: (start * 30, (start + length) * 30 % 1440), st.integers(0, 47), st.integers(1, 28)
)
sleepers = st.builds(Sleeper, zones, st.just((22 * 60, 8 * 60)) | nights)
starts = st.builds(
    lambda day, minutes: day + timedelta(minutes=minutes),
    st.sampled_from(CLOCK_CHANGES),
    st.integers(0, 3000) | st.integers(0, 10**6),
)
periods = st.integers(1, 96).map(lambda hours: timedelta(hours=hours))


def is_awake(sleeper, moment):
    local, (start, end) = moment.astimezone(sleeper.zone), sleeper.quiet
    minute = local.hour * 60 + local.minute
    return not (start <= minute < end if start < end else minute >= start or minute < end)


def quarters(start, end):
    return [start + QUARTER * number for number in range((end - start) // QUARTER)]


@settings(max_examples=300)
@given(starts, periods, st.lists(sleepers, min_size=1, max_size=5))
def test_a_deadline_is_never_earlier_and_falls_by_day_where_it_can(start, period, group):
    due = start + period
    deadline = fair_deadline(start, due, period, group)
    assert due <= deadline <= due + timedelta(days=2, hours=2)
    if all(is_awake(each, due) for each in group):
        assert deadline == due
        return
    for each in group:
        awake = sum(is_awake(each, moment) for moment in quarters(start, deadline)) * QUARTER
        assert awake >= each.fair_share(period) - 2 * QUARTER
    if not all(is_awake(each, deadline) for each in group):
        assert not any(
            all(is_awake(each, m) for each in group) for m in quarters(deadline, deadline + timedelta(days=1))
        )


@settings(max_examples=300)
@given(starts, periods, st.lists(sleepers, min_size=1, max_size=5))
def test_a_fair_deadline_stays_where_it_is(start, period, group):
    deadline = fair_deadline(start, start + period, period, group)
    assert fair_deadline(start, deadline, period, group) == deadline


@settings(max_examples=300)
@given(starts, periods, sleepers)
def test_reminders_are_at_most_two_by_day_and_before_the_deadline(start, period, who):
    now, deadline, sent = start, fair_deadline(start, start + period, period, [who]), 0
    while moment := next_reminder(now, deadline, period, sent, who):
        assert now < moment < deadline and is_awake(who, moment)
        now, sent = moment, sent + 1
    assert sent <= 2


hours = st.builds(FixedHour, st.sampled_from([0, 150, 20 * 60]) | st.integers(0, 1439), zones)


@st.composite
def waits(draw):
    start, group = draw(starts), tuple(draw(st.lists(sleepers, min_size=1, max_size=4)))
    spans = draw(st.lists(st.tuples(st.integers(-2, 6), st.integers(1, 5)), max_size=2))
    absences = tuple((start + timedelta(days=at), start + timedelta(days=at + days)) for at, days in spans)
    weekends = tuple(each.zone for each in group) if draw(st.booleans()) else ()
    return Wait(start, draw(periods), group, weekends, absences, draw(st.none() | hours))


def is_weekday(zone, moment):
    return moment.astimezone(zone).strftime("%a") not in ("Sat", "Sun")


def shows(hour, moment):
    """An hour that the clocks skip counts by the offset of the day before."""
    offsets = {each.astimezone(hour.zone).utcoffset() for each in (moment, moment - timedelta(hours=2))}
    return any(
        (moment + offset).strftime("%H:%M:%S") == "{:02}:{:02}:00".format(*divmod(hour.minute, 60))
        for offset in offsets
    )


@settings(max_examples=200)
@given(waits())
def test_a_deadline_keeps_every_rule_at_once_and_then_stays(wait):
    start = wait.opened_at
    due = wait.falls_due(start + wait.period)
    assert start + wait.period <= due <= start + timedelta(days=18) and wait.falls_due(due) == due
    assert not any(since < due < until for since, until in wait.absences)
    assert wait.hour is None or shows(wait.hour, due)
    for zone in wait.weekends:
        assert is_weekday(zone, due)
        assert sum(is_weekday(zone, moment) for moment in quarters(start, due)) * QUARTER >= wait.period - QUARTER
    for each in (each for each in wait.sleepers if not is_awake(each, due)):
        awake = sum(is_awake(each, moment) for moment in quarters(start, due)) * QUARTER
        assert awake >= each.fair_share(wait.period) - 2 * QUARTER


@given(waits())
def test_a_deadline_stays_when_others_have_answered_unless_it_falls_at_night(wait):
    due = wait.falls_due(wait.opened_at + wait.period)
    fewer = replace(wait, sleepers=wait.sleepers[:1], weekends=wait.weekends[:1], absences=wait.absences[:1])
    assert fewer.falls_due(due) == due or (wait.hour is None and not is_awake(wait.sleepers[0], due))


@given(starts, periods, hours)
def test_a_fixed_hour_is_the_first_after_the_period(start, period, hour):
    due = Wait(start, period, hour=hour).falls_due(start + period)
    assert shows(hour, due) and timedelta() <= due - (start + period) < timedelta(hours=25)
    assert hour.at_or_after(due - timedelta(hours=22)) == due


@given(starts, periods, zones)
def test_a_weekend_adds_no_more_than_itself(start, period, zone):
    due = Wait(start, period, weekends=(zone,)).falls_due(start + period)
    counted = sum(is_weekday(zone, moment) for moment in quarters(start, due)) * QUARTER
    assert abs(counted - period) <= QUARTER


@given(starts, periods, sleepers)
def test_no_reminder_comes_at_a_weekend_that_is_off(start, period, who):
    now, deadline, sent = start, Wait(start, period, (who,), (who.zone,)).falls_due(start + period), 0
    while moment := next_reminder(now, deadline, period, sent, Resting(who.zone, who.quiet)):
        assert now < moment < deadline and is_awake(who, moment) and is_weekday(who.zone, moment)
        now, sent = moment, sent + 1
