"""After `pbem restore`: tells everyone how far their game went back, and carries out again what people withdrew.

The mail that came since the backup is read again, and `inbound/lost_tokens.py` sees that each counts for its own step.
Each withdrawal takes its turn among that mail. Nothing is sent until all are through.
"""

import json
from datetime import datetime

from sqlalchemy import func
from sqlmodel import col, select

from pbem.referee.admin.forgetting import erase, unseat
from pbem.referee.caller import Caller
from pbem.referee.changes import CatchUp, Changes, Told, announcement
from pbem.referee.commands.addresses import move
from pbem.referee.commands.settings import on_stop
from pbem.referee.every_game import in_open_games
from pbem.referee.finish import finish
from pbem.referee.game import Table
from pbem.referee.outbound.bulletins import audience
from pbem.referee.schedule.deadlines import start_afresh
from pbem.referee.transaction import Transaction
from pbem.statuses import Role, Status
from pbem.store import marks
from pbem.store.tables import Bulletin, Game, Incoming, Person, Token, Withdrawal
from pbem.store.withdrawals import Kind, digest, drop_waiting_mail


def make_up_for_restore(tx: Transaction, *, has_read_mailbox: bool) -> bool:
    """Does nothing unless a restore has left its marks. True if it must be called again after the next mail."""
    if since := marks.get_time(tx.session, marks.RESTORED_TO):
        in_open_games(tx, lambda table: _go_back(tx, table, since), col(Game.restored_at) >= since)
        for name in (marks.RESTORED_TO, marks.ENDED_SINCE_BACKUP):
            marks.set_mark(tx.session, name, "")
    restored_at = marks.get_time(tx.session, marks.CATCHING_UP)
    if restored_at is None or not has_read_mailbox:
        return restored_at is not None
    since_backup = col(Incoming.state) == "new", col(Incoming.arrived_at) <= restored_at
    next_mail_at = tx.session.exec(select(func.min(Incoming.arrived_at)).where(*since_backup)).one()
    due = select(Withdrawal).where(col(Withdrawal.is_due)).order_by(col(Withdrawal.at), col(Withdrawal.id))
    for each in tx.session.exec(due.where(Withdrawal.at < next_mail_at) if next_mail_at else due).all():
        each.is_due = False
        known = (*tx.session.exec(select(Person.address)), *tx.session.exec(select(Incoming.sender).distinct()))
        if address := next((one for one in known if one and digest(one) == each.who), None):
            _carry_out(tx, each, address)
    if next_mail_at is None:
        marks.set_mark(tx.session, marks.CATCHING_UP, "")
    return next_mail_at is not None


def _go_back(tx: Transaction, table: Table, since: datetime) -> Changes:
    game, ended = table.game, marks.get_mark(tx.session, marks.ENDED_SINCE_BACKUP)
    game.restored_at = tx.now
    if game.status == Status.LOBBY:
        game.touched_at = tx.now
    elif game.status != Status.ASLEEP:
        start_afresh(tx, table)
    news = announcement(
        table,
        Told.RESTORED,
        at_once=True,
        since=since.isoformat(),
        year=table.board.year if table.has_begun and table.board.phase != "final" else None,
        phase=table.board.phase if table.has_begun else "lobby",
        had_ended=ended and game.name in json.loads(ended),
    )
    return [news, *(CatchUp(game.id, member.id) for member, _ in audience(table) if table.has_begun)]


def _carry_out(tx: Transaction, withdrawal: Withdrawal, address: str) -> None:
    """The mail that was read again may have done it already. Someone who has come back since keeps their new games."""
    kind, detail, tables = withdrawal.kind, withdrawal.detail, tx.tables_of(address, list(Role))
    went_back = [table for table in tables if table.game.restored_at]
    has_come_back = any(table.game.created_at > withdrawal.at for table in tables)
    if kind == Kind.SPENT_TOKEN:
        token = tx.session.get(Token, detail) or Token(token=detail, address=address)
        token.is_spent = True
        tx.session.add(token)
    elif kind == Kind.STOPPED:
        finish(tx, on_stop(Caller(tx, address, tx.now)))
    elif kind == Kind.FORGOTTEN and not has_come_back:
        finish(tx, erase(tx, address) or [])
    elif kind != Kind.MOVED or has_come_back or not _move(tx, address, detail):
        for table in (each for each in went_back if kind != Kind.LEFT or each.game.name == detail):
            member = table.member(address)
            finish(tx, unseat(tx, table, member, address) if member else [])
    if kind == Kind.LEFT and not any(each.game.name == detail and not each.game.restored_at for each in tables):
        drop_waiting_mail(tx.session, address, tx.now, game=detail)


def _move(tx: Transaction, old: str, new: str) -> bool:
    """False if the new address cannot have the seats. Else it gets the news of the restore, and a report."""
    if any(table.member(new) for table in tx.tables_of(old)):
        return False
    move(tx, old, new)
    for table in tx.tables_of(new):
        news = Bulletin.game_id == table.game.id, Bulletin.kind == Told.RESTORED
        told = select(func.max(Bulletin.number)).where(*news)
        if (number := tx.session.exec(told).one()) and (member := table.member(new)) and table.has_begun:
            member.heard = number - 1
            finish(tx, [CatchUp(table.game.id, member.id)])
    return True
