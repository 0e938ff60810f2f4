"""The people whom someone has played with."""

from sqlmodel import col, select

from pbem.referee.names import name_key
from pbem.referee.transaction import Transaction
from pbem.statuses import Role
from pbem.store.tables import Game, Member

_LATEST_GAMES = 100


def companions(tx: Transaction, address: str) -> dict[str, str]:
    """The addresses in this one's latest games, itself included, each with the name that it bore last."""
    tx.session.flush()
    is_theirs = col(Member.address) == address, col(Member.role) == Role.PLAYER
    theirs = select(Member.game_id).join(Game).where(*is_theirs, col(Game.opened_at).is_not(None))
    latest = theirs.where(~col(Game.is_practice)).order_by(col(Member.id).desc()).limit(_LATEST_GAMES)
    players = select(Member.address, Member.name).where(col(Member.game_id).in_(latest), Member.role == Role.PLAYER)
    return {each: name for each, name in tx.session.exec(players.order_by(col(Member.game_id))) if each}


def find_companion(tx: Transaction, address: str, typed: str) -> tuple[str, str] | None:
    """The address and the name, if just one companion has that name, or else that first name."""
    others = [each for each in companions(tx, address).items() if each[0] != address]
    found = [each for each in others if name_key(each[1]) == name_key(typed)]
    found = found or [each for each in others if name_key(each[1]).split()[0] == name_key(typed)]
    return found[0] if len(found) == 1 else None
