"""The review: whether it finds a planted blunder, whether it leaves sound play alone, and how long it takes."""

import time
from dataclasses import replace
from random import Random
from statistics import fmean

from pbem.bots import BOTS
from pbem.bots.tournament import play_game
from pbem.engine.orders import Bid, Buy, Influence, Pass, Sell
from pbem.engine.record import replay
from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.review import Review

HEAVY = Rules(
    years=50,
    starting_cash=100_000,
    companies=tuple(f"CO{letter}" for letter in "ABCDEFGHIJKL"),
    share_prices=tuple(range(1000, 11_000, 100)),
)


def overbid(view, sound):
    return [Bid((view.cash,))]


def sit_out(view, sound):
    return [Pass()]


def sell_out(view, sound):
    return [Sell(None, company) for company in view.board.shares if view.holding(company)] or [Pass()]


def buy_the_worst(view, sound):
    return [Buy(10, min(view.board.dividends, key=view.board.dividends.get))]


def turn_the_cards(view, sound):
    return [replace(order, move=-order.move) if isinstance(order, Influence) else order for order in sound]


BLUNDERS = [overbid, sit_out, sell_out, buy_the_worst, turn_the_cards]


def game_with(blunder, chance, together=False):
    """Five `hard` play, and one errs once, whatever that costs. Gives the record, the seat and the step."""
    while True:
        seat, year = chance.randrange(5), chance.randint(1, 5)
        step, changed = f"{year}-{'auction' if blunder is overbid else 'market'}", []

        def player(view, _, seat=seat, step=step, changed=changed):
            sound = BOTS["hard"](view, chance)
            if (view.seat, view.board.step) != (seat, step):
                return sound
            changed.append(blunder(view, sound) != sound)
            return blunder(view, sound)

        record, _ = play_game(chance.randbytes(32), DEFAULT_RULES, [player] * 5, together)
        if changed[0]:
            return record, seat, step


def blunders(games=200, seeds="review benchmark"):
    """Nothing is tuned on these seeds. One game in four is at the `together` pace."""
    chance, missed, faulted = Random(seeds), {blunder: [] for blunder in BLUNDERS}, 0
    for number in range(games):
        blunder = BLUNDERS[number % len(BLUNDERS)]
        record, seat, step = game_with(blunder, chance, together=number % 4 == 0)
        found = Review(replay(record)).finish().mistakes
        missed[blunder].append([each.step for each in found[seat][:1]] != [step])
        faulted += sum((at, each.step) != (seat, step) for at, own in enumerate(found) for each in own)
    yield "planted blunders that the review does not put first", 100 * sum(map(sum, missed.values())) / games, "%", 15
    for blunder, own in missed.items():
        yield f"  {blunder.__name__.replace('_', ' ')}", 100 * fmean(own), "%", None
    yield "decisions of hard that it faults", 100 * faulted / (54 * games), "%", 5


def lead(board, seat):
    return board.cash[seat] - fmean(board.cash[:seat] + board.cash[seat + 1 :])


def review_claims(games=100, seeds="claims benchmark"):
    """Each game is played again with one named decision mended. All else is left to the same bots and dice."""
    chance, claimed, real = Random(seeds), [], []
    players = [BOTS[name] for name in ("button", "button", "button", "tuned", "tuned")]
    for _ in range(games):
        record, board = play_game(chance.randbytes(32), DEFAULT_RULES, players)
        review = Review(replay(record)).finish()
        named = [(seat, each) for seat in board.seats for each in review.costliest(seat)]
        for seat, mistake in named:

            def mended(view, _, seat=seat, mistake=mistake):
                is_due = (view.seat, view.board.step) == (seat, mistake.step)
                return mistake.better if is_due else players[view.seat](view, chance)

            claimed.append(mistake.gain)
            real.append(lead(play_game(record.seed, DEFAULT_RULES, [mended] * 5)[1], seat) - lead(board, seat))
    yield f"the mean gain claimed for {len(claimed):,} named decisions", fmean(claimed), "$", None
    yield "  what mending them really gained", fmean(real), "$", None
    yield "  those that gained", 100 * fmean(each > 0 for each in real), "%", None


def slices(record):
    """The processor seconds of each decision's review."""
    review, times = Review(replay(record)), []
    while not review.is_done:
        began = time.process_time()
        review.advance()
        times.append(time.process_time() - began)
    return times


def review_time():
    players = [BOTS[name] for name in ("button", "button", "easy", "tuned", "random")]
    games = [play_game(Random(at).randbytes(32), DEFAULT_RULES, players, at % 2 == 0)[0] for at in range(10)]
    times = [slices(game) for game in games]
    yield "the slowest of 10 reviews of five players", max(map(sum, times)), "s of CPU", 2
    yield "  its longest stretch without a look at the mail", 1000 * max(map(max, times)), "ms of CPU", None
    heavy = slices(play_game(bytes(32), HEAVY, [BOTS["easy"]] * 12, together=True)[0])
    yield "a review of 12 players, 50 years and 1,200 shares", sum(heavy), "s of CPU", None
    yield "  its longest stretch without a look at the mail", 1000 * max(heavy), "ms of CPU", None


BENCHMARKS = [blunders, review_claims, review_time]
