"""Orders, receipts, paces and deadlines."""

import json
from datetime import timedelta

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pbem.bots import BOTS
from pbem.bots.tournament import play_game
from pbem.engine.checking import checked
from pbem.engine.record import parse_record, replay
from pbem.engine.rules import Rules
from pbem.store.tables import Outgoing
from tests.support.world import SEED, World


def test_everyone_gets_a_first_mail_that_asks_for_a_bid(world):
    ann, bob = world.start()
    assert [(mail.to, mail.kind, mail.step, mail.awaiting) for mail in world.sent] == [
        (ann.address, "report", "1-auction", True),
        (bob.address, "report", "1-auction", True),
    ]
    assert "Thursday 5 March, 12:00 (UTC), in 2 days" in ann.last.words
    assert "The host chose this seed" in ann.last.words


def test_orders_that_wait_get_a_receipt_and_the_last_ones_get_the_report(world):
    ann, bob = world.start()
    receipt = ann.replies("enchère 300, 200")
    assert (receipt.kind, receipt.awaiting) == ("receipt", False)
    assert "BID 300 200" in receipt.words
    reports = bob.writes("pass", bob.last)
    assert [(mail.kind, mail.step, mail.awaiting) for mail in reports] == [
        ("report", "1-market", True),
        ("report", "1-market", False),
    ]
    assert world.table().board.cash == [3700, 3950]


def test_a_later_mail_replaces_only_the_kind_that_it_holds(world):
    ann, _ = world.start()
    ann.replies("bid 100\nbuy 1 oil")
    ann.replies("BUY 2 RAIL")
    assert world.orders_of(ann) == ("BID 100", "BUY 2 RAIL")
    assert "BUY 2 RAIL" in ann.replies("PASS").words
    assert world.orders_of(ann) == ("PASS", "BUY 2 RAIL")


def test_a_delayed_first_try_does_not_undo_its_correction(world):
    ann, _ = world.start()
    first_try = ann.draft("bid 100", ann.last)
    world.wait(minutes=5)
    ann.replies("bid 200")
    (receipt,) = world.deliver(first_try)
    assert "BID 200" in receipt.words and "does not replace" in receipt.words


@pytest.mark.parametrize("date", [None, "Fri, 01 Jan 2100 00:00:00 +0000"])
def test_a_missing_or_future_date_counts_as_the_arrival(world, date):
    ann, _ = world.start()
    ann.replies("bid 100", headers={"Date": date})
    world.wait(minutes=5)
    ann.replies("bid 200")
    assert world.orders_of(ann) == ("BID 200", None)


def test_orders_sent_ahead_run_in_one_go_with_one_report(world):
    ann, bob, cy = world.start("Ann Bob Cy")
    ann.replies("bid 300\nbuy 1 oil")
    bob.replies("bid 200\nbuy 2 oil")
    assert [mail.to for mail in cy.writes("pass", cy.last)] == [ann.address, bob.address, cy.address]
    assert "Bob bought 2 OIL for $2,600 and took the presidency from Ann" in cy.last.words
    assert world.awaited([ann, bob, cy]) == [cy]


def test_together_everyone_is_awaited_and_a_limit_guards_against_earlier_players(world):
    ann, bob = world.start(pace="together")
    ann.replies("bid 300")
    bob.replies("pass")
    assert ann.last.awaiting and bob.last.awaiting
    assert bob.replies("buy 2 oil max 1200").kind == "receipt"
    ann.replies("buy 1 oil")
    assert "stopped after 1: the price was $1,400" in bob.last.words
    assert "stopped" not in ann.last.words


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("bid 20", "The least that can be offered is $50"),
        ("bid 5000", "more than your cash, $4,000"),
        ("bid 60\nbid 70", "A mail holds one offer"),
        ("bid 60\nraise food", "You hold no card of that company"),
        ("bid 60\nraise oil\nraise oil", "You hold only 1 card"),
        ("bid 60\nbuy 2 gold", "“buy 2 gold” — This names no company of the game. They are STEEL, OIL, TECH,"),
        ("", "held no orders"),
    ],
)
def test_one_wrong_line_leaves_the_earlier_orders_standing(world, text, why):
    ann, _ = world.start()
    ann.replies("bid 100")
    answer = ann.replies(text)
    assert answer.kind == "error" and why in answer.words
    assert world.orders_of(ann) == ("BID 100", None)


