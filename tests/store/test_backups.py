import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import pytest

from pbem.store import marks
from pbem.store.backups import restore
from pbem.store.database import StoreError, daily_backups
from pbem.store.health import health
from pbem.store.tables import Alert, Incoming, Outgoing
from tests.support.servers import Monitor

DATABASE = Path("pbem-data/pbem.sqlite")


@pytest.fixture
def open_world(make_world, tmp_path):
    return lambda **config: make_world(data_dir=str(tmp_path / "pbem-data"), **config)


def damage(path):
    """Zeroes the first page of a table that the server's start does not read."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'token'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))


def days(world):
    return [path.stem[-2:] for path in daily_backups(world.config.database)]


@pytest.mark.parametrize("harm", [damage, lambda path: path.write_bytes(b""), lambda path: path.write_text("x" * 999)])
def test_a_damaged_database_is_not_copied_over_a_good_backup(pbem, open_world, harm):
    with open_world() as world:
        world.start()
    pbem("backup", "copy.sqlite")
    good = Path("copy.sqlite").read_bytes()
    harm(DATABASE)
    assert any(word in pbem("backup", "copy.sqlite", fails=True) for word in ("is damaged", "is empty"))
    assert Path("copy.sqlite").read_bytes() == good and not list(Path().glob("*partial*"))
    pbem("restore", "copy.sqlite")
    assert "friday" in pbem("game", "list")


def test_the_server_keeps_the_last_daily_backups_and_a_damaged_database_pushes_none_out(open_world):
    with open_world(keep_backups=2) as world:
        world.start()
        for _ in range(3):
            world.clock.time += timedelta(days=1)
            world.server.once()
        assert days(world) == ["05", "06"]
    damage(world.config.database)
    world = open_world(keep_backups=2, start=world.clock() + timedelta(days=1))
    world.server.housekeeping.tidy()
    assert days(world) == ["05", "06"] and "is damaged" in world.rows(Alert)[0].text
    with world.server.database.reading() as session:
        assert "backup failed" in str(health(session, world.clock(), running=True, polls=False).problems)


def test_backups_dated_by_a_clock_that_was_ahead_are_the_first_to_go(open_world):
    world = open_world(keep_backups=2)
    for step in (0, 20, -19):
        world.clock.time += timedelta(days=step)
        world.server.housekeeping.tidy()
    assert days(world) == ["03", "04"]


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(b"")], ids=["missing", "empty"])
def test_a_database_cut_to_nothing_is_not_served_as_new(pbem, open_world, harm):
    with open_world() as world:
        world.start()
        world.server.once()
    harm(DATABASE)
    with pytest.raises(StoreError, match="pbem restore"):
        open_world()
    pbem("restore", pbem("status", fails=True).split("`")[1].split()[-1])
    assert open_world().table().step == "1-auction"


def test_a_restore_leaves_its_mark_and_sends_no_mail_that_has_left_since(pbem, open_world):
    with open_world() as world:
        ann, _ = world.start()
        world.clock.time += timedelta(hours=1)
        world.store(ann.draft("bid 100", ann.last))
        world.server.work(world.clock())
        pbem("backup", "copy.sqlite")
        assert [mail.kind for mail in world.run()] == ["receipt"]
    now = world.clock() + timedelta(days=1)
    restore(Path("copy.sqlite"), DATABASE, now)
    restored = open_world(start=now)
    with restored.server.database.reading() as session:
        assert marks.get_time(session, marks.RESTORED_TO) == world.clock()
    assert {mail.state for mail in restored.rows(Outgoing)} == {"sent"}


def test_after_a_restore_the_mailbox_is_read_again_from_where_the_backup_ends(pbem, open_world, dovecot):
    with open_world(imap=dovecot.settings) as world:
        for player in world.start():
            pbem("backup", "copy.sqlite")
            dovecot.append(player.draft("bid 100", player.last), world.clock())
            world.server.poller.poll()
            world.run()
    pbem("restore", "copy.sqlite")
    world = open_world(imap=dovecot.settings)
    assert (len(world.rows(Incoming)), world.server.poller.poll()) == (1, 1)


def test_pruning_gives_space_back(open_world):
    world = open_world(keep_backups=0)
    world.store(Random(1).randbytes(5_000_000), state="done")
    world.clock.time += timedelta(days=31)
    world.server.once()
    assert sum(path.stat().st_size for path in world.config.data.glob("pbem.sqlite*")) < 500_000


def test_forgetting_reaches_the_daily_backups_and_replaced_databases_and_holds_after_a_restore(pbem, open_world):
    with open_world() as world:
        ann, bob = world.start()
        bob.replies("SAY a rare remark")
        world.server.once()
    pbem("backup", "own.sqlite")
    pbem("restore", "own.sqlite")
    pbem("player", "forget", bob.address)
    stored = b"".join(path.read_bytes() for path in DATABASE.parent.rglob("*") if path.is_file())
    assert bob.address.encode() not in stored and b"rare remark" not in stored and ann.address.encode() in stored
    for backup in (daily_backups(DATABASE)[0], "own.sqlite"):
        pbem("restore", backup)
        with open_world(start=datetime.now(UTC)) as world:
            assert {mail.to for mail in world.run()} == {ann.address}
            assert [player.address for player in world.table().players] == [ann.address, None]


def test_forgetting_names_a_backup_that_it_cannot_change_and_still_changes_the_others(pbem, open_world):
    with open_world() as world:
        _, bob = world.start()
        for _ in range(2):
            world.server.housekeeping.tidy()
            world.clock.time += timedelta(days=1)
    broken, sound = daily_backups(DATABASE)
    damage(broken)
    assert broken.name in pbem("player", "forget", bob.address, fails=True)
    assert bob.address.encode() not in sound.read_bytes()


def test_a_damaged_list_of_withdrawals_stops_a_restore_and_nothing_is_changed(pbem, open_world):
    with open_world() as world:
        world.start()
    pbem("backup", "copy.sqlite")
    DATABASE.with_name("withdrawals.json").write_text("[[")
    assert "withdrawals.json is damaged" in pbem("restore", "copy.sqlite", fails=True)
    assert not list(DATABASE.parent.glob("before-restore*"))


def test_the_heartbeat_is_often_enough_for_a_monitor_that_waits_a_minute(open_world):
    with Monitor() as monitor:
        world = open_world(heartbeat_url=monitor.url)
        for _ in range(4):
            world.server.housekeeping.report()
            world.clock.time += timedelta(seconds=45)
        assert monitor.fetched == 4


@pytest.mark.parametrize("name", ["notes.txt", "pbem-data/withdrawals.json"])
def test_a_backup_overwrites_no_other_file(pbem, open_world, name):
    open_world()
    Path(name).write_text("[]")
    assert "is there already" in pbem("backup", name, fails=True) and Path(name).read_text() == "[]"


@pytest.mark.parametrize(("path", "cause"), [(DATABASE, "the database itself"), (DATABASE.parent, "is no file")])
def test_neither_the_database_itself_nor_a_folder_is_restored(pbem, open_world, path, cause):
    open_world().__exit__()
    assert cause in pbem("restore", path, fails=True)


def test_the_doctor_finds_a_damaged_database(pbem, open_world):
    with open_world() as world:
        world.start()
    with DATABASE.open("r+b") as file:
        file.seek(4096)
        file.write(Random(1).randbytes(40_000))
    assert "pbem restore" in pbem("doctor", fails=True)
