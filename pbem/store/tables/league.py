"""The league, stored so that it needs no replay of finished games."""

from sqlmodel import Field, SQLModel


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
