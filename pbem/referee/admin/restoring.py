"""After `pbem restore`: tells everyone how far their game went back, and starts the deadlines afresh.

The mail that came since the backup is then read again. `inbound/lost_tokens.py` sees that each counts for its own step.
"""

from enum import auto
from pathlib import Path

from sqlmodel import select

from pbem.referee.admin.replaced import ReplacedGame, replaced_games
from pbem.referee.changes import CatchUp, Changes, announcement, note, notice
from pbem.referee.every_game import in_open_games
from pbem.referee.finish import finish
from pbem.referee.game import Table
from pbem.referee.inbound.lost_tokens import LOST
from pbem.referee.outbound.bulletins import audience
from pbem.referee.schedule.deadlines import start_afresh
from pbem.referee.signed_tokens import is_for
from pbem.referee.transaction import Transaction
from pbem.reports.views import NoteKind
from pbem.statuses import OPEN, Status
from pbem.store import marks
from pbem.store.tables import Game, Token


class Told(NoteKind):
    GAME_LOST = auto()
    RESTORED = auto()


def make_up_for_restore(tx: Transaction, database: Path) -> None:
    """Does nothing unless a restore has left its mark."""
    restore = marks.restored(tx.session)
    if restore is None:
        return
    replaced = replaced_games(database, restore.at)
    in_open_games(tx, lambda table: _go_back(tx, table, restore, replaced.get((table.game.id, table.game.seed))))
    since, kept = restore.alive_at.isoformat(), set(tx.session.exec(select(Game.id, Game.seed)))
    for lost in (game for key, game in replaced.items() if key not in kept and game.status in OPEN):
        finish(tx, [notice(address, note(Told.GAME_LOST, game=lost.name, since=since)) for address in lost.players])
    marks.set_mark(tx.session, marks.RESTORED, "")


def _go_back(tx: Transaction, table: Table, restore: marks.Restore, was: ReplacedGame | None) -> Changes:
    game = table.game
    game.restored_at = tx.now
    if was:
        _learn_tokens(tx, table, was)
    if game.status == Status.LOBBY:
        game.touched_at = tx.now
    elif game.status != Status.ASLEEP:
        start_afresh(tx, table)
    news = announcement(
        table,
        Told.RESTORED,
        at_once=True,
        since=restore.alive_at.isoformat(),
        year=table.board.year if table.has_begun and table.board.phase != "final" else None,
        phase=table.board.phase if table.has_begun else "lobby",
        had_ended=was and was.status == Status.OVER,
    )
    return [news, *(CatchUp(game.id, member.id) for member, _ in audience(table) if table.has_begun)]


def _learn_tokens(tx: Transaction, table: Table, was: ReplacedGame) -> None:
    """A backup from before tokens were signed lacks the key, and a mail from then tells nothing by itself."""
    table.game.token_key = was.token_key or table.game.token_key
    known = set(tx.session.exec(select(Token.token).where(Token.game_id == table.game.id)))
    for token, address, step in was.tokens:
        if token not in known and table.member(address) and not is_for(token, table, address, step):
            step = LOST + step.removeprefix(LOST)
            tx.session.add(Token(token=token, address=address, game_id=table.game.id, step=step))
