"""Every command, declared once. The reader, the referee, `HELP` and the error mails all work from these rows.

A command's handler is in `referee/commands/`, and its words and sentences are in the files of each language.
"""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from pbem.statuses import LIVE, OPEN, Status


class Argument(Enum):
    """What follows the verb. The comments give the handler's arguments."""

    NONE = auto()
    ORDER = auto()  # an order of the game, which the engine defines
    GAME = auto()  # a game's name
    OPTIONAL_GAME = auto()  # a game's name or nothing; the handler gets nothing
    ADDRESS = auto()
    GUESTS = auto()  # addresses or names, one argument each
    PLAYER = auto()  # a name
    OPTIONAL_PLAYER = auto()
    PLAYER_AND_ADDRESS = auto()
    BID_OR_OFF = auto()  # the words of a bid, as in BID 50, or OFF
    CHOICE = auto()  # one of the verb's choices
    OPTIONAL_CHOICE = auto()
    NUMBER = auto()
    NUMBER_AND_CHOICE = auto()  # or either alone
    DURATION = auto()  # 48h
    DURATION_OR_TIME = auto()  # 48h, or 20:00
    HOURS = auto()  # 22-8, or OFF
    ABSENCE = auto()  # 72h, until 3 January, from 1 May until 3 May, or OFF
    ZONE = auto()  # Europe/Paris, UTC+9
    LANGUAGE = auto()  # fr
    RULE = auto()  # a dotted key of the rules file, and its value
    NAME = auto()
    TEXT = auto()
    PLAYER_AND_TEXT = auto()  # as one text that opens with the name


OWN_WORDS = frozenset(
    Argument[name]
    for name in ("GAME", "GUESTS", "PLAYER", "OPTIONAL_PLAYER", "PLAYER_AND_ADDRESS", "NAME", "TEXT", "PLAYER_AND_TEXT")
)
"""Arguments that hold the sender's own words, which are never translated."""


class Who(Enum):
    ANYONE = auto()
    MEMBER = auto()  # a player or a watcher of the game, or the host
    PLAYER = auto()
    ORGANISER = auto()  # or the host


class Reach(Enum):
    """What a command can change. That decides how much proof it needs."""

    NOTHING = auto()  # no proof
    OWN_SETTINGS = auto()  # a reply to any of the sender's mails
    ENTRY = auto()  # the way into another game: a reply to any of the sender's mails
    GAME = auto()  # a reply to a mail about that game's open step


class Topic(StrEnum):
    """A section of `HELP`."""

    ORDERS = auto()
    TABLE = auto()
    SETTINGS = auto()
    SETUP = auto()
    AGAIN = auto()
    ORGANISER = auto()


@dataclass(frozen=True, slots=True)
class Verb:
    name: str
    topic: Topic | None
    """None for a verb that nobody types: only a question of ours can hold it."""
    argument: Argument = Argument.NONE
    examples: tuple[str, ...] = ("",)
    """Of what follows the verb. An error mail shows the first."""
    who: Who = Who.ANYONE
    when: tuple[Status, ...] = tuple(Status)
    reach: Reach = Reach.GAME
    rank: int = 0
    """Lower runs earlier, so that the order of the lines in a mail does not matter."""
    choices: tuple[str, ...] = ()
    needs_game: bool = True
    """Whether a sender with several games is asked which one is meant."""
    stands_alone: bool = False
    """Whether it is refused beside orders."""
    is_basic: bool = False
    """Whether a newcomer needs it, so that `HELP` opens with it."""
    steers_orders: bool = False
    """Whether it says when orders run. In a trial nothing runs, so it is passed over."""
    needs_yes: bool = False
    """Whether even a proven sender is asked to confirm it."""

    @property
    def written(self) -> list[str]:
        """The examples, whole."""
        return [f"{self.name} {rest}".strip() for rest in self.examples]


_A, _T, _LOBBY, _RUNNING = Argument, Topic, (Status.LOBBY,), (Status.RUNNING,)
_NOT_ABANDONED = (*OPEN, Status.OVER)
_OWN, _ON_OFF = Reach.OWN_SETTINGS, ("ON", "OFF")

