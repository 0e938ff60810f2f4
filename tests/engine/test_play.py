import pytest

from pbem.engine.checking import checked
from pbem.engine.happenings import OrderStopped
from pbem.engine.orders import parse_order
from pbem.engine.play import play_step, play_turn, rehearse, start
from pbem.engine.rules import Rules
from pbem.engine.selloff import worth

ANN, BOB, CY = range(3)


class Scene:
    def __init__(self, **rules):
        self.state, _ = start(bytes(32), checked(Rules, rules), 3)

    @property
    def board(self):
        return self.state.board

    def auction(self, *bids):
        bids = bids or ("BID 60", "BID 55", "PASS")
        self.state, _ = play_step(self.state, [[parse_order(bid)] for bid in bids])
        return self

    def turn(self, *orders):
        self.state, self.happened = play_turn(self.state, [parse_order(order) for order in orders])
        return self

    @property
    def stops(self):
        return [(each.done, each.reason) for each in self.happened if isinstance(each, OrderStopped)]


def test_a_losing_bid_falls_back_to_its_next_amount():
    scene = Scene().auction("BID 300 60", "BID 400", "BID 100")
    assert scene.board.order == [BOB, CY, ANN]
    assert scene.board.cash == [3950, 3600, 3900]


def test_the_second_price_is_the_best_other_offer():
    scene = Scene(auction={"price": "second"}).auction("BID 300", "BID 400", "PASS")
    assert scene.board.cash == [3950, 3700, 3950]


def test_an_offer_is_cut_to_the_cash_and_the_last_disc_too():
    assert Scene(starting_cash=30).auction("BID 500", "PASS", "PASS").board.cash == [0, 0, 0]


def test_equal_shares_leave_the_president_in_place():
    scene = Scene().auction().turn("BUY 1 OIL").turn("BUY 1 OIL")
    assert scene.board.presidents["OIL"] == ANN
    assert scene.turn("BUY 2 OIL").board.presidents["OIL"] == CY


def test_a_stopped_order_keeps_what_it_did_and_the_next_one_runs():
    scene = Scene().auction().turn("BUY 3 OIL MAX 1200", "BUY 5 RAIL", "SELL 1 FOOD", "SELL ALL OIL MIN 1200")
    assert scene.stops == [(2, "over_max"), (1, "no_cash"), (0, "no_shares"), (1, "under_min")]
    assert scene.board.cash[ANN] == 3940 - 2200 - 1000 + 1200


@pytest.mark.parametrize(
    ("plan", "held", "stops"),
    [
        ("BUY 2 STEEL ELSE BUY 2 OIL", {"STEEL": 2}, []),
        ("BUY 2 STEEL MAX 1000 ELSE BUY 2 OIL", {"STEEL": 1}, [(1, "over_max")]),
        ("BUY 2 STEEL MAX 900 ELSE BUY 2 OIL ELSE BUY 1 RAIL", {"OIL": 2}, [(0, "over_max")]),
        ("SELL ALL OIL ELSE BUY 1 OIL MAX 5 ELSE BUY 1 RAIL", {"RAIL": 1}, [(0, "no_shares"), (0, "over_max")]),
        ("SELL 1 OIL ELSE SELL 1 RAIL", {}, [(0, "no_shares"), (0, "no_shares")]),
    ],
)
def test_a_plan_ends_with_the_first_trade_that_moves_a_share(plan, held, stops):
    scene = Scene().auction()
    rehearsed, _ = rehearse(scene.state.view(ANN), [parse_order(plan)])
    scene.turn(plan)
    assert {company: shares[ANN] for company, shares in scene.board.shares.items() if shares[ANN]} == held
    assert scene.stops == stops
    assert rehearsed.shares == scene.board.shares


def test_a_company_can_sell_out():
    assert Scene(share_prices=[10, 20]).auction().turn("BUY 3 OIL").stops == [(2, "sold_out")]


def test_a_card_is_spent_once_and_the_rest_are_discarded():
    scene = Scene(companies=["OIL"], dividends={"mixed_die": [0]}, cards={"at_start": 1}).auction()
    scene.turn("RAISE OIL", "RAISE OIL")
    assert (scene.board.dividends["OIL"], scene.stops) == (300, [(0, "no_card")])
    assert scene.turn().state.hands[BOB] == ()


def test_an_empty_deck_deals_nothing():
    assert Scene(companies=["OIL"], cards={"per_company": 3}).board.cards == [2, 1, 0]


def test_worth_counts_the_falling_price():
    scene = Scene().auction().turn("BUY 1 OIL").turn("BUY 1 OIL")
    assert worth(scene.board)[:2] == [2940 + 1200, 2745 + 1000]


def test_playing_leaves_the_earlier_state_untouched():
    scene = Scene().auction()
    before, copy = scene.state, scene.state.copy()
    scene.turn("BUY 2 OIL")
    assert before == copy != scene.state


@pytest.mark.parametrize("players", [1, 13])
def test_the_table_seats_2_to_12(players):
    with pytest.raises(ValueError, match="2 to 12"):
        start(bytes(32), Rules(), players)
