"""Finds the tuned bot's weights by self-play: `python -m tools.bots.tuning [ROUNDS]`.

A challenger with slightly changed weights meets two copies of the champion and two greedy bots, on the same seeds
as the champion in its place. It takes over if it wins more.
"""

import sys
from dataclasses import asdict
from random import Random

from pbem.bots import BOTS, Bot
from pbem.bots.tournament import tournament
from pbem.bots.tuned import TUNED, Weights, tuned_orders
from pbem.engine.rules import DEFAULT_RULES

_STEP = Weights(future=0.12, growth=0.3, cash=0.02, presidency=50, spite=0.3, bid=0.03)
_GAMES = 300


def _bot(weights: Weights) -> Bot:
    return lambda view, _: tuned_orders(view, weights)


def _score(entrant: Weights, champion: Weights, seed: str) -> float:
    field = [_bot(entrant), _bot(champion), BOTS["greedy"], _bot(champion), BOTS["greedy"]]
    return sum(result.wins[0] for result in tournament(DEFAULT_RULES, field, _GAMES, seed)) / _GAMES


def tune(rounds: int) -> None:
    chance, champion = Random(0), TUNED
    for number in range(rounds):
        changed = {k: round(max(0, v + chance.gauss(0, getattr(_STEP, k))), 3) for k, v in asdict(champion).items()}
        challenger, seed = Weights(**changed), f"tuning/{number}"
        if _score(challenger, champion, seed) > _score(champion, champion, seed) + 0.02:
            champion = challenger
            print(number, champion, flush=True)


if __name__ == "__main__":
    tune(int(sys.argv[1]) if len(sys.argv) > 1 else 40)
