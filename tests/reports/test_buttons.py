"""The turns that a mail offers."""

import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.bots.advice import button_orders
from pbem.engine.orders import parse_order
from pbem.engine.rules import Rules
from pbem.reports.templating import built_in
from tests.reports.letters import prompts, reports, rows_under, written
from tests.support.mails import compose


def set_hints(world, hints):
    with world.server.referee.transaction() as tx:
        tx.table(world.table().game.id).game.hints = hints


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "pace", "cash", "hints"),
    [
        ("en", "turn", 4000, True),
        ("fr", "together", 4000, True),
        ("en", "turn", 30, True),
        ("fr", "together", 4000, False),
    ],
)
def test_every_button_of_a_whole_game_gives_orders_that_are_accepted(make_world, language, pace, cash, hints):
    world = make_world(language=language, limits={"mails_per_hour": 9999})
    players = world.start(pace=pace, rules=Rules(starting_cash=cash, years=3))
    set_hints(world, hints)
    tapped = 0
    while world.table().step != "over":
        player = world.awaited(players)[0]
        report = reports(player)[-1]
        for address, subject, body in report.buttons:
            # WAIT holds the step open, so that the next button meets the same game.
            mail = compose(player.address, f"wait\n{body}", world.clock(), subject=subject, headers={"To": address})
            kinds = [answer.kind for answer in world.deliver(mail) if answer.to == player.address]
            assert kinds == ["receipt"] or (kinds, report.step) == (["report"], "final"), body
            tapped += 1
        player.replies(f"{report.examples[0]}\nready")
    assert tapped >= (14 if cash > 50 else 7)  # a player without cash is seldom asked


@pytest.mark.parametrize("pace", ["turn", "together"])
def test_the_first_button_is_the_turn_that_the_benchmark_measures(world, pace):
    players = world.start("Ann Bob Cy", pace=pace, rules=Rules(years=2))
    while world.table().step != "over":
        player = world.awaited(players)[0]
        first = reports(player)[-1].examples[0]
        assert first.splitlines() == list(
            map(str, button_orders(world.table().position.state.view(players.index(player))))
        )
        player.replies(first)


@pytest.mark.parametrize(
    ("orders", "step", "english", "french"),
    [
        ("", "1-auction", "Offer the minimum", "Offrir le minimum"),
        (
            "LOWER TECH,LOWER RAIL,LOWER RAIL",
            "final",
            "Lower tech once and rail twice",
            "Baisser tech une fois et rail deux fois",
        ),
        ("PASS", "final", "Do nothing", "Ne rien faire"),
        (
            "BID 300 200 50",
            "2-auction",
            "Bid $300 to go first, then $200 and $50",
            "Offrir 300 $ pour jouer en premier, puis 200 $ et 50 $",
        ),
        (
            "SELL ALL STEEL,BUY 2 OIL,BUY 1 TECH",
            "1-market",
            "Sell your steel; buy 2 oil and 1 tech",
            "Vendre vos actions acier ; acheter 2 pétrole et 1 tech",
        ),
        (
            "BUY 1 OIL MAX 900 ELSE SELL 2 RAIL MIN 5",
            "1-market",
            "Buy 1 oil at up to $900 (or else sell 2 rail at $5 or more)",
            "Acheter 1 pétrole à 900 $ au plus (sinon vendre 2 rail à 5 $ au moins)",
        ),
        (
            "RAISE RAIL,RAISE RAIL,LOWER TECH,SELL 1 RAIL",
            "final",
            "Raise rail twice; lower tech; sell 1 rail first",
            "Monter rail deux fois ; baisser tech ; vendre d’abord 1 rail",
        ),
    ],
)
def test_a_turn_in_words(orders, step, english, french):
    turn = [parse_order(order) for order in orders.split(",") if order]
    for language, wanted in (("en", f"“{english}”"), ("fr", f"« {french} »")):
        words = built_in().environment(language, "text").globals["plans"].quoted(turn, step)
        assert " ".join(words.split()) == wanted


def test_the_turns_are_numbered_plans_in_both_parts_and_the_last_market_shows_the_final_cash(world):
    players = world.start(rules=Rules(years=1))
    world.play(players, until="1-market")
    mail = world.awaited(players)[0].last
    for part in (mail.words, LexborHTMLParser(mail.html).body.text()):
        assert re.findall(r"(\d)\. “Buy", part) == ["1", "2", "3"] and "“BUY" not in part
        assert part.count("you end with about $") == 3 and "leaves" not in part


def test_a_button_leaves_and_pays_what_it_says(world):
    players = world.start()
    world.play(players, until="2-market")
    prompt = (player := world.awaited(players)[0]).last
    claims = re.findall(r"leaves (\S+), pays (\S+) this year", prompt.words)
    assert len(claims) > 1
    for example, (cash, income) in zip(prompt.examples, claims, strict=True):
        assert (
            f"left with {cash}, and your shares would pay {income}" in player.replies(f"try\n{example}", prompt).words
        )


@pytest.mark.parametrize("hints", [True, False])
@pytest.mark.parametrize("pace", ["turn", "together"])
def test_where_others_trade_first_each_trade_has_a_limit_and_the_mail_says_why(world, pace, hints):
    players = world.start(pace=pace)
    world.play(players, until="1-market")
    set_hints(world, hints)
    first, second = (players[seat].replies("status") for seat in world.table().board.order)
    assert "MAX" not in first.words and "Others trade" not in first.words
    orders = "\n".join(second.examples)
    assert orders.count("BUY") == orders.count("MAX") > 0
    assert "Others trade before you" in second.words and "each trade has a price limit" in second.words


def test_without_hints_the_buttons_are_called_examples_and_claim_nothing(world):
    players = ann, _ = world.start()
    assert written(world, ann, hints=False).examples == ["BID 150 100", "PASS"]
    world.play(players, until="1-market")
    mail = written(world, world.awaited(players)[0], hints=False)
    assert mail.examples[0].startswith("BUY 1 STEEL") and "not advice" in mail.words and "leaves" not in mail.words


def test_an_auction_shows_what_places_cost_before(world):
    players = ann, bob = world.start()
    ann.replies("bid 420")
    bob.replies("bid 300")
    world.play(players, until="2-auction")
    assert "Places cost" not in prompts(ann)["1-auction"].words
    assert rows_under(ann.last, "Places cost 1st 2nd") == [["Year", "1", "$420", "$50"]]


def test_a_plan_is_shown_while_it_stands_and_when_its_first_choice_fails(world):
    ann, bob = world.start(pace="together")
    plan = "BUY 1 OIL MAX 900 ELSE BUY 1 RAIL"
    assert f"to run on your turn: “{plan}”" in ann.replies(f"bid 100\n{plan}").words
    bob.replies("pass")
    bob.replies("pass")
    text = ann.last.words
    assert text.index("“BUY 1 OIL MAX 900” did nothing: the price was $1,000.") < text.index("THE MARKET")
    assert text.count("did nothing") == 1


def test_the_last_mail_offers_players_a_rematch(world):
    players = world.start(rules=Rules(years=1))
    world.play(players)
    assert [player.last.examples for player in players] == [["REMATCH"]] * 2
