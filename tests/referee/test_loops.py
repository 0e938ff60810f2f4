"""No loops, no backscatter, and the limits."""

import pytest

from pbem.referee import referee
from pbem.store.tables import Incoming, Unreachable
from tests.support.clients import mail_of


@pytest.fixture
def world(make_world):
    return make_world(notify="host@example.com", limits={"mails_per_hour": 10})


def bounce(address, quoted, action="failed"):
    return (
        "From: MAILER-DAEMON@example.net\nSubject: Undelivered\n"
        "Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n--b\n\nSorry.\n--b\n"
        "Content-Type: message/delivery-status\n\nReporting-MTA: dns; example.net\n\n"
        f"Final-Recipient: rfc822; {address}\nAction: {action}\nStatus: 5.1.1\n\n--b\n"
        f"Content-Type: text/rfc822-headers\n\nMessage-ID: {quoted}\n\n--b--\n"
    ).encode()


def test_automatic_mail_and_our_own_get_no_answer(world):
    ann, _ = world.start()
    before = world.standing()
    assert ann.writes("pass", ann.last, headers={"Auto-Submitted": "auto-replied"}) == []
    assert ann.writes("I am out of the office until Monday.", ann.last) == []
    assert world.deliver(ann.last.raw) == []
    assert world.player("Us", "dividends+x@example.org").writes("help") == []
    assert world.standing() == before


@pytest.mark.parametrize(
    "text", ["Ticket {} has been opened.", "Thank you for your request {}. To pay less, buy 2 and get one free."]
)
def test_an_unknown_auto_responder_runs_dry_while_real_orders_count(world, text):
    ann, _ = world.start()
    answers = [ann.replies(text.format(number)) for number in range(8)]
    assert answers[0] and answers[4:] == [None] * 4
    assert ann.replies("bid 100").kind == "receipt"


def test_a_person_who_passes_in_the_same_words_each_step_keeps_getting_receipts(world):
    ann, bob = world.start(pace="together")
    for _ in range(7):
        assert ann.replies("pass\n\nKind regards,\nAnn\n-- \nHead of the Tuesday games club").kind == "receipt"
        bob.replies("pass")


def test_an_auto_responder_does_not_send_the_caretaker_home_for_ever(world):
    ann, bob = world.start(pace="together")
    for _ in range(4):
        bob.replies("Your mail has been filed.")
        if ann.last.awaiting:
            ann.replies("pass")
        if world.awaited([bob]):
            world.miss_deadline()
    assert world.table().players[1].control == "caretaker"


def test_a_hard_bounce_marks_the_address_and_tells_the_host(world):
    ann, _ = world.start()
    (alert,) = world.deliver(bounce(ann.address, ann.last["Message-ID"]))
    assert alert.to == "host@example.com" and ann.address in alert.words
    assert [person.address for person in world.rows(Unreachable)] == [ann.address]
    ann.replies("bid 100")
    assert world.rows(Unreachable) == []


def test_a_forged_bounce_or_a_delay_marks_nobody(world):
    ann, bob = world.start()
    assert world.deliver(bounce(ann.address, "<made-up@example.org>")) == []
    assert world.deliver(bounce(ann.address, bob.last["Message-ID"])) == []
    assert world.deliver(bounce(ann.address, ann.last["Message-ID"], "delayed")) == []
    assert world.rows(Unreachable) == []


def test_a_stranger_gets_three_answers_a_day_and_only_to_commands(world):
    eve = world.player("Eve")
    assert eve.writes("Hello") == eve.writes("Buy 2, get 1 free!\n" + "Cheap\n" * 9 + "Unsubscribe") == []
    assert [len(eve.writes(text)) for text in ("help", "bid 100", "status", "help")] == [1, 1, 1, 0]
    world.wait(days=1)
    assert eve.writes("help")[0].kind == "help"


def test_past_the_hourly_limit_orders_count_without_an_answer(world):
    ann, _ = world.start()
    answers = [ann.replies(f"bid {100 + number}") for number in range(13)]
    assert [answer and answer.kind for answer in answers] == ["receipt"] * 10 + ["error", None, None]
    assert world.orders_of(ann) == ("BID 112", None)
    world.wait(hours=1)
    assert ann.replies("bid 200").kind == "receipt"


def test_forged_mail_does_not_use_up_a_players_allowance(world):
    ann, _ = world.start()
    report = ann.last
    for number in range(30):
        ann.writes(f"bid {100 + number}")
    assert len(ann.mails) == 21
    assert ann.replies("bid 200", report).kind == "receipt"


def test_a_mail_over_a_limit_is_refused_by_name(world):
    ann, _ = world.start()
    head = ann.draft("bid 100", ann.last).partition(b"\r\n\r\n")[0]
    assert "larger than 30 MB" in world.deliver(head, too_large=True)[0].words
    assert "may hold 100 orders" in ann.replies("buy 1 oil\n" * 101).words


def test_a_mail_that_makes_us_raise_is_set_aside_and_the_next_goes_on(world, monkeypatch):
    ann, bob = world.start()
    take_in = referee.take_in

    def faulty(desk, row):
        outcome = take_in(desk, row)
        if row.sender == ann.address:
            raise KeyError("BID 777")
        return outcome

    monkeypatch.setattr(referee, "take_in", faulty)
    world.store(ann.draft("bid 777", ann.last))
    world.store(bob.draft("bid 200", bob.last))
    receipt, alert = world.run(faults_allowed=True)
    assert (receipt.to, alert.to) == (bob.address, "host@example.com") and "777" not in alert.words.replace(
        alert.token, ""
    )
    assert world.orders_of(ann) == (None, None)
    assert "KeyError" in world.rows(Incoming, Incoming.state == "failed")[0].traceback


def test_junk_without_a_token_is_not_kept(world):
    assert world.deliver(mail_of("help"), needs_token=True) == []
    assert [(row.raw, row.sender) for row in world.rows(Incoming)] == [(None, None)]
