"""The tables. A change here needs a migration in `migrations/versions`, and a test compares the two."""

import secrets
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from pbem.store.columns import Delay, Delays, Moment


class Game(SQLModel, table=True):
    id: int = Field(default=None, primary_key=True)
    key: str = Field(unique=True)
    """The name without case or accents."""
    name: str
    status: str
    """A `Status`."""
    pace: str
    deadline_seconds: int
    seed: str
    seed_chosen: bool = False
    rules: str
    steps: str = "[]"
    """The finished steps, as in a record."""
    turns: str = "[]"
    """The orders of the turns played in the open step."""
    created_at: datetime = Field(sa_type=Moment)
    opened_at: datetime | None = Field(default=None, sa_type=Moment)
    """When the present wait for orders began."""
    deadline_at: datetime | None = Field(default=None, sa_type=Moment)
    """As the players are told it. Only `schedule/` sets it."""
    delays: tuple[Delay, ...] = Field(default=(), sa_type=Delays)
    wake_at: datetime | None = Field(default=None, sa_type=Moment, index=True)
    """When the referee must next look at this game."""
    organiser: str | None = None
    seats: int | None = None
    bots: int = 0
    grace_seconds: int = 0
    bulletins: int = 0
    """The number of the latest bulletin."""
    bulletins_due_at: datetime | None = Field(default=None, sa_type=Moment)
    settle_at: datetime | None = Field(default=None, sa_type=Moment)
    """All orders are in, but run only when the mail that had arrived by then has been read."""
    touched_at: datetime | None = Field(default=None, sa_type=Moment)
    """When a member last wrote, while it is a lobby."""
    bot_level: str = "tuned"
    hints: bool = True
    allows_undo: bool = True
    is_practice: bool = False
    rematch_id: int | None = None
    ended_at: datetime | None = Field(default=None, sa_type=Moment)
    deadline_set_at: datetime | None = Field(default=None, sa_type=Moment)
    """When the deadline last moved. If that lies ahead, the clock has been set back."""
    next_deadline_seconds: int | None = None
    """A new period, which holds from the next wait on."""
    due_minute: int | None = None
    """The fixed hour of deadlines, in minutes after the organiser's midnight."""
    wait_due_minute: int | None = None
    """What that was when the present wait began."""
    weekends_off: bool = False
    token_key: str = Field(default_factory=lambda: secrets.token_hex(32))
    """Signs the game's tokens, so that a restored database knows those that it lacks."""
    restored_at: datetime | None = Field(default=None, sa_type=Moment)


class Member(SQLModel, table=True):
    """A seat in a game, or a person on the way to one, or an onlooker."""

    id: int = Field(default=None, primary_key=True)
    game_id: int = Field(foreign_key="game.id", index=True)
    seat: int | None = None
    name: str
    address: str | None = Field(default=None, index=True)
    bid: str | None = None
    """Standing orders, one a line."""
    bid_date: datetime | None = Field(default=None, sa_type=Moment)
    market: str | None = None
    market_date: datetime | None = Field(default=None, sa_type=Moment)
    seen: int = 0
    """The step, counted from 1, that was open at this member's last report. 0 before their first."""
    seen_turn: int = 0
    """How many of that step's turns had been played."""
    thread: str | None = None
    prompt_id: int | None = None
    """The outbox mail that asked for the orders now awaited."""
    role: str = "player"
    """A `Role`."""
    control: str = "person"
    """A `Control`."""
    successor: str | None = None
    """The address that was invited to take this seat over."""
    bid_held: bool = False
    market_held: bool = False
    missed: int = 0
    """Deadlines in a row."""
    is_silent: bool = False
    """Whether they have not written since they last missed one."""
    always_bid: str | None = None
    """The bid that stands whenever an auction opens."""
    counts_for: str | None = Field(default=None, index=True)
    """The address of someone who gave up this seat after making most of its moves. The league rates them for it."""
    counts_as: str | None = None
    """The name that they had, as the seat may now bear another."""
    heard: int = 0
    """The number of the last bulletin sent to this member."""
    reminders: int = 0
    remind_at: datetime | None = Field(default=None, sa_type=Moment)
    calendar_sequence: int = 0
    bid_unconfirmed: bool = False
    """Whether the bid came with text that was not understood. It then runs at a YES, or at the deadline."""
    market_unconfirmed: bool = False
    question: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """The step and the offer of a proposal that has had no answer yet."""
    bid_cools_at: datetime | None = Field(default=None, sa_type=Moment)
    """When an unconfirmed bid runs without a YES, if the host has set `cooling_off`."""
    market_cools_at: datetime | None = Field(default=None, sa_type=Moment)
    wait_date: datetime | None = Field(default=None, sa_type=Moment)
    """When the latest WAIT was written."""
    ready_date: datetime | None = Field(default=None, sa_type=Moment)
    nudged_at: datetime | None = Field(default=None, sa_type=Moment)
    """When the latest extra reminder was sent, or is to be."""
    nudge_is_due: bool = False
    undo_year: int = 0
    turn_date: datetime | None = Field(default=None, sa_type=Moment)
    """When the orders of this player's market turn were written, until anyone but a bot has played after it."""
    own_moves: int | None = 0
    """The steps that this person played themselves. None for a game that began before they were counted."""
    bot_moves: int = 0
    replies: int = 0
    reply_seconds: int = 0
    """How long those replies took in all, each from its prompt."""
    told_deadline: datetime | None = Field(default=None, sa_type=Moment)
    """The deadline that the latest mail of this wait gave this player as theirs."""
    unreachable_since: datetime | None = Field(default=None, sa_type=Moment)
    """Of the `Unreachable` that this game has been told of."""


