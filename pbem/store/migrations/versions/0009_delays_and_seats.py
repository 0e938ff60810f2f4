"""Holidays, pauses and graces become one list of delays. Spent tokens, standing bids, and fewer reports."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from alembic import op
from sqlalchemy import Boolean, Column, String, text

revision = "0009"
down_revision = "0008"

_DROPPED = {
    "game": "paused_at paused_by_host night_seconds at_night",
    "member": "graced away_until away_seconds away_set_at booked_from booked_until promised_until delays delayed_until",
    "person": "only_own_turns",
}
_IN_A_FINAL_ROUND = """SELECT id FROM game WHERE pace = 'turn' AND status IN ('running', 'paused', 'asleep')
    AND CASE WHEN json_valid(steps) AND json_valid(rules)
    THEN json_array_length(steps) = 2 * coalesce(json_extract(rules, '$.years'), 5) END"""


def upgrade() -> None:
    op.add_column("game", Column("delays", String, nullable=False, server_default="[]"))
    op.add_column("member", Column("is_silent", Boolean, nullable=False, server_default="0"))
    op.add_column("member", Column("always_bid", String))
    op.add_column("member", Column("counts_for", String))
    op.add_column("member", Column("counts_as", String))
    op.create_index("ix_member_counts_for", "member", ["counts_for"])
    op.add_column("person", Column("reports_wanted", String, nullable=False, server_default="steps"))
    op.add_column("token", Column("is_spent", Boolean, nullable=False, server_default="0"))
    op.execute("UPDATE person SET reports_wanted = 'mine' WHERE only_own_turns")
    # In a final round that has begun, those who have not been asked still get a turn of their own, as after a WAIT.
    op.execute(f"UPDATE member SET market_held = 1 WHERE market IS NULL AND game_id IN ({_IN_A_FINAL_ROUND})")
    op.execute(f"UPDATE game SET wake_at = opened_at WHERE id IN ({_IN_A_FINAL_ROUND})")
    # A pause now has an end, which the referee must plan.
    op.execute("UPDATE game SET wake_at = coalesce(paused_at, created_at) WHERE status = 'paused'")
    run = op.get_bind().execute
    for game in run(text("SELECT * FROM game WHERE status IN ('running', 'paused', 'asleep')")).all():
        members = run(text("SELECT * FROM member WHERE game_id = :id"), {"id": game.id})
        delays = [delay for member in members for delay in _delays_of(game, member)]
        if game.status == "paused":
            since = game.paused_at or game.created_at
            delays.append(_delay("pause", since, since, since) | {"by_host": bool(game.paused_by_host)})
        run(text("UPDATE game SET delays = :delays WHERE id = :id"), {"delays": json.dumps(delays), "id": game.id})
    for table, columns in _DROPPED.items():
        for column in columns.split():
            op.drop_column(table, column)


def _delays_of(game: Any, member: Any) -> Iterator[dict[str, Any]]:
    """All the days away that are not booked ahead become one holiday."""
    began, seat = game.created_at, member.seat
    noted_at, spent = member.away_set_at or began, member.away_seconds * 10**6
    if member.booked_from and member.booked_until:
        yield _delay("holiday", member.booked_from, member.booked_until, noted_at, seat)
        spent -= member.booked_until - member.booked_from
    if spent > 0:
        until = member.away_until or began
        yield _delay("holiday", until - spent, until, noted_at, seat)
    if member.graced:
        yield _delay("grace", began, began, began, seat)
    if member.promised_until:
        yield _delay("undo", began, member.promised_until, game.opened_at, seat)


def _delay(cause: str, since: int, until: int, noted_at: int, seat: int | None = None) -> dict[str, Any]:
    times = {"since": since, "until": until, "noted_at": noted_at}
    epoch = datetime(1970, 1, 1, tzinfo=UTC)
    written = {name: (epoch + timedelta(microseconds=time)).isoformat() for name, time in times.items()}
    return {"cause": cause, "seat": seat, **written}
