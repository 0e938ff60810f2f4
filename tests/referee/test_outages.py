"""A player's clock runs only while we can both hear and reach them."""

from datetime import timedelta

import pytest

from pbem.store.columns import Cause

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def deadline(world):
    return world.table().game.deadline_at


def misses(world):
    return [player.missed for player in world.table().players]


def down_for(world, length, *mails):
    """The mails wait in the mailbox from the start."""
    for mail in mails:
        world.store(mail)
    world.clock.time += length
    world.run()
    world.wait(minutes=1)


@pytest.mark.parametrize("is_reply", [True, False])
def test_after_an_outage_there_is_time_to_answer_the_question_about_an_on_time_mail(world, is_reply):
    ann, bob = world.start()
    ann.replies("bid 100")
    world.wait(hours=47)
    down_for(world, 3 * DAY, bob.draft("bid 200\nbuy 1 stel", bob.last) if is_reply else bob.draft("bid 200"))
    question = next(mail for mail in bob.mails if mail.kind in ("error", "confirm"))
    assert "deadline has moved" in bob.last.words
    world.wait(hours=47)
    assert bob.replies("yes", question).step == "1-market" and misses(world) == [0, 0]


def test_a_question_about_which_game_holds_each_of_them(world):
    players = ann, _ = world.start()
    world.start(players, game="sunday")
    down_for(world, 3 * DAY, ann.draft("bid 200"))
    assert [world.table(game).step for game in ("friday", "sunday")] == ["1-auction"] * 2


def test_mere_silence_during_an_outage_is_a_pass(world):
    ann, _ = world.start()
    down_for(world, 3 * DAY, ann.draft("bid 100", ann.last))
    assert misses(world) == [0, 1]


def test_typing_mistakes_gain_no_time_while_all_is_well(world):
    _, bob = world.start()
    bob.replies("status")
    due = deadline(world)
    world.wait(hours=47, minutes=57)
    for number in range(3):
        assert bob.replies(f"buy {number + 1} gold").kind == "error"
        world.wait(minutes=1)
    assert (world.clock(), misses(world)) == (due, [1, 1])


def test_nor_for_ever_on_a_server_that_is_always_slow(world):
    _, bob = world.start()
    bob.replies("quiet off")
    due = deadline(world)
    for number in range(4):
        assert world.table().step == "1-auction"
        world.wait(seconds=(deadline(world) - world.clock()).total_seconds() - 60)
        down_for(world, HOUR, bob.draft(f"buy {number + 1} stel", bob.last))
    assert misses(world) == [1, 1] and world.clock() < due + 8 * HOUR


@pytest.mark.parametrize("stuck_for", [DAY, 5 * DAY])
def test_the_time_after_a_pause_begins_when_its_end_has_been_told(world, stuck_for):
    ann, _ = world.start()
    ann.replies("bid 100\npause")
    world.wait(days=10)
    with world.relay_down():
        ann.replies("resume")
        down_for(world, stuck_for)
    world.run()
    world.wait(hours=47.9)
    assert misses(world) == [0, 0]
    world.wait(hours=1)
    assert misses(world) == [0, 1]


def test_a_reminder_that_cannot_leave_holds_the_deadline(world):
    world.start()
    with world.relay_down():
        world.wait(hours=43)
        down_for(world, DAY)
    world.run()
    world.wait(hours=5)
    assert misses(world) == [0, 0]
    world.miss_deadline()
    assert misses(world) == [1, 1]


def test_an_absence_is_reckoned_from_when_it_was_written(world):
    _, bob = world.start()
    began = world.clock()
    down_for(world, 3 * DAY, bob.draft("away until Thursday", bob.last))
    (holiday,) = world.table().delays(Cause.HOLIDAY)
    assert (holiday.since, holiday.until) == (began, began + 60 * HOUR)


def test_an_extension_after_an_outage_ends_in_the_future(world):
    ann, _ = world.start()
    world.store(ann.draft("extend 2h", ann.last))
    world.clock.time += 3 * DAY
    world.run()
    assert deadline(world) == world.clock() + 2 * HOUR


def test_a_deadline_that_passed_over_a_week_ago_starts_afresh(world):
    ann, _ = world.start()
    world.clock.time += 10 * DAY
    world.run()
    assert deadline(world) == world.clock() + 2 * DAY and "deadline has moved" in ann.last.words
