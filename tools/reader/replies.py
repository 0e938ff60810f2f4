"""The labelled replies, and the position in which they were written. All are model-written and model-labelled.

A line is `typed => meant`, or `waiting orders | typed => meant`, with `\\n` for a line break.
"""

import re
from pathlib import Path
from typing import NamedTuple

from pbem.engine.orders import Bid, Order, parse_order
from pbem.engine.rules import DEFAULT_RULES
from pbem.engine.state import Board, View
from pbem.reading.language.situation import Situation
from pbem.reading.language.turn import Wish
from pbem.statuses import Status

FOLDER = Path(__file__).with_name("replies")
VIEW = View(
    Board(
        rules=DEFAULT_RULES,
        year=2,
        phase="market",
        cash=[4700, 10380, 10600],
        shares={"STEEL": [1, 1, 1], "OIL": [4, 1, 0], "TECH": [0, 3, 1], "RAIL": [4, 0, 0], "FOOD": [0, 0, 2]},
        dividends={"STEEL": 300, "OIL": 400, "TECH": 300, "RAIL": 100, "FOOD": 200},
        presidents={"STEEL": 0, "OIL": 0, "TECH": 1, "RAIL": 0, "FOOD": 2},
        cards=[4, 2, 2],
        order=[0, 1, 2],
    ),
    seat=0,
    hand=("STEEL", "OIL", "TECH", "RAIL"),
)
SITUATION = Situation(
    status=Status.RUNNING,
    view=VIEW,
    names=frozenset({"ann", "bob", "chloe"}),
    presided={"bob": "TECH", "chloe": "FOOD"},
)
_WAITING = re.compile(r"(-|(?:BUY|SELL|RAISE|LOWER|BID|PASS)[A-Z0-9 ;]*) \| (.*)")
_ORDER = re.compile(
    r"(?P<verb>BUY|SELL|RAISE|LOWER) (?:(?P<size>ALL BUT|ALL|HALF|MOST) )?(?:(?P<count>\d+) )?(?P<company>[A-Z]+)"
    r"(?: (?P<until>UNTIL|WORTH) (?P<figure>\d+))?(?: M(?:AX|IN) (?P<limit>\d+))?"
)


class Reply(NamedTuple):
    typed: str
    meant: str
    waiting: tuple[Order, ...] = ()

    @property
    def lines(self) -> list[str]:
        return self.typed.split("\\n")

    @property
    def wishes(self) -> list[Wish]:
        """A label may also say SELL HALF OIL, SELL ALL BUT 1 OIL, BUY MOST OIL, … UNTIL 3 or … WORTH 3500."""
        wishes = []
        for order in self.meant.split("; "):
            for at, found in enumerate(filter(None, map(_ORDER.fullmatch, order.split(" ELSE ")))):
                size = (found["size"] or found["until"] or "exactly").split()[-1].lower()
                number, limit = int(found["count"] or found["figure"] or 1), int(found["limit"] or 0) or None
                wishes.append(Wish(found["verb"], found["company"], size, number, limit, is_fallback=at > 0))
        return wishes

    @property
    def bid(self) -> Bid | None:
        bids = (parse_order(each) for each in self.meant.split("; ") if re.fullmatch(r"BID( \d+)+", each))
        return next((each for each in bids if isinstance(each, Bid)), None)


def replies_in(path: Path) -> list[Reply]:
    replies = []
    for line in path.read_text(encoding="utf-8").splitlines():
        typed, meant = line.rsplit(" => ", 1)
        waiting, typed = found.groups() if (found := _WAITING.fullmatch(typed)) else ("-", typed)
        replies.append(Reply(typed, meant, tuple(parse_order(each) for each in waiting.split("; ") if each != "-")))
    return replies
