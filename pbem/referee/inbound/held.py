"""After a restore, the mail that waits for its step to open again."""

from sqlmodel import Session, col, delete, select, update

from pbem.statuses import OPEN
from pbem.store.tables import Game, HeldMail, Incoming

STATE = "held"
ENDED_GAMES = select(HeldMail.game_id).join(Game, col(Game.id) == HeldMail.game_id).where(col(Game.status).not_in(OPEN))
"""Those that still have mail held. No step of theirs opens any more."""


def hold(session: Session, row: Incoming, game_id: int) -> None:
    row.state = STATE
    session.merge(HeldMail(mail_id=row.id, game_id=game_id))


def release_held(session: Session, game_id: int) -> None:
    """All of it goes through screening again, where what is for a still later step is held once more."""
    session.flush()
    of_game = col(HeldMail.game_id) == game_id
    held = col(Incoming.id).in_(select(HeldMail.mail_id).where(of_game)), col(Incoming.state) == STATE
    session.exec(update(Incoming).where(*held).values(state="new"))
    session.exec(delete(HeldMail).where(of_game))
