from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from pbem.reading.language.times import parse_absence
from pbem.verbs import typed_verbs
from tests.reading.language.support import listed, read, table

READ = table("""
BOTS 2 easy => BOTS 2 EASY
robots deux difficiles => BOTS 2 HARD
DEADLINE 8pm => DEADLINE 20:00
DEADLINE OFF => DEADLINE OFF
délai non => DEADLINE OFF
délai 20h => DEADLINE 20h
délai à 20h => DEADLINE 20:00
away from the 10th to the 15th of January => AWAY from 10 January until 15 January
away 10-15 January => AWAY from 10 January until 15 January
away from Friday for a week => AWAY from Friday for 168h
absent du 28 décembre au 3 janvier => AWAY from 28 December until 3 January
RULE cards.at_start 3 => RULE cards.at_start 3
RULE dividends rise up to 200 => RULE dividends.rise_up_to 200
rule years = three => RULE years 3
règle enchère second prix => RULE auction.price second
nudge Mary Ann => NUDGE Mary Ann
INVITE bob@example.org Will => INVITE bob@example.org
invite Bob <bob@example.org> (my brother) => INVITE bob@example.org
invite bob@example.org to the game => INVITE bob@example.org
I'd like to join the game called friday => JOIN friday
new poker2026 => NEW poker2026
new a-team => NEW a-team
join the big-one game => JOIN big-one
replace kim@example.org Bob => REPLACE Bob kim@example.org
""")


@pytest.mark.parametrize(("typed", "meant"), READ)
def test_an_argument_is_read(typed, meant):
    assert listed(read(typed).corrected()) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "RULE years -3",
        "RULE years 2.5",
        "RULE companies 3",
        "RULE auction third",
        "DEADLINE 25:00",
        "BOTS 2 CLEVER",
        "INVITE bob@",
        "invite bob@example.org once he is back",
        "Change my address to pat@example.org when the mailbox is set up.",
        "Replace Bob with kim@example.org should he miss another turn.",
        "I'm going to join a choir.",
        "Join the club, mate.",
        "I'd like to join the game called",
        "New shoes, new blisters.",
        "AWAY UNTIL THE 20TH OF",
    ],
)
def test_a_wrong_argument_never_runs_at_once(typed):
    script = read(typed)
    assert script.problems or script.unread


def test_each_guest_is_one_argument():
    (command,) = read("INVITE Chloé, marie&paul@example.org and Mary Ann").commands
    assert command.args == ("Chloé", "marie&paul@example.org", "Mary Ann")


@pytest.mark.parametrize("last", ["Chloé", "Will", "Pet"])
def test_the_last_guest_is_no_signature(last):
    names = ["Ann", "Bob", last]
    assert read(f"NEW sunday\nINVITE Bob, {last}", names=names).commands[1].args == ("Bob", last)
    assert read(f"INVITE Bob,\n{last}", names=names).commands[0].args == ("Bob", last)
    assert read(f"NUDGE Bob, {last}", names=names).problems


def test_every_example_of_every_verb_is_read_as_that_verb():
    examples = [(verb.name, each.replace("…", "hello")) for verb in typed_verbs() for each in verb.written]
    assert [(listed(read(each).commands).partition(" ")[0], each) for _, each in examples] == examples


@pytest.mark.parametrize(
    ("text", "begin", "end"),
    [
        ("72h", "03-03 12:00", "03-06 12:00"),
        ("until 5 March", "03-03 12:00", "03-05 23:00"),
        ("until the 2nd", "03-03 12:00", "04-02 22:00"),
        ("from 10 March until 15 March", "03-09 23:00", "03-15 23:00"),
        ("from 1 March until 15 March", "03-03 12:00", "03-15 23:00"),
        ("from Friday until Wednesday", "03-05 23:00", "03-11 23:00"),
        ("from tomorrow for 48h", "03-03 23:00", "03-05 23:00"),
    ],
)
def test_an_absence_reads_back_and_has_its_days_in_the_players_zone(text, begin, end):
    (absence,), now, zone = parse_absence(text), datetime(2026, 3, 3, 12, tzinfo=UTC), ZoneInfo("Europe/Paris")
    assert str(absence) == text
    assert (f"{absence.begin(now, zone):%m-%d %H:%M}", f"{absence.end(now, zone):%m-%d %H:%M}") == (begin, end)
