"""The inbox, the outbox, and the server's own notes."""

from datetime import datetime

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from pbem.store.tables.columns import Moment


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
    """The verdict on the latest refusal or bounce: a `refusals.Verdict`."""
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
