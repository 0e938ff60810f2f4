"""Anyone sends anything, in reply to any mail, at any time."""

from random import Random

import pytest

from pbem.engine.record import replay
from pbem.engine.rules import Rules
from pbem.store.tables import Alert, Game

USUAL = ["pass", "yes", "yes", "bid 100", "buy 1 oil", "sell all oil", "raise oil", "hello", "buy 2 steal", "status"]
RARE = """wait|ready|cancel|try|history|games|help|say hi|TELL Bob hi|away 3d|away off|NAME {name}|language fr|friday
    |timezone Tokyo|timezone UTC-7|quiet 20-10|quiet off|calendar on|reports mine|reports all|stop|resign|leave
    |pause|resume|resume|extend 5h|start|START sunday|abandon|NEW sunday|JOIN sunday|WATCH friday|WATCH sunday
    |invite {address}|replace {name} {address}|ADDRESS {address}|seats 3|bots 1|pace together|deadline 2h|grace 3h
    |no|undo|UNDO OFF|NUDGE {name}|INVITE {name}|UNINVITE {address}|REMATCH|PRACTICE|SCORES|RULES|RULE years 1|HINTS OFF
    |WEEKENDS OFF|DEADLINE 20:00|AWAY from 9 March until 12 March|BOTS 1 EASY
    |AUTO|AUTO {name}|ALWAYS BID 60|ALWAYS OFF|REPORTS STEPS|The weather is lovely here."""


def wander(world, seed, moves):
    chance = Random(seed)
    people = [world.player(name) for name in ("Ann", "Bob", "Cy", "Dev", "Emi")]
    world.start(people[:3], rules=Rules(years=2), pace=chance.choice(["turn", "together"]))
    for _ in range(moves):
        writer, other = chance.choice(people), chance.choice(people)
        lines = [
            chance.choice(chance.choice([USUAL, RARE.split("|")])).strip()
            for _ in range(chance.choice([1, 1, 1, 2, 3]))
        ]
        mails = chance.choices([writer.mails[-1:], writer.mails, other.mails, []], [12, 2, 1, 2])[0]
        text = "\n".join(lines).format(name=chance.choice(people).name, address=other.address)
        answers = writer.writes(text, chance.choice(mails) if mails else None)
        for question in answers:
            if question.kind == "confirm" and chance.random() < 0.7:
                next(each for each in people if each.address == question.to).writes("yes", question)
        world.wait(hours=chance.choice([0, 0, 0.1, 1, 9, 30]))
        for game in world.rows(Game, Game.status == "running"):
            assert world.table(game.name).awaited() and game.wake_at <= game.deadline_at > world.clock()
    world.wait(days=200)
    assert world.rows(Alert) == [] and world.wait(days=200) == []
    for game in world.rows(Game, Game.status == "over"):
        table = world.table(game.name)
        assert replay(table.record).states[-1].board == table.board


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_nothing_raises_no_game_hangs_and_all_fall_silent_in_the_end(make_world, seed):
    wander(make_world(organisers=["*"], limits={"stranger_answers_per_day": 99}), seed, 80)
