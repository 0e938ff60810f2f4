"""Views from games under varied rules, table sizes and paces."""

from functools import cache
from random import Random

from pbem.bots import BOTS
from pbem.bots.tournament import play_game
from pbem.engine.checking import checked
from pbem.engine.legality import against_means, against_phase, against_rules
from pbem.engine.orders import parse_order
from pbem.engine.play import start
from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.engine.state import View

TABLES = {
    "default": ({}, 5),
    "two players": ({"auction": {"price": "second"}}, 2),
    "twelve players": ({"years": 2}, 12),
    "no cash": ({"years": 1, "starting_cash": 0}, 4),
    "one share": ({"companies": ["ELSE"], "share_prices": [5], "auction": {"minimum": 0}}, 3),
    "dear places": ({"years": 2, "auction": {"minimum": 3333}, "cards": {"at_start": 0}}, 3),
    "long game": ({"years": 8, "share_prices": [900, 300, 2000, 700], "cards": {"per_year": 9}}, 2),
    "no dividends": ({"years": 2, "dividends": {"track": [0], "start": 0}}, 3),
    "rich": (
        {
            "years": 2,
            "share_prices": list(range(100, 4000, 100)),
            "starting_cash": 90000,
            "presidency": {"extra_dividends": 2},
        },
        3,
    ),
}


@cache
def views(table):
    """Each decision of one game at each pace, between a mix of bots."""
    rules, size = TABLES[table]
    seen = []

    def watched(name):
        return lambda view, chance: seen.append(view) or BOTS[name](view, chance)

    bots = [watched(("button", "random", "tuned", "easy")[seat % 4]) for seat in range(size)]
    for together in (False, True):
        play_game(Random(f"{table}{together}").randbytes(32), checked(Rules, rules), bots, together)
    return seen


def scene(phase="market", year=1, cash=(4000, 4000, 4000), shares=None, dividends=None, hand=()):
    """The view of seat 0, which is up. Every dividend that is not given is $300."""
    board = start(bytes(32), DEFAULT_RULES, len(cash))[0].board
    board.phase, board.year, board.cash, board.order = phase, year, list(cash), list(board.seats)
    board.cards = [len(hand)] + [0] * (len(cash) - 1)
    board.dividends = dict.fromkeys(board.dividends, 300) | (dividends or {})
    for company, held in (shares or {}).items():
        board.shares[company], board.presidents[company] = list(held), held.index(max(held))
    return View(board, 0, hand)


def assert_allowed(orders, view):
    board = view.board
    assert not [*against_rules(orders, board.rules), *against_phase(orders, board.phase), *against_means(orders, view)]
    assert [parse_order(str(order)) for order in orders] == list(orders)
