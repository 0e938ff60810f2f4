"""Takes what a restore need not lose from the database that it replaces, which may be damaged in part."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from sqlmodel import SQLModel

from pbem.store import marks
from pbem.store.withdrawals import Kind, digest

LOST = "lost "
"""Before a token's step, so that it never equals the open one, and orders that come with it need a YES."""

_IS_SAME = "(own.name, own.seed, own.created_at) = (was.name, was.seed, was.created_at)"
_SAME = f"SELECT was.id FROM old.game AS was JOIN main.game AS own ON {_IS_SAME}"
_NEW = "SELECT id FROM new_game"
_NEW_PLAYERS = f"SELECT address FROM old.member WHERE game_id IN ({_NEW})"
_ROWS_OF_NEW_GAMES = {
    "game": f"id IN ({_NEW})",
    "member": f"game_id IN ({_NEW})",
    "person": f"address IN ({_NEW_PLAYERS})",
    "unreachable": f"address IN ({_NEW_PLAYERS})",
    "token": f"game_id IN ({_NEW})",
    "bulletin": f"game_id IN ({_NEW})",
    "outgoing": f"game_id IN ({_NEW})",
    "incoming": "arrived_at >= (SELECT coalesce(max(arrived_at), 0) FROM main.incoming) AND (state = 'new'"
    f" OR state = 'done' AND (game IN (SELECT name FROM new_game) OR game IS NULL AND sender IN ({_NEW_PLAYERS})))",
}
"""Mail that they have had is kept so that it does not run twice, and mail that waits is kept as it may be theirs."""
_IDS = {
    "game": ("game_id", "rematch_id"),
    "member": ("author_id", "only_for_id"),
    "outgoing": ("prompt_id",),
    "incoming": (),
}
"""For each table whose rows may get new ids, the columns that refer to them."""
_FREE_THE_NAMES = (
    "UPDATE main.game SET key = key || '-' || id, name = name || '-' || id WHERE key IN (SELECT key FROM new_game)"
)
_LINK_REMATCHES = (
    "UPDATE main.game AS own SET rematch_id = was.rematch_id + ? FROM old.game AS was"
    f" WHERE {_IS_SAME} AND was.rematch_id IN ({_NEW})"
)

_OTHER_FACTS = (
    # Mail that the backup holds as queued may have left since.
    "UPDATE main.outgoing AS own SET state = was.state, done_at = was.done_at FROM old.outgoing AS was"
    " WHERE own.state = 'queued' AND was.state = 'sent'"
    " AND (own.id, own.recipient, own.created_at) = (was.id, was.recipient, was.created_at)",
    # A backup from before tokens were signed has the wrong key, and a token from then tells nothing by itself.
    f"INSERT OR IGNORE INTO main.token (token, address, game_id, step) SELECT token, address, own.id, '{LOST}' || step"
    f" FROM old.token JOIN old.game AS was ON was.id = game_id JOIN main.game AS own ON {_IS_SAME}"
    " WHERE own.token_key != was.token_key AND address IN (SELECT address FROM main.member WHERE game_id = own.id)",
    f"UPDATE main.game AS own SET token_key = was.token_key FROM old.game AS was WHERE {_IS_SAME}",
    f"REPLACE INTO main.mark SELECT '{marks.ENDED_SINCE_BACKUP}', json_group_array(name) FROM old.game"
    f" WHERE status = 'over' AND id IN ({_SAME})",
    "INSERT INTO main.withdrawal (kind, who, detail, at, is_due) SELECT kind, who, detail, at, 1 FROM old.withdrawal"
    " EXCEPT SELECT kind, who, detail, at, 1 FROM main.withdrawal",
    # A STOP from before withdrawals were recorded.
    f"INSERT INTO main.withdrawal (kind, who, detail, at, is_due) SELECT '{Kind.STOPPED}', digest(address), '',"
    " (SELECT coalesce(max(arrived_at), 0) FROM old.incoming), 1 FROM old.person WHERE stopped"
    f" AND digest(address) NOT IN (SELECT who FROM main.withdrawal WHERE kind = '{Kind.STOPPED}')",
    "DELETE FROM main.score",
)


def take_over(restored: Path, replaced: Path) -> None:
    """Both have today's schema. Whatever cannot be read is left out."""
    with closing(sqlite3.connect(restored)) as connection:
        connection.create_function("digest", 1, digest)
        connection.execute("ATTACH ? AS old", (str(replaced),))
        for statement in _OTHER_FACTS:
            with suppress(sqlite3.DatabaseError), connection:
                connection.execute(statement)
        with suppress(sqlite3.DatabaseError), connection:
            _keep_new_games(connection)


def _keep_new_games(connection: sqlite3.Connection) -> None:
    """A game is kept if its row and its members can be read. It plays on without the rest."""
    connection.execute(f"CREATE TEMP TABLE new_game AS SELECT id, key, name FROM old.game WHERE id NOT IN ({_SAME})")
    shifts: dict[str, int] = {}
    for table, columns in _IDS.items():
        with suppress(sqlite3.DatabaseError):
            overlap = f"SELECT (SELECT max(id) FROM main.{table}) + 1 - min(id) FROM old.{table}"
            (shift,) = connection.execute(f"{overlap} WHERE {_ROWS_OF_NEW_GAMES[table]}").fetchone()
            shifts |= dict.fromkeys((f"{table}.id", *columns), max(0, shift or 0))
    connection.execute(_FREE_THE_NAMES)
    _copy_rows(connection, "game", shifts)
    _copy_rows(connection, "member", shifts)
    connection.execute(_LINK_REMATCHES, (shifts["game_id"],))
    connection.commit()
    for table in _ROWS_OF_NEW_GAMES.keys() - {"game", "member"}:
        with suppress(sqlite3.DatabaseError), connection:
            _copy_rows(connection, table, shifts)


def _copy_rows(connection: sqlite3.Connection, table: str, shifts: dict[str, int]) -> None:
    names = SQLModel.metadata.tables[table].columns.keys()
    moved = {name: shifts.get(f"{table}.{name}") or shifts.get(name) for name in names}
    values = ", ".join(f"{name} + {by}" if by else name for name, by in moved.items())
    rows = f"SELECT {values} FROM old.{table} WHERE {_ROWS_OF_NEW_GAMES[table]}"
    connection.execute(f"INSERT OR REPLACE INTO main.{table} ({', '.join(names)}) {rows}")
