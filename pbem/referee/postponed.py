"""After a restore, the received mail that waits for its step to open again."""

from sqlmodel import Session, col, select, update

from pbem.statuses import OPEN
from pbem.store.tables import Game, Incoming

IS_POSTPONED = col(Incoming.state) == "postponed"
IN_ENDED_GAMES = IS_POSTPONED & col(Incoming.game).not_in(select(Game.name).where(col(Game.status).in_(OPEN)))


def release(session: Session, game: Game | None = None) -> None:
    """Put a game's mail back in the queue, or else that of all ended games. What is still early is postponed again."""
    session.flush()
    which = IS_POSTPONED & (col(Incoming.game) == game.name) if game else IN_ENDED_GAMES
    session.exec(update(Incoming).where(which).values(state="new"))
