"""The last mail waits for its review, and no other game does."""

import pytest

from pbem.engine.rules import Rules
from pbem.referee import reviews
from pbem.review import Review


@pytest.fixture
def last_player(world):
    """The one whose orders will end the game `friday`. No review of it is known yet."""
    reviews._shared.cache_clear()
    players = world.start(rules=Rules(years=2, starting_cash=9000, cards={"per_year": 4}), pace="together")
    world.play(players, until="final")
    players[0].replies("pass")
    return players[1]


def test_another_games_mail_is_answered_while_a_review_is_under_way(world, last_player):
    cy, _ = world.start("Cy Dev", game="sunday")
    world.store(last_player.draft("pass", last_player.last))
    for _ in range(3):
        world.server.referee.step(world.clock())
    world.store(cy.draft("bid 100", cy.last))
    world.server.referee.step(world.clock())
    assert world.orders_of(cy, "sunday")[0] == "BID 100" and world.table().step == "final"
    assert [(mail.game, mail.step) for mail in world.run()][1:] == [("friday", "over")] * 2
    assert "THE REVIEW" in last_player.last.text and last_player.last["In-Reply-To"]


def test_the_games_own_mails_and_deadline_keep_their_order(world, last_player):
    prompt = last_player.last
    world.store(last_player.draft("sell all oil", prompt))
    world.store(last_player.draft("status", prompt))
    world.clock.time = world.table().game.deadline_at
    mails = [mail for mail in world.run() if mail.to == last_player.address]
    assert [(mail.kind, mail.step) for mail in mails][-2:] == [("report", "over"), ("status", "over")]
    assert list(map(str, world.table().record.steps[-1].orders[1])) == ["SELL ALL OIL"]


def test_a_deadline_ends_a_game_with_its_review(world, last_player):
    world.miss_deadline()
    assert last_player.last.step == "over" and "THE REVIEW" in last_player.last.text


def test_a_restart_during_a_review_loses_nothing(world, last_player):
    world.store(last_player.draft("pass", last_player.last))
    world.server.referee.step(world.clock())
    reviews._shared.cache_clear()
    world.server.__exit__()
    world.server.__enter__().stopping.clear()
    assert ["THE REVIEW" in mail.text for mail in world.run()] == [True, True]


def test_a_review_that_fails_does_not_keep_a_game_from_ending(world, last_player, monkeypatch):
    monkeypatch.setattr(Review, "_judge", lambda *_: 1 / 0)
    assert "were not judged" in last_player.replies("pass").words
    reviews._shared.cache_clear()
