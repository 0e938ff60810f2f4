"""Each player's own clock: zones, quiet hours, reminders and the calendar."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from icalendar import Calendar

from pbem.engine.record import replay
from pbem.store.tables import Outgoing


def test_a_deadline_is_shown_in_each_readers_zone(world):
    ann, bob = world.start([world.player("Ann"), world.player("Bob", zone="Asia/Kolkata")])
    assert "Thursday 5 March, 13:00 (Paris), in 2 days" in ann.replies("timezone Paris").words
    guessed = bob.replies("status").words
    assert "17:30 (UTC+5:30)" in guessed and "clock of your own mails" in guessed


def test_an_ambiguous_zone_gets_the_choices(world):
    ann, _ = world.start()
    answer = ann.replies("TIMEZONE IST")
    assert answer.kind == "error" and all(zone in answer.words for zone in ("Kolkata", "Dublin", "Jerusalem"))


def test_a_deadline_leaves_the_night_of_whom_it_waits_for_and_never_moves_back(world):
    ann, bob = world.start()
    noon = world.table().game.deadline_at
    ann.replies("bid 100\ntimezone Auckland")
    assert world.table().game.deadline_at == noon
    assert "Friday 6 March, 08:00 (Auckland)" in bob.replies("timezone Auckland").words
    bob.replies("quiet off")
    assert world.table().game.deadline_at == noon + timedelta(hours=7)


def test_a_zone_guessed_from_a_first_mail_protects_that_very_deadline(world):
    _, bob = world.start([world.player("Ann"), world.player("Bob", zone="Pacific/Auckland")])
    assert "Friday 6 March, 08:00" in bob.replies("status").words


def test_at_most_two_reminders_go_to_those_who_owe_orders(world):
    ann, bob = world.start()
    ann.replies("pass")
    assert [(mail.to, mail.kind) for mail in world.wait(hours=47.9)] == [(bob.address, "reminder")] * 2
    assert bob.replies("bid 100").kind == "report"


def test_the_calendar_entry_updates_in_place(world):
    ann, _ = world.start()
    assert ann.last.file("text/calendar") is None
    mails = [ann.replies("calendar on"), ann.replies("extend 24h")]
    first, second = (Calendar.from_ical(mail.file("text/calendar").get_content()).events[0] for mail in mails)
    assert first["uid"] == second["uid"] and first["sequence"] < second["sequence"]
    assert (second.start - first.start, second.start) == (timedelta(hours=24), world.table().game.deadline_at)


ZONES = {
    "Ann": "America/Los_Angeles",
    "Bob": "Europe/London",
    "Chloe": "Europe/Paris",
    "Dev": "Asia/Kolkata",
    "Emi": "Pacific/Auckland",
}


def is_day(moment, zone):
    return 8 <= moment.astimezone(zone).hour < 22


@pytest.mark.slow
@pytest.mark.parametrize("pace", ["turn", "together"])
def test_five_friends_around_the_world_play_from_new_to_a_winner(make_world, pace):
    world = make_world(start=datetime(2026, 3, 24, 19, tzinfo=UTC), organisers=["ann@example.com"])
    friends = ann, _, chloe, dev, emi = [world.player(name, zone=zone) for name, zone in ZONES.items()]
    heir = world.player("Femi", zone="Asia/Kathmandu")
    ann.writes(
        f"new friday\ninvite {' '.join(each.address for each in friends[1:])}\nseats 5\npace {pace}\ndeadline 30h"
    )
    for friend in friends:
        friend.replies(f"yes\ntimezone {friend.zone}")
    began, deadlines, mishaps = world.clock(), {}, ["holiday", "dropout", "replacement"]
    silent_until = dict.fromkeys([*friends, heir], began)
    while (table := world.table()).step != "over":
        awaited, due = world.awaited(silent_until), table.game.deadline_at
        wait = (table.game.steps, table.game.turns)
        assert due >= deadlines.get(wait, due)
        deadlines[wait] = due
        day = [due + timedelta(minutes=15 * quarter) for quarter in range(96)]
        if any(all(is_day(moment, each.zone) for each in awaited) for moment in day):
            assert all(is_day(due, each.zone) for each in awaited)
        if mishaps[:1] == ["holiday"] and table.step == "2-auction":
            emi.replies("away 4d")
            silent_until[emi], _ = world.clock() + timedelta(days=3, hours=12), mishaps.pop(0)
        elif mishaps[:1] == ["dropout"] and table.step == "3-auction":
            silent_until[dev], _ = world.clock() + timedelta(days=999), mishaps.pop(0)
        elif mishaps == ["replacement"] and table.players[3].control == "caretaker":
            ann.replies(f"replace Dev {heir.address}")
            heir.replies("yes\ntimezone Kathmandu")
            mishaps.clear()
        ready = [each for each in awaited if is_day(world.clock(), each.zone) and silent_until[each] <= world.clock()]
        if ready and world.table().step == table.step:
            assert ready[0].replies(ready[0].last.examples[0]).kind != "error"
        else:
            world.wait(hours=3)
    zones = {each.address: each.zone for each in silent_until}
    reminders = world.rows(Outgoing, Outgoing.kind == "reminder")
    assert reminders and all(is_day(each.done_at, zones[each.recipient]) for each in reminders)
    assert mishaps == [] and not any("did not come" in mail.words for each in (ann, chloe, emi) for mail in each.mails)
    paris = ZoneInfo("Europe/Paris")
    assert began.astimezone(paris).utcoffset() != world.clock().astimezone(paris).utcoffset()
    assert heir.last.step == "over" and replay(table.record).states[-1].board == table.board
