"""Who hears of a player whom mail does not reach, and what becomes of their game."""

import pytest

from pbem.store.tables import Outgoing, Unreachable

UNKNOWN = "5.1.1", "550 5.1.1 <{}>: User unknown"
BLOCKED = "5.7.1", "550 5.7.1 Message blocked"


@pytest.fixture
def world(make_world):
    return make_world(notify="host@example.net", organisers=["ann@example.com"])


def bounce(world, mail, status, words):
    """Returns the mails that follow, except the host's."""
    before = len(world.sent)
    world.deliver(
        "From: MAILER-DAEMON@example.net\nSubject: Undelivered\n"
        "Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n--b\n\nSorry.\n--b\n"
        "Content-Type: message/delivery-status\n\nReporting-MTA: dns; example.net\n\n"
        f"Final-Recipient: rfc822; {mail.to}\nAction: failed\nStatus: {status}\n"
        f"Diagnostic-Code: smtp; {words.format(mail.to)}\n\n--b\n"
        f"Content-Type: text/rfc822-headers\n\nMessage-ID: {mail['Message-ID']}\n\n--b--\n".encode()
    )
    for _ in range(2):
        world.server.referee.run_upkeep()
        world.run()
    return [each for each in world.sent[before:] if each.kind != "alert"]


def test_the_organiser_is_told_once_by_name_with_the_reason_and_the_remedy(world):
    ann, bob, _ = world.start("Ann Bob Cy")
    (told,) = bounce(world, bob.last, *UNKNOWN)
    assert told.to == ann.address and bob.address not in told.text + told.html
    assert all(each in told.words for each in ("does not reach Bob", "does not exist", "REPLACE"))
    assert bounce(world, bob.last, *UNKNOWN) == []


def test_the_next_player_hears_of_the_organiser_and_the_game_goes_on(world):
    ann, bob, cy = world.start("Ann Bob Cy")
    (told,) = bounce(world, ann.last, *UNKNOWN)
    assert told.to == bob.address and "does not reach Ann" in told.words and "REPLACE" not in told.words
    while world.table().players[0].control == "person":
        for player in world.awaited([bob, cy]):
            player.replies("pass")
        world.miss_deadline()
    world.play([bob, cy])
    assert bob.last.step == "over"


def test_a_later_game_is_told_too_and_the_first_not_again(world):
    ann, bob = world.start()
    bounce(world, bob.last, *UNKNOWN)
    cy, _ = world.start("Cy Bob", game="sunday")
    bounce(world, bob.last, *UNKNOWN)
    assert [sum("does not reach" in mail.words for mail in each.mails) for each in (ann, cy)] == [1, 1]


def test_a_mail_that_is_blocked_blames_nobody_and_is_sent_again(world):
    _, bob = world.start()
    assert bounce(world, bob.last, *BLOCKED) == [] and world.rows(Unreachable) == []
    world.wait(minutes=5)
    assert [mail.token for mail in world.run()] == [bob.mails[0].token]


@pytest.mark.parametrize("inviter_has_left", [False, True])
def test_an_invitation_that_fails_shows_its_address_only_to_whoever_wrote_it(world, inviter_has_left):
    ann, bob, typo = world.player("Ann"), world.player("Bob"), world.player("Cy", "cy@exmaple.com")
    ann.writes(f"new friday\ninvite {bob.address} {typo.address}")
    ann.replies("yes")
    bob.replies("yes")
    if inviter_has_left:
        ann.replies("leave")
    (told,) = bounce(world, typo.last, *UNKNOWN)
    assert told.to == (bob if inviter_has_left else ann).address and "could not be delivered" in told.words
    assert (f"to “{typo.address}”" in told.words) != inviter_has_left


def test_the_hosts_alert_is_kept_while_mail_is_broken_and_after_their_own_stop(make_world):
    world = make_world(notify="ann@example.com")
    ann, bob = world.start()
    ann.replies("stop")
    with world.relay_down():
        bounce(world, bob.last, *UNKNOWN)
        assert {mail.state for mail in world.rows(Outgoing, Outgoing.kind == "alert")} == {"queued"}
    world.wait(minutes=15)
    assert any(mail.kind == "alert" and bob.address in mail.words for mail in world.run())
