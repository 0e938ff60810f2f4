import json
from pathlib import Path
from random import Random

import pytest

from pbem.bots import BOTS, LEVELS
from pbem.bots.tournament import play_game, tournament
from pbem.engine.happenings import OrderStopped
from pbem.engine.orders import Bid, Buy, Influence, Sell, trades_of
from pbem.engine.play import rehearse
from pbem.engine.record import parse_record
from pbem.engine.rules import DEFAULT_RULES
from pbem.engine.state import View
from tests.bots.tables import TABLES, assert_allowed, scene, views
from tools.bots.calibration import calibrate
from tools.bots.training import train


@pytest.mark.parametrize(
    ("name", "rival", "games", "floor"),
    [
        ("tuned", "random", 30, 0.9),
        ("tuned", "greedy", 30, 0.4),
        ("easy", "random", 60, 0.6),
        ("hard", "tuned", 10, 0.5),
    ],
)
def test_a_bot_beats_four_weaker_ones(name, rival, games, floor):
    results = list(tournament(DEFAULT_RULES, [BOTS[name], *[BOTS[rival]] * 4], games, "test"))
    assert sum(result.wins[0] for result in results) / games >= floor


@pytest.mark.parametrize("name", BOTS)
@pytest.mark.parametrize("table", TABLES)
def test_a_bot_gives_only_allowed_orders_and_leaves_its_view_alone(name, table):
    for view in views(table)[:: 3 if name == "hard" and TABLES[table][1] % 3 else 1]:
        before = view.board.copy()
        assert_allowed(BOTS[name](view, Random(1)), view)
        assert view.board == before


@pytest.mark.parametrize("level", LEVELS)
def test_the_same_view_gives_the_same_orders(level):
    sample = views("default")[::7]
    first = [LEVELS[level](view) for view in sample]
    again = [LEVELS[level](View(view.board.copy(), view.seat, view.hand)) for view in reversed(sample)]
    assert first == again[::-1]


@pytest.mark.parametrize("level", ["easy", "hard"])
def test_orders_given_on_the_turn_run_in_full(level):
    for view in views("default") + views("long game"):
        if view.board.phase == "market" and view.board.yet_to_play[0] == view.seat:
            assert not [each for each in rehearse(view, LEVELS[level](view))[1] if isinstance(each, OrderStopped)]


@pytest.mark.parametrize("recorded", json.loads(Path(__file__).with_name("tuned.records.json").read_text()))
def test_the_tuned_bot_makes_its_recorded_decisions(recorded):
    record = parse_record(recorded)
    assert play_game(record.seed, record.rules, [BOTS["tuned"]] * len(record.players))[0].steps == record.steps


def test_easy_chases_the_highest_dividend_at_any_price_and_lowers_nothing():
    view = scene(shares={"OIL": [0, 4, 3]}, dividends={"OIL": 400}, hand=("RAIL",), cash=(2500, 0, 0))
    assert LEVELS["easy"](view) == [Buy(1, "OIL")]
    assert Buy(1, "OIL") not in LEVELS["hard"](view)


def test_hard_pays_for_a_place_only_if_rivals_can_take_something_from_it():
    (contested,) = LEVELS["hard"](scene("auction"))
    assert contested.amounts[0] > 300
    assert LEVELS["hard"](scene("auction", cash=(4000, 0, 0))) == [Bid((50,))]


def test_hard_sells_first_where_waiting_costs_most():
    view = scene("final", 5, shares={"OIL": [1, 6, 0, 0], "RAIL": [1, 0, 2, 2]}, cash=(0, 0, 0, 0), hand=("OIL",))
    orders = LEVELS["hard"](view)
    assert orders == [Influence("OIL", -1), Sell(1, "RAIL")]
    assert rehearse(view, orders)[0].cash[0] > rehearse(view, orders[:1])[0].cash[0]


@pytest.mark.parametrize("name", ["hard", "button"])
def test_trades_have_limits_when_rivals_go_first(name):
    view = scene()
    view.board.order = [1, 2, 0]
    trades = [trade for order in BOTS[name](view, Random(1)) for trade in trades_of(order)]
    assert trades and all(trade.limit for trade in trades)


def test_training_learns_that_early_cash_is_worth_more():
    lessons = train(3, games=40, rounds=2)
    assert lessons[0].weights.cash == pytest.approx(1, abs=0.25)
    assert lessons[-1].weights.cash > 1.5


@pytest.mark.slow
def test_calibration_scores_each_neighbour(capsys):
    calibrate(2)
    assert capsys.readouterr().out.count("wins") == 10
