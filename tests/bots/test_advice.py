import pytest

from pbem.bots.advice import Purpose, advise
from pbem.engine.happenings import CardPlayed, OrderStopped
from pbem.engine.income import income
from pbem.engine.orders import Bid, Buy, Influence, Pass, Plan, Sell, trades_of
from pbem.engine.play import rehearse
from tests.bots.tables import TABLES, assert_allowed, scene, views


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
                assert button.top_bid == min(view.cash, max(button.orders[0].amounts)) == view.cash - button.cash_left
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


def test_a_purchase_names_a_second_choice_where_others_go_first():
    plan = first(scene(cash=(1100, 4000, 4000), dividends={"OIL": 600, "RAIL": 500}), others_first=True).orders
    assert plan == (Plan((Buy(1, "OIL", 1200), Buy(1, "RAIL", 1200))),)


def test_cards_stop_at_the_end_of_the_track():
    view = scene("final", 5, shares={"OIL": [2, 0, 0]}, dividends={"OIL": 700}, hand=("OIL", "OIL", "RAIL"))
    assert (first(view).orders, first(view).income) == ((Influence("OIL", 1),), 1600)


def test_bids_follow_what_going_early_is_worth():
    fair, high, low = advise(scene("auction", cash=(4000,) * 5), others_first=False)
    assert 500 <= fair.top_bid < high.top_bid <= 1000 and low.orders == (Bid((50,)),)
    assert first(scene("auction", cash=(4000, 0, 0))).orders == (Bid((50,)),)
