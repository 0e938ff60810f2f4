"""What a review finds, and what it must leave alone."""

from dataclasses import replace
from random import Random

import pytest

from pbem import review as reviewing
from pbem.bots import BOTS
from pbem.bots.hard import hard_orders
from pbem.bots.tournament import play_game
from pbem.engine.checking import checked
from pbem.engine.orders import Bid, Pass
from pbem.engine.record import Step, parse_record, replay
from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.review import Review
from pbem.review.judging import judge
from tests.bots.tables import TABLES, assert_allowed, scene
from tools.benchmarks.review import BLUNDERS, game_with


def reviewed(record):
    return Review(replay(record)).finish()


@pytest.mark.parametrize("blunder", BLUNDERS)
def test_a_planted_blunder_is_all_that_is_named(blunder):
    record, seat, step = game_with(blunder, Random(f"test {blunder.__name__}"))
    named = [(at, each.step) for at, own in enumerate(reviewed(record).mistakes) for each in own]
    assert named == [(seat, step)]


@pytest.mark.parametrize("together", [False, True])
def test_the_hard_bot_is_not_faulted_whatever_pace_the_record_names(together):
    record, _ = play_game(bytes(32), Rules(years=2), [BOTS["hard"]] * 4, together)
    for pace in (record.pace, None, "together"):
        assert reviewed(replace(record, pace=pace)).mistakes == [[]] * 4


def test_neither_later_dice_nor_a_rivals_sealed_bid_change_a_verdict():
    record, _ = play_game(bytes(32), DEFAULT_RULES, [BOTS["hard"]] * 3)

    def verdict(rival_bid, steps):
        first = Step("1-auction", ((Bid((3900,)),), (Bid((rival_bid,)),), ()))
        found = reviewed(replace(record, steps=(first, *record.steps[1:steps]))).mistakes[0]
        return [each for each in found if each.step == "1-auction"]

    assert verdict(50, 1) == verdict(4000, 1) == verdict(50, 3) != []


def test_at_the_together_pace_the_better_turn_needs_no_sight_of_the_earlier_ones():
    bots = [BOTS["hard"], BOTS["hard"], lambda *_: [Pass()]]
    record, _ = play_game(bytes(32), Rules(years=3), bots, together=True)
    start = replay(record).states[1]
    (mistake,) = [each for each in reviewed(record).mistakes[2] if each.step == "1-market"]
    assert start.board.order[-1] == 2 and list(mistake.better) == hard_orders(start.view(2))


def test_a_small_difference_is_no_mistake():
    view = scene("auction", cash=(4000,) * 5)
    (bid,) = hard_orders(view)
    assert judge(view, [Bid(tuple(amount - 20 for amount in bid.amounts))]).gain == 0


@pytest.mark.parametrize("table", TABLES)
def test_under_any_rules_the_money_adds_up_and_the_advice_is_allowed(table):
    rules, size = TABLES[table]
    rules = checked(Rules, rules | {"years": min(2, rules.get("years", 2))})
    record, board = play_game(bytes(32), rules, [BOTS["random"], BOTS["easy"], BOTS["button"]][:size])
    review = reviewed(parse_record(record.as_json()))
    assert [
        rules.starting_cash + each.dividends + each.trading + each.auctions for each in review.accounts
    ] == board.cash
    starts = {state.board.step: state for state in review.game.states}
    for seat in board.seats:
        gains = [each.gain for each in review.costliest(seat)]
        assert len(gains) <= 3 and gains == sorted(gains, reverse=True) and all(gain > 0 for gain in gains)
        for each in review.mistakes[seat]:
            assert_allowed(each.better, starts[each.step].view(seat))


def test_a_game_too_large_to_judge_whole_says_where_the_review_begins(monkeypatch):
    monkeypatch.setattr(reviewing, "_MOST_EFFORT", 1)
    found = reviewed(play_game(bytes(32), DEFAULT_RULES, [BOTS["random"]] * 2)[0]).as_json()
    assert found["first_year"] == 5
    assert {each["step"] for own in found["seats"] for each in own} <= {"5-auction", "5-market", "final"}
