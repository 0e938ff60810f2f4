"""What the league costs on a young server and on an old one. The same five people have played every game."""

import sqlite3
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from pbem.engine.rules import Rules
from tests.support.world import World
from tools.benchmarks.crowd import NAMES, copy_rows

_TIMES = 15


def league():
    with TemporaryDirectory() as folder, _played(folder, 100) as few, _played(folder, 10_000) as many:
        rounds = [[_costs(world, f"game-{n}") for world in (few, many)] for n in range(_TIMES)]
    for at, what in enumerate(("a game's end", "SCORES")):
        small, large = (median(each[size][at] for each in rounds[1:]) for size in (0, 1))
        yield f"{what}, 100 finished games", 1000 * small, "ms", None
        yield f"{what}, 10,000 finished games", large / small, "times that", 1.5
    yield "the first game's end after an upgrade, 10,000 finished games", rounds[0][1][0], "s", None


def _played(folder, games):
    folder = Path(folder) / str(games)
    with World(folder) as world:
        _costs(world, "first")
    with closing(sqlite3.connect(world.config.database)) as database, database:
        database.execute("CREATE TEMP TABLE copies (n)")
        database.executemany("INSERT INTO copies VALUES (?)", [(n,) for n in range(2, games + 1)])
        copy_rows(database, "game", id="n", key="'old' || n", name="'old' || n")
        copy_rows(database, "member", id=f"id + n * {len(NAMES)}", game_id="n")
        copy_rows(database, "placing", member_id=f"member_id + n * {len(NAMES)}")
        database.execute("DELETE FROM score")
    return World(folder, start=world.clock())


def _costs(world, game):
    """Processor seconds for the last order of a new game, and for SCORES."""
    players = world.start(" ".join(NAMES), game, Rules(years=1), pace="together")
    while world.table(game).step != "over":
        last_order = _cost(world.awaited(players, game)[0], "pass")
    world.clock.time += timedelta(hours=1)
    return last_order, _cost(players[0], "scores")


def _cost(player, text):
    world = player.world
    world.store(player.draft(text, player.last))
    began = time.process_time()
    world.server.work(world.clock())
    seconds = time.process_time() - began
    world.run()
    return seconds


BENCHMARKS = [league]
