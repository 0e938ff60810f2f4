"""Nobody gets another's seat, secrets or result."""

import pytest

from pbem.engine.rules import Rules
from pbem.store.marks import mark_unreachable
from tests.support.mails import league


@pytest.fixture
def old_mail(world):
    """Bob's last mail of a finished game. He also plays in friday, where his bid stands."""
    players = _, bob = world.start(game="old", rules=Rules(years=1))
    world.play(players, game="old")
    last = bob.last
    world.start(players)
    bob.replies("bid 777")
    return last


@pytest.mark.parametrize("text", ["address eve@example.net", "stop", "quiet off", "NAME Loser", "RESIGN friday"])
def test_the_key_of_a_finished_game_changes_nothing_in_another(world, old_mail, text):
    bob, before = world.player("Bob"), world.standing()
    (question,) = bob.writes(text, old_mail)
    assert (question.to, question.kind) == (bob.address, "confirm")
    bob.writes("yes", old_mail)
    assert world.standing() == before and world.player("Eve", "eve@example.net").mails == []
    assert bob.replies("yes", question).kind != "error"


def test_stop_is_asked_about_only_where_it_reaches_another_game(world):
    players = _, bob = world.start()
    world.start(players, game="sunday")
    assert bob.replies("timezone Paris").kind == "receipt" and bob.replies("stop").kind == "confirm"
    assert "last mail" in bob.replies("yes").words and world.table().players[1].control == "caretaker"


def test_the_key_of_an_earlier_step_stops_nobody(world):
    players = _, bob = world.start()
    first = bob.last
    world.play(players, until="1-market")
    assert bob.replies("stop", first).kind == "confirm" and world.table().players[1].control == "person"


@pytest.mark.parametrize("more", ["PAUSE sunday", "STOP", "RESIGN sunday"])
def test_a_yes_proves_only_what_was_asked(world, more):
    players = ann, _ = world.start()
    (question,) = ann.writes("timezone Paris")
    world.start(players, game="sunday")
    before = world.standing("sunday")
    ann.replies(f"yes\n{more}", question)
    assert world.standing("sunday") == before


def test_a_move_takes_a_yes_at_the_old_address_and_then_at_the_new(world, old_mail):
    bob, moved = world.player("Bob"), world.player("Bob", "bob@example.net")
    bob.replies(f"address {moved.address}")
    bob.replies("yes")
    assert world.table().member(bob.address) and "BID 777" not in moved.last.words
    assert "BID 777" in moved.replies("yes").words
    assert moved.replies("address ann+2@example.com").kind == "error"


@pytest.mark.parametrize("header", ["Cc", "To"])
def test_a_key_that_was_copied_to_others_is_spent_and_its_owner_is_told(world, header):
    ann, bob = world.start()
    report = ann.last
    copied = bob.address if header == "Cc" else f"{report['Reply-To']}, {bob.address}"
    assert "no longer counts" in ann.replies("bid 100", headers={header: copied}).words
    receipt = ann.last
    assert ann.replies("bid 900", report).kind == "confirm" and world.orders_of(ann)[0] == "BID 100"
    ann.replies("bid 200", receipt)
    assert world.orders_of(ann)[0] == "BID 200"


def test_a_copy_to_oneself_spends_nothing(world):
    ann, _ = world.start()
    report = ann.last
    assert "no longer counts" not in ann.replies("bid 100", headers={"Cc": "ann+sent@example.com"}).words
    assert ann.replies("bid 200", report).kind == "receipt"


def test_an_active_player_keeps_their_seat_unless_they_agree(world):
    ann, bob = world.start()
    before, cy = world.standing(), world.player("Cy")
    assert "has been asked" in ann.replies(f"replace Bob {cy.address}").words
    question = bob.last
    ann.writes("yes", question)
    bob.replies("no", question)
    assert bob.replies("yes", question).kind == "error" and world.standing() == before and cy.mails == []


@pytest.mark.parametrize("how", ["bot", "caretaker", "unreachable", "stopped"])
def test_a_seat_that_nobody_plays_is_handed_on_at_once_but_never_to_a_mailbox_at_the_table(world, how):
    ann, bob = world.start(pace="together")
    if how == "caretaker":
        for _ in range(2):
            ann.replies("pass")
            world.miss_deadline()
    elif how == "unreachable":
        with world.server.database.transaction() as session:
            mark_unreachable(session, bob.address, "no such user", world.clock())
    else:
        bob.replies("resign" if how == "bot" else "stop")
    assert "already in this game" in ann.replies("replace Bob ann+second@example.com").words
    ann.replies("replace Bob cy@example.com")
    assert world.player("Cy").replies("yes").awaiting


def test_a_stranger_takes_no_seat_until_the_organiser_agrees(world):
    ann, bob, eve = (world.player(name) for name in ("Ann", "Bob", "Eve"))
    ann.writes(f"new friday\ninvite {bob.address}\nseats 3")
    ann.replies("yes")
    eve.writes("join friday")
    assert "organiser has been asked" in eve.replies("yes").words and world.table().member(eve.address) is None
    question = ann.last
    bob.writes("join friday")
    bob.replies("yes")
    assert [each.name for each in world.table().players] == ["Ann", "Bob"]
    ann.replies("yes", question)
    assert eve.last.awaiting and world.table().step == "1-auction"


def test_a_stranger_cannot_pester_the_organiser(world):
    ann, eve = world.player("Ann"), world.player("Eve")
    ann.writes("new friday")
    ann.replies("yes")
    eve.writes("join friday")
    eve.replies("yes")
    for _ in range(5):
        eve.replies("join friday")
    assert sum("asks for a seat" in mail.words for mail in ann.mails) == 2


@pytest.mark.parametrize("way_out", ["resign", "abandon", "stop", "replace Ann cy@example.com"])
def test_leaving_in_the_final_round_keeps_no_loss_out_of_the_league(world, way_out):
    ann, bob = world.start(rules=Rules(years=1))
    ann.replies("bid 3000\nbuy 1 oil")
    bob.replies("bid 2900")
    bob.replies("pass")
    if ann.replies(way_out).kind == "error":
        ann.replies("pass")
    elif "replace" in way_out:
        world.player("Cy").replies("yes\npass")
    world.play([bob, world.player("Cy")])
    table = league(bob.replies("scores"))
    assert {name: row[:2] for name, row in table.items()} == {"Bob": (1, 1), "Ann": (1, 0)}


@pytest.mark.parametrize("rule", ["years 50", "cards.per_year 1000", "cards.at_start 11"])
def test_no_new_game_is_large_enough_to_spend_the_server(world, rule):
    ann, _ = world.start()
    assert "too large" in ann.replies(f"PRACTICE\nRULE {rule}").words
