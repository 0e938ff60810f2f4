"""The engine and the bots."""

import json
import time
from random import Random

from pbem.bots import BOTS
from pbem.bots.tournament import play_game, tournament
from pbem.engine.record import parse_record, replay
from pbem.engine.rules import DEFAULT_RULES
from tests.benchmarks.timing import seconds


def engine():
    chance = Random(1)
    games = [play_game(chance.randbytes(32), DEFAULT_RULES, [BOTS["tuned"]] * 5)[0] for _ in range(50)]
    texts = [json.dumps(game.as_json()) for game in games]
    each = seconds(lambda: [replay(parse_record(json.loads(text))) for text in texts], 9) / len(texts)
    yield "parsing and replaying a five-player record", 1000 * each, "ms", 1000 / 300


def bots():
    times = []

    def timed(view, chance):
        began = time.perf_counter()
        orders = BOTS["tuned"](view, chance)
        times.append(time.perf_counter() - began)
        return orders

    for rival, floor in (("random", 90), ("greedy", 40)):
        results = tournament(DEFAULT_RULES, [timed, *[BOTS[rival]] * 4], 1000, "pbem")
        yield (
            f"games that the tuned bot loses to four {rival} ones",
            sum(1 - each.wins[0] for each in results) / 10,
            "%",
            100 - floor,
        )
    yield f"its slowest of {len(times):,} decisions", 1000 * max(times), "ms", 50


BENCHMARKS = [engine, bots]
