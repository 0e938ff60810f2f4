"""Learns the hard bot's values in self-play, and writes learnt.json: `python -m tools.bots.training [GAMES]`.

For each table size, bots play by the weights so far, with some chance choices. Then, from the last year to the first,
least squares fits new weights, so that a seat's lead in value at the end of a year foretells its later lead.
"""

import json
import sys
from collections.abc import Sequence
from operator import mul
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from pbem.bots import learnt
from pbem.bots.choices import Chooser, carry_out
from pbem.bots.learnt import FACE_VALUE, FILE_NAME, Lesson
from pbem.bots.lookahead import best_moves
from pbem.bots.turns import card_orders, trades
from pbem.bots.values import Appraiser, Terms, holding_terms
from pbem.engine.orders import Bid, Order
from pbem.engine.play import play_step, play_turn, rehearse, start
from pbem.engine.rules import DEFAULT_RULES
from pbem.engine.state import Board, View

_SIZES = (2, 3, 4, 5, 7, 10)
_ROUNDS = 6
_CAUTION = 300.0
"""The pull of `FACE_VALUE`. It holds a weight whose term, all else equal, varies by less than its square root."""
_HINDSIGHT = 0.3
"""How much a year's target takes from the years after the next. The rest is the next year's value."""


class Game(NamedTuple):
    leads: list[list[list[float]]]
    """By years left and seat: each term, less the table's average."""
    levels: list[float]
    result: list[float]
    """By seat: the final cash, less the table's average."""


def train(size: int, games: int, rounds: int = _ROUNDS) -> list[Lesson]:
    """The lessons for a table size, by years left."""
    chance = Random(f"training/{size}")
    lessons = [Lesson(FACE_VALUE, 1.0)] * DEFAULT_RULES.years
    played: list[Game] = []
    for _ in range(rounds):
        played = played[-2 * games :] + [_play(size, lessons, chance) for _ in range(games)]
        lessons = _learn(played)
    return lessons


def _play(size: int, lessons: Sequence[Lesson], chance: Random) -> Game:
    rules = DEFAULT_RULES
    state, _ = start(chance.randbytes(32), rules, size)
    game = Game([], [], [])
    while (board := state.board).phase != "over":
        if board.phase == "auction":
            state, _ = play_step(state, [[Bid((50 + chance.randint(0, cash // 7),))] for cash in board.cash])
            continue
        appraiser = Appraiser(board, lessons[rules.years - board.year].weights)
        view = state.view(board.yet_to_play[0])
        orders = _orders(view, appraiser, chance)
        if board.phase == "market" and len(board.yet_to_play) == 1:
            closed, _ = rehearse(view, orders)
            columns = zip(*(_merged(position_terms(appraiser, closed, seat)) for seat in board.seats), strict=True)
            game.leads.insert(0, [list(row) for row in zip(*map(_leads, columns), strict=True)])
            game.levels.insert(0, appraiser.level)
        state, _ = play_turn(state, orders)
    game.result.extend(_leads(state.board.cash))
    return game


def position_terms(appraiser: Appraiser, board: Board, seat: int) -> Terms:
    """The amounts that `Appraiser.values` weighs."""
    rows: list[Sequence[float]] = [Terms(cash=board.cash[seat])]
    for company, held in board.shares.items():
        if own := held[seat]:
            dividend, presides = board.dividends[company], board.presidents[company] == seat
            paid = own + appraiser.extra * presides
            later = paid * appraiser.forecast.later[board.rules.years - board.year][appraiser.forecast.spaces[dividend]]
            general = (0, paid * dividend, later, presides * appraiser.forecast.track_step, own * appraiser.level)
            rows.append((*general, *holding_terms(appraiser.forecast, own, [each for each in held if each])))
    return Terms(*map(sum, zip(*rows, strict=True)))


def _orders(view: View, appraiser: Appraiser, chance: Random) -> list[Order]:
    after, changes = view.board.copy(), (0,) * len(view.board.shares)
    if after.phase == "market":
        depth = 12 if chance.random() < 0.2 else 1
        changes = chance.choice(sorted(Chooser(appraiser).affordable(view, depth), key=lambda c: -c[1])[:depth])[2]
        carry_out(after, view.seat, changes)
    return [*trades(view.board, changes), *card_orders(best_moves(appraiser, after, view))]


def _merged(terms: Terms) -> Terms:
    """This year's income is cash a moment later, so the two share a weight."""
    return terms._replace(cash=terms.cash + terms.income, income=0.0)


def _leads(amounts: Sequence[float]) -> list[float]:
    average = fmean(amounts)
    return [amount - average for amount in amounts]


def _learn(games: Sequence[Game]) -> list[Lesson]:
    results = targets = [lead for game in games for lead in game.result]
    lessons = []
    for years_left in range(DEFAULT_RULES.years):
        rows = [row for game in games for row in game.leads[years_left]]
        weights = _fit(rows, targets)
        values = [sum(map(mul, weights, row)) for row in rows]
        error = fmean((value - result) ** 2 for value, result in zip(values, results, strict=True)) ** 0.5
        luck = 0.7 * error / fmean(game.levels[years_left] for game in games)
        lessons.append(Lesson(weights._replace(income=weights.cash), round(luck, 3)))
        targets = [value + _HINDSIGHT * (target - value) for value, target in zip(values, targets, strict=True)]
    return lessons


def _fit(rows: Sequence[Sequence[float]], targets: Sequence[float]) -> Terms:
    """Least squares, pulled towards `FACE_VALUE`, solved by Gauss-Jordan elimination."""
    columns = [*zip(*rows, strict=True), targets]
    system = [[sum(map(mul, left, right)) / len(rows) for right in columns] for left in columns[:-1]]
    for at, guess in enumerate(FACE_VALUE):
        system[at][at] += _CAUTION
        system[at][-1] += _CAUTION * guess
    for at in range(len(system)):
        pivot = [entry / system[at][at] for entry in system[at]]
        system = [[entry - row[at] * lead for entry, lead in zip(row, pivot, strict=True)] for row in system]
        system[at] = pivot
    return Terms(*(round(row[-1], 3) for row in system))


def _write(games: int) -> None:
    tables = []
    for size in _SIZES:
        rows = ",\n".join(f"    {json.dumps([*weights, luck])}" for weights, luck in train(size, games))
        tables.append(f'  "{size}": [\n{rows}\n  ]')
        print(tables[-1], flush=True)
    columns, players = json.dumps([*Terms._fields, "luck"]), ",\n".join(tables)
    text = f'{{"columns": {columns},\n "rows": "by years left",\n "players": {{\n{players}\n}}}}\n'
    Path(learnt.__file__).with_name(FILE_NAME).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    _write(int(sys.argv[1]) if len(sys.argv) > 1 else 600)
