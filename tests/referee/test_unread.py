"""Text that was not understood: it is named, orders beside it cool off, and what is final waits for a YES."""

from datetime import timedelta

import pytest

CHAT = "We had the grandchildren to stay all week."
MINUTE = timedelta(minutes=1)


@pytest.fixture
def ann(world):
    """The last one awaited in the first auction."""
    ann, bob = world.start()
    bob.replies("bid 60")
    return ann


def bids(world):
    return [step["orders"][0] for step in world.table().record.as_json()["steps"][:1]]


def test_orders_beside_chat_stand_and_run_after_half_an_hour(world, ann):
    receipt = ann.replies(f"{CHAT}\nbid 300")
    assert receipt.kind == "receipt" and f"“{CHAT}”" in receipt.words and "3 March, 12:30" in receipt.words
    assert world.wait(minutes=29) == [] and bids(world) == []
    world.wait(minutes=1)
    assert bids(world) == [["BID 300"]] and ann.last.kind == "report"


@pytest.mark.parametrize(("answer", "bid"), [("yes", 300), ("ready", 300), ("bid 200", 200)])
def test_a_yes_a_ready_or_new_orders_end_the_wait(world, ann, answer, bid):
    ann.replies(f"{CHAT}\nbid 300")
    ann.replies(answer)
    assert bids(world) == [[f"BID {bid}"]]


@pytest.mark.parametrize("answer", ["no", "cancel"])
def test_a_no_withdraws_them(world, ann, answer):
    ann.replies(f"{CHAT}\nbid 300")
    assert "withdrawn" in ann.replies(answer).words
    world.wait(hours=2)
    assert bids(world) == [] and world.orders_of(ann) == (None, None)


def test_a_ready_in_the_same_mail_does_not_outrun_the_unread_text(world, ann):
    ann.replies(f"{CHAT}\nbid 300\nREADY")
    assert bids(world) == []


def test_a_correction_that_is_refused_starts_the_wait_again(world, ann):
    ann.replies(f"{CHAT}\nbid 300")
    world.wait(minutes=25)
    assert ann.replies("bdi 200").kind == "error"
    world.wait(minutes=25)
    ann.replies("yes")
    assert bids(world) == [["BID 200"]]


@pytest.mark.parametrize(("hours", "late", "wait"), [(1, 0, 15), (48, 48 * 60 - 10, 10), (48, 0, 45)])
def test_the_wait_is_the_hosts_within_a_quarter_of_the_period_and_the_deadline(make_world, hours, late, wait):
    world = make_world(cooling_off="45m")
    ann, bob = world.start(hours=hours)
    bob.replies("bid 60")
    world.wait(minutes=late)
    ann.replies(f"{CHAT}\nbid 300")
    world.wait(minutes=wait - 1)
    assert bids(world) == []
    world.wait(minutes=1)
    assert bids(world) == [["BID 300"]] and "did not come" not in ann.last.words


def test_the_wait_counts_from_when_the_receipt_left(world, ann):
    with world.relay_down():
        ann.writes(f"{CHAT}\nbid 300", ann.last)
        world.wait(hours=3)
    world.clock.time += 20 * MINUTE
    world.run()
    world.wait(minutes=25)
    assert ann.last.kind == "receipt" and bids(world) == []
    world.wait(minutes=6)
    assert bids(world) == [["BID 300"]]


def test_the_text_reaches_the_table_only_by_the_button(world, ann):
    receipt = ann.replies(f"{CHAT}\nbid 300")
    world.wait(hours=2)
    bob = world.player("Bob")
    assert not any("grandchildren" in mail.words for mail in bob.mails)
    ann.replies(next(each for each in receipt.examples if each.startswith("SAY")), ann.last)
    world.wait(hours=1)
    assert CHAT in bob.last.words


def test_what_cannot_be_taken_back_waits_for_a_yes(world, ann):
    question = ann.replies(f"RESIGN\n\n{CHAT}")
    assert question.kind == "confirm" and CHAT in question.words and world.table().players[0].control == "person"
    ann.replies("yes")
    assert world.table().players[0].control == "bot"


def test_a_sentence_that_gave_an_order_is_to_be_checked_and_is_not_offered_as_talk(world, ann):
    receipt = ann.replies(f"{CHAT}\nI give 210 for first place, 110 for second.")
    assert "check what was made of it: “I give 210" in receipt.words and "“BID 210 110”" in receipt.words
    assert f"“SAY {CHAT}”" in receipt.words and receipt.words.count("I give") == 1


def test_words_that_only_seem_to_agree_do_not_confirm_what_cannot_be_taken_back(world, ann):
    ann.replies(f"RESIGN\n\n{CHAT}")
    assert ann.replies("You have understood me perfectly well").kind == "confirm"
    assert world.table().players[0].control == "person"
    ann.replies("yes")
    assert world.table().players[0].control == "bot"


def test_any_answer_names_the_lines_that_it_ignored(world, ann):
    assert CHAT in ann.replies(f"STATUS\n\n{CHAT}").words
    assert "YEARS 3" in ann.writes("NEW solo\nYEARS 3")[0].words


def test_a_fresh_mail_to_a_remembered_address_is_asked_about_if_its_subject_names_another_game(world):
    ann, bob = world.start()
    remembered = ann.last["Reply-To"]
    world.start([ann, bob], game="later")
    assert "Which game" in ann.writes("bid 100", subject="later", headers={"To": remembered})[0].words
    ann.replies("later")
    assert (world.orders_of(ann), world.orders_of(ann, "later")) == ((None, None), ("BID 100", None))


@pytest.mark.parametrize("header", [("Auto-Submitted", "auto-generated"), ("List-Id", "<family.example.com>")])
def test_a_reply_through_a_rule_or_a_list_counts_and_starts_no_loop(world, ann, header):
    headers = dict([header, ("Resent-From", "ann@example.net")])
    assert ann.replies("Thank you for your message.", headers=headers) is None
    ann.replies("bid 300", headers=headers)
    assert bids(world) == [["BID 300"]]
