"""The three outcomes: done at once, typed and waiting for a YES, or only proposed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.reading.language.sentences import sentences_of
from pbem.reading.language.situation import Situation
from pbem.store.tables import Bulletin, Person
from tests.support.world import World
from tools.reader.train import all_replies

CHAT = "We had the grandchildren to stay all week."


def bids(world):
    return [step["orders"][0] for step in world.table().record.as_json()["steps"][:1]]


def test_typed_orders_beside_chat_wait_for_a_yes_and_run_at_the_deadline(world, ann):
    question = ann.replies(f"{CHAT}\nbid 300")
    assert (question.kind, question["X-PBEM-Offer"], question["X-PBEM-Orders"]) == ("confirm", "BID 300", None)
    assert f"“{CHAT}”" in question.words and "run at the deadline" in question.words
    reminders = [mail for mail in world.wait(hours=47) if mail.kind == "reminder"]
    assert bids(world) == [] and [mail.examples[0] for mail in reminders] == ["YES", "YES"]
    world.miss_deadline()
    assert bids(world) == [["BID 300"]] and "did not come" not in ann.last.words


@pytest.mark.parametrize(("answer", "bid"), [("yes", 300), ("ok", 300), ("👍", 300), ("ready", 300), ("bid 200", 200)])
def test_a_yes_or_new_orders_end_the_wait(world, ann, answer, bid):
    ann.replies(f"{CHAT}\nbid 300")
    ann.replies(answer)
    assert bids(world) == [[f"BID {bid}"]]


@pytest.mark.parametrize("answer", ["no", "cancel"])
def test_a_no_withdraws_them(world, ann, answer):
    ann.replies(f"{CHAT}\nbid 300")
    assert "withdrawn" in ann.replies(answer).words
    world.miss_deadline()
    assert bids(world) == [[]]


@pytest.mark.parametrize(
    "typed", ["bid 300\nOnly if Bob is still asleep.", "Bung in 300 for me at the auction", "bdi 300"]
)
def test_a_proposal_does_not_run_at_the_deadline_but_a_yes_to_the_reminder_runs_it(make_world, typed):
    for answers in (False, True):
        world = make_world()
        ann, bob = world.start()
        bob.replies("BID 60")
        assert (ann.replies(typed).kind, ann.last["X-PBEM-Offer"]) == ("confirm", "BID 300")
        world.wait(hours=25)
        assert ann.last.kind == "reminder" and "“BID 300”" in ann.last.words
        ann.replies("yes") if answers else world.miss_deadline()
        assert bids(world) == [["BID 300"] if answers else []]


def test_typed_orders_never_take_the_place_of_confirmed_ones_without_a_yes(world):
    ann, _ = world.start()
    ann.replies("BID 100")
    ann.replies(f"BID 300\n{CHAT}")
    world.miss_deadline()
    assert bids(world) == [["BID 100"]]


@pytest.mark.parametrize(("hours", "wait"), [(1, 15), (48, 45)])
def test_a_host_can_let_typed_orders_run_sooner_but_no_guess(make_world, hours, wait):
    world = make_world(cooling_off="45m")
    ann, bob = world.start(hours=hours)
    ann.replies(f"{CHAT}\nbid 300")
    bob.replies("bdi 200")
    world.wait(minutes=wait - 1)
    assert len(world.table().awaited()) == 2
    world.wait(minutes=1)
    assert [each.name for each in world.table().awaited()] == ["Bob"] and world.orders_of(bob) == (None, None)


def test_cooling_off_counts_from_when_the_question_left(make_world):
    world = make_world(cooling_off="30m")
    ann, bob = world.start()
    bob.replies("BID 60")
    with world.relay_down():
        ann.writes(f"{CHAT}\nbid 300", ann.last)
        world.wait(hours=3)
    world.wait(minutes=20)
    world.run()
    world.wait(minutes=25)
    assert bids(world) == []
    world.wait(minutes=6)
    assert bids(world) == [["BID 300"]]


@pytest.mark.parametrize("answer", ["that is false", "You have understood me perfectly well", "Yes. Actually, wait."])
def test_only_a_plain_yes_agrees(world, ann, answer):
    ann.replies("bdi 300")
    assert ann.replies(answer)["X-PBEM-Offer"] == "BID 300" and bids(world) == []
    ann.replies("Yes please! We had snow all week.")
    assert bids(world) == [["BID 300"]]


@pytest.mark.parametrize("chat", ["I'm back from holiday.", "Tell Bob I said hello.", "Call me paranoid."])
def test_a_yes_needs_no_second_beside_chat_that_looks_like_a_command(world, ann, chat):
    ann.replies("bdi 300")
    ann.replies(f"Yes. {chat}")
    assert bids(world) == [["BID 300"]] and world.table().players[0].name == "Ann"


@pytest.mark.parametrize("yes", ["Sounds good 👍", "That's it, thanks.", "Yes, perfect 👍"])
def test_a_yes_may_be_said_twice_over_or_as_a_courtesy(world, ann, yes):
    ann.replies("bdi 300")
    ann.replies(yes)
    assert bids(world) == [["BID 300"]]


def test_one_tap_agrees_and_passes_the_chat_on(world, ann):
    question, bob = ann.replies(f"{CHAT}\nbid 300"), world.player("Bob")
    assert not any("grandchildren" in mail.words for mail in bob.mails)
    ann.replies(question.examples[1], question)
    assert bids(world) == [["BID 300"]] and CHAT in bob.last.words


@pytest.mark.parametrize(
    "frame",
    [
        "{}\n\nSent with [Proton Mail](https://proton.me/) secure email.",
        "{}\n\nGet Outlook for Android<https://aka.ms/AAb9ysg>",
        "{}\nEnvoyé depuis mon smartphone Samsung Galaxy.",
        "CAUTION: This email originated from outside of the organization. Do not click links or open attachments "
        "unless you recognize the sender and know the content is safe.\n{}",
        "[EXTERNAL]\n\n{}",
        "{}\n\n________________________________\nThis e-mail and any attachments are confidential. If you are not "
        "the intended recipient, please delete it and notify the sender immediately.",
    ],
)
def test_common_footers_and_banners_are_never_asked_about(world, ann, frame):
    ann.replies(frame.format("bid 300"))
    assert bids(world) == [["BID 300"]]


@pytest.mark.parametrize("yes", ["YES", "yes{}"])
@pytest.mark.parametrize("signature", ["\n\nAnn\nHead of Widgets, Acme", "\n\nAnn\nOil & Gas Division, floor 3"])
def test_a_signature_is_asked_about_once(world, yes, signature):
    ann, _ = world.start()
    assert ann.replies(f"bid 300{signature}").kind == "confirm"
    assert ann.replies(yes.format(signature))["X-PBEM-Orders"] == "BID 300"
    assert ann.replies(f"bid 200{signature}")["X-PBEM-Orders"] == "BID 200"


def test_a_condition_does_not_become_a_signature(world):
    ann, _ = world.start()
    ann.replies("bid 300\n\nOnly if Bob is asleep")
    ann.replies("yes")
    assert ann.replies("bid 200\n\nOnly if Bob is asleep")["X-PBEM-Orders"] == "BID 300"


@pytest.mark.parametrize(
    ("typed", "offer"),
    [("call me paranoid", None), ("Call me Maggie", "NAME Maggie"), (f"RESIGN\n\n{CHAT}", "RESIGN"),
     ("I'm in Tokyo", "TIMEZONE Asia/Tokyo"), ("tell Bob he owes me a pint", "TELL Bob he owes me a pint")],
)  # fmt: skip
def test_a_setting_or_a_seat_changes_only_at_a_yes(world, ann, typed, offer):
    before = everything(world)
    answer = ann.replies(typed)
    assert everything(world) == before and (offer is None or answer["X-PBEM-Offer"] == offer)
    ann.replies("yes")
    assert everything(world) != before


def test_a_recalled_mail_offers_to_cancel(world):
    ann, _ = world.start()
    ann.replies("BID 300")
    headers = {"Subject": "Recall: Re: [friday] x", "Content-Class": "IPM.Outlook.Recall"}
    answer = ann.replies("Ann would like to recall the message, “Re: [friday] x”.", headers=headers)
    assert (answer["X-PBEM-Offer"], answer["X-PBEM-Orders"]) == ("CANCEL", "BID 300")


@pytest.mark.parametrize("text", ["bid 300", "Bob is out of the office this week", "I'm out of the office.\nbid 300"])
def test_a_person_who_mentions_an_absence_is_answered(ann, text):
    assert ann.replies(text, headers={"Subject": "Out of office next week, sorry"})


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


def everything(world):
    settings = ("name", "language", "zone", "quiet", "calendar", "reports_wanted", "stopped")
    people = [[getattr(person, key) for key in settings] for person in world.rows(Person)]
    return world.standing(), world.table().game.delays, people, len(world.rows(Bulletin))


def is_matched_by_none(reply):
    sentences = sentences_of(reply.lines, Situation(is_asked=True), wrapped=False)
    return all(clause.has("unsure") for each in sentences for clause in each.commands)


@settings(max_examples=25)
@given(st.lists(st.sampled_from(all_replies()).filter(is_matched_by_none), min_size=1, max_size=6))
def test_without_a_yes_no_sentence_that_was_not_matched_whole_changes_anything(tmp_path_factory, replies):
    with World(tmp_path_factory.mktemp("world") / "data", cooling_off="1m") as world:
        ann, bob = world.start()
        bob.replies("BID 60")
        before = everything(world)
        for reply in replies:
            ann.replies(reply.typed.replace("\\n", "\n"))
            world.wait(hours=2)
            assert everything(world) == before, reply
        world.miss_deadline()
        assert bids(world) == [[]] and world.orders_of(ann) == (None, None)
