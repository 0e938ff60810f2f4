"""Rematches, practice, invitations by name, and the league."""

import re

import pytest

from pbem.bots import LEVELS
from pbem.engine.rules import Rules
from pbem.referee.admin.forgetting import forget
from pbem.store.tables import Game
from tests.support.mails import league

SHORT = Rules(years=1)


def played(world, names="Ann Bob Chloé", game="friday", **options):
    players = [world.player(name, f"secret.{name[0].lower()}@example.com") for name in names.split()]
    world.start(players, game, SHORT, pace="together", **options)
    world.play(players, game=game)
    return players


def test_any_player_asks_for_one_rematch_and_further_taps_take_seats(world):
    ann, bob, chloe = played(world, hours=12, bots=1, bot_level="easy")
    last = {player: player.last for player in (ann, bob, chloe)}
    assert "REMATCH" in last[bob].examples
    assert "secret." not in bob.replies("REMATCH").words and "Bob invites you" in ann.last.words
    ann.replies("yes")
    assert chloe.replies("REMATCH", last[chloe]).step == "1-auction"
    old, new = world.table(), world.table("friday-2")
    assert (new.rules, new.period, new.game.pace, new.game.bot_level) == (old.rules, old.period, "together", "easy")
    assert [player.name for player in new.players] == [
        "Bob",
        "Ann",
        "Chloé",
        "Bot A",
    ] and new.game.seed != old.game.seed
    assert "already been created" in ann.replies("REMATCH", last[ann]).words and len(world.rows(Game)) == 2
    assert "played to its end" in chloe.replies("REMATCH").words


def test_someone_is_invited_by_name_and_their_address_never_shows(make_world):
    world = make_world(organisers=["*"])
    ann, _, chloe = played(world)
    played(world, "Dev Emi", game="others")
    before = len(ann.mails)
    ann.writes("NEW sunday\nINVITE chloe")
    ann.replies("yes")
    assert chloe.last.kind == "confirm" and "Chloé — waiting" in ann.replies("status").words
    assert "not exactly one" in ann.replies("INVITE Dev").words
    assert "not among the guests" in ann.replies(f"UNINVITE {chloe.address}").words
    ann.replies("NUDGE Chloé")
    chloe.replies("no")
    ann.replies("SCORES")
    told = [mail for mail in ann.mails[before:] if "not among" not in mail.words]
    assert len(told) == 7 and not any("secret.c" in mail.text + mail.html for mail in told)


def test_practice_begins_at_once_never_nags_and_does_not_count(world):
    _, bob, _ = played(world)
    before = league(bob.replies("SCORES"))
    first = bob.replies("PRACTICE\nRULE years 1\nBOTS 2 EASY")
    assert (first.game, first.awaiting, len(world.table("practice").players)) == ("practice", True, 3)
    assert "Reply by" not in first.words and world.wait(days=50) == []
    world.play([bob], game="practice")
    assert league(bob.replies("SCORES")) == before
    assert "have had a seat" in world.player("Gus").writes("PRACTICE")[0].words


def test_a_practice_game_that_is_left_alone_closes_with_one_mail(world):
    ann, _ = played(world, "Ann Bob")
    ann.replies("PRACTICE")
    assert [mail.step for mail in world.wait(days=200)] == ["over"]


@pytest.mark.parametrize(
    ("limits", "text"),
    [
        ({"games_per_organiser": 0}, "PRACTICE"),
        ({"games_per_organiser": 0}, "REMATCH"),
        ({"invitations_per_day": 1}, "REMATCH"),
        ({"invitations_per_day": 1}, "NEW sunday\nINVITE Bob, Chloé"),
    ],
)
def test_the_limits_hold(make_world, limits, text):
    world = make_world(limits=limits, organisers=["*"])
    ann, *_ = played(world)
    assert "limit" in ann.replies(text).words and len(world.rows(Game)) == 1


