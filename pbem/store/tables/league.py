"""How each seat of a finished game did. It is worked out once, so that the league needs no replay."""

from sqlmodel import Field, SQLModel


class Placing(SQLModel, table=True):
    member_id: int = Field(primary_key=True, foreign_key="member.id", ondelete="CASCADE")
    place: int
    """From 1. Equal cash shares a place."""
    by_a_bot: bool
    """Whether a bot made most of the seat's moves."""
