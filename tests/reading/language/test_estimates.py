"""What is read where no pattern matches. The expected readings are model-labelled."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from pbem.reading.language.estimates import bearing, orders, requests, weights
from tests.reading.language.score import score
from tests.reading.language.support import REPLIES, listed, read, runs_at_once, table, training_replies
from tests.support.quick import some

UNSEEN = Path(__file__).with_name("unseen.txt")


def test_replies_that_were_not_learnt_from_meet_the_targets():
    counts = Counter(result for result, _, _ in score(UNSEEN, some))
    meant = counts["understood"] + counts["one YES away"] + counts["not understood"]
    assert counts["wrong at once"] == 0
    assert counts["wrong after cooling off"] <= 0.02 * counts.total()
    assert counts["understood"] >= 0.8 * meant
    assert counts["understood"] + counts["one YES away"] >= 0.9 * meant


def test_those_replies_are_not_among_the_learnt_ones():
    unseen = table(UNSEEN.read_text(encoding="utf-8"))
    assert len(set(unseen) & set(training_replies())) < 0.1 * len(unseen)  # two people may both write "pass"


def test_an_estimate_is_listed_as_unread_so_that_it_never_runs_at_once():
    scripts = [read(typed) for typed, _ in some(table((REPLIES / "wordings.txt").read_text(encoding="utf-8"))[::4])]
    estimated = [script for script in scripts if any(said.is_estimate for said in script.said)]
    assert len(estimated) > len(scripts) / 10
    assert all(script.unread for script in estimated)


@pytest.mark.parametrize(
    ("text", "meant"),
    table(r"""
    Grab me two of those shiny steel shares => BUY 2 STEEL
    Liquidate both my Rail and my Oil holdings. => SELL ALL RAIL; SELL ALL OIL
    Three of my food must be sold please. => SELL 3 FOOD
    Oil is finished. Sell the whole lot. => SELL ALL OIL
    Buy 2 rail, then mark it up with my card => BUY 2 RAIL; RAISE RAIL
    I'll pay 1400 at the very most for one tech => BUY 1 TECH MAX 1400
    Hello. I give 210 for first place, 110 for second. Marek => BID 210 110
    I am 91 and cannot hang about, my bid is 425 => BID 425
    je me déleste de deux rail => SELL 2 RAIL
    Bid 190, go ahead => BID 190
    bid 300 [image: smile]\nIf I win this game I shall be very happy => BID 300
    buy 2 steel\n\nAt 10 I go to bed, so be quick => BUY 2 STEEL
    I'm out of the office, but here goes:\nbid 100 => BID 100
    """),
)
def test_an_order_in_an_idiom_stands_and_cools_off(text, meant):
    script = read(text)
    assert listed(script.commands) == meant and script.unread


@pytest.mark.parametrize(
    "text",
    [
        "buy 2 steel\nscratch that",
        "buy 2 steel, no",
        "buy 2 steel\nif Bob sells",
        "buy 2 steel\nunless it falls",
        "buy 2 steel\nOil",
        "please buy 2 or 3 lovely steel",
        "I might buy 2 steel",
        "don't buy 2 steel",
        "buy 2 steel\nsell everything",
        "buy 2 steel\nblorp",
        "Yes, probably",
        "bid 777 for the lot, or 7777",
        "buy 2 steel\nIs that a good idea?",
        "buy 2 steel\nnein, doch nicht",
        "Maybe I will shove 300 in for the auction",
        "Buy 3 steel upon my go signal only.",
        "Bob will take 2 oil",
        "pass\nwait wait wait",
        "Flog me two of the tech things, at 1800 each at the very most",
    ],
)
def test_a_certain_doubt_is_asked_about_whatever_the_weights_say(text, monkeypatch):
    monkeypatch.setattr(bearing, "chance", lambda question, features: 0)
    assert listed(read("buy 2 steel\nI take it all with a pinch of salt").commands) == "BUY 2 STEEL"
    assert read(text).problems


def test_a_sentence_that_breaks_off_is_no_plain_yes():
    assert not runs_at_once(read("Dear all,\nThis turn I would like to"))


def test_a_refusal_is_no_yes_whatever_the_weights_say(monkeypatch):
    monkeypatch.setattr(requests, "chance", lambda question, features: question == "YES")
    monkeypatch.setattr(bearing, "chance", lambda question, features: 0)
    assert listed(read("You have it to a nicety").commands) == "YES"
    assert read("That is not what I was after").commands == []


def test_a_sale_that_no_word_asks_for_is_asked_about(monkeypatch):
    monkeypatch.setattr(
        orders, "chance", lambda q, features: weights.chance(q, features) if q == "count" else q == "SELL"
    )
    monkeypatch.setattr(bearing, "chance", lambda question, features: 0)
    assert listed(read("Relinquish a pair of Tech shares, please").commands) == "SELL 2 TECH"
    assert read("A pair of Tech shares, please, at the most").commands == []


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("my timezone singapore leh, not london", "TIMEZONE Asia/Singapore"),
        ("J'habite à La Réunion, mettez les échéances à mon heure", "TIMEZONE Indian/Reunion"),
        ("my time zone isn't Tokyo any more", ""),
        ("I left London, my timezone should be Lisbon now ok", ""),
        ("Please don't call me Bobby", ""),
        ("je ne veux pas les mails en anglais", ""),
        ("PLEASE PUT MY NAME AS DOT", "NAME DOT"),
        ("PLEASE CHANGE THE NAME FOR ME TO DOT", ""),
        ("We will watch the game tonight", ""),
        ("Put me on Sydney time if I get the posting", ""),
        ("Set my time zone to Denver. Sorry, disregard, wrong week.", ""),
        ("The times are all wrong for me. Set my time zone to Denver.", "TIMEZONE America/Denver"),
    ],
)
def test_a_request_takes_no_argument_that_is_denied_put_off_or_a_mere_word(text, runs):
    assert listed(read(text).commands) == runs


@pytest.mark.parametrize("text", ["Holdings: 2 oil, 1 tech", "Bob 150, Cy 100, Ann 50", "Your shares: 3 rail."])
def test_a_mere_list_of_shares_or_amounts_is_not_carried_out(text):
    assert read(text).commands == []


def test_a_mail_of_endless_shares_is_not_weighed_to_its_end():
    assert read("my odd oil is 900. " * 3000).commands == []


def test_training_learns_from_bags_of_candidates():
    from tests.reading.language.training.fitting import fit

    examples = [([{"hello"}, {"oops"}], True), ([{"hello"}], False), ([{"oops", "rare"}], True)] * 20
    with_all, without_oops = fit(examples, 0.5, [[True] * 60, [not label for _, label in examples]])
    assert with_all["oops"] > 2 > -1 > with_all["hello"] and "oops" not in without_oops


@pytest.mark.slow
def test_training_on_a_few_replies_answers_every_question():
    program = (
        "from tests.reading.language.training.__main__ import train, training_replies\n"
        "print(*(question for question, learnt in train(training_replies()[::12]).items() if learnt))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.split() == list(weights.table())
