"""Holidays, dropouts, replacements and the organiser's commands."""

from datetime import UTC, datetime, timedelta

from pbem.engine.record import replay
from pbem.engine.rules import Rules
from pbem.reading.commands import Request
from pbem.referee.admin.hosting import command as host_command
from pbem.referee.play.lifecycle import TRANSITIONS
from pbem.statuses import OPEN, Status
from pbem.store.columns import Cause

HOUR = timedelta(hours=1)


def deadline(world):
    return world.table().game.deadline_at


def test_away_moves_the_deadline_past_the_last_day_and_is_announced(world):
    ann, bob = world.start()
    bob.replies("away until 9 March")
    assert deadline(world) == datetime(2026, 3, 10, 8, tzinfo=UTC)
    world.wait(hours=1)
    assert "Bob is on a break" in ann.last.words


def test_nobody_is_reminded_during_their_holiday_before_it_matters(world):
    _, bob = world.start()
    bob.replies("away 10d")
    world.wait(days=8)
    assert [mail.kind for mail in bob.mails] == ["report", "receipt"]


def test_the_allowance_of_absence_runs_out(make_world):
    world = make_world(limits={"away_days": 4})
    _, bob = world.start()
    assert "uses up your allowance" in bob.replies("away 3 weeks").words
    assert deadline(world) == world.clock() + 96 * HOUR
    assert bob.replies("away 3 weeks").kind == "error"


def test_an_absence_that_holds_up_nobody_moves_no_deadline(world):
    _, bob = world.start()
    before = deadline(world)
    bob.replies("bid 100\naway 5d")
    assert deadline(world) == before


def test_grace_extends_the_first_missed_deadline_only(world):
    ann, bob = world.start(grace=12 * HOUR, pace="together")
    ann.replies("pass")
    world.miss_deadline()
    assert (world.table().step, deadline(world)) == ("1-auction", world.clock() + 12 * HOUR)
    assert bob.last.awaiting and "one extension of 12 hours" in ann.last.words
    bob.replies("pass")
    ann.replies("pass")
    world.miss_deadline()
    assert world.table().step == "2-auction"


def test_after_two_misses_a_caretaker_plays_at_once_until_the_player_writes(world):
    ann, bob = world.start(pace="together")
    for _ in range(2):
        ann.replies("pass")
        world.miss_deadline()
    assert "A caretaker bot plays your seat" in bob.last.words
    world.play([ann], until="3-auction")
    assert world.table().record.steps[3].orders[1]
    assert bob.replies("Sorry, I am back!").awaiting
    ann.replies("pass")
    assert world.table().step == "3-auction"


def test_orders_in_between_reset_the_count_of_misses(world):
    ann, bob = world.start(pace="together")
    for is_silent in (True, False, True):
        ann.replies("pass")
        world.miss_deadline() if is_silent else bob.replies("pass")
    assert world.table().players[1].control == "person"


def test_a_game_that_nobody_plays_falls_silent_and_can_be_woken(world):
    ann, _ = world.start(pace="together")
    world.wait(days=5)
    assert world.table().game.status == "asleep" and world.wait(days=100) == []
    assert ann.replies("bid 100").step == "2-market"


def test_a_pause_holds_the_clock_and_the_orders(world):
    ann, bob = world.start()
    world.wait(hours=8)
    ann.replies("pause")
    assert "has been paused" in bob.last.words
    ann.replies("bid 100")
    assert world.wait(days=10) == []
    ann.replies("resume")
    assert "has been resumed" in bob.last.words and bob.last.awaiting
    assert deadline(world) == world.clock() + 40 * HOUR


def test_only_the_organiser_extends_or_abandons(world):
    ann, bob = world.start()
    before = deadline(world)
    for command in ("extend 24h", "abandon", "pause", "replace Ann cy@example.com"):
        assert "Only the organiser" in bob.replies(command).words
    ann.replies("prolonger 1 jour")
    assert deadline(world) == before + 24 * HOUR and "extended by 1 day" in bob.last.words
    ann.replies("abandon")
    assert bob.last.step == "over" and world.wait(days=30) == []


