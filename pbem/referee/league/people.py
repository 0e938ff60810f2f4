"""The people whom someone has played with."""

from typing import Any

from sqlalchemy import func
from sqlmodel import col, select

from pbem.referee.names import name_key
from pbem.referee.transaction import Transaction
from pbem.statuses import Role
from pbem.store.tables import Game, Member

ADDRESS: Any = func.coalesce(Member.counts_for, Member.address).label("address")
NAME: Any = func.coalesce(Member.counts_as, Member.name).label("name")
"""Of the person for whom a seat counts."""
_LATEST_GAMES = 100


def companions(tx: Transaction, address: str) -> dict[str, str]:
    """The addresses in this one's latest games, itself included, each with the name that it bore last."""
    tx.session.flush()
    played = select(Member.game_id).join(Game).where(Member.role == Role.PLAYER, ~col(Game.is_practice))
    played = played.where(col(Game.opened_at).is_not(None)).order_by(col(Member.id).desc()).limit(_LATEST_GAMES)
    columns = Member.address, Member.counts_for
    games = [each for column in columns for each in tx.session.exec(played.where(column == address))]
    players = select(ADDRESS, NAME).where(Member.role == Role.PLAYER)
    found = tx.session.exec(players.where(col(Member.game_id).in_(games)).order_by(col(Member.game_id)))
    return {each: name for each, name in found if each}


def find_companion(tx: Transaction, address: str, typed: str) -> tuple[str, str] | None:
    """The address and the name, if just one companion has that name, or else that first name."""
    others = [each for each in companions(tx, address).items() if each[0] != address]
    found = [each for each in others if name_key(each[1]) == name_key(typed)]
    found = found or [each for each in others if name_key(each[1]).split()[0] == name_key(typed)]
    return found[0] if len(found) == 1 else None
