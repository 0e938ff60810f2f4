"""A game sends few mails, and waits only where someone has something to decide."""

import pytest

from pbem.engine.record import replay
from pbem.engine.rules import Cards, Rules


def test_five_players_at_the_turn_pace_get_at_most_135_mails_and_wait_at_most_31_times(world):
    players, waits = world.start("Ann Bob Cy Dev Emi"), set()
    while (table := world.table()).step != "over":
        waits.add(table.place)
        player = world.awaited(players)[0]
        player.replies(player.last.examples[0])
    assert len(world.sent) <= 135 and len(waits) <= 31


def test_within_a_step_only_the_next_player_is_told_and_of_all_that_they_have_not_heard(world):
    ann, bob, cy, dev = players = world.start("Ann Bob Cy Dev")
    dev.replies("reports all")
    for player, bid in zip(players, (400, 300, 200, 100), strict=True):
        player.replies(f"bid {bid}")
    assert {mail.to for mail in ann.writes("buy 1 oil", ann.last)} == {ann.address, bob.address, dev.address}
    bob.replies("buy 1 rail")
    assert "Ann bought 1 OIL" in cy.last.words and "Bob bought 1 RAIL" in cy.last.words
    cy.replies("pass")
    assert len(dev.writes("pass", dev.last)) == 4 and "Bob bought 1 RAIL" in ann.last.words


def at_the_final_round(world):
    players = world.start("Ann Bob Cy", rules=Rules(years=1))
    for player, bid in zip(players, (300, 200, 100), strict=True):
        player.replies(f"bid {bid}\nbuy 1 oil")
    return players


def card_of(world, seat):
    return world.table().position.state.hands[seat][0]


def test_everyone_is_asked_at_once_for_the_final_round_and_the_orders_run_in_turn(world):
    players = at_the_final_round(world)
    assert all(player.last.awaiting for player in players)
    assert ["before yours first" in player.last.words for player in players] == [False, True, True]
    for player in reversed(players):
        assert world.table().board.turns_played == 0
        player.replies("pass")
    assert world.table().step == "over" and replay(world.table().record).states[-1].board == world.table().board


@pytest.mark.parametrize("text", ["wait", "pass\nwait"])
def test_whoever_waits_in_the_final_round_sees_the_earlier_cards_and_then_has_the_whole_period(world, text):
    ann, bob, cy = at_the_final_round(world)
    card = card_of(world, 0)
    assert not bob.replies(text).awaiting
    cy.replies("pass")
    world.wait(hours=47)
    ann.replies(f"raise {card}")
    assert bob.last.awaiting and f"Ann moved a dividend: {card}" in bob.last.words
    world.wait(hours=47)
    assert bob.replies("pass" if text == "wait" else "ready").step == "over"


def test_at_the_deadline_of_the_final_round_only_those_before_a_waiting_player_miss_it(world):
    _, bob, cy = at_the_final_round(world)
    bob.replies("wait")
    world.miss_deadline()
    assert [player.missed for player in world.table().players] == [1, 0, 0] and bob.last.awaiting and cy.last.awaiting


@pytest.mark.parametrize("pace", ["turn", "together"])
def test_nobody_is_waited_for_who_has_no_choice(world, pace):
    ann, bob = world.start(rules=Rules(years=2, cards=Cards(at_start=0, per_year=0, per_presidency=0)), pace=pace)
    ann.replies("bid 4000")
    bob.replies("bid 100")
    for step in ("1-market", "2-auction", "2-market"):
        assert (world.table().step, world.awaited([ann, bob])) == (step, [bob])
        bob.replies("pass")
    assert world.table().step == "over" and world.table().players[0].missed == 0


def test_auto_lends_the_seat_until_the_player_writes_again(world):
    ann, bob = world.start()
    assert not bob.replies("AUTO").awaiting
    world.play([ann], until="3-auction")
    assert world.table().players[1].missed == 0 and world.table().record.steps[1].orders[1]
    assert "has been asked" in ann.replies("replace Bob cy@example.com").words
    assert bob.replies("status").awaiting


def test_the_organiser_lends_only_the_seat_of_someone_who_missed_a_deadline_and_is_still_silent(world):
    ann, bob, cy = world.start("Ann Bob Cy", pace="together")
    assert ann.replies("AUTO Bob").kind == "error"
    ann.replies("pass")
    world.miss_deadline()
    cy.replies("status")
    assert ann.replies("AUTO Cy").kind == "error" and "Only the organiser" in cy.replies("AUTO Bob").words
    ann.replies("AUTO Bob")
    assert world.awaited([ann, bob, cy]) == [ann, cy] and "A caretaker bot plays your seat" in bob.last.words


def test_a_standing_bid_holds_for_every_auction_until_it_is_withdrawn(world):
    ann, bob = players = world.start(pace="together")
    assert bob.replies("ALWAYS BID 10").kind == "error"
    bob.replies("ALWAYS BID 70")
    world.play(players, until="3-auction")
    assert world.awaited(players) == [ann]
    bob.replies("bid 90")
    world.play(players, until="4-auction")
    assert [str(step.orders[1][0]) for step in world.table().record.steps[::2]] == ["BID 70", "BID 70", "BID 90"]
    assert bob.replies("ALWAYS OFF").awaiting
    world.play(players, until="5-auction")
    assert world.awaited(players) == players


def test_an_invitation_says_who_else_is_invited_and_how_long_it_takes(world):
    ann, _ = world.start(game="old")
    ann.writes("new friday\ninvite bob@example.com cy@example.com dev@example.com\ndeadline 24h")
    ann.replies("yes")
    words = world.player("Cy").last.words
    assert "Also invited: Bob and 1 other person." in words and "up to 26 days" in words and "dev" not in words


def test_a_rematch_can_leave_someone_out(world):
    ann, bob, eve = players = world.start("Ann Bob Eve", rules=Rules(years=1))
    world.play(players)
    last = eve.last
    assert "Eve" not in ann.replies("REMATCH\nUNINVITE Eve").words and "Eve" not in bob.last.words
    assert bob.replies("yes").step == "1-auction" and eve.last is last