def test_yes_sends_the_corrected_mail_once(world):
    ann, _ = world.start()
    error = ann.replies("bid 100\nbyu 2 steal")
    assert ann.replies("Yes", error).kind == "receipt"
    assert world.orders_of(ann) == ("BID 100", "BUY 2 STEEL")
    ann.replies("bid 200")
    assert ann.replies("Yes", error).kind == "error"
    assert world.orders_of(ann) == ("BID 200", "BUY 2 STEEL")


def test_yes_beside_other_orders_is_asked_about(world):
    ann, _ = world.start()
    ann.replies("buy 2 steal")
    assert ann.replies("yes\nbuy 1 oil").kind == "confirm"
    assert world.orders_of(ann) == (None, None)
    ann.replies("yes")
    assert world.orders_of(ann) == (None, "BUY 2 STEEL\nBUY 1 OIL")


def test_the_final_step_takes_no_purchase_and_no_limit(world):
    players = world.start(rules=Rules(years=1), pace="together")
    world.play(players, until="final")
    assert "No shares can be bought" in players[0].replies("buy 1 oil").words
    assert "Did you mean “SELL ALL OIL”?" in players[0].replies("sell all oil min 100").words


def test_a_reply_to_an_old_mail_changes_nothing_until_a_yes(world):
    ann, bob = world.start()
    old = ann.last
    ann.replies("bid 300")
    bob.replies("pass")
    before = world.standing()
    assert "No auction is open" in ann.replies("bid 400", old).words
    error = ann.replies("buy 2 oil", old)
    assert (error.kind, error.step, world.standing()) == ("error", "1-market", before)
    ann.replies("yes", error)
    assert world.table().board.shares["OIL"] == [2, 0]
    assert "Your turn has been played" in ann.replies("buy 1 rail").words


def test_silence_is_a_pass_at_the_deadline_and_not_before(world):
    ann, bob = world.start()
    ann.replies("bid 300")
    world.wait(hours=47, minutes=59)
    assert world.table().step == "1-auction"
    world.wait(minutes=1)
    assert (world.table().step, world.table().board.cash) == ("1-market", [3700, 3950])
    assert "did not come by the deadline" in bob.last.words


def test_a_mail_is_on_time_by_its_arrival_whenever_it_is_read(world):
    ann, bob = world.start()
    deadline = world.table().game.deadline_at
    world.store(ann.draft("bid 300", ann.last), arrived_at=deadline)
    world.store(bob.draft("bid 400", bob.last), arrived_at=deadline + timedelta(seconds=1))
    world.clock.time = deadline + timedelta(days=3)
    world.run()
    assert world.table().board.cash == [3700, 3950]
    assert bob.last.kind == "error"
    assert world.table().game.deadline_at >= world.clock() + timedelta(hours=48)


def test_no_deadline_is_enforced_until_the_mailbox_is_read_that_far(world):
    world.start()
    read_up_to = world.clock()
    world.clock.time += timedelta(days=5)
    world.server.work(read_up_to)
    assert world.table().step == "1-auction"


def test_a_players_time_starts_when_the_prompt_has_left(world):
    with world.relay_down():
        ann, _ = world.start()
        world.clock.time += timedelta(days=3)
        world.run()
        assert world.table().step == "1-auction" and len(world.rows(Outgoing, Outgoing.state == "queued")) == 2
    world.run()
    world.wait(hours=47)
    assert world.table().step == "1-auction"
    assert any("Sunday 8 March, 12:00" in mail.words for mail in ann.mails)
    world.wait(hours=2)
    assert world.table().step == "1-market"


