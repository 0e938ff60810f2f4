"""UNDO takes back a market turn, and gives away nothing."""

from datetime import timedelta

import pytest

from pbem.engine.record import replay
from pbem.engine.rules import Cards, Rules


def at_market(world, names="Ann Bob Cy", **options):
    players = world.start(names, **options)
    for player, bid in zip(players, (3000, 2900, 2800) if options.get("bots") else (300, 200, 100), strict=False):
        player.replies(f"bid {bid}")
    return players


def test_the_turn_is_played_again_everyone_is_told_and_the_record_replays(world):
    ann, bob, cy = players = at_market(world, rules=Rules(years=1))
    before = world.table().board
    cy.replies("reports all")
    ann.replies("buy 2 oil")
    world.wait(hours=26)
    assert [mail.to for mail in ann.writes("undo", ann.last)] == [ann.address] and world.table().board == before
    assert world.table().game.deadline_at == world.clock() + timedelta(hours=48)
    assert world.wait(hours=1) == []
    ann.replies("buy 1 tech")
    assert "Ann has taken back" in bob.last.words
    assert "Ann bought 1 TECH" in bob.last.words and world.table().game.deadline_at == world.clock() + timedelta(
        hours=48
    )
    assert "already taken back" in ann.replies("undo").words
    world.play(players)
    record = world.table().record
    assert (
        record.as_json()["steps"][1]["orders"][0] == ["BUY 1 TECH"]
        and replay(record).states[-1].board == world.table().board
    )


def test_new_orders_may_come_in_the_same_mail(world):
    ann, bob, _ = at_market(world)
    ann.replies("buy 2 oil")
    ann.replies("UNDO\nBUY 1 TECH")
    assert world.table().board.shares["OIL"][0] == 0 and "Ann bought 1 TECH" in bob.last.words and bob.last.awaiting


@pytest.mark.parametrize("since", ["a turn", "waiting orders ran", "the year ended"])
def test_it_is_too_late_once_anyone_acted_or_anything_came_to_light(world, since):
    ann, bob, cy = at_market(world)
    if since == "waiting orders ran":
        bob.replies("buy 1 food")
    ann.replies("buy 2 oil")
    world.wait(minutes=1)
    if since in ("a turn", "the year ended"):
        bob.replies("pass")
    if since == "the year ended":
        cy.replies("buy 1 rail")
    before = world.standing()
    assert (cy if since == "the year ended" else ann).replies("undo").kind == "error" and world.standing() == before


@pytest.mark.parametrize(("cards", "kind"), [(0, "report"), (2, "error")])
def test_a_bots_turn_is_undone_too_unless_it_showed_a_card(world, cards, kind):
    ann, bob = world.start(bots=1, rules=Rules(cards=Cards(at_start=cards)))
    ann.replies("bid 2000")
    bob.replies("pass")
    ann.replies("buy 1 oil")
    assert world.table().board.turns_played == 2 and ann.replies("undo").kind == kind


@pytest.mark.parametrize("when", ["before", "after"])
def test_orders_that_still_wait_in_secret_change_nothing_that_the_undoer_sees(make_world, when):
    def mails(secret):
        world = make_world()
        ann, _, cy = at_market(world)
        cy.replies(secret if when == "before" else "status")
        world.wait(minutes=1)
        ann.replies("buy 2 oil")
        world.wait(minutes=1)
        cy.replies(secret if when == "after" else "status")
        assert ann.replies("undo").awaiting
        return [mail.text.replace(mail.token, "") for mail in ann.mails]

    assert mails("status") == mails("buy 3 food max 1200")


def test_orders_that_built_on_the_undone_turn_do_not_run_unseen(world):
    ann, bob, cy = at_market(world)
    ann.replies("buy 2 oil")
    world.wait(minutes=1)
    cy.replies("buy 1 rail")
    ann.replies("undo\nbuy 3 rail")
    bob.replies("pass")
    assert cy.last.awaiting and "after a turn that has been taken back" in cy.last.words
    assert cy.replies("ready").step == "2-auction"


def test_a_missed_turn_stays_missed_and_the_organiser_can_forbid_it(world):
    ann, bob, _ = at_market(world)
    world.miss_deadline()
    assert "no market turn" in ann.replies("undo").words and "Only the organiser" in bob.replies("undo off").words
    ann.replies("undo off")
    bob.replies("buy 1 oil")
    assert "cannot be taken back" in bob.replies("undo").words


def test_the_next_player_keeps_the_deadline_that_they_were_told(world):
    ann, *_ = at_market(world)
    ann.replies("buy 2 oil")
    ann.replies("extend 5d")
    told = world.table().game.deadline_at
    ann.replies("undo")
    assert world.table().game.deadline_at < told
    ann.replies("buy 1 oil")
    assert world.table().game.deadline_at == told


@pytest.mark.parametrize("then", ["undo", "resign"])
def test_a_rivals_turn_stays_seen_whatever_they_do_next(world, then):
    ann, bob, _ = at_market(world)
    ann.replies("buy 2 oil")
    bob.replies("buy 2 tech")
    bob.replies(then)
    assert "too late" in ann.replies("undo").words


def test_it_counts_in_the_order_written(world):
    ann, *_ = at_market(world)
    texts = enumerate(("buy 2 oil", "undo", "buy 1 tech"))
    first, undo, second = (
        ann.draft(text, ann.last, date=world.clock() - timedelta(minutes=9 - at)) for at, text in texts
    )
    world.deliver(undo)
    world.deliver(first)
    assert world.table().board.turns_played == 0
    world.deliver(second)
    assert ann.replies("undo", ann.mails[-4], date=world.clock() - timedelta(minutes=8)).kind == "error"
