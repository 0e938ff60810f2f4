import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from pbem.store.database import Database, StoreError, connect, migrate
from pbem.store.tables import Incoming, Outgoing, Unreachable
from pbem.store.upkeep import prune
from tests.support.mails import compose

STORED = Path(__file__).parent / "stored"


def test_the_migrations_give_the_tables_of_the_code(tmp_path):
    with closing(Database(tmp_path / "new.sqlite")) as database, database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
    assert (tmp_path / "new.sqlite").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("revision", sorted(path.stem for path in STORED.glob("0*.sql")))
def test_a_game_stored_under_each_schema_plays_on_with_the_tokens_already_sent(make_world, tmp_path, revision):
    with closing(sqlite3.connect(tmp_path / "pbem.sqlite")) as connection:
        connection.executescript((STORED / f"{revision}.sql").read_text())
    world = make_world(data_dir=str(tmp_path))
    ann, bob = world.player("Ann"), world.player("Bob")
    world.deliver(compose(ann.address, "bid 200\n\nRef: pbemannannannannannann", world.clock()))
    assert (world.table().step, world.table().board.shares["OIL"]) == ("2-market", [2, 0])
    assert "Bob ($300), Ann ($50)" in ann.last.words
    assert ann.replies("extend 1h").kind != "error"
    world.play([ann, bob])


def test_facts_that_were_stored_twice_keep_their_meaning(make_world, tmp_path):
    path = tmp_path / "pbem.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((STORED / "0002.sql").read_text())
        migrate(engine := connect(path), "0007")
        engine.dispose()
        connection.executescript("""
            UPDATE person SET bounced = address = 'ann@example.com';
            INSERT INTO unreachable VALUES ('bob@example.com', 'over and done with', 0, 1);
            INSERT INTO incoming (id, arrived_at, state, too_large, needs_token, outcome)
            VALUES (99, 0, 'held', 0, 0, '');
            INSERT INTO heldmail SELECT 99, id FROM game;
            INSERT INTO outgoing (id, recipient, kind, game, urgent, state, attempts, created_at, next_try_at)
            SELECT 99, 'bob@example.com', 'report', name, 1, 'queued', 0, created_at, 0 FROM game;
        """)
    world = make_world(data_dir=str(tmp_path))
    assert [each.address for each in world.rows(Unreachable)] == ["ann@example.com"]
    assert [(mail.state, mail.game) for mail in world.rows(Incoming, Incoming.id == 99)] == [("postponed", "friday")]
    assert [mail.game_id for mail in world.rows(Outgoing, Outgoing.id == 99)] == [world.table().game.id]


def test_a_restore_by_the_release_before_is_acted_on_after_the_upgrade(make_world, tmp_path):
    path = tmp_path / "pbem.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((STORED / "0002.sql").read_text())
        migrate(engine := connect(path), "0006")
        engine.dispose()
        connection.executescript("""
            INSERT INTO mark VALUES ('restored', '2020-01-02T00:00:00+00:00 2020-01-01T00:00:00+00:00');
            UPDATE game SET restored_at = created_at;
        """)
    world = make_world(data_dir=str(tmp_path))
    assert sum("backup" in mail.words for mail in world.run()) == 2


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9999')", "newer release"),
        ("CREATE TABLE recipes (name)", "not a pbem database"),
    ],
)
def test_a_database_that_is_not_ours_to_open_is_refused_untouched(tmp_path, script, message):
    path = tmp_path / "pbem.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message):
        Database(path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_pruning_drops_old_bytes_and_still_knows_a_replay(world):
    ann, _ = world.start()
    mail = ann.draft("status", ann.last)
    world.deliver(mail)
    for days, is_kept in ((29, True), (31, False)):
        with world.server.database.transaction() as session:
            prune(session, world.clock() + timedelta(days=days), timedelta(days=30))
        assert {row.raw is not None for table in (Incoming, Outgoing) for row in world.rows(table)} == {is_kept}
    assert world.deliver(mail) == []
