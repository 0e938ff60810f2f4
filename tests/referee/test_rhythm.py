"""A group's fixed hour, weekends and booked holidays. Each game begins on Tuesday 3 March at noon, UTC."""

from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from pbem.engine.rules import Rules
from pbem.reading.commands import Request
from pbem.referee.admin.hosting import command
from pbem.referee.schedule.rhythm import rhythm_notes
from pbem.store.columns import HOLIDAYS
from pbem.store.tables import Game


def due(world, zone="UTC"):
    return f"{world.table().game.deadline_at.astimezone(ZoneInfo(zone)):%a %d %H:%M}"


def days_used(world):
    return sum(each.length / timedelta(days=1) for each in world.table().delays(*HOLIDAYS))


def lobby(world, settings):
    ann, bob = world.player("Ann"), world.player("Bob")
    ann.writes(f"new friday\ninvite {bob.address}\nseats 2\n{settings}")
    ann.replies("yes\ntimezone Paris")
    bob.replies("yes")
    return ann, bob


def test_decisions_fall_due_at_the_organisers_hour_across_a_clock_change(world):
    _, bob = lobby(world, "deadline 24h\ndeadline 20:00")
    assert due(world, "Europe/Paris") == "Wed 04 20:00"
    bob.replies("timezone Auckland\nquiet 6-10")
    assert due(world, "Europe/Paris") == "Wed 04 20:00"
    bob.replies("away from 28 March until 29 March")
    world.player("Ann").replies("pause")
    world.wait(days=25)
    world.player("Ann").replies("resume")
    assert due(world) == "Mon 30 18:00"


def test_an_extension_has_its_stated_length_beside_a_fixed_hour(world):
    ann, bob = lobby(world, "deadline 18:00")
    ann.replies("extend 2h")
    bob.replies("timezone London")
    assert due(world, "Europe/Paris") == "Thu 05 20:00"


def test_a_new_deadline_holds_from_the_next_wait_and_everyone_is_told(world):
    ann, bob = world.start()
    assert bob.replies("deadline 1h").kind == "error"
    ann.replies("deadline 3h\ndeadline 20:00")
    assert "each may take 3 hours, and then falls due at the next 20:00" in bob.last.words
    bob.replies("timezone London")
    assert due(world) == "Thu 05 12:00"
    world.miss_deadline()
    assert due(world) == "Thu 05 20:00"


def test_a_fixed_hour_can_be_ended(world):
    lobby(world, "deadline 18:00")
    with world.server.referee.transaction() as tx:
        command(tx, "friday", Request("DEADLINE", ("OFF",)))
    world.wait(hours=53)
    assert world.table().step == "1-market" and world.table().game.wait_due_minute is None


def test_weekends_stop_the_clock_in_each_awaited_players_zone(world):
    ann, bob = world.start(hours=96)
    ann.replies("weekends off")
    assert due(world) == "Mon 09 12:00" and "stands still on their Saturday" in bob.last.words
    bob.replies("timezone Los_Angeles")
    assert due(world, "America/Los_Angeles") == "Mon 09 08:00"
    ann.replies("weekends on")
    assert due(world, "America/Los_Angeles") == "Mon 09 08:00"


def test_nobody_is_reminded_at_a_weekend_that_is_off(world):
    world.wait(days=3)
    ann, _ = world.start()
    ann.replies("weekends off")
    assert due(world) == "Tue 10 12:00"
    days = {mail["Date"][:3] for mail in world.wait(days=3.9) if mail.kind == "reminder"}
    assert days and not days & {"Sat", "Sun"}


def test_a_booked_holiday_moves_only_the_deadlines_that_fall_within_it(world):
    ann, bob = world.start()
    assert (
        "from Saturday 7 March, 00:00 (UTC) to Tuesday 10 March" in bob.replies("away from 7 March until 9 March").words
    )
    assert (due(world), days_used(world)) == ("Thu 05 12:00", 3)
    world.wait(hours=47)
    assert "Bob has booked a break" in " ".join(mail.words for mail in ann.mails)
    ann.replies("bid 100")
    bob.replies("bid 500")
    assert due(world) == "Tue 10 08:00"


@pytest.mark.parametrize(
    ("typed", "answer"),
    [("away from 15 March until 10 March", "would end before it begins"), ("away until 1 March", "That day is over")],
)
def test_a_break_of_no_length_is_refused_with_its_cause(world, typed, answer):
    _, bob = world.start()
    assert answer in bob.replies(typed).words
    assert days_used(world) == 0


def test_a_booking_stands_beside_an_absence_and_is_given_back_when_cancelled(world):
    _, bob = world.start()
    bob.replies("away from 20 March until 24 March")
    bob.replies("away 3d")
    assert (due(world), days_used(world)) == ("Fri 06 12:00", 8)
    assert "takes the place" in bob.replies("away from 21 March until 22 March").words
    assert days_used(world) == 5
    bob.replies("away off")
    assert (due(world), days_used(world)) == ("Fri 06 12:00", 3)


def test_booking_again_during_a_booked_holiday_does_not_end_it(world):
    _, bob = world.start()
    bob.replies("bid 100\naway from 4 March until 8 March")
    world.wait(days=1)
    bob.replies("away from 20 March until 20 March")
    assert (f"{world.table().game.delays[0].until:%d %H:%M}", days_used(world)) == ("09 00:00", 6)


def test_a_booking_is_cut_to_the_allowance(world):
    _, bob = world.start()
    assert "ends sooner" in bob.replies("away from 1 April until 30 April").words
    assert days_used(world) == 14


def test_a_rematch_takes_the_rhythm_that_was_last_set(world):
    ann, bob = world.start(rules=Rules(years=1))
    assert rhythm_notes(world.table()) == []
    ann.replies("deadline 3h\ndeadline 20:00\nweekends off")
    world.play([ann, bob])
    ann.replies("REMATCH")
    new = world.rows(Game)[-1]
    assert new.status == "lobby"
    assert (new.deadline_seconds, new.due_minute, new.weekends_off) == (3 * 3600, 20 * 60, True)
    assert [note.kind for note in rhythm_notes(world.table())] == ["fixed_hour", "weekends_off"]
