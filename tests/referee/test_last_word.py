"""What a player wrote last counts, in whatever order the mails arrive."""

from datetime import timedelta
from itertools import permutations

import pytest

SECOND = timedelta(seconds=1)


def drafts(world, player, *texts):
    """Written a second apart, in reply to the same mail."""
    return [player.draft(text, player.last, date=world.clock() - (9 - at) * SECOND) for at, text in enumerate(texts)]


def bids(world):
    return world.table().record.as_json()["steps"][0]["orders"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_correction_in_the_mailbox_wins_though_its_writer_is_the_last_awaited(world, order):
    ann, bob = world.start()
    bob.replies("pass")
    mails = drafts(world, ann, "bid 100", "bid 200")
    for at in order:
        world.store(mails[at])
    world.run()
    assert bids(world)[0] == ["BID 200"]


def test_so_does_another_players_correction_behind_the_last_order(world):
    ann, bob = world.start()
    bob.replies("bid 60")
    world.store(ann.draft("bid 100", ann.last))
    world.store(bob.draft("bid 70", bob.last))
    world.run()
    assert bids(world) == [["BID 100"], ["BID 70"]]


def test_mail_in_hand_that_changes_nothing_lets_the_game_go_on(world):
    ann, bob = world.start()
    bob.replies("pass")
    world.store(ann.draft("bid 100", ann.last))
    world.store(bob.draft("I am away", bob.last, headers={"Auto-Submitted": "auto-replied"}))
    world.server.work(None)  # with every timer held, as while the mailbox withholds a mail
    assert world.table().step == "1-market"


def test_mail_for_no_game_of_theirs_holds_nothing(world):
    ann, bob = world.start()
    bob.replies("pass")
    world.store(ann.draft("bid 100", ann.last))
    world.store(world.player("Spam").draft("Cheap watches"))
    assert [mail.kind for mail in world.run()] == ["report", "report"]


def test_a_reply_to_a_receipt_is_later_than_what_it_repeats_whatever_the_devices_clock(world):
    ann, _ = world.start()
    ann.replies("bid 100")
    ann.replies("bid 200", date=world.clock() - timedelta(days=400))
    assert world.orders_of(ann) == ("BID 200", None)
    ann.replies("cancel", date=world.clock() - timedelta(days=800))
    assert world.orders_of(ann) == (None, None)


@pytest.mark.parametrize(
    ("texts", "bid", "is_held"),
    [
        (("bid 100", "cancel"), None, False),
        (("bid 100", "cancel", "bid 200"), "BID 200", False),
        (("bid 100", "wait"), "BID 100", True),
        (("bid 100\nwait", "ready"), "BID 100", False),
        (("bid 100", "ready", "wait"), "BID 100", True),
        (("bid 100", "wait", "ready"), "BID 100", False),
    ],
)
def test_cancel_wait_and_ready_count_in_the_order_written(make_world, texts, bid, is_held):
    for order in permutations(range(len(texts))):
        world = make_world()
        ann, _ = world.start()
        mails = drafts(world, ann, *texts)
        for at in order:
            world.deliver(mails[at])
        member = world.table().member(ann.address)
        assert (member.bid, member.bid_held) == (bid, is_held), order
