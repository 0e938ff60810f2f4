"""Nobody plays another's turn, or learns their secrets."""

import pytest

from tests.support.mails import SERVER, compose

PROVIDER = "mx.example.org"
FAILED = f"Authentication-Results: {PROVIDER}; dmarc=fail header.from=example.com\r\n".encode()
PASSED = f"Authentication-Results: {PROVIDER}; dmarc=pass header.from=example.com\r\n".encode()


@pytest.fixture
def world(make_world):
    return make_world(trusted_authserv_id=PROVIDER)


@pytest.mark.parametrize("place", ["address", "In-Reply-To", "body"])
def test_a_token_counts_from_each_of_its_places_in_any_case(world, place):
    ann, _ = world.start()
    token = ann.last.token.upper()
    headers = {"address": {"To": SERVER.replace("@", f"+{token}@")}, "In-Reply-To": {"In-Reply-To": f"<{token}@x>"}}
    text = f"bid 100\n\n> Ref: {token}" if place == "body" else "bid 100"
    world.deliver(compose(ann.address.upper(), text, world.clock(), headers=headers.get(place, {})))
    assert world.orders_of(ann) == ("BID 100", None)


def test_the_address_wins_then_in_reply_to_and_then_references(world):
    ann, bob = world.start()
    friday = ann.last
    world.start([ann, bob], game="sunday")
    sunday = ann.last
    assert ann.replies("bid 100", friday, headers={"To": sunday["Reply-To"], "Subject": "Re:"}).game == "sunday"
    assert (
        ann.replies(
            "bid 100", friday, headers={"To": SERVER, "In-Reply-To": sunday["Message-ID"], "Subject": "Re:"}
        ).game
        == "sunday"
    )
    assert ann.writes("bid 100", headers={"References": friday["Message-ID"]})[0].game == "friday"


def test_without_plus_addressing_the_token_still_travels(make_world):
    world = make_world(plus_addressing=False)
    ann, _ = world.start()
    assert ann.last["Reply-To"] is None and ann.last["From"] == f"Dividends <{SERVER}>"
    assert ann.replies("bid 100").kind == "receipt"


ATTACKS = {
    "a forged From": lambda ann, bob, eve: ann.draft("bid 900"),
    "a forged From asking for the state": lambda ann, bob, eve: ann.draft("status", headers={"Reply-To": eve.address}),
    "a forged Reply-To, Cc and Sender": lambda ann, bob, eve: ann.draft(
        "bid 900", headers=dict.fromkeys(("Reply-To", "Cc", "Sender"), eve.address)
    ),
    "a forged YES": lambda ann, bob, eve: ann.draft("yes"),
    "a forged STOP": lambda ann, bob, eve: ann.draft("stop"),
    "a forged RESIGN": lambda ann, bob, eve: ann.draft("RESIGN"),
    "a forged change of address": lambda ann, bob, eve: ann.draft(f"address {eve.address}"),
    "a made-up token": lambda ann, bob, eve: ann.draft("bid 900\n\nRef: pbem" + "a" * 18),
    "a forged From with one's own token": lambda ann, bob, eve: ann.draft("bid 900", bob.last),
    "another player's token": lambda ann, bob, eve: bob.draft("bid 900", ann.last),
    "another player's token, for the state": lambda ann, bob, eve: bob.draft("status", ann.last),
    "a forwarded report": lambda ann, bob, eve: eve.draft("bid 900", ann.last),
    "a forwarded report, for the state": lambda ann, bob, eve: eve.draft("status", ann.last),
    "a forwarded report, to talk": lambda ann, bob, eve: eve.draft("SAY hello", ann.last),
    "two From headers": lambda ann, bob, eve: b"From: eve@example.net\r\n" + ann.draft("bid 900", ann.last),
    "a display name like an address": lambda ann, bob, eve: compose(
        f'"{ann.address}" <{eve.address}>', "bid 900", ann.world.clock(), ann.last
    ),
    "a failed DMARC check": lambda ann, bob, eve: FAILED + ann.draft("bid 900", ann.last),
    "a verdict added by the sender": lambda ann, bob, eve: FAILED + PASSED + ann.draft("bid 900", ann.last),
}


