"""The people whom someone has played with."""

from sqlmodel import col, select

from pbem.referee.names import name_key
from pbem.referee.transaction import Transaction
from pbem.statuses import Role
from pbem.store.tables import Game, Member


def companions(tx: Transaction, address: str) -> dict[str, str]:
    """Their addresses, this one's included, each with the name that it bore in the latest game that they shared."""
    tx.session.flush()
    theirs = select(Member.game_id).where(Member.address == address, Member.role == Role.PLAYER)
    shared = select(Member).join(Game).where(col(Game.id).in_(theirs), col(Game.opened_at).is_not(None))
    players = tx.session.exec(shared.where(Member.role == Role.PLAYER).order_by(col(Game.id)))
    return {player.address: player.name for player in players if player.address}


def find_companion(tx: Transaction, address: str, typed: str) -> tuple[str, str] | None:
    """The address and the name, if just one companion has that name, or else that first name."""
    others = [each for each in companions(tx, address).items() if each[0] != address]
    found = [each for each in others if name_key(each[1]) == name_key(typed)]
    found = found or [each for each in others if name_key(each[1]).split()[0] == name_key(typed)]
    return found[0] if len(found) == 1 else None
