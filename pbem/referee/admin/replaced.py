"""Reads the database that a restore has set aside. It may be missing, damaged, or from an earlier release."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pbem.store.database import read_only

_TOKENS = "SELECT game_id, token, address, step FROM token"
_PLAYERS = "SELECT game_id, address FROM member JOIN person USING (address) WHERE role = 'player' AND NOT stopped"


@dataclass
class ReplacedGame:
    name: str
    status: str
    token_key: str | None
    players: list[str] = field(default_factory=list)
    """The addresses of those who take mail."""
    tokens: list[tuple[str, str, str]] = field(default_factory=list)
    """Each with its address and its step."""


def replaced_games(database: Path, restored_at: datetime) -> dict[tuple[int, str], ReplacedGame]:
    """As much as can be read, by each game's id and seed."""
    games: dict[tuple[int, str], ReplacedGame] = {}
    for path in sorted(database.parent.glob(f"before-restore-{restored_at:%Y%m%d-%H%M%S}-*.sqlite"))[-1:]:
        with suppress(OSError, ValueError, KeyError, sqlite3.Error), closing(read_only(path)) as old:
            old.row_factory = sqlite3.Row
            for row in map(dict, old.execute("SELECT * FROM game")):
                key = bytes.fromhex(str(row.get("token_key", ""))).hex()
                games[row["id"], row["seed"]] = ReplacedGame(row["name"], row["status"], key)
            by_id = {game_id: game for (game_id, _), game in games.items()}
            for game_id, token, address, step in old.execute(_TOKENS):
                if game_id in by_id and str(token).isascii():
                    by_id[game_id].tokens.append((str(token), str(address), str(step)))
            for game_id, address in old.execute(_PLAYERS):
                by_id[game_id].players.append(address)
    return games
