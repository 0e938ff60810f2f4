"""All that a template can reach."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

from pbem.engine.orders import Order
from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.engine.state import Board, View
from pbem.statuses import LIVE, Status


@dataclass(frozen=True, slots=True)
class Reader:
    address: str
    language: str = "en"
    zone: tzinfo = UTC
    zone_source: str = "none"
    """set, guessed (from the reader's own mails) or none"""
    reports: int = 0
    """How many they have had before, in all their games."""
    only_own_turns: bool = False


@dataclass(frozen=True, slots=True)
class GameView:
    """A game as one member sees it."""

    name: str
    status: str
    pace: str
    period: timedelta
    """The time allowed for each decision."""
    names: tuple[str, ...]
    board: Board | None = None
    """None in the lobby."""
    seat: int | None = None
    hand: tuple[str, ...] = ()
    bid: tuple[Order, ...] | None = None
    market: tuple[Order, ...] | None = None
    held: bool = False
    awaited: tuple[int, ...] = ()
    deadline: datetime | None = None
    bots: tuple[int, ...] = ()
    has_caretaker: bool = False
    is_organiser: bool = False
    seats: int | None = None
    bots_to_come: int = 0
    runs_at: datetime | None = None
    """When the reader's unconfirmed orders run without a YES, if that is before the deadline."""
    bid_unconfirmed: bool = False
    market_unconfirmed: bool = False
    awake_until: datetime | None = None
    """If the deadline falls in the reader's night: when that night begins."""
    hints: bool = True
    """Whether the buttons are sound turns, or plain examples."""
    is_practice: bool = False
    played_by_bots: tuple[int, ...] = ()
    """The seats of people for whom a bot has made most of the moves."""
    rules: Rules = DEFAULT_RULES
    bot_level: str = "tuned"
    guests: tuple[tuple[str, str], ...] = ()
    """For the organiser of a lobby: each invited person, and waiting, accepted, declined or undeliverable."""
    may_undo: bool = False

    @property
    def step(self) -> str:
        return "over" if self.status == Status.ABANDONED else self.board.step if self.board else "lobby"

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def is_awaited(self) -> bool:
        return self.seat in self.awaited

    @property
    def may_order(self) -> bool:
        return self.is_live and self.board is not None and self.seat in self.board.yet_to_play

    @property
    def has_deadline(self) -> bool:
        return self.deadline is not None and not self.is_practice

    @property
    def standing(self) -> tuple[Order, ...] | None:
        """The reader's orders for the open step."""
        return self.bid if self.board and self.board.phase == "auction" else self.market

    @property
    def is_unconfirmed(self) -> bool:
        """Whether the reader's orders for the open step wait for a YES."""
        return self.bid_unconfirmed if self.board and self.board.phase == "auction" else self.market_unconfirmed

    @property
    def own(self) -> View:
        assert self.board is not None and self.seat is not None
        return View(self.board, self.seat, self.hand)


@dataclass(frozen=True, slots=True)
class Note:
    """A short piece of news or an acknowledgement. Its sentence is `note_` and its kind, in templates/sentences/."""

    kind: str
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Attachment:
    filename: str
    content_type: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Letter:
    kind: str
    template: str
    reader: Reader
    token: str
    now: datetime
    game: GameView | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    years: tuple[Board, ...] = ()
    """The board at the start and after each year, with the dividends that were paid, for the chart."""
    thread: str | None = None
    answers: str | None = None
    """The Message-ID of the mail that this one answers."""
    attachments: tuple[Attachment, ...] = ()


Series = tuple[tuple[str, tuple[int, ...]], ...]


@dataclass(frozen=True, slots=True)
class Chart:
    """Only public figures, so that all readers of a language share one drawing."""

    titles: tuple[str, str]
    dividends: Series
    highest_dividend: int
    worths: Series
    ticks: tuple[str, ...]
    """The year that has just passed, for the worths."""
