"""Seeded games between bots, with the seats rotated."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from pbem.bots import Bot
from pbem.engine.orders import Order
from pbem.engine.play import play_step, play_turn, start
from pbem.engine.record import Record, Step
from pbem.engine.rules import Rules
from pbem.engine.state import Board


@dataclass(frozen=True, slots=True)
class Result:
    """One game, by entrant. A shared win counts as a fraction."""

    wins: list[float]
    cash: list[int]


def play_game(seed: bytes, rules: Rules, bots: Sequence[Bot], together: bool = False) -> tuple[Record, Board]:
    """Play at the `turn` pace, or with `together`, at the pace where all decide before any order runs."""
    chance = Random(seed)
    state, _ = start(seed, rules, len(bots))
    steps = []
    while state.board.phase != "over":
        step = state.board.step
        orders: list[list[Order]] = [[] for _ in bots]
        if together or state.board.phase == "auction":
            orders = [bot(state.view(seat), chance) for seat, bot in enumerate(bots)]
            state, _ = play_step(state, orders)
        else:
            for seat in state.board.order:
                orders[seat] = bots[seat](state.view(seat), chance)
                state, _ = play_turn(state, orders[seat])
        steps.append(Step(step, tuple(map(tuple, orders))))
    names = tuple(f"Bot {seat + 1}" for seat in state.board.seats)
    return Record(seed, rules, names, tuple(steps), pace="together" if together else "turn"), state.board


def tournament(
    rules: Rules, entrants: Sequence[Bot], games: int, seed: str, together: bool = False
) -> Iterator[Result]:
    size = len(entrants)
    for game in range(games):
        seated = [entrants[(seat - game) % size] for seat in range(size)]
        _, board = play_game(hashlib.sha256(f"{seed}/{game}".encode()).digest(), rules, seated, together)
        seats = [(entrant + game) % size for entrant in range(size)]
        wins = [(seat in board.winners) / len(board.winners) for seat in seats]
        yield Result(wins, [board.cash[seat] for seat in seats])
