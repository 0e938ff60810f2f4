"""What a game, a seat and a person gained."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
