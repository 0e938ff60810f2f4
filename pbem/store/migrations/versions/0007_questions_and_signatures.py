"""Orders that wait for a YES, the open question, the suggestions that a mail showed, and people's signatures."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, String

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for kind in ("bid", "market"):
        op.add_column("member", Column(f"{kind}_unconfirmed", Boolean, nullable=False, server_default="0"))
        op.execute(f"UPDATE member SET {kind}_unconfirmed = {kind}_cools_at IS NOT NULL")
    op.add_column("member", Column("question", JSON))
    op.add_column("token", Column("suggestions", JSON))
    op.add_column("person", Column("signatures", String, nullable=False, server_default=""))
