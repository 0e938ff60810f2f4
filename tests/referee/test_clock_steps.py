"""The host's clock is wrong for a while, and is put right."""

from datetime import timedelta

import pytest
from sqlmodel import update

from pbem.referee.referee import Referee
from pbem.store.columns import Moment
from pbem.store.tables import Alert, Game, Member, Person, Token

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
AHEAD_BY_NATURE = {"deadline_at", "wake_at", "remind_at", "told_deadline"}


def step(world, by, *, restarts=False):
    referee = world.server.referee
    referee.run_upkeep()
    if restarts:
        referee = world.server.referee = Referee(referee.database, referee.policy, referee.composer, referee.now)
    world.clock.time += by
    referee.run_upkeep()
    world.run()


def stored_times(world):
    for table in (Game, Member, Person, Token):
        names = [column.name for column in table.__table__.columns if isinstance(column.type, Moment)]
        yield from ((name, at) for row in world.rows(table) for name in names if (at := getattr(row, name)))


def misses(world):
    return [player.missed for player in world.table().players]


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("by", [3 * DAY, 400 * DAY])
def test_after_a_clock_that_was_ahead_no_time_is_left_in_the_future(world, by, restarts):
    ann, bob = world.start()
    step(world, by)
    ann.replies("buy 1 oil\nwait\nsay Hello")
    bob.replies("away 3d")
    step(world, -by, restarts=restarts)
    for name, at in stored_times(world):
        assert at <= world.clock() + (3 * DAY if name in AHEAD_BY_NATURE else timedelta()), name
    assert world.table().game.deadline_at >= world.clock() + 2 * DAY and misses(world) == [0, 0]
    assert all("deadline has moved" in player.last.words for player in world.awaited([ann, bob]))
    world.wait(minutes=1)
    ann.replies("buy 2 oil")
    assert world.orders_of(ann)[1] == "BUY 2 OIL"
    assert "reminder" in [mail.kind for mail in world.wait(days=2.9)]


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("by", [10 * HOUR, 3 * DAY, 20_000 * DAY])
def test_after_a_clock_that_was_behind_everyone_has_their_whole_time(world, by, restarts):
    ann, bob = world.start()
    created_at = world.table().game.created_at
    ann.replies("bid 100\nquiet off")
    step(world, -by)
    world.wait(minutes=1)
    ann.replies("bid 200")
    assert world.orders_of(ann)[0] == "BID 200"
    bob.replies("bid 100")
    step(world, by, restarts=restarts)
    game = world.table().game
    assert world.clock() + 2 * DAY <= game.deadline_at <= world.clock() + 3 * DAY and game.created_at == created_at
    world.wait(hours=47.9)
    assert misses(world) == [0, 0]


def test_a_holiday_outlasts_a_clock_that_was_behind(world):
    _, bob = world.start()
    bob.replies("away until 10 March")
    before = world.table()
    step(world, -365 * DAY)
    step(world, 365 * DAY)
    after = world.table()
    assert (after.game.deadline_at, after.game.delays) == (before.game.deadline_at, before.game.delays)


def test_a_steady_clock_shows_a_step_ahead_before_anyone_forfeits(world):
    ann, _ = world.start()
    ann.replies("bid 100")
    due, world.server.referee.steady = world.table().game.deadline_at, lambda: 0
    step(world, 3 * DAY)
    assert (world.table().step, world.table().game.deadline_at) == ("1-auction", due + 3 * DAY)
    step(world, -3 * DAY)
    assert (world.table().step, world.table().game.deadline_at) == ("1-auction", due)
    assert all("clock was set" in alert.text for alert in world.rows(Alert)) and world.rows(Alert)


def test_a_small_step_back_takes_no_time_from_a_deadline(world):
    ann, _ = world.start()
    due = world.table().game.deadline_at
    step(world, -HOUR)
    assert world.table().game.deadline_at == due and len(ann.mails) == 1


def test_a_broken_game_does_not_keep_the_others_from_being_mended(world):
    players = world.start(game="broken")
    world.start(players)
    with world.server.database.transaction() as session:
        session.exec(update(Game).where(Game.name == "broken").values(steps="[[[", wake_at=None))
    step(world, -30 * DAY)
    assert world.table().game.deadline_at == world.clock() + 2 * DAY
    assert any("upkeep of broken failed" in alert.text for alert in world.rows(Alert))


@pytest.mark.parametrize("command", ["undo", "extend 1d", "pause", "deadline 2h", "away 1d"])
def test_nothing_that_was_said_under_a_clock_a_year_ahead_holds_the_game_for_a_year(world, command):
    ann, bob = world.start()
    ann.replies("bid 300\nbuy 1 oil" if command == "undo" else "bid 300")
    bob.replies("bid 100")
    step(world, 365 * DAY)
    assert ann.replies(command).kind != "error"
    step(world, -365 * DAY)
    world.wait(minutes=1)
    assert ann.replies("resume\npass" if command == "pause" else "pass").kind != "error"
    assert bob.last.awaiting and world.table().game.deadline_at <= world.clock() + 3 * DAY