# fmt: off
_ROWS = (
    Verb("BID", _T.ORDERS, _A.ORDER, ("300 200 100",), Who.PLAYER, LIVE, is_basic=True),
    Verb("BUY", _T.ORDERS, _A.ORDER, ("2 STEEL", "2 STEEL MAX 1400", "2 STEEL MAX 1400 ELSE BUY 2 OIL"), Who.PLAYER,
         LIVE, is_basic=True),
    Verb("SELL", _T.ORDERS, _A.ORDER, ("1 STEEL", "ALL STEEL MIN 1200"), Who.PLAYER, LIVE, is_basic=True),
    Verb("RAISE", _T.ORDERS, _A.ORDER, ("STEEL",), Who.PLAYER, LIVE, is_basic=True),
    Verb("LOWER", _T.ORDERS, _A.ORDER, ("STEEL",), Who.PLAYER, LIVE, is_basic=True),
    Verb("PASS", _T.ORDERS, _A.ORDER, who=Who.PLAYER, when=LIVE, is_basic=True),
    Verb("TRY", _T.ORDERS),
    Verb("WAIT", _T.ORDERS, who=Who.PLAYER, when=LIVE, rank=1, steers_orders=True),
    Verb("READY", _T.ORDERS, who=Who.PLAYER, when=LIVE, rank=1, steers_orders=True),
    Verb("CANCEL", _T.ORDERS, who=Who.PLAYER, when=LIVE, rank=-1, steers_orders=True),
    Verb("UNDO", _T.ORDERS, _A.OPTIONAL_CHOICE, ("", "OFF"), Who.PLAYER, OPEN, rank=-2, choices=_ON_OFF),
    Verb("ALWAYS", _T.ORDERS, _A.BID_OR_OFF, ("BID 50", "OFF"), Who.PLAYER, LIVE, rank=-1),
    Verb("YES", _T.ORDERS, needs_game=False),
    Verb("NO", _T.ORDERS, reach=_OWN, needs_game=False, stands_alone=True),

    Verb("RULES", _T.TABLE, reach=Reach.NOTHING, is_basic=True),
    Verb("STATUS", _T.TABLE, _A.OPTIONAL_GAME, who=Who.MEMBER, reach=Reach.NOTHING, is_basic=True),
    Verb("HISTORY", _T.TABLE, _A.OPTIONAL_GAME, who=Who.MEMBER, reach=Reach.NOTHING),
    Verb("GAMES", _T.TABLE, reach=Reach.NOTHING, needs_game=False),
    Verb("HELP", _T.TABLE, reach=Reach.NOTHING, needs_game=False),
    Verb("SAY", _T.TABLE, _A.TEXT, ("…",), Who.PLAYER, _NOT_ABANDONED),
    Verb("TELL", _T.TABLE, _A.PLAYER_AND_TEXT, ("Bob …",), Who.PLAYER, _NOT_ABANDONED),
    Verb("NUDGE", _T.TABLE, _A.PLAYER, ("Bob",), Who.PLAYER, (*_LOBBY, *_RUNNING)),
    Verb("AWAY", _T.TABLE, _A.ABSENCE, ("until 3 January", "from 10 January until 15 January", "OFF"), Who.PLAYER,
         LIVE),
    Verb("AUTO", _T.TABLE, _A.OPTIONAL_PLAYER, ("", "Bob"), Who.PLAYER, LIVE, rank=3),
    Verb("RESIGN", _T.TABLE, _A.OPTIONAL_GAME, who=Who.PLAYER, when=LIVE, rank=3, stands_alone=True),

    Verb("TIMEZONE", _T.SETTINGS, _A.ZONE, ("Paris",), reach=_OWN, rank=-3, needs_game=False),
    Verb("QUIET", _T.SETTINGS, _A.HOURS, ("22-8",), reach=_OWN, needs_game=False),
    Verb("CALENDAR", _T.SETTINGS, _A.CHOICE, _ON_OFF, reach=_OWN, choices=_ON_OFF, needs_game=False),
    Verb("REPORTS", _T.SETTINGS, _A.CHOICE, ("MINE", "STEPS", "ALL"), reach=_OWN, choices=("ALL", "STEPS", "MINE"),
         needs_game=False),
    Verb("LANGUAGE", _T.SETTINGS, _A.LANGUAGE, ("fr", "en"), reach=_OWN, rank=-3, needs_game=False),
    Verb("NAME", _T.SETTINGS, _A.NAME, ("Ann",), needs_game=False),
    Verb("ADDRESS", _T.SETTINGS, _A.ADDRESS, ("me@example.org",), reach=Reach.NOTHING, needs_game=False),
    Verb("STOP", _T.SETTINGS, reach=_OWN, rank=4, needs_game=False, stands_alone=True),

    Verb("NEW", _T.SETUP, _A.GAME, ("friday",), reach=Reach.ENTRY, rank=-4, needs_yes=True),
    Verb("INVITE", _T.SETUP, _A.GUESTS, ("friend@example.org", "Bob"), Who.ORGANISER, _LOBBY, rank=1),
    Verb("UNINVITE", _T.SETUP, _A.GUESTS, ("friend@example.org",), Who.ORGANISER, _LOBBY, rank=-1),
    Verb("SEATS", _T.SETUP, _A.NUMBER, ("5",), Who.ORGANISER, _LOBBY),
    Verb("BOTS", _T.SETUP, _A.NUMBER_AND_CHOICE, ("2", "2 EASY", "2 HARD"), Who.ORGANISER, _LOBBY,
         choices=("EASY", "TUNED", "HARD")),
    Verb("PACE", _T.SETUP, _A.CHOICE, ("TOGETHER", "TURN"), Who.ORGANISER, _LOBBY, choices=("TURN", "TOGETHER")),
    Verb("DEADLINE", _T.SETUP, _A.DURATION_OR_TIME, ("48h", "20:00"), Who.ORGANISER, OPEN),
    Verb("WEEKENDS", _T.SETUP, _A.CHOICE, ("OFF", "ON"), Who.ORGANISER, OPEN, choices=_ON_OFF),
    Verb("GRACE", _T.SETUP, _A.DURATION, ("12h",), Who.ORGANISER, _LOBBY),
    Verb("RULE", _T.SETUP, _A.RULE, ("years 3",), Who.ORGANISER, _LOBBY),
    Verb("HINTS", _T.SETUP, _A.CHOICE, ("OFF", "ON"), Who.ORGANISER, OPEN, choices=_ON_OFF),
    Verb("JOIN", _T.SETUP, _A.GAME, ("friday",), reach=Reach.ENTRY, rank=-4),
    Verb("WATCH", _T.SETUP, _A.GAME, ("friday",), reach=Reach.ENTRY, rank=-4),
    Verb("LEAVE", _T.SETUP, _A.OPTIONAL_GAME, rank=3, stands_alone=True),

    Verb("REMATCH", _T.AGAIN, rank=-4, stands_alone=True),
    Verb("PRACTICE", _T.AGAIN, reach=Reach.ENTRY, rank=-4, stands_alone=True),
    Verb("SCORES", _T.AGAIN, reach=Reach.NOTHING, needs_game=False),

    Verb("START", _T.ORGANISER, _A.OPTIONAL_GAME, who=Who.ORGANISER, when=_LOBBY, rank=2),
    Verb("ABANDON", _T.ORGANISER, _A.OPTIONAL_GAME, who=Who.ORGANISER, when=OPEN, rank=3, stands_alone=True),
    Verb("PAUSE", _T.ORGANISER, _A.OPTIONAL_GAME, who=Who.ORGANISER, when=_RUNNING),
    Verb("RESUME", _T.ORGANISER, _A.OPTIONAL_GAME, who=Who.ORGANISER, when=LIVE),
    Verb("EXTEND", _T.ORGANISER, _A.DURATION, ("24h",), Who.ORGANISER, (*_RUNNING, Status.PAUSED)),
    Verb("REPLACE", _T.ORGANISER, _A.PLAYER_AND_ADDRESS, ("Bob friend@example.org",), Who.ORGANISER, LIVE),

    Verb("TAKE_SEAT", None, rank=-4, needs_game=False),
    Verb("ADMIT", None, _A.ADDRESS, who=Who.ORGANISER, when=OPEN),
    Verb("GIVE_SEAT", None, _A.ADDRESS, who=Who.ORGANISER, when=_LOBBY),
    Verb("HAND_OVER", None, _A.ADDRESS, who=Who.PLAYER, when=LIVE),
    Verb("ASK_NEW_ADDRESS", None, _A.ADDRESS, needs_game=False),
    Verb("ALIAS", None, _A.ADDRESS, needs_game=False),
    Verb("MOVE", None, _A.ADDRESS, needs_game=False),
)
# fmt: on

VERBS = {verb.name: verb for verb in _ROWS}


def typed_verbs() -> list[Verb]:
    """Those that people write, in the order of `HELP`."""
    return [verb for verb in VERBS.values() if verb.topic]


def verb_of(command: object) -> Verb:
    """For an order or a request, whose canonical form opens with its verb."""
    return VERBS[str(command).partition(" ")[0]]
