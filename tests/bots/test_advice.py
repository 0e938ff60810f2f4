import pytest

from pbem.bots import BOTS
from pbem.bots.advice import Purpose, advise
from pbem.engine.happenings import CardPlayed, OrderStopped
from pbem.engine.income import income
from pbem.engine.orders import Bid, Buy, Influence, Pass, Sell, trades_of
from pbem.engine.play import rehearse
from pbem.engine.rules import DEFAULT_RULES as RULES
from tests.bots.tables import TABLES, assert_allowed, scene, views
from tools.benchmarks.bots import wasted_turns


def first(view, others_first=False):
    return advise(view, others_first=others_first)[0]


@pytest.mark.parametrize("others_first", [False, True])
@pytest.mark.parametrize("table", TABLES)
def test_buttons_are_distinct_allowed_and_do_what_they_say(table, others_first):
    for view in views(table):
        buttons = advise(view, others_first=others_first)
        assert 1 <= len({frozenset(button.orders) for button in buttons}) == len(buttons) <= 3
        for button in buttons:
            assert_allowed(button.orders, view)
            if view.board.phase == "auction":
                assert min(view.cash, max(button.orders[0].amounts)) == view.cash - button.cash_left
                continue
            after, happenings = rehearse(view, button.orders)
            assert not [each for each in happenings if isinstance(each, OrderStopped)]
            assert button.cash_left == after.cash[view.seat]
            if view.board.phase == "market":
                assert button.income == income(after, view.seat)
                assert all(bool(t.limit) == others_first for order in button.orders for t in trades_of(order))
                assert button.purpose != Purpose.MORE_INCOME or button.income > buttons[0].income
                assert button.purpose != Purpose.MORE_CASH or button.cash_left > buttons[0].cash_left


@pytest.mark.parametrize("table", ["default", "two players", "twelve players", "long game"])
def test_every_card_played_is_useful_and_every_card_kept_is_not(table):
    for view in (view for view in views(table) if view.board.phase != "auction"):
        track = view.board.rules.dividends.track
        for button in advise(view, others_first=False):
            after, happenings = rehearse(view, button.orders)
            shares = (after if view.board.phase == "market" else view.board).shares
            kept = list(view.hand)
            for move in (each.move for each in happenings if isinstance(each, CardPlayed)):
                kept.remove(move.company)
                own = shares[move.company][view.seat]
                assert move.after != move.before
                assert own > 0 if move.spaces > 0 else own < max(shares[move.company])
            assert all(not any(shares[card]) or after.dividends[card] in (track[0], track[-1]) for card in kept)


def test_there_is_a_choice_wherever_the_seat_has_one():
    for view in views("default"):
        companies = sum(bool(view.holding(company)) for company in view.board.shares)
        if {"auction": view.cash > 50, "market": companies > 0, "final": companies > 1}[view.board.phase]:
            assert len(advise(view, others_first=False)) >= 2


def test_a_seat_with_nothing_can_only_pass():
    assert [button.orders for button in advise(scene(cash=(0, 0, 0)), others_first=True)] == [(Pass(),)]
    assert advise(scene("over"), others_first=False) == []


def test_a_button_sells_in_order_to_buy():
    view = scene(cash=(0, 0, 0), shares={"OIL": [1, 3, 3]}, dividends={"OIL": 0, "RAIL": 600, "FOOD": 600})
    sale, *purchases = first(view).orders
    assert sale == Sell(1, "OIL") and purchases == [Buy(1, "RAIL"), Buy(1, "FOOD")]


def test_a_button_spreads_its_purchases():
    purchases = first(scene(cash=(3950, 0, 0), dividends={"OIL": 800})).orders
    assert Buy(2, "OIL") in purchases and len(purchases) == 2


def test_where_a_rival_goes_first_a_button_avoids_what_that_rival_will_buy_up():
    view = scene(cash=(1500, 4000, 0), dividends={"OIL": 800, "RAIL": 500})
    view.board.order = [1, 0, 2]
    assert first(view).orders == (Buy(1, "OIL"),) and first(view, others_first=True).orders == (Buy(1, "RAIL", 2200),)


def test_at_the_together_pace_the_first_button_seldom_has_an_order_that_does_nothing():
    assert wasted_turns([BOTS["button"]] * 5, games=12, seeds="test") <= 25


def test_in_the_last_market_a_button_counts_the_sell_off_and_both_dividends():
    view = scene(
        year=5, cash=(0, 0, 0), shares={"OIL": [2, 0, 0]}, dividends=dict.fromkeys(RULES.companies, 0) | {"OIL": 400}
    )
    hold = next(each for each in advise(view, others_first=False) if each.purpose == Purpose.HOLD)
    assert hold.final_cash == pytest.approx(1200 + 1000 + 2 * 2 * 400, abs=100)
    assert first(scene(year=4)).final_cash is None


def test_cards_stop_at_the_end_of_the_track():
    view = scene("final", 5, shares={"OIL": [2, 0, 0]}, dividends={"OIL": 700}, hand=("OIL", "OIL", "RAIL"))
    assert (first(view).orders, first(view).income) == ((Influence("OIL", 1),), 1600)


def test_bids_follow_what_going_early_is_worth():
    fair, high, low = advise(scene("auction", cash=(4000,) * 5), others_first=False)
    assert 500 <= fair.orders[0].amounts[0] < high.orders[0].amounts[0] <= 1000 and low.orders == (Bid((50,)),)
    assert first(scene("auction", cash=(4000, 0, 0))).orders == (Bid((50,)),)
