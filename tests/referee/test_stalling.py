"""Nobody takes another's time, or holds a game up without end. Each game begins on Tuesday 3 March at noon, UTC."""

from datetime import timedelta
from itertools import product
from random import Random

import pytest

from pbem.engine.rules import Rules
from pbem.reading.commands import Request
from pbem.referee.admin.hosting import command
from pbem.referee.schedule.holidays import days_left

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def deadline(world):
    return world.table().game.deadline_at


def days_left_of(world, seat):
    with world.server.referee.reading() as tx:
        table = tx.table(world.table().game.id)
        return days_left(tx, table, table.players[seat])


def wait_until_the_last_minute(world):
    world.wait(seconds=max((deadline(world) - world.clock()).total_seconds() - 60, 0))


def test_days_away_that_moved_a_deadline_never_come_back(world):
    _, bob = world.start()
    began = world.clock()
    for _ in range(4):
        for text in ("away 12d", "bid 100\nwait", "away off", "cancel"):
            bob.replies(text)
        wait_until_the_last_minute(world)
    assert deadline(world) <= began + 15 * DAY


def test_days_away_that_held_up_nobody_come_back(world):
    ann, bob = world.start()
    bob.replies("away 14d")
    ann.replies("bid 100")
    bob.replies("bid 200\naway off")
    assert "allowance" not in bob.replies("away 14d").words


def test_coming_back_ends_a_holiday_that_a_deadline_stands_on_and_only_the_days_taken_are_spent(world):
    ann, bob = world.start(pace="together")
    period = deadline(world) - world.clock()
    bob.replies("away 14d")
    ann.replies("pass")
    told = deadline(world)
    bob.replies("away off")
    assert deadline(world) == told == world.clock() + 14 * DAY
    world.wait(days=4)
    bob.replies("pass")
    assert deadline(world) == world.clock() + period
    assert days_left_of(world, 1) == 10 * DAY


def test_short_holidays_do_not_buy_a_day_each_at_a_fixed_hour(world):
    ann, bob = world.start(pace="together")
    ann.replies("deadline 15:00\npass")
    bob.replies("pass")
    due = deadline(world)
    for _ in range(8):
        wait_until_the_last_minute(world)
        bob.replies("away 1h")
        world.wait(minutes=2)
    assert world.clock() < due + 5 * DAY


def test_leaving_and_coming_back_gains_no_time(world):
    _, bob = world.start()
    due = deadline(world)
    wait_until_the_last_minute(world)
    bob.replies("stop")
    assert bob.replies("status").awaiting and deadline(world) == due


def test_someone_who_is_first_asked_late_in_a_wait_has_half_the_period(world):
    ann, bob, cy = world.start("Ann Bob Cy", pace="together")
    cy.replies("stop")
    ann.replies("pass")
    bob.replies("pass")
    wait_until_the_last_minute(world)
    cy.replies("status")
    assert cy.replies("status").awaiting and deadline(world) == world.clock() + DAY


def test_a_shorter_period_catches_nobody_who_has_not_had_the_old_one_to_learn_of_it(world):
    ann, bob, cy = players = world.start("Ann Bob Cy")
    for player, bid in zip(players, (300, 200, 100), strict=True):
        player.replies(f"bid {bid}")
    ann.replies("deadline 1s\nbuy 1 oil")
    assert "no new deadline falls before Thursday 5 March, 12:00" in cy.last.words
    world.wait(hours=47.5)
    assert bob.replies("pass").kind != "error" and deadline(world) == world.clock() + HOUR


def test_nor_does_one_that_is_set_just_before_the_start(world):
    ann, bob = world.player("Ann"), world.player("Bob")
    ann.writes(f"new friday\ninvite {bob.address}")
    for player in (ann, bob):
        player.replies("yes")
    ann.replies("deadline 1s\nstart")
    assert deadline(world) == world.clock() + 2 * DAY


def test_giving_notice_again_and_again_gains_no_time(world):
    ann, _ = world.start()
    due = deadline(world)
    wait_until_the_last_minute(world)
    ann.replies("deadline 2h")
    assert deadline(world) == due and "limit of 30 days" in ann.replies("deadline 60d").words


def test_a_pause_ends_by_itself_and_cannot_be_renewed(world):
    ann, bob = world.start()
    ann.replies("pause")
    assert "by itself on Thursday 2 April" in bob.last.words
    world.wait(days=30)
    assert bob.last.awaiting and deadline(world) == world.clock() + 2 * DAY
    assert all("0 hours are left" in ann.replies(text).words for text in ("pause", "extend 1h"))


def test_pausing_and_resuming_at_the_last_minute_is_paid_for(make_world):
    world = make_world(limits={"organiser_days": 3})
    ann, _ = world.start()
    due = deadline(world)
    for _ in range(6):
        wait_until_the_last_minute(world)
        ann.replies("pause")
        ann.replies("resume")
    assert due + 2 * DAY < deadline(world) <= due + 4 * DAY


@pytest.mark.parametrize("trick", ["the fixed hour", "the night"])
def test_short_pauses_and_extensions_do_not_buy_a_day_or_a_night_each(world, trick):
    ann, bob = world.start(pace="together")
    ann.replies("deadline 15:00\npass" if trick == "the fixed hour" else "pass")
    bob.replies("pass")
    due = deadline(world)
    for _ in range(10):
        if trick == "the fixed hour":
            ann.replies("pause")
            world.wait(minutes=1)
            ann.replies("resume")
        else:
            hour = deadline(world).hour
            ann.replies(f"extend 1m\nquiet {(hour - 1) % 24}-{(hour + 12) % 24}")
    assert due + 2 * DAY < deadline(world) < due + 5 * DAY