class Person(SQLModel, table=True):
    """What holds for an address in all its games."""

    address: str = Field(primary_key=True)
    name: str = ""
    language: str | None = None
    zone: str | None = None
    utc_offset: int | None = None
    quiet: str | None = None
    calendar: bool = False
    reports_wanted: str = "steps"
    """Besides those that ask for orders: after `all` turns, after `steps`, or none (`mine`)."""
    aliases: str = ""
    """Confirmed second addresses, with spaces between."""
    signatures: str = ""
    """Digests of the sentences that this person's mails always carry, with spaces between."""
    consented: bool = False
    invited: bool = False
    stopped: bool = False
    reports: int = 0
    """How many they have had, so that a hint is not given for ever."""
    echo: str = ""
    """A digest of the last text from here. With `rounds`, it tells an auto-responder from a person."""
    rounds: int = 0
    answers: int = 0
    answers_since: datetime | None = Field(default=None, sa_type=Moment)


class Token(SQLModel, table=True):
    """One for each mail sent."""

    token: str = Field(primary_key=True)
    address: str
    game_id: int | None = Field(default=None, index=True)
    step: str = ""
    is_spent: bool = False
    """Whether its owner has copied it to other people. It then proves nothing."""
    offer: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """What a reply of YES does. It is cleared when taken."""
    suggestions: list[dict[str, Any]] | None = Field(default=None, sa_type=JSON)
    """The numbered turns that the mail showed, each with its `orders` and its `purpose`."""
    orders_date: datetime | None = Field(default=None, sa_type=Moment)
    """When the orders that this mail repeats were written. A reply to it is later than that."""
    owed_since: datetime | None = Field(default=None, sa_type=Moment)
    """For a question, or news of the reader's deadline: since when they have been waiting for it."""


class Bulletin(SQLModel, table=True):
    """Table talk, or news of the game that is not a move."""

    game_id: int = Field(foreign_key="game.id", primary_key=True)
    number: int = Field(primary_key=True)
    kind: str
    facts: dict[str, Any] = Field(sa_type=JSON)
    author_id: int | None = None
    author: str | None = None
    """The address. A seat may change hands, and its words must not."""
    only_for_id: int | None = None


class Placing(SQLModel, table=True):
    """How a seat of a finished game did."""

    member_id: int = Field(primary_key=True, foreign_key="member.id", ondelete="CASCADE")
    place: int
    """From 1. Equal cash shares a place."""
    by_a_bot: bool
    """Whether a bot made most of the seat's moves."""


