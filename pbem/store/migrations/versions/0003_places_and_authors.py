"""A reader's place as a step and a turn, the author of each bulletin, and who paused a game."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from alembic import op
from sqlalchemy import Boolean, Column, Integer, String, text

from pbem.engine.orders import parse_order
from pbem.engine.play import play_step, play_turn, start
from pbem.engine.stored_rules import stored_rules

revision = "0003"
down_revision = "0002"

_COUNTED = {"DiceRolled", "AuctionSettled", "TurnBegan", "Bought", "Sold", "PresidencyChanged", "OrderStopped"}
_COUNTED |= {"CardPlayed", "DividendsPaid", "CardsDealt", "EventDrawn", "SoldOff"}
"""The kinds of happening that `member.seen` counted in schema 0002. Later kinds must not shift that count."""


def upgrade() -> None:
    op.add_column("member", Column("seen_turn", Integer, nullable=False, server_default="0"))
    op.add_column("game", Column("paused_by_host", Boolean, nullable=False, server_default="0"))
    op.add_column("bulletin", Column("author", String))
    _convert_places()
    _name_authors()
    # A paused game may have lost its organiser to STOP. Its timer then finds it a new one.
    op.execute(
        "UPDATE game SET wake_at = paused_at WHERE status = 'paused'"
        " AND organiser IN (SELECT address FROM person WHERE stopped OR bounced)"
    )


def _convert_places() -> None:
    connection = op.get_bind()
    for game in connection.execute(text("SELECT id, seed, rules, steps, turns FROM game")).all():
        members = connection.execute(
            text("SELECT id, role, seen FROM member WHERE game_id = :id"), {"id": game.id}
        ).all()
        readers = [member for member in members if member.seen]
        places = list(_places(game, sum(member.role == "player" for member in members))) if readers else []
        for member in readers:
            _, step, turn = max((place for place in places if place[0] <= member.seen), default=places[0])
            connection.execute(
                text("UPDATE member SET seen = :step, seen_turn = :turn WHERE id = :id"),
                {"step": step, "turn": turn, "id": member.id},
            )


def _places(game: Any, players: int) -> Iterator[tuple[int, int, int]]:
    """For each point in the game: how many happenings came before it, its step and its turn."""
    state, happenings = start(bytes.fromhex(game.seed), stored_rules(json.loads(game.rules)), players)
    count, steps = _count(happenings), json.loads(game.steps)
    yield count, 1, 0
    for number, step in enumerate([*steps, None], 1):
        if step and state.board.phase == "auction":
            state, happenings = play_step(state, [list(map(parse_order, own)) for own in step["orders"]])
            count += _count(happenings)
            yield count, number + 1, 0
            continue
        for orders in [step["orders"][seat] for seat in state.board.order] if step else json.loads(game.turns):
            state, happenings = play_turn(state, list(map(parse_order, orders)))
            count += _count(happenings)
            turn = state.board.turns_played
            yield count, number if turn else number + 1, turn


def _count(happenings: Sequence[object]) -> int:
    return sum(type(each).__name__ in _COUNTED for each in happenings)


def _name_authors() -> None:
    """A seat's present holder wrote its bulletins, unless they took the seat over later.

    A takeover does not name the seat, so it is known by the name that the seat bore before it.
    """
    op.execute(
        """UPDATE bulletin SET author = (SELECT address FROM member WHERE member.id = bulletin.author_id)
        WHERE NOT EXISTS (
            SELECT 1 FROM bulletin AS later
            WHERE later.game_id = bulletin.game_id AND later.number > bulletin.number AND later.kind = 'took_over'
            AND json_extract(later.facts, '$.old') IN (
                SELECT json_extract(own.facts, '$.name') FROM bulletin AS own
                WHERE own.game_id = bulletin.game_id AND own.author_id = bulletin.author_id
                AND own.number BETWEEN bulletin.number AND later.number
            )
        )"""
    )
