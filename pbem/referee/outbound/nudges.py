"""The extra reminder that another player asked for."""

from pbem.referee.changes import Changes, Send, Told, note, notice
from pbem.referee.game import Table
from pbem.referee.outbound.inviting import invitation
from pbem.referee.schedule.holidays import is_away
from pbem.referee.transaction import Transaction
from pbem.statuses import Role, Status
from pbem.store.tables import Member


def is_waited_for(table: Table, member: Member) -> bool:
    """A lobby waits for those who have not answered, and for its organiser to begin."""
    if table.game.status == Status.LOBBY:
        return member.role == Role.INVITED or member.address == table.game.organiser
    return table.game.status == Status.RUNNING and any(player is member for player in table.awaited())


def due_nudges(tx: Transaction, table: Table) -> Changes:
    changes: Changes = []
    for member in [each for each in table.members if each.nudge_is_due and each.nudged_at and each.nudged_at <= tx.now]:
        member.nudge_is_due = False
        if member.address and is_waited_for(table, member) and not is_away(table, member, tx.now):
            changes.append(_nudge(tx, table, member, member.address))
    return changes


def _nudge(tx: Transaction, table: Table, member: Member, address: str) -> Send:
    why = note(Told.NUDGED)
    if table.has_begun:
        return Send(address, "reminder", "reminder", table.game.id, {"chart": None}, (why,), is_news=True)
    return invitation(tx, table, address, why) if member.role == Role.INVITED else notice(address, why, table=table)