class Score(SQLModel, table=True):
    """The sum of a person's placings. Emptying the table is safe: it is then filled again."""

    address: str = Field(primary_key=True)
    skill: float = 0
    doubt: float
    """The rating model's mu and sigma."""
    games: int = 0
    wins: int = 0
    replies: int = 0
    reply_seconds: int = 0


class Incoming(SQLModel, table=True):
    __table_args__ = (Index("ix_incoming_queue", "state", "arrived_at"),)

    id: int = Field(default=None, primary_key=True)
    digest: str | None = Field(default=None, unique=True)
    """Of the bytes, so that a mailbox can be read again without harm."""
    arrived_at: datetime = Field(sa_type=Moment)
    state: str = "new"
    """unfetched (the mailbox has yet to hand it over), new, postponed (until its step), done or failed (set aside)"""
    too_large: bool = False
    needs_token: bool = False
    fingerprint: str | None = Field(default=None, index=True)
    """Of what the sender wrote, so that a second copy is known however it travelled."""
    sender: str | None = None
    game: str | None = None
    outcome: str = ""
    traceback: str | None = None
    raw: bytes | None = None
    folder: str | None = None
    uid: int | None = None
    """Where to ask for it. `folder` is set only until it has been fetched."""
    attempts: int = 0
    """To fetch it, and then to handle it."""
    tried_at: datetime | None = Field(default=None, sa_type=Moment)
    failing_since: datetime | None = Field(default=None, sa_type=Moment)


class Outgoing(SQLModel, table=True):
    __table_args__ = (
        Index("ix_outgoing_queue", "state", "urgent"),
        Index("ix_outgoing_done", "state", "done_at"),
        Index("ix_outgoing_reader", "recipient", "state"),
        {"sqlite_autoincrement": True},  # Member.prompt_id must never come to mean another mail
    )

    id: int = Field(default=None, primary_key=True)
    recipient: str
    kind: str
    urgent: bool = True
    """Whether a game may be waiting for it, as for a prompt or a receipt."""
    share: str | None = None
    """Whose share of the daily cap it uses, if not the recipient's."""
    news_from: list[int] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    """For a report that the next one may replace while it is unsent: the step and the turn where its news begins."""
    state: str = "queued"
    """queued, sent, failed (given up) or dropped (its reader has withdrawn)"""
    attempts: int = 0
    error: str | None = None
    created_at: datetime = Field(sa_type=Moment)
    next_try_at: datetime = Field(sa_type=Moment)
    deferred_since: datetime | None = Field(default=None, sa_type=Moment)
    done_at: datetime | None = Field(default=None, sa_type=Moment)
    raw: bytes | None = None
    token: str | None = None
    game_id: int | None = None
    tried_at: datetime | None = Field(default=None, sa_type=Moment)
    """When `next_try_at` was last put off. If that lies ahead, the clock has been set back."""
    refusal: str | None = None
    """The `refusals.Diagnosis` of the latest refusal or bounce."""
    wording: str | None = None
    """Of that refusal, to tell whether other recipients get the same."""
    bounces: int = 0


class Unreachable(SQLModel, table=True):
    """A person whom mail does not reach, and why."""

    address: str = Field(primary_key=True, foreign_key="person.address", ondelete="CASCADE")
    why: str
    since: datetime = Field(sa_type=Moment)
    organiser_told: bool = False


class Withdrawal(SQLModel, table=True):
    """See `store/withdrawals.py`."""

    id: int = Field(default=None, primary_key=True)
    kind: str
    who: str
    detail: str
    at: datetime = Field(sa_type=Moment)
    is_due: bool = False
    """Whether a restore has undone it, and it has yet to be carried out again."""


class Tally(SQLModel, table=True):
    """How often something happened since a time, for the limits."""

    key: str = Field(primary_key=True)
    since: datetime = Field(sa_type=Moment)
    count: int = 0


class Alert(SQLModel, table=True):
    """Something that the host should know."""

    id: int = Field(default=None, primary_key=True)
    key: str = Field(index=True)
    text: str
    at: datetime = Field(sa_type=Moment)
    passed_on: bool = Field(default=False, index=True)


class Mark(SQLModel, table=True):
    """Where the server has got to: mailbox cursors, the heartbeat, present trouble."""

    name: str = Field(primary_key=True)
    value: str
