"""The answer to RULES, and the list of what differs from the standard game."""

import re

import pytest

from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.reports.rulebook import house_rules
from pbem.reports.views import Letter, Reader
from tests.reports.letters import written
from tests.support.mails import Sent

ALL_CHANGED = Rules(
    years=3,
    starting_cash=900,
    companies=("GOLD", "SILK"),
    share_prices=(100, 150, 250),
    dividends={"track": (10, 20, 40), "start": 20, "rise_up_to": 10, "fall_from": 40}
    | {"rise_die": (1,), "mixed_die": (-1, 1), "fall_die": (-2,)},
    auction={"minimum": 5, "price": "second"},
    cards={"at_start": 1, "per_company": 4, "per_year": 2, "per_presidency": 3},
    presidency={"extra_dividends": 1},
    events=[{"name": "pass", "companies": "lowest", "move": 3}],
)


def keys_of(values):
    return [key for name, value in values.items() for key in (keys_of(value) if isinstance(value, dict) else [name])]


def rules_mail(world, rules, language="en"):
    letter = Letter(
        "help", "rules", Reader("ann@example.com", language), "token", world.clock(), None, {"rules": rules}
    )
    return Sent(world.server.referee.composer.write(letter))


def test_the_worked_turn_of_the_standard_game(world):
    words = rules_mail(world, DEFAULT_RULES).words
    assert "You go first, for $300" in words and "2 shares, for $1,000 and $1,200, and have $1,500 left" in words
    assert "you are paid $600 and have $2,100. You draw 2 cards" in words


def test_the_rules_and_the_worked_turn_are_the_games_own(world):
    ann, _ = world.start(rules=ALL_CHANGED)
    words = written(world, ann, "rules", facts={"rules": ALL_CHANGED}).words
    assert "after 3 years" in words and "pays only the next best offer" in words and "$100, $150, $250" in words
    assert "“BID 30”, and your one rival offers $20. You go first, for $20" in words and "have $630 left" in words
    assert "you are paid $120 and have $750. You draw 5 cards" in words
    assert "“pass”: the lowest dividend goes up 3 spaces" in words


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(
    "rules",
    [
        {"starting_cash": 0},
        {"companies": ["GOLD"], "share_prices": [7], "years": 1},
        {"cards": {"per_company": 0}, "auction": {"minimum": 0}, "dividends": {"track": [200]}},
    ],
)
def test_odd_rules_are_told_too(make_world, rules, language):
    world, rules = make_world(language=language), Rules(**rules)
    assert len(rules_mail(world, rules, language).words) > 2000
    world.play(world.start(rules=rules))


def test_a_worked_turn_without_the_cash_for_a_share_says_so(world):
    words = rules_mail(world, Rules(starting_cash=500)).words
    assert "too little for a share" in words and "You are now president" not in words


def test_the_first_report_has_words_for_every_rule_that_differs(world):
    assert len(list(house_rules(ALL_CHANGED))) == len(keys_of(DEFAULT_RULES.model_dump()))
    ann, _ = world.start(rules=ALL_CHANGED)
    listed = ann.last.text.partition("WHAT IS DIFFERENT")[2].partition("\n\n")[0]
    assert listed.count("\n  - ") == len(keys_of(DEFAULT_RULES.model_dump())) and not re.search(r"  - “|_", listed)
    assert "Years to play: 3 (standard: 5)." in listed and "Cash at the outset: $900 (standard: $4,000)." in listed


def test_a_standard_game_lists_nothing(world):
    assert "WHAT IS DIFFERENT" not in world.start()[0].last.text
