"""Makes a game wait while mail for it is still unread in the inbox: that may correct the orders that stand."""

from datetime import datetime

from sqlalchemy import func
from sqlmodel import col, select

from pbem.reading.message import headers, mime
from pbem.reading.message.tokens import tokens_in
from pbem.referee.changes import Changed
from pbem.referee.finish import finish
from pbem.referee.game import Table
from pbem.referee.transaction import Transaction
from pbem.statuses import Status
from pbem.store.tables import Game, Incoming, Token

_MOST_LOOKED_AT = 200
_HEAD_BYTES = 32_768


def wait_for_unread_mail(tx: Transaction, table: Table, this_mail: int | None) -> None:
    """Mail that arrives during the wait does not lengthen it, so that nobody can stall a game by writing."""
    game = table.game
    if game.status == Status.RUNNING and (game.settle_at or table.is_ready):
        latest = _latest_for(tx, table, this_mail)
        game.settle_at = latest and (game.settle_at or latest)


def stop_waiting_for(tx: Transaction, this_mail: int) -> None:
    """For a mail that was dropped: games may have waited for it alone."""
    waiting = select(Game.id).where(col(Game.wake_at) <= tx.now, col(Game.settle_at).is_not(None))
    for table in map(tx.table, tx.session.exec(waiting).all()):
        wait_for_unread_mail(tx, table, this_mail)
        finish(tx, [Changed(table.game.id)])


def _latest_for(tx: Transaction, table: Table, this_mail: int | None) -> datetime | None:
    unread = select(Incoming.arrived_at, func.substr(Incoming.raw, 1, _HEAD_BYTES))
    unread = unread.where(Incoming.state == "new", Incoming.id != this_mail).order_by(col(Incoming.arrived_at).desc())
    waiting = tx.session.exec(unread.limit(_MOST_LOOKED_AT)).all()
    if len(waiting) == _MOST_LOOKED_AT:
        return waiting[0][0]
    return next((arrived_at for arrived_at, head in waiting if _may_be_for(tx, table, head or b"")), None)


def _may_be_for(tx: Transaction, table: Table, head: bytes) -> bool:
    tokens = tokens_in(head.decode("latin-1"))
    games = tx.session.exec(select(Token.game_id).where(col(Token.token).in_(tokens))).all() if tokens else []
    if any(games):
        return table.game.id in games
    sender = headers.sender(mime.parse_head(head))[1]
    return any(player.address == sender for player in table.players if sender)
