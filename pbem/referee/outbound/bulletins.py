"""Table talk and announcements. Each goes out with a member's next report, or on its own if none comes soon."""

from datetime import timedelta
from typing import Any

from sqlmodel import col, select

from pbem.referee.game import Table
from pbem.referee.names import shown
from pbem.referee.outbound.outbox import post
from pbem.referee.transaction import Desk
from pbem.reports.views import Note
from pbem.store.tables import Bulletin, Member

_HELD_FOR = timedelta(minutes=30)
_PER_MAIL = 12


def announce(
    desk: Desk,
    table: Table,
    kind: str,
    *,
    at_once: bool = False,
    author: Member | None = None,
    only_for: Member | None = None,
    **facts: Any,
) -> None:
    """An `author` is not sent their own words."""
    game = table.game
    game.bulletins += 1
    game.bulletins_due_at = game.bulletins_due_at or desk.now + _HELD_FOR
    table.has_urgent_news = table.has_urgent_news or at_once
    table.needs_settling = True
    facts |= {key: shown(facts[key]) for key in ("name", "old") if key in facts}
    ids = {"author_id": author.id if author else None, "only_for_id": only_for.id if only_for else None}
    desk.session.add(Bulletin(game_id=game.id, number=game.bulletins, kind=kind, facts=facts, **ids))
    desk.session.flush()


def audience(table: Table) -> list[tuple[Member, str]]:
    """The members who get mail, with their addresses."""
    listening = (member for member in table.members if member.role in ("player", "watcher"))
    return [(member, member.address) for member in listening if member.address]


def take_unheard(desk: Desk, table: Table, member: Member) -> list[Note]:
    """As many as suit one mail. They then count as heard."""
    if member.heard >= table.game.bulletins:
        return []
    unheard = select(Bulletin).where(Bulletin.game_id == table.game.id, Bulletin.number > member.heard)
    theirs = [
        bulletin
        for bulletin in desk.session.exec(unheard.order_by(col(Bulletin.number)))
        if bulletin.author_id != member.id and bulletin.only_for_id in (None, member.id)
    ]
    member.heard = theirs[_PER_MAIL - 1].number if len(theirs) > _PER_MAIL else table.game.bulletins
    return [Note(bulletin.kind, bulletin.facts) for bulletin in theirs[:_PER_MAIL]]


def send_unheard(desk: Desk, table: Table) -> None:
    for member, address in audience(table):
        while notes := take_unheard(desk, table, member):
            post(desk, address, "notice", "notice", table=table, notes=notes, is_news=True)
    table.game.bulletins_due_at = None
    table.has_urgent_news = False
