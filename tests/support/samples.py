"""One or more of every kind of mail that the server sends, from real play."""

import tempfile
from functools import cache
from pathlib import Path

from pbem.store.tables import Alert
from tests.support.world import World

LONG_NAMES = (
    "Maximiliana Wolfeschlegelsteinhausenbergerdorff",
    "Zoë <b>{{ 7*7 }}</b>",
    "W" * 40,
    "Bid",
    "Jean-Baptiste de La Rochefoucauld-Liancourt",
    "山田太郎",
    *(f"Bartholomew Featherstonehaugh {letter}" for letter in "CDEFGH"),
)
TALK = "SAY Buy 2 steel, I dare you. “pass” <i>{{ 7*7 }}</i> " + "x" * 90


@cache
def samples(language="en", players=2):
    """Maps a label to a mail."""
    config = {"language": language, "organisers": ["*"], "notify": "host@example.com"}
    with tempfile.TemporaryDirectory() as folder, World(Path(folder), **config) as world:
        return play_samples(world, LONG_NAMES[:players])


def play_samples(world, names):
    people = [world.player(name, f"player{seat}@example.com") for seat, name in enumerate(names)]
    ann, bob, *_ = world.start(people, pace="together")
    found = {"first report": ann.last}
    found["trial"] = ann.replies("try\nbid 100\nbuy 9 steel max 1200")
    found["receipt"] = ann.replies("BID 100\nSELL 1 OIL\nWAIT\ntimezone Paris\nquiet 23-7\ncalendar on\nreports all")
    found["error"] = ann.replies("buy 2 gold\nbid 20")
    found["proposal"] = ann.replies("also buy 2 steel")
    found["which order"] = ann.replies("make it 3")
    found["answer"] = ann.replies("STATUS PRICE")
    found["rule"] = ann.replies("RULES CARDS")
    found["unconfirmed"] = bob.replies("bid 90\nWe had the grandchildren to stay all week.")
    bob.replies("no")
    found["choices"] = ann.replies("timezone IST\nbuy 2 steel if Bob sells\nAWAY until whenever")
    found["no orders"] = bob.replies("Hello")
    found["help"] = ann.replies("help")
    found["games"] = ann.replies("games")
    found["confirm"] = bob.writes("bid 200")[0]
    found["second address"] = world.player("Other", "other@example.net").writes("bid 200", bob.last)[0]
    ann.replies(f"{TALK}\n\nready")
    found["talk"] = world.wait(hours=1)[-1]
    found["reminder"] = world.wait(hours=30)[-1]
    world.play(people, until="3-market")
    found["report"] = ann.last
    found["status"] = bob.replies("status")
    ann.replies("pause")
    found["paused"] = bob.last
    ann.replies("resume\nextend 24h\naway 2d")
    world.play(people, until="final")
    found["final round"] = ann.last
    found["history"] = ann.replies("history")
    world.play(people)
    found["last report"] = ann.last
    found["new"] = ann.writes("new monday\ninvite guest@example.net\nseats 5\nbots 1")[0]
    found["lobby"] = ann.replies("yes")
    guest = world.player("Guest", "guest@example.net")
    found["invitation"] = guest.last
    world.start([ann, bob], game="sunday")
    world.start([ann, bob], game="saturday")
    found["which game"] = ann.writes("bid 100")[0]
    guest.writes("watch sunday")
    guest.replies("yes")
    found["admit"] = ann.last
    found["move"] = bob.replies("address moved@example.net")
    found["new address"] = bob.writes("yes", bob.last)[0]
    ann.replies("replace Zoë heir@example.net")
    found["hand over"] = bob.last
    found["seat"] = next(mail for mail in bob.writes("yes", bob.last) if "heir" in mail.to)
    found["stopped"] = guest.replies("stop")
    with world.server.database.transaction() as session:
        session.add(Alert(key="test", text="Mail to someone@example.net cannot be delivered", at=world.clock()))
    found["alert"] = world.run()[0]
    return found
