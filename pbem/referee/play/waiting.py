"""Ends the waits that `alarms.py` lists."""

from datetime import datetime
from enum import auto

from pbem.referee.changes import Changes, Send, announcement, note, notice
from pbem.referee.game import Table
from pbem.referee.outbound.inviting import invitation
from pbem.referee.play.advance import call_off
from pbem.referee.play.alarms import LOBBY_LASTS
from pbem.referee.play.cooling import release_cooled
from pbem.referee.transaction import Transaction
from pbem.reports.views import NoteKind
from pbem.statuses import Role, Status
from pbem.store.tables import Member


class Told(NoteKind):
    LEFT_ALONE = auto()
    NUDGED = auto()


def end_waiting(tx: Transaction, table: Table, read_up_to: datetime) -> Changes:
    """Every mail that arrived by `read_up_to` has been handled."""
    game = table.game
    if game.status == Status.LOBBY:
        game.touched_at = game.touched_at or tx.now
    if _is_left_alone(table, read_up_to):
        return [announcement(table, Told.LEFT_ALONE), *call_off(tx, table)]
    if game.settle_at and game.settle_at <= read_up_to:
        game.settle_at = None
    release_cooled(tx, table, read_up_to)
    return send_nudges(tx, table)


def is_waited_for(table: Table, member: Member) -> bool:
    """A lobby waits for those who have not answered, and for its organiser to begin."""
    if table.game.status == Status.LOBBY:
        return member.role == Role.INVITED or member.address == table.game.organiser
    return table.game.status == Status.RUNNING and any(player is member for player in table.awaited())


def is_on_a_break(member: Member, now: datetime) -> bool:
    is_booked = member.booked_from and member.booked_until and member.booked_from <= now < member.booked_until
    return bool(is_booked or (member.away_until and member.away_until > now))


def send_nudges(tx: Transaction, table: Table) -> Changes:
    changes: Changes = []
    for member in [each for each in table.members if each.nudge_is_due and each.nudged_at and each.nudged_at <= tx.now]:
        member.nudge_is_due = False
        if member.address and is_waited_for(table, member) and not is_on_a_break(member, tx.now):
            changes.append(_nudge(tx, table, member, member.address))
    return changes


def _nudge(tx: Transaction, table: Table, member: Member, address: str) -> Send:
    why = note(Told.NUDGED)
    if table.has_begun:
        return Send(address, "reminder", "reminder", table.game.id, {"chart": None}, (why,), is_news=True)
    return invitation(tx, table, address, why) if member.role == Role.INVITED else notice(address, why, table=table)


def _is_left_alone(table: Table, read_up_to: datetime) -> bool:
    game = table.game
    if game.status == Status.LOBBY:
        return game.touched_at is not None and game.touched_at + LOBBY_LASTS <= read_up_to
    has_run_out = game.status == Status.RUNNING and game.deadline_at is not None and game.deadline_at <= read_up_to
    return game.is_practice and has_run_out and bool(table.owing())
