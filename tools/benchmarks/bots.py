"""The engine and the bots."""

import json
import time
from random import Random
from statistics import fmean

from pbem.bots import BOTS
from pbem.bots.advice import advise
from pbem.bots.tournament import play_game, tournament
from pbem.engine.orders import Bid
from pbem.engine.record import parse_record, replay
from pbem.engine.rules import DEFAULT_RULES
from pbem.reports.news import chapters
from pbem.server import collect_garbage_seldom
from tools.benchmarks.timing import seconds


def engine():
    chance = Random(1)
    games = [play_game(chance.randbytes(32), DEFAULT_RULES, [BOTS["tuned"]] * 5)[0] for _ in range(50)]
    texts = [json.dumps(game.as_json()) for game in games]
    each = seconds(lambda: [replay(parse_record(json.loads(text))) for text in texts], 9) / len(texts)
    yield "parsing and replaying a five-player record", 1000 * each, "ms", 1000 / 300


def wins(player, rival, games=1000, together=False, seeds="benchmark"):
    """In percent. Nothing is tuned on these seeds."""
    results = tournament(DEFAULT_RULES, [player, *[BOTS[rival]] * 4], games, seeds, together)
    return 100 * fmean(each.wins[0] for each in results)


def timed(bot, times):
    def play(view, chance):
        began = time.process_time()
        orders = bot(view, chance)
        times.append(1000 * (time.process_time() - began))
        return orders

    return play


def bots():
    collect_garbage_seldom()  # as `pbem serve` does
    for name, rival, floor in (("easy", "random", 60), ("tuned", "random", 90), ("tuned", "greedy", 40)):
        yield f"games that {name} loses to four {rival}", 100 - wins(BOTS[name], rival), "%", 100 - floor
    times = []
    yield "games that hard loses to four tuned", 100 - wins(timed(BOTS["hard"], times), "tuned"), "%", 50
    yield f"the slowest of its {len(times):,} decisions", max(times), "ms of CPU", 50
    for name in ("tuned", "hard"):
        times = []
        for together in (False, True):
            for game in range(10):
                play_game(Random(game).randbytes(32), DEFAULT_RULES, [timed(BOTS[name], times)] * 12, together)
        yield f"the slowest of {len(times):,} decisions of {name} with 12 players", max(times), "ms of CPU", 50


def wasted_turns(players, games=200, seeds="wasted turns"):
    """The percentage of the first button's market turns, at the `together` pace, with an order that does nothing."""
    chance, wasted = Random(seeds), []
    for _ in range(games):
        game = replay(play_game(chance.randbytes(32), DEFAULT_RULES, players, together=True)[0])
        turns = [turn for year in chapters(game.happenings, game.states[-1].board) if year.year for turn in year.turns]
        wasted += [any(not stop.done for stop in turn.stops) for turn in turns if players[turn.seat] is BOTS["button"]]
    return 100 * fmean(wasted)


def buttons():
    times = []
    for together in (False, True):
        for others_first in (False, True):
            button = timed(lambda view, _, limits=others_first: advise(view, others_first=limits)[0].orders, times)
            case = f"{'together' if together else 'turn'} pace, {'with' if others_first else 'no'} limits"
            won = wins(button, "tuned", together=together, seeds="buttons")
            yield f"the first button wins against four tuned, {case}", won, "%", 30
            yield "  and loses", 100 - won, "%", 88
            yield "  and loses to four easy", 100 - wins(button, "easy", together=together, seeds="buttons"), "%", 65
    for rival in ("button", "tuned", "hard", "easy"):
        wasted = wasted_turns([BOTS["button"], *[BOTS[rival]] * 4])
        yield f"its together turns with an order that does nothing, against {rival}", wasted, "%", 25
    yield "working out the buttons, on average", fmean(times), "ms of CPU", 2


def fixed_bids():
    for amounts in ((50,), (500, 300, 100), (1000, 50), (1000, 600, 400, 200), (1000, 800, 600, 350), (1500, 900, 50)):

        def player(view, chance, amounts=amounts):
            return [Bid(amounts)] if view.board.step == "1-auction" else BOTS["hard"](view, chance)

        yield f"hard wins against four hard with {Bid(amounts)}", wins(player, "hard", 200), "%", 27


BENCHMARKS = [engine, bots, buttons, fixed_bids]
