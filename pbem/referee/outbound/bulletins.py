"""Table talk and announcements. Each goes out with a member's next report, or on its own if none comes soon."""

from datetime import timedelta

from sqlmodel import col, select

from pbem.referee.changes import Announcement, Send
from pbem.referee.game import Table
from pbem.referee.outbound.outbox import post
from pbem.referee.transaction import Transaction
from pbem.reports.views import Note
from pbem.statuses import Role
from pbem.store.tables import Bulletin, Member

_WAITS_FOR_A_REPORT = timedelta(minutes=30)
_PER_MAIL = 12


def store_bulletin(tx: Transaction, news: Announcement) -> None:
    table = tx.table(news.game_id)
    game = table.game
    game.bulletins += 1
    due = tx.now if news.at_once else tx.now + _WAITS_FOR_A_REPORT
    if news.is_worth_a_mail:
        game.bulletins_due_at = min(game.bulletins_due_at or due, due)
    tx.session.add(
        Bulletin(
            game_id=game.id,
            number=game.bulletins,
            kind=news.note.kind,
            facts=dict(news.note.facts),
            author_id=news.author_id,
            author=next((member.address for member in table.members if member.id == news.author_id), None),
            only_for_id=news.only_for_id,
        )
    )
    tx.session.flush()


def audience(table: Table) -> list[tuple[Member, str]]:
    """The members who get mail, with their addresses."""
    listening = (member for member in table.members if member.role in (Role.PLAYER, Role.WATCHER))
    return [(member, member.address) for member in listening if member.address]


def take_unheard(tx: Transaction, table: Table, member: Member) -> list[Note]:
    """As many as suit one mail. They then count as heard."""
    if member.heard >= table.game.bulletins:
        return []
    unheard = select(Bulletin).where(Bulletin.game_id == table.game.id, Bulletin.number > member.heard)
    theirs = [
        bulletin
        for bulletin in tx.session.exec(unheard.order_by(col(Bulletin.number)))
        if bulletin.author_id != member.id and bulletin.only_for_id in (None, member.id)
    ]
    member.heard = theirs[_PER_MAIL - 1].number if len(theirs) > _PER_MAIL else table.game.bulletins
    return [Note(bulletin.kind, bulletin.facts) for bulletin in theirs[:_PER_MAIL]]


def send_unheard(tx: Transaction, table: Table) -> None:
    """If they can wait no longer for a report."""
    if table.game.bulletins_due_at is None or table.game.bulletins_due_at > tx.now:
        return
    for member, address in audience(table):
        while notes := take_unheard(tx, table, member):
            post(tx, Send(address, "notice", "notice", table.game.id, notes=notes, is_news=True))
    table.game.bulletins_due_at = None
