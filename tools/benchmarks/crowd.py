"""A database with many running games: one is played to its third auction, and its rows are copied."""

import hashlib
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from pbem.reading.message import tokens
from tests.support.clients import CLIENTS, mail_of
from tests.support.world import World

NAMES = ("Ann", "Bob", "Cy", "Dev", "Emi")
SHAPES = {"one line": lambda new, sent: mail_of(new), "Gmail reply": CLIENTS["gmail"]}


def _token(number, address):
    digest = hashlib.sha256(f"{number} {address}".encode()).digest()
    return tokens.PREFIX + "".join(tokens.ALPHABET[byte % 32] for byte in digest[: tokens.LENGTH])


def copy_rows(database, table, **changed):
    """Once for each number `n` in the table `copies`."""
    names = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
    values = ", ".join(changed.get(name, f'"{name}"') for name in names)
    database.execute(f"INSERT INTO {table} SELECT {values} FROM copies, {table} ORDER BY n")


class Crowd:
    def __init__(self, folder, games):
        self.games = games
        with World(folder / "pbem-data", start=datetime.now(UTC)) as world:
            players = world.start(" ".join(NAMES), pace="together")
            world.play(players, until="3-auction")
        self.reports = [player.last for player in players]
        self.report = self.reports[0]
        with closing(sqlite3.connect(world.config.database)) as database, database:
            database.create_function("token_for", 2, _token)
            database.execute("CREATE TEMP TABLE copies (n)")
            database.executemany("INSERT INTO copies VALUES (?)", [(n,) for n in range(2, games + 1)])
            own = "n || address"
            copy_rows(
                database, "game", id="n", key="'game' || n", name="'game' || n", seed="lower(hex(randomblob(32)))"
            )
            copy_rows(database, "member", id="NULL", game_id="n", address=own)
            copy_rows(database, "person", address=own)
            copy_rows(database, "token", token="token_for(n, token)", address=own, game_id="n")
            copy_rows(database, "outgoing", id="NULL", recipient="n || recipient", raw="NULL")
            copy_rows(database, "incoming", id="NULL", fingerprint="lower(hex(randomblob(16)))", raw="NULL")

    def order(self, chance, serial, shape):
        """A recipient and a bid for a random game."""
        number = chance.randint(2, self.games)
        recipient = f"dividends+{_token(number, self.report.token)}@example.org"
        head = f"Message-ID: <{serial}.{len(shape)}@example.com>\r\n".encode()
        mail = SHAPES[shape]("bid 50", self.report)  # the minimum, as a copy may have no cash
        mail = mail.replace(b"[friday]", f"[game{number}]".encode())
        return recipient, head + mail.replace(b"<ann@", f"<{number}ann@".encode(), 1)