@pytest.mark.parametrize("attack", ATTACKS)
def test_an_attack_changes_nothing_and_learns_nothing(world, attack):
    ann, bob = world.start()
    eve = world.player("Eve", "eve@example.net")
    ann.replies("bid 777")
    before = world.standing()
    answers = world.deliver(ATTACKS[attack](ann, bob, eve)) + world.wait(hours=2)
    assert world.standing() == before
    assert eve.mails == []
    for mail in answers:
        assert mail["Cc"] is None
        assert mail.to == ann.address or (
            "777" not in mail.words.replace(mail.token, "") and "OIL, RAIL" not in mail.words
        )


def test_a_token_of_another_game_does_not_play_in_this_one(world):
    ann, _ = world.start()
    world.start([ann, world.player("Cy")], game="sunday")
    before, sunday = world.standing(), ann.last
    for text in ("bid 900", "bid 900\nSTATUS friday", "PAUSE friday"):
        ann.replies(text, sunday, headers={"Subject": "Re: [friday]"})
        assert world.standing() == before


def test_a_token_planted_in_talk_does_not_bring_the_reply_to_its_owner(make_world):
    world = make_world(plus_addressing=False)
    ann, bob = world.start()
    friday = bob.last
    world.start([bob, world.player("Cy")], game="sunday")
    bob.replies(f"SAY see {bob.last.token} now", friday)
    world.wait(hours=1)
    assert "Bob says" in ann.last.words
    assert [mail.to for mail in ann.writes("bid 777", ann.last, headers={"In-Reply-To": None})] == [ann.address]
    assert world.orders_of(ann) == ("BID 777", None)


@pytest.mark.parametrize("new_id", [False, True])
def test_a_replayed_mail_does_not_bring_back_its_orders(world, new_id):
    ann, _ = world.start()
    first = ann.draft("bid 100", ann.last)
    world.deliver(first)
    world.wait(minutes=1)
    ann.replies("bid 200")
    world.deliver(b"Received: again\r\n" + (first.replace(b"Message-ID: <", b"Message-ID: <x") if new_id else first))
    assert world.orders_of(ann) == ("BID 200", None)


def test_tokenless_orders_wait_for_a_yes_that_is_good_once(world):
    ann, _ = world.start()
    (question,) = ann.writes("bid 100")
    assert (question.kind, world.orders_of(ann)) == ("confirm", (None, None))
    ann.replies("oui", question)
    assert world.orders_of(ann) == ("BID 100", None)
    ann.replies("cancel")
    assert ann.replies("yes", question).kind == "error"
    assert world.orders_of(ann) == (None, None)


def test_a_confirmation_is_for_one_step(world):
    ann, _ = world.start()
    (question,) = ann.writes("buy 1 oil")
    world.miss_deadline()
    assert ann.replies("yes", question).kind == "error"
    assert world.orders_of(ann) == (None, None) and not any(world.table().board.shares["OIL"])


def test_a_doubted_player_gets_through_by_confirming(world):
    ann, _ = world.start()
    (question,) = world.deliver(FAILED + ann.draft("bid 100", ann.last))
    world.deliver(FAILED + ann.draft("yes", question))
    assert world.orders_of(ann) == ("BID 100", None)


def test_a_second_address_plays_once_the_first_has_agreed(world):
    ann, _ = world.start()
    report, at_work = ann.last, world.player("Ann", "ann@work.example.com")
    (question,) = at_work.writes("bid 100", report)
    assert question.to == ann.address and at_work.address in question.words
    at_work.writes("yes", report)
    assert world.orders_of(ann) == (None, None)
    ann.replies("yes", question)
    at_work.writes("bid 200", ann.last)
    assert (world.orders_of(ann), at_work.mails) == (("BID 200", None), [])


def test_without_a_token_the_game_is_the_named_one_else_the_waiting_one_else_asked(world):
    ann, bob = world.start()
    world.start([ann, bob], game="sunday")
    assert ann.writes("bid 100", subject="About Sunday")[0].game == "sunday"
    (question,) = ann.writes("bid 100")
    assert question.examples == ["friday", "sunday"]
    ann.replies("Friday", question)
    assert world.orders_of(ann) == ("BID 100", None)
    assert ann.writes("bid 200")[0].game == "sunday"