def test_one_address_plays_in_several_games(world):
    ann, _ = world.start()
    friday = ann.last
    world.start([ann, world.player("Cy")], game="sunday")
    assert ann.replies("bid 200").game == "sunday"
    assert ann.replies("bid 100", friday).game == "friday"
    assert [world.orders_of(ann, game)[0] for game in ("friday", "sunday")] == ["BID 100", "BID 200"]


def test_status_help_and_history_change_nothing(world):
    players = world.start()
    world.play(players, until="2-market")
    before, ann = world.standing(), players[0]
    assert "THE MARKET" in ann.replies("état").text
    assert "“RESIGN”" in ann.replies("help", ann.mails[0]).words
    assert "YEAR 1" in ann.replies("history").text
    assert world.standing() == before


def test_try_shows_what_orders_would_do_and_yes_sends_them(world):
    ann, _ = world.start()
    before = world.standing()
    trial = ann.replies("try\nbid 100\nbuy 9 oil")
    assert "bought 3 OIL for $3,600" in trial.words and "left with $300" in trial.words
    assert world.standing() == before
    ann.replies("yes")
    assert world.orders_of(ann) == ("BID 100", "BUY 9 OIL")


def test_wait_keeps_orders_open_until_ready_or_the_deadline(world):
    ann, bob = world.start()
    ann.replies("bid 100\nwait")
    bob.replies("pass")
    ann.replies("bid 200")
    assert world.table().step == "1-auction"
    ann.replies("ready")
    ann.replies("buy 1 oil; wait")
    world.miss_deadline()
    assert world.table().board.cash == [2800, 3950]
    assert "did not come" not in ann.last.words


def test_cancel_withdraws_waiting_orders(world):
    ann, _ = world.start()
    ann.replies("bid 100\nbuy 1 oil")
    assert ann.replies("annuler").awaiting
    assert world.orders_of(ann) == (None, None)


def test_house_companies_are_read_and_the_default_ones_are_not(world):
    ann, _ = world.start(rules=checked(Rules, {"companies": ["Café", "GOLD"], "auction": {"minimum": 10}}))
    assert ann.replies("buy 1 steel").kind == "error"
    ann.replies("bid 20\nbuy 2 cafe\nbuy gold")
    assert world.orders_of(ann) == ("BID 20", "BUY 2 CAFÉ\nBUY 1 GOLD")


def test_the_last_mail_has_the_ranking_the_seed_and_the_record(world):
    players = world.start("Ann Bob Cy")
    world.play(players)
    last = players[0].last
    record = last.file("application/json")
    board = replay(parse_record(json.loads(record.get_content()))).states[-1].board
    assert (last.kind, last.step, record.get_filename()) == ("report", "over", "friday.json")
    assert board == world.table().board and SEED.hex() in last.text
    assert f"{players[board.winners[0]].name} wins" in last["Subject"]
    assert players[0].replies("pass").kind == "error"


@pytest.mark.slow
@settings(max_examples=5, phases=[Phase.generate])
@given(st.binary(min_size=32, max_size=32), st.integers(2, 4))
def test_both_paces_give_the_same_result_from_the_same_orders(tmp_path_factory, seed, size):
    rules = Rules(years=2)
    record, board = play_game(seed, rules, [BOTS["random"]] * size)
    orders = {step.name: step.orders for step in record.steps}
    for pace in ("turn", "together"):
        with World(tmp_path_factory.mktemp(pace)) as world:
            players = world.start(" ".join("ABCD"[:size]), rules=rules, seed=seed, pace=pace)
            while (step := world.table().step) != "over":
                player = world.awaited(players)[-1]
                assert (
                    player.replies("\n".join(map(str, orders[step][players.index(player)])) or "pass").kind != "error"
                )
            assert world.table().board == board
