"""The server as a whole: outages, wrong clocks, the heartbeat, and a mail that kills it."""

import subprocess
import sys
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest

from pbem.engine.rules import DEFAULT_RULES
from pbem.referee.admin.hosting import Setup, start_game
from pbem.store import marks
from pbem.store.tables import Alert, Incoming, Outgoing
from pbem.transport.account import Unavailable
from tests.support.servers import Monitor, eventually

YEAR = timedelta(days=365)


@pytest.fixture
def open_world(make_world, tmp_path):
    return lambda **config: make_world(data_dir=str(tmp_path / "pbem-data"), **config)


def test_serving_once_without_listening_leaves_the_outage_standing(open_world):
    with open_world(listen={"port": 0}) as world:
        world.start()
        world.clock.time += timedelta(hours=38)
        world.server.once()
        world.clock.time += timedelta(days=5)
        world.server.once()
    world = open_world(listen={"port": 0}, start=world.clock())
    world.server.start()
    eventually(lambda: world.table().game.deadline_at == world.clock() + timedelta(hours=10), seconds=10)
    assert world.table().step == "1-auction"


@pytest.mark.parametrize("trouble", ["login", "451 4.3.0 Later", "the daily cap"])
def test_mail_flows_at_once_when_a_clock_that_was_ahead_is_put_right(make_world, relay, trouble):
    world, password = make_world(smtp=relay.settings | {"per_day": 2}), relay.password
    world.clock.time += YEAR
    if trouble == "login":
        relay.password = "changed"
    elif trouble[0] == "4":
        relay.replies["DATA"] = trouble
    world.start("Ann Bob Cy" if "cap" in trouble else "Ann Bob")
    assert world.rows(Outgoing, Outgoing.state == "queued")
    relay.password, relay.replies = password, {}
    world.clock.time -= YEAR
    world.server.sender.send_due()
    assert world.rows(Outgoing, Outgoing.state == "queued") == []


def test_no_time_of_mail_stays_in_the_future_once_the_clock_is_put_right(open_world):
    with open_world() as world:
        right = world.clock()
        world.clock.time += YEAR
        ann, _ = world.start()
        ann.replies("bid 100")
        world.server.once()
    world = open_world(start=right)
    world.server.once()
    times = [*(row.done_at for row in world.rows(Outgoing)), *(row.arrived_at for row in world.rows(Incoming))]
    assert set(times) == {right}


def test_limits_and_alerts_begin_afresh_when_the_clock_is_set_back(world):
    with world.server.database.transaction() as session:
        for now in (world.clock() + YEAR, world.clock()):
            assert marks.spend(session, "key", now, 1, timedelta(days=1))
            marks.alert(session, "key", "text", now)
    assert len(world.rows(Alert)) == 2


def test_a_poll_under_a_clock_that_was_ahead_lets_no_deadline_pass(make_world, dovecot):
    world = make_world(imap=dovecot.settings)
    world.start()
    world.clock.time += YEAR
    world.server.poller.poll()
    world.clock.time -= YEAR - timedelta(days=3)
    world.server.work(world.server.poller.read_up_to)
    assert world.table().step == "1-auction"


def test_the_heartbeat_is_fetched_only_while_all_is_well(make_world, relay, caplog):
    with Monitor() as monitor:
        world = make_world(smtp=relay.settings, heartbeat_url=monitor.url)
        counts = []
        for replies in ({}, {"DATA": "554 No"}, {"DATA": "554 No"}, {}):
            relay.replies = replies
            world.start(game=f"game{len(counts)}")
            world.clock.time += timedelta(minutes=15)
            with suppress(Unavailable):
                world.server.once()
            counts.append(monitor.fetched)
        assert counts == [1, 1, 1, 2]
    world.clock.time += timedelta(minutes=15)
    world.server.once()
    assert "cannot fetch heartbeat_url" in caplog.text and "secret" not in caplog.text


def test_a_running_server_fetches_the_heartbeat(make_world):
    with Monitor() as monitor:
        make_world(listen={"port": 0}, heartbeat_url=monitor.url).server.start()
        assert eventually(lambda: monitor.fetched) == 1


KILLED_BY_EVES_MAIL = """
import os, signal
from pbem.cli import main
from pbem.referee import referee

take_in = referee.take_in
referee.take_in = lambda tx, row: os.kill(os.getpid(), signal.SIGKILL) if b"eve@" in row.raw else take_in(tx, row)
main()
"""


@pytest.mark.slow
def test_a_mail_that_gets_the_process_killed_is_set_aside_after_a_few_starts(open_world, pbem):
    with open_world() as world:
        ann, _ = world.start()
        for raw in (ann.draft("bid 100", ann.last), world.player("Eve").draft("help"), ann.draft("status", ann.last)):
            world.store(raw)
    command = [sys.executable, "-c", KILLED_BY_EVES_MAIL, "serve", "--once"]
    assert [subprocess.run(command, capture_output=True).returncode for _ in range(4)] == [-9, -9, -9, 0]
    assert [row.state for row in open_world().rows(Incoming)] == ["done", "failed", "done"]
    assert "died 3 times" in pbem("status", fails=True)
    pbem("mail", "dismiss", 2)
    assert "0 set aside" in pbem("status")


def test_a_game_made_in_an_empty_folder_is_said_to_be_on_a_new_server(pbem):
    players = ("--player", "ann@example.com", "--player", "bob@example.com")
    assert f"new, separate server in {Path.cwd()}" in pbem("game", "new", "friday", *players)
    assert "separate" not in pbem("game", "new", "monday", *players)


@pytest.mark.slow
def test_the_server_tells_the_organiser_of_a_player_whom_mail_does_not_reach(make_world, relay):
    relay.replies["bob@example.com"] = "550 5.1.1 No such user"
    world = make_world(smtp=relay.settings, listen={"port": 0})
    world.server.start()
    with world.server.referee.transaction() as tx:
        seats = [("Ann", "ann@example.com"), ("Bob", "bob@example.com")]
        start_game(tx, Setup("friday", seats, DEFAULT_RULES, timedelta(days=2)))
    (notice,) = eventually(lambda: [mail for mail in relay.received if mail.kind == "notice"], seconds=20)
    assert notice.to == "ann@example.com" and "Bob" in notice.words
