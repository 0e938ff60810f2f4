"""A group's rhythm, the mail that a deadline waits for, and what a restore needs."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, String

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    member_times = ("away_set_at", "booked_from", "booked_until", "told_deadline", "delayed_until", "unreachable_since")
    added: dict[str, list[Column[Any]]] = {
        "game": [
            *(Column(name, BigInteger) for name in ("deadline_set_at", "restored_at")),
            *(Column(name, Integer) for name in ("next_deadline_seconds", "due_minute", "wait_due_minute")),
            Column("weekends_off", Boolean, nullable=False, server_default="0"),
            Column("token_key", String, nullable=False, server_default=""),
        ],
        "member": [
            *(Column(name, BigInteger) for name in member_times),
            Column("delays", Integer, nullable=False, server_default="0"),
        ],
        "token": [Column("owed_since", BigInteger)],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(table, column)
    op.create_table(
        "heldmail",
        Column("mail_id", Integer, ForeignKey("incoming.id", ondelete="CASCADE"), primary_key=True),
        Column("game_id", Integer, nullable=False),
    )
    op.execute("UPDATE game SET deadline_set_at = opened_at, token_key = lower(hex(randomblob(32)))")
    op.execute("UPDATE member SET told_deadline = (SELECT deadline_at FROM game WHERE game.id = member.game_id)")
