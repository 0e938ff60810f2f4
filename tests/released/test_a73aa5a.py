"""Games that a73aa5a stored play on, by replies to the mails that it sent. It last ran on 3 March at 16:00."""

import tarfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from pbem.engine.record import replay
from pbem.referee.schedule.holidays import days_left
from tests.support.mails import Sent, league

TOLD = {"holiday": "08 12", "paused": "05 12", "undone": "05 12", "final": "05 12", "grace": "04 02"}


@pytest.fixture
def world(make_world, tmp_path):
    with tarfile.open(Path(__file__).parent / "a73aa5a.tar.gz") as archive:
        archive.extractall(tmp_path / "old", filter="data")
    world = make_world(data_dir=str(tmp_path / "old"), organisers=["*"], start=datetime(2026, 3, 3, 16, tzinfo=UTC))
    world.sent += [Sent(path.read_bytes()) for path in (tmp_path / "old/mails").iterdir()]
    world.run()
    return world


def people(world, names):
    return [world.player(name) for name in names.split()]


def due(world, game):
    return f"{world.table(game).game.deadline_at:%d %H}"


def test_every_deadline_is_the_one_that_was_told(world):
    for player in people(world, "Dev Femi Hana Kai Nia"):
        player.replies("status")
    assert {game: due(world, game) for game in TOLD} == TOLD


def test_holidays_hold_and_their_days_stay_spent(world):
    emi = world.player("Emi")
    with world.server.referee.reading() as tx:
        table = world.table("holiday")
        assert days_left(tx, table, table.players[1]) == timedelta(days=14 - 5 - 3)
    assert "takes the place" in emi.replies("away from 21 March until 21 March").words
    world.wait(days=4)
    assert emi.replies("bid 200").step == "1-market"


def test_a_pause_keeps_the_time_that_was_left_and_the_waiting_orders(world):
    femi, gus = people(world, "Femi Gus")
    world.wait(days=3)
    femi.replies("resume\nbid 60")
    assert world.table("paused").game.deadline_at == world.clock() + timedelta(hours=45)
    gus.replies("ready")
    assert world.table("paused").record.as_json()["steps"][0]["orders"] == [["BID 60"], ["BID 90"]]


def test_a_pause_that_nobody_ends_runs_out(world):
    world.wait(days=30)
    assert world.table("paused").game.status == "running"


def test_the_deadline_that_an_undo_put_off_is_kept(world):
    world.player("Hana").replies("pass")
    assert due(world, "undone") == "10 12"


def test_a_grace_is_not_given_twice(world):
    world.miss_deadline("grace")
    assert world.table("grace").step == "1-market"


def test_in_a_final_round_that_has_begun_everyone_still_has_a_turn(world):
    _, lena, max_ = players = people(world, "Kai Lena Max")
    world.miss_deadline("final")
    assert world.awaited(players, "final") == [max_] and max_.last.awaiting
    max_.replies("pass")
    assert lena.replies("pass").step == "over" and [each.missed for each in world.table("final").players] == [1, 0, 0]
    assert replay(world.table("final").record).states[-1].board == world.table("final").board


def test_cooling_orders_run_and_open_questions_can_be_answered(world):
    assert world.player("Tess").replies("yes").step == "1-auction"
    world.player("Rex").replies("yes")
    world.wait(hours=1)
    assert world.table("questions").record.as_json()["steps"][0]["orders"] == [["BID 120"], ["BID 70"]]


def test_the_league_has_its_games_and_its_order(world):
    table = league(world.player("Bob").replies("SCORES"))
    assert [(name, *row[:2]) for name, row in table.items()] == [("Ann", 1, 1), ("Cy", 1, 0), ("Bob", 1, 0)]
