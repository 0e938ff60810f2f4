"""Each reader's share of the outbox, stored scores, withdrawals, and one place for each fact about mail."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, Integer, String

revision = "0008"
down_revision = "0007"

_MOVED_FACTS = (
    "DELETE FROM unreachable WHERE address IN (SELECT address FROM person WHERE NOT bounced)",
    "INSERT OR IGNORE INTO unreachable SELECT address, 'no such address', 0, 1 FROM person WHERE bounced",
    "UPDATE incoming SET state = 'postponed', game = (SELECT name FROM game JOIN heldmail ON game.id = game_id"
    " WHERE mail_id = incoming.id) WHERE state = 'held'",
    "UPDATE outgoing SET game_id = (SELECT max(id) FROM game WHERE name = outgoing.game"
    " AND game.created_at <= outgoing.created_at) WHERE game_id IS NULL AND game IS NOT NULL",
    # A restore that no server has acted on yet left its own time and that of its backup in one mark.
    "INSERT INTO mark SELECT 'catching_up', substr(value, 1, instr(value, ' ') - 1) FROM mark WHERE name = 'restored'",
    "UPDATE mark SET name = 'restored_to', value = substr(value, instr(value, ' ') + 1) WHERE name = 'restored'",
)


def upgrade() -> None:
    for statement in _MOVED_FACTS:
        op.execute(statement)
    op.drop_table("heldmail")
    op.drop_column("person", "bounced")
    op.drop_column("outgoing", "game")
    op.add_column("outgoing", Column("share", String))
    op.add_column("outgoing", Column("news_from", JSON))
    op.create_index("ix_outgoing_reader", "outgoing", ["recipient", "state"])
    op.create_table(
        "score",
        Column("address", String, primary_key=True),
        *(Column(name, Float, nullable=False) for name in ("skill", "doubt")),
        *(Column(name, Integer, nullable=False) for name in ("games", "wins", "replies", "reply_seconds")),
    )
    op.create_table(
        "withdrawal",
        Column("id", Integer, primary_key=True),
        *(Column(name, String, nullable=False) for name in ("kind", "who", "detail")),
        Column("at", BigInteger, nullable=False),
        Column("is_due", Boolean, nullable=False),
    )
