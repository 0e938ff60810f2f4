"""What the inbox and the outbox note about trouble."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, String

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("incoming", Column("folder", String))
    op.add_column("incoming", Column("uid", Integer))
    op.add_column("incoming", Column("attempts", Integer, nullable=False, server_default="0"))
    for name in ("tried_at", "failing_since"):
        op.add_column("incoming", Column(name, BigInteger))
    for name in ("token", "refusal", "wording"):
        op.add_column("outgoing", Column(name, String))
    op.add_column("outgoing", Column("game_id", Integer))
    op.add_column("outgoing", Column("tried_at", BigInteger))
    op.add_column("outgoing", Column("bounces", Integer, nullable=False, server_default="0"))
    op.create_table(
        "unreachable",
        Column("address", String, ForeignKey("person.address", ondelete="CASCADE"), primary_key=True),
        Column("why", String, nullable=False),
        Column("since", BigInteger, nullable=False),
        Column("organiser_told", Boolean, nullable=False),
    )
