"""The deadline rule, against a model that only looks at wall clocks."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from hypothesis import given, settings
from hypothesis import strategies as st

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