def test_the_league_shows_ones_companions_alone_and_the_last_mail_what_changed(world):
    players = ann, *_ = played(world)
    played(world, "Dev Emi", game="others")
    cash = world.table().board.cash
    ranked = [players[seat].name for seat in sorted(range(3), key=lambda seat: -cash[seat])]
    change = re.search(rf"{ranked[0]} +1/1 +(\d+) +\+(\d+)", ann.last.text)
    scores = league(ann.replies("SCORES"))
    assert list(scores) == ranked and [row[:2] for row in scores.values()] == [(1, 1), (1, 0), (1, 0)]
    assert scores[ranked[0]][2] == int(change[1]) == 1000 + int(change[2]) and scores[ranked[2]][2] < 1000
    assert "@" not in ann.last.text and "“friday”" in ann.replies("GAMES").words


def test_it_shows_how_promptly_each_replies(world):
    ann, bob = world.start(rules=SHORT, pace="together")
    while world.table().step != "over":
        ann.replies("pass")
        world.wait(hours=3)
        bob.replies("pass")
    text = ann.replies("SCORES").text
    assert re.search(r"^Ann .* 0 min$", text, re.M) and re.search(r"^Bob .* 3 h$", text, re.M)


def test_a_seat_that_a_bot_mostly_played_does_not_count(world):
    ann, bob, _ = world.start("Ann Bob Cy", rules=Rules(years=2), pace="together")
    for _ in range(2):
        ann.replies("pass")
        bob.replies("pass")
        world.miss_deadline()
    world.play([ann, bob])
    assert set(league(ann.replies("SCORES"))) == {"Ann", "Bob"}


def test_a_forgotten_person_leaves_the_league_and_one_who_moves_stays(world):
    ann, bob, chloe = played(world)
    with world.server.referee.transaction() as tx:
        forget(tx, chloe.address)
    bob.replies("PRACTICE")
    bob.replies("ADDRESS moved@example.com")
    bob.replies("yes")
    moved = world.player("Bob", "moved@example.com")
    moved.replies("yes")
    assert set(league(ann.replies("SCORES"))) == set(league(moved.replies("SCORES"))) == {"Ann", "Bob"}


def test_bots_play_at_the_level_that_was_asked_for_and_a_caretaker_plays_the_first_button(world):
    ann, bob = world.player("Ann"), world.player("Bob")
    ann.writes(f"NEW friday\nINVITE {bob.address}\nBOTS 1 HARD\nSEATS 3")
    ann.replies("yes")
    button, view = bob.replies("yes").examples[0], world.table().position.state.view(2)
    bob.replies("stop")
    ann.replies("pass")
    assert world.table().record.as_json()["steps"][0]["orders"][1:] == [[button], list(map(str, LEVELS["hard"](view)))]


def test_only_the_organiser_turns_the_hints_off(world):
    ann, bob = world.start()
    assert "Only the organiser" in bob.replies("HINTS OFF").words
    sound = bob.replies("status").examples
    ann.replies("HINTS OFF")
    assert bob.replies("status").examples != sound


@pytest.mark.parametrize("line", ["BOTS 0", "DEADLINE 24h", "INVITE cy@example.com"])
def test_what_a_practice_game_cannot_have_is_refused(world, line):
    ann, _ = world.start()
    assert ann.replies(f"PRACTICE\n{line}").kind == "error" and len(world.rows(Game)) == 1


def test_a_rematch_that_was_called_off_before_play_can_be_asked_for_again(world):
    ann, bob = played(world, "Ann Bob")
    last = bob.last
    ann.replies("REMATCH")
    ann.replies("LEAVE")
    assert bob.replies("REMATCH", last).step == "lobby" and ann.replies("yes").step == "1-auction"


def test_a_newcomer_to_a_rematch_takes_nobodys_seat(world):
    ann, bob = played(world, "Ann Bob")
    ann.replies("REMATCH\nINVITE zed@example.com")
    assert world.player("Zed").replies("yes").step == "lobby" and bob.replies("yes").step == "1-auction"
