import pytest

from pbem.engine.legality import against_phase, against_rules
from pbem.engine.orders import Buy, Pass, Plan, Sell, parse_order, trades_of
from pbem.engine.record import RecordError, parse_record, replay
from pbem.engine.rules import DEFAULT_RULES


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("BUY 2 STEEL MAX 1400 ELSE BUY 2 OIL", Plan((Buy(2, "STEEL", 1400), Buy(2, "OIL")))),
        (
            "SELL ALL OIL MIN 9 ELSE BUY 1 OIL ELSE SELL 1 TEA",
            Plan((Sell(None, "OIL", 9), Buy(1, "OIL"), Sell(1, "TEA"))),
        ),
        ("BUY 2 ELSE MAX 1400", Buy(2, "ELSE", 1400)),
        ("BUY 2 ELSE ELSE SELL 1 ELSE", Plan((Buy(2, "ELSE"), Sell(1, "ELSE")))),
    ],
)
def test_the_canonical_form_reads_back(text, order):
    assert (parse_order(text), str(order)) == (order, text)


@pytest.mark.parametrize(
    "text",
    ["", "BUY 1 OIL ELSE", "ELSE BUY 1 OIL", "BUY 1 OIL ELSE PASS", "BID 50 ELSE BUY 1 OIL", "BUY 1 ELSE BUY 1 OIL"],
)
def test_a_plan_joins_only_whole_trades(text):
    with pytest.raises(ValueError, match="canonical"):
        parse_order(text)


def test_any_order_gives_its_trades():
    buy, sell = Buy(1, "OIL"), Sell(1, "RAIL")
    assert [trades_of(order) for order in (Plan((buy, sell)), sell, Pass())] == [(buy, sell), (sell,), ()]


def test_each_trade_of_a_plan_must_name_a_company():
    orders = [parse_order("BUY 1 OIL ELSE BUY 1 RAIL"), parse_order("BUY 1 OIL ELSE BUY 1 TEA ELSE BUY 1 RUM")]
    assert [(each.index, each.reason) for each in against_rules(orders, DEFAULT_RULES)] == [(1, "no_such_company")]


@pytest.mark.parametrize(("phase", "reasons"), [("auction", []), ("market", []), ("final", ["plan_in_final"])])
def test_only_the_final_step_refuses_a_plan(phase, reasons):
    assert [each.reason for each in against_phase([parse_order("SELL 1 OIL ELSE SELL 1 RAIL")], phase)] == reasons


def test_a_record_holds_plans_and_a_company_called_else():
    steps = [
        {"step": "1-auction", "orders": [["BID 60"], []]},
        {"step": "1-market", "orders": [["BUY 1 ELSE"], ["BUY 1 ELSE MAX 1000 ELSE BUY 2 OIL"]]},
    ]
    rules = {"years": 1, "companies": ["ELSE", "OIL"]}
    data = {"format": 1, "seed": "00" * 32, "rules": rules, "players": ["Ann", "Bob"], "steps": steps}
    record = parse_record(data)
    assert record.as_json()["steps"] == steps
    assert replay(record).states[-1].board.shares == {"ELSE": [1, 0], "OIL": [0, 2]}
    steps.append({"step": "final", "orders": [[], ["SELL 1 ELSE ELSE SELL 1 OIL"]]})
    with pytest.raises(RecordError, match="plan in final"):
        parse_record(data)
