"""What a handler or a timer returns: what it changed, and who must hear of it. `finish.py` acts on these.

They name games and members by id, so they stay good after a rollback.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from pbem.engine.state import Board
from pbem.referee.game import Table
from pbem.referee.names import shown
from pbem.referee.offers import Offer
from pbem.reports.views import Attachment, Note
from pbem.store.tables import Member


@dataclass(frozen=True, slots=True)
class Changed:
    """A game was changed, so it may be able to move on. The caller's own game needs no such notice."""

    game_id: int


@dataclass(frozen=True, slots=True)
class Moved(Changed):
    """A game began, or a turn was played: a new wait opens, and reports go out."""


@dataclass(frozen=True, slots=True)
class LookAgain(Changed):
    """A deadline has passed, but waits for mail that has not left."""

    at: datetime


@dataclass(frozen=True, slots=True)
class Announcement(Changed):
    """News or talk for a game's members. Unless it is `at_once`, it waits a while for their next report."""

    note: Note
    at_once: bool = False
    author_id: int | None = None
    only_for_id: int | None = None
    is_worth_a_mail: bool = True
    """If not, it waits for the reader's next mail, however long that takes."""


@dataclass(frozen=True, slots=True)
class CatchUp(Changed):
    """A member who is new to a game needs a report of it so far."""

    member_id: int


@dataclass(frozen=True, slots=True)
class NewClock:
    """A person's zone or night changed, so the deadlines that wait for them may have to move."""

    address: str


@dataclass(frozen=True, slots=True)
class Entered:
    """The rest of the caller's mail, and its answer, are about this game."""

    game_id: int | None


@dataclass(frozen=True, slots=True)
class Send:
    """One mail. A handler returns it for someone other than the caller."""

    address: str
    kind: str
    template: str
    game_id: int | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[Note] = ()
    offer: Offer | None = None
    is_news: bool = False
    """News may wait behind other mail, and is not sent to an address that bounces."""
    answers: str | None = None
    """The Message-ID of the mail that this one answers."""
    years: tuple[Board, ...] = ()
    attachments: Sequence[Attachment] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    """A mail that the caller asked for, in place of the receipt. Its facts are fetched once the game has moved."""

    kind: str
    template: str
    facts: Callable[[], Mapping[str, Any]] = field(default=dict, compare=False)


@dataclass(frozen=True, slots=True)
class ShowBoard:
    """The caller asked for the board, with the news of the whole game or with none."""

    kind: str
    with_history: bool = False


Change = Changed | NewClock | Entered | Send | Answer | ShowBoard | Note | Offer
"""A `Note` is a sentence in the caller's answer, and an `Offer` is what a YES to that answer does."""
Changes = list[Change]


class Told(StrEnum):
    """The kinds of note. The sentence for `SOME_KIND` is the macro `note_some_kind` in `templates/sentences/`."""

    # Answers to a mail
    BOARD_ANSWER = auto()
    DECLINED = auto()
    KEPT_FOR_ITS_STEP = auto()
    LEFT_AS_IT_WAS = auto()
    NOT_A_PLAIN_YES = auto()
    NO_ANSWER = auto()
    NO_ORDERS = auto()
    NO_TRIAL = auto()
    RULE_ANSWER = auto()
    SEAT_DECLINED = auto()
    STOPPED = auto()
    TALK = auto()
    TOKEN_SPENT = auto()
    TOO_MANY = auto()
    UNPROVEN = auto()
    UNREAD = auto()
    YOU_DECLINED = auto()
    # Orders
    ALWAYS = auto()
    ALWAYS_OFF = auto()
    AUTO = auto()
    CANCELLED = auto()
    HELD_AFTER_UNDO = auto()
    LAPSED = auto()
    MAY_WAIT = auto()
    OLDER = auto()
    UNDONE = auto()
    UNDO_OFF = auto()
    UNDO_ON = auto()
    WAITS_FOR_TURN = auto()
    # Setting a game up
    HINTS_OFF = auto()
    HINTS_ON = auto()
    INVITED = auto()
    JOINED = auto()
    NOT_INVITED = auto()
    OTHER_LANGUAGE = auto()
    PRACTICE = auto()
    RULES_CHANGED = auto()
    SEAT_ASKED = auto()
    SEAT_GIVEN = auto()
    STILL_INVITED = auto()
    UNINVITED = auto()
    WATCHER = auto()
    WATCH_ASKED = auto()
    YOU_WERE_UNINVITED = auto()
    # Seats and the game's life
    ABANDONED = auto()
    ASLEEP = auto()
    BACK = auto()
    CARETAKER = auto()
    HOLDER_ASKED = auto()
    INVITATION_UNDELIVERED = auto()
    LEAGUE = auto()
    LEFT = auto()
    NAMED = auto()
    RENAMED = auto()
    REPLACED = auto()
    RESIGNED = auto()
    RESTORED = auto()
    TOOK_OVER = auto()
    UNREACHABLE = auto()
    YOU_LEFT = auto()
    YOU_WERE_REPLACED = auto()
    # Time
    AWAY = auto()
    AWAY_BOOKED = auto()
    AWAY_CAPPED = auto()
    AWAY_OFF = auto()
    AWAY_REBOOKED = auto()
    EXTENDED = auto()
    FIXED_HOUR = auto()
    GRACE = auto()
    LEFT_ALONE = auto()
    MISSED = auto()
    MOVED = auto()
    NEW_ORGANISER = auto()
    NEW_RHYTHM = auto()
    NOTICE_GIVEN = auto()
    NUDGED = auto()
    NUDGE_SENT = auto()
    NUDGE_WAITS = auto()
    PAUSED = auto()
    RESUMED = auto()
    WEEKENDS_OFF = auto()
    WEEKENDS_ON = auto()
    # Settings and talk
    ADDRESS_ASKED = auto()
    ADDRESS_CHANGED = auto()
    ALIAS = auto()
    CALENDAR_OFF = auto()
    CALENDAR_ON = auto()
    LANGUAGE = auto()
    QUIET = auto()
    QUIET_OFF = auto()
    REPORTS_ALL = auto()
    REPORTS_MINE = auto()
    REPORTS_STEPS = auto()
    SAY = auto()
    TALK_SENT = auto()
    TELL = auto()
    TIMEZONE = auto()


def note(kind: Told, **facts: Any) -> Note:
    return Note(kind, facts)


def announcement(
    table: Table,
    kind: Told,
    *,
    at_once: bool = False,
    author: Member | None = None,
    only_for: Member | None = None,
    **facts: Any,
) -> Announcement:
    """An `author` is not sent their own words."""
    facts |= {key: shown(facts[key]) for key in ("name", "old") if key in facts}
    ids = (author.id if author else None, only_for.id if only_for else None)
    return Announcement(table.game.id, Note(kind, facts), at_once, *ids)


def question(address: str, offer: Offer, table: Table | None, asks: str, /, **facts: Any) -> Send:
    """A mail that asks someone else for a YES. `asks` picks its wording in mails/confirm.j2."""
    return Send(address, "confirm", "confirm", table.game.id if table else None, {"question": asks, **facts}, (), offer)


def own_question(offer: Offer, asks: str, /, **facts: Any) -> Changes:
    """The same, as the answer to the caller. Only someone who reads their mail can then agree."""
    return [Answer("confirm", "confirm", lambda: {"question": asks, **facts}), offer]


def notice(address: str, *notes: Note, table: Table | None = None) -> Send:
    return Send(address, "notice", "notice", table.game.id if table else None, notes=notes)
