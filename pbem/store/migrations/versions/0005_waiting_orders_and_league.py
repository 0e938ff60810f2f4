"""Orders that wait, the settings of a group, and what the league counts."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, String

revision = "0005"
down_revision = "0004"


def _filled(name: str, kind: Any, default: str = "0") -> Column[Any]:
    return Column(name, kind, nullable=False, server_default=default)


def upgrade() -> None:
    added: dict[str, list[Column[Any]]] = {
        "game": [
            *(Column(name, BigInteger) for name in ("settle_at", "touched_at", "ended_at")),
            _filled("bot_level", String, "tuned"),
            *(_filled(name, Boolean, "1") for name in ("hints", "allows_undo")),
            _filled("is_practice", Boolean),
            Column("rematch_id", Integer),
        ],
        "member": [
            *(Column(name, BigInteger) for name in ("bid_cools_at", "market_cools_at", "wait_date", "ready_date")),
            *(Column(name, BigInteger) for name in ("nudged_at", "turn_date", "promised_until")),
            _filled("nudge_is_due", Boolean),
            Column("own_moves", Integer),
            *(_filled(name, Integer) for name in ("undo_year", "bot_moves", "replies", "reply_seconds")),
        ],
        "person": [_filled("reports", Integer)],
        "token": [Column("orders_date", BigInteger)],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(table, column)
    op.create_table(
        "placing",
        Column("member_id", Integer, ForeignKey("member.id", ondelete="CASCADE"), primary_key=True),
        Column("place", Integer, nullable=False),
        Column("by_a_bot", Boolean, nullable=False),
    )
    op.execute("UPDATE member SET own_moves = 0 WHERE game_id IN (SELECT id FROM game WHERE status = 'lobby')")
    op.execute(
        "UPDATE person SET reports = sent.reports FROM"
        " (SELECT recipient, count(*) AS reports FROM outgoing WHERE kind = 'report' GROUP BY recipient) AS sent"
        " WHERE sent.recipient = person.address"
    )
    # A stored lobby's timer starts its 30 days, so that none closes on the day of the upgrade.
    op.execute("UPDATE game SET wake_at = coalesce(wake_at, created_at) WHERE status = 'lobby'")
