"""A lobby that the organiser can see, and guests who always get a useful answer."""

from datetime import timedelta

import pytest

from pbem.store.marks import mark_unreachable


@pytest.fixture
def ann(world):
    ann = world.player("Ann")
    ann.writes("new friday\ninvite bob@example.com cy.dee@gmail.com dev@example.com emi@exmaple.com")
    ann.replies("yes")
    return ann


def seated(world):
    return [player.name for player in world.table().players]


@pytest.mark.parametrize(
    "first", ["HELP", "RULES", "STATUS", "What is all this about, dear?", "bid 100", "buy 2 steal"]
)
def test_any_reply_gets_one_answer_to_which_yes_takes_the_seat(world, ann, first):
    bob = world.player("Bob")
    (answer,) = bob.writes(first, bob.last)
    assert "“YES”" in answer.words and "“NO”" in answer.words
    bob.replies("Yes please, I'd love to play!")
    assert seated(world) == ["Ann", "Bob"]


def test_a_responder_at_an_invited_address_is_soon_left_alone(world, ann):
    bob = world.player("Bob")
    assert [bool(bob.replies("Thank you for writing. Your ticket has been filed.")) for _ in range(5)][3:] == [
        False
    ] * 2


def test_another_spelling_of_the_address_accepts(world, ann):
    invitation = world.player("Cy", "cy.dee@gmail.com").last
    (answer,) = world.player("Cy", "CyDee@googlemail.com").writes("yes", invitation)
    assert answer.to == "cy.dee@gmail.com" and seated(world) == ["Ann", "Cy"]


def test_a_reply_from_an_unrelated_address_is_offered_a_seat_of_its_own(world, ann):
    work = world.player("Bob", "robert@example.net")
    assert "went to another address" in work.replies("yes", world.player("Bob").last).words and seated(world) == ["Ann"]
    work.replies("yes")
    ann.replies("yes")
    assert world.table().players[1].address == work.address


def test_status_shows_the_organiser_alone_each_invitation(world, ann):
    bob, dev = world.player("Bob"), world.player("Dev")
    bob.replies("yes")
    assert "turned down" in dev.replies("No thanks").words and "dev@example.com has turned" in ann.last.words
    with world.server.database.transaction() as session:
        mark_unreachable(session, "emi@exmaple.com", "no such domain", world.clock())
    words = ann.replies("status").words
    for line in (
        "Bob — accepted",
        "cy.dee@gmail.com — waiting",
        "dev@example.com — declined",
        "emi@exmaple.com — undel",
    ):
        assert line in words
    assert "@" not in bob.replies("status").words


def test_the_next_organiser_is_not_shown_the_addresses(world, ann):
    bob = world.player("Bob")
    bob.replies("yes")
    ann.replies("leave")
    words = bob.replies("status").words
    assert "Dev — waiting" in words and "dev@" not in words


def test_uninvite_mends_a_typo_and_kills_the_invitation(world, ann):
    words = ann.replies("invite emi@example.com\nuninvite emi@exmaple.com").words
    assert "emi@example.com — waiting" in words and "emi@exmaple.com —" not in words
    assert "withdrawn" in world.player("Stranger", "emi@exmaple.com").replies("yes").words
    assert seated(world) == ["Ann"] and "not among the guests" in ann.replies("uninvite nobody@example.com").words


def test_a_guest_is_nudged_once(world, ann):
    ann.replies("nudge Bob")
    bob = world.player("Bob")
    assert len(bob.mails) == 2 and "already had" in ann.replies("nudge Bob").words
    bob.replies("yes")
    assert seated(world) == ["Ann", "Bob"]


def test_a_player_is_nudged_once_for_each_wait_and_not_at_night(world):
    ann, bob = world.start(pace="together")
    bob.replies("timezone Auckland")  # where it is 01:00
    assert "It is night for Bob" in ann.replies("pass\nnudge Bob").words
    assert ann.replies("nudge Bob").kind == "error" and world.wait(hours=6.9) == []
    assert [(mail.to, mail.kind) for mail in world.wait(hours=0.1)] == [(bob.address, "reminder")]
    assert "not waiting" in bob.replies("nudge Ann").words
    bob.replies("pass")
    ann.replies("nudge Bob")
    assert bob.last.kind == "reminder"


def test_an_invitation_offers_the_other_language_and_changes_no_ones_own(world):
    ann, bob = world.start()
    ann.replies("language fr")
    ann.writes("new sunday\ninvite bob@example.com cy@example.com")
    ann.replies("oui")
    cy = world.player("Cy")
    assert (bob.last["Content-Language"], cy.last["Content-Language"]) == ("en", "fr")
    assert "en français" in bob.last.words and "in English" in cy.last.words
    assert bob.replies("yes")["Content-Language"] == "en"
    assert cy.replies(cy.last.examples[-1])["Content-Language"] == "en" and cy.replies("yes").kind == "receipt"


def test_a_lobby_closes_thirty_days_after_the_last_mail_about_it(world, ann):
    world.wait(days=20)
    world.player("Bob").replies("yes")
    world.wait(days=29.9)
    assert world.table().game.status == "lobby"
    assert {mail.to for mail in world.wait(days=0.1)} == {ann.address, "bob@example.com"}
    assert "so it is closed" in ann.last.words and world.wait(seconds=timedelta(days=99).total_seconds()) == []


def test_whoever_is_too_late_hears_of_watching_and_of_bots_seats(world, ann):
    ann.replies("bots 1\nstart")
    for answer in (world.player("Bob").replies("yes"), world.player("Gus").writes("join friday")[0]):
        assert "“WATCH friday”" in answer.words and "A bot holds" in answer.words


def test_house_rules_are_set_by_mail_checked_and_shown(world):
    ann, bob = world.player("Ann"), world.player("Bob")
    ann.writes(f"NEW friday\nINVITE {bob.address}\nRULE years 3\nRULE starting cash 5000\nRULE auction second")
    ann.replies("yes")
    assert "$5,000" in bob.last.words
    for wrong in ("RULE years 0", "RULE dividends.start 250", "RULE companies 3"):
        assert ann.replies(wrong).kind == "error"
    bob.replies("yes")
    assert "Only the organiser" in bob.replies("RULE years 9").words
    ann.replies("start")
    rules = world.table().rules
    assert (rules.years, rules.starting_cash, rules.auction.price) == (3, 5000, "second")
    assert "$5,000" in bob.replies("rules").words and "already begun" in ann.replies("RULE years 4").words


def test_an_invitation_tells_of_settings_that_stand_under_the_invite_line(world):
    ann = world.player("Ann")
    ann.writes("NEW friday\nINVITE bob@example.com\nWEEKENDS OFF\nDEADLINE 20:00")
    for mail in (ann.replies("yes"), world.player("Bob").last):
        assert mail.words.count("20:00") == 1 and "Saturday" in mail.words
