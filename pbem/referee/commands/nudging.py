"""One extra reminder, asked for by another player."""

from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Told, note
from pbem.referee.commands.invitations import Guest, named_guest
from pbem.referee.outbound.nudges import is_waited_for
from pbem.referee.play import seats
from pbem.referee.schedule.holidays import is_away
from pbem.referee.schedule.rhythm import when_free
from pbem.store.tables import Member


def on_nudge(caller: Caller, name: str) -> Changes:
    tx, table = caller.tx, caller.in_game()
    member = seats.named_player(table, name)[0] if table.has_begun else named_guest(table, name)
    if member is caller.member or not member.address or not is_waited_for(table, member):
        raise Refusal(Why.NOT_WAITED_FOR)
    if member.nudged_at:
        raise Refusal(Why.NUDGED_ALREADY)
    if is_away(table, member, tx.now):
        raise Refusal(Why.ON_A_BREAK)
    member.nudged_at, member.nudge_is_due = when_free(tx, table, member).wakes_at(tx.now), True
    kind = Told.NUDGE_WAITS if member.nudged_at > tx.now else Told.NUDGE_SENT
    return [note(kind, guest=_label(caller, member, name))]


def _label(caller: Caller, member: Member, typed: str) -> str:
    """Only the organiser knows the addresses that were invited."""
    is_organiser = caller.in_game().game.organiser == caller.address
    return str(Guest(member.address or "", member.name or ("" if is_organiser else typed)))