def test_an_extension_costs_only_what_was_used_of_it_and_the_host_has_no_limit(world):
    ann, bob = world.start()
    assert ann.replies("extend 31d").kind == "error"
    ann.replies("extend 30d\nbid 100")
    bob.replies("pass")
    assert ann.replies("extend 30d").kind != "error"
    with world.server.referee.transaction() as tx:
        command(tx, "friday", Request("PAUSE"))
    world.wait(days=400)
    assert world.table().game.status == "paused"


def test_a_holiday_during_a_pause_is_not_given_again_afterwards(world):
    ann, bob = world.start()
    ann.replies("pause")
    bob.replies("away 10d")
    world.wait(days=10)
    ann.replies("resume")
    assert deadline(world) == world.clock() + 2 * DAY


@pytest.mark.parametrize("was_wrong", [True, False])
def test_the_first_look_after_a_gap_enforces_no_deadline(make_world, dovecot, was_wrong):
    world = make_world(imap=dovecot.settings)
    ann, bob = world.start()
    ann.replies("bid 100")
    world.server.once()
    world.clock.time += 3 * DAY
    world.server.once()
    assert world.table().step == "1-auction"
    world.clock.time += -3 * DAY + HOUR if was_wrong else HOUR / 6
    world.server.once()
    if was_wrong:
        bob.replies("bid 200")
    assert world.table().record.as_json()["steps"][0]["orders"] == [["BID 100"], ["BID 200"] if was_wrong else []]


TRICKS = """pass|bid 60;wait|buy 1 oil;wait|wait|ready|cancel|undo|history|buy 1 stel|NUDGE {name}|NAME {name}
    |away 5d|away 1h|away off|away 9d/bid 60;wait/away off/cancel|stop/status|AUTO/status|ALWAYS BID 60/ALWAYS OFF
    |pause|resume|pause/resume|extend 2d|deadline 1s;pass|deadline 2d|deadline 20:00|deadline off
    |weekends off|weekends on|timezone Tokyo|timezone UTC-11|quiet 20-10
    |AUTO {name}|replace {name} {other}|replace {name} {other}/yes|address {other}/yes"""
"""A slash ends a mail, and a semicolon a line."""
SECRET_BIDS = {"Ann": 3217, "Bob": 3119}


@pytest.mark.parametrize(("seed", "pace"), list(product(range(3), ["turn", "together"])))
def test_whatever_one_player_sends_the_others_keep_their_seats_their_secrets_and_their_time(make_world, seed, pace):
    world, chance = make_world(limits={"away_days": 2, "organiser_days": 3}), Random(f"{seed} {pace}")
    eve, honest = world.player("Eve"), [world.player(name) for name in SECRET_BIDS]
    accomplices = [world.player("Eve", address) for address in ("eve+2@example.com", "eve@example.net")]
    world.start([eve, *honest] if seed else [*honest, eve], rules=Rules(years=1), pace=pace)
    began, opened, told, overrun = world.clock(), {}, {}, {}
    favourites = ["extend 2d", "pause/resume", "away 9d/bid 60;wait/away off/cancel", chance.choice(TRICKS.split("|"))]
    for _ in range(16):
        table = world.table()
        if table.step == "over":
            break
        wait, due = (table.game.steps, table.game.turns, table.game.opened_at), table.game.deadline_at
        opened.setdefault(wait, world.clock())
        if table.game.status == "running":
            assert due >= max(told.get(wait, due), table.game.opened_at + HOUR, began + 2 * DAY)
            told[wait] = due
        while awaited := world.awaited(honest):
            player = awaited[0]
            player.replies(f"bid {SECRET_BIDS[player.name]}" if world.table().step == "1-auction" else "pass")
        if world.table().game.status == "paused":
            world.wait(hours=23)
        elif world.table().step != "over":
            wait_until_the_last_minute(world)
        # One period, half of one for a late entry, a weekend, and what nights and the fixed hour may add.
        overrun[wait] = max(world.clock() - opened[wait] - (2 + 1 + 2 + 4) * DAY, timedelta())
        tricks = [*chance.sample(favourites, 2), chance.choice(TRICKS.split("|"))]
        for text in "/".join(map(str.strip, tricks)).replace(";", "\n").split("/"):
            name, other = chance.choice(honest).name, chance.choice(accomplices)
            eve.replies(text.format(name=name, other=other.address))
        for player in honest:
            seat = world.table().member(player.address)
            assert (seat.control, seat.missed) == ("person", 0)
        if world.table().step == "1-auction":
            seen = " ".join(mail.words for each in (eve, *accomplices) for mail in each.mails)
            assert not any(f"{bid:,}" in seen or f" {bid}" in seen for bid in SECRET_BIDS.values())
    assert sum(overrun.values(), timedelta()) <= (2 + 3) * DAY
    theirs = [mail for each in (eve, *accomplices) for mail in each.mails]
    assert not any(mail.token.encode() in each.raw for player in honest for mail in player.mails for each in theirs)
    assert not any("Your cards" in mail.words for each in accomplices for mail in each.mails)