def test_a_replaced_players_tokens_die_and_the_heir_plays_after_a_yes(world):
    ann, bob = world.start()
    cy, report = world.player("Cy"), bob.last
    bob.replies("bid 777")
    ann.replies(f"replace bob {cy.address}")
    bob.replies("yes")
    before = world.standing()
    for mail in (report, bob.last):
        answer = bob.replies("bid 100", mail)
        assert world.standing() == before and "Your cards" not in answer.words
    assert "Your cards" not in cy.last.words
    first = cy.replies("yes")
    assert first.awaiting and "HOW TO PLAY" in first.text and "BID 777" not in first.words
    assert "Cy has taken over the seat of Bob" in ann.last.words and cy.address not in ann.last.text


def test_a_seat_whose_heir_never_answers_does_not_stall_the_game(world):
    ann, bob = world.start(rules=Rules(years=2), pace="together")
    ann.replies("replace Bob cy@example.com")
    bob.replies("yes")
    for _ in range(2):
        ann.replies("pass")
        world.miss_deadline()
    world.play([ann])
    assert len(world.player("Cy").mails) == 1


def test_a_resigned_seat_is_a_bots_and_the_organisers_role_passes_on(world):
    ann, bob = world.start()
    assert ann.replies("resign\nbid 100").kind == "error"
    farewell = ann.replies("resign")
    assert bob.replies("extend 1h").kind != "error"
    world.play([bob])
    assert ann.last is farewell
    assert replay(world.table().record).states[-1].board == world.table().board


def test_a_player_can_be_renamed_but_not_as_another(world):
    ann, bob = world.start()
    assert ann.replies("NAME bob").kind == ann.replies("NAME a@example.com").kind == "error"
    ann.replies("nom Zoë")
    world.wait(hours=1)
    assert "Ann is now called Zoë" in bob.last.words


def test_a_change_of_address_is_confirmed_at_both(world):
    ann, bob = world.start()
    moved, report = world.player("Ann", "ann@example.net"), ann.last
    ann.replies(f"address {moved.address}")
    assert moved.mails == []
    ann.replies("yes")
    assert world.table().players[0].address == ann.address and moved.last.game is None
    assert moved.replies("yes").awaiting
    ann.replies("bid 900", report)
    assert world.orders_of(moved) == (None, None)
    moved.replies("bid 100")
    bob.replies("pass")
    assert moved.last.step == "1-market"


def test_a_pause_ends_when_its_organiser_wants_no_more_mail(world):
    ann, bob = world.start()
    ann.replies("pause")
    ann.replies("stop")
    assert bob.last.awaiting and "Bob is now the organiser" in bob.last.words
    assert bob.replies("extend 1h").kind != "error"


def test_the_hosts_pause_outlasts_the_organiser_whose_heir_can_end_it(world):
    ann, bob = world.start()
    with world.server.referee.transaction() as tx:
        host_command(tx, "friday", Request("PAUSE"))
    ann.replies("stop")
    assert world.table().game.status == "paused" and bob.replies("resume").awaiting


def test_a_successor_starts_with_a_clean_seat(make_world):
    world = make_world(limits={"away_days": 2, "talk_per_day": 1})
    ann, bob = world.start(grace=HOUR)
    bob.replies("away 9d")
    ann.replies("pass")
    world.miss_deadline()
    bob.replies("SAY my one message")
    ann.replies("replace Bob cy@example.com")
    bob.replies("yes")
    cy = world.player("Cy")
    cy.replies("yes")
    assert world.table().delays(Cause.GRACE, Cause.HOLIDAY) == []
    assert "allowance" not in cy.replies("away 2d").words and cy.replies("say hello").kind == "receipt"


def test_every_status_can_be_reached_and_every_open_one_can_be_left():
    assert {Status.LOBBY, *TRANSITIONS.values()} == set(Status)
    assert {status for status, _ in TRANSITIONS} == set(OPEN)
