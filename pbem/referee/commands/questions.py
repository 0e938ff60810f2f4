"""Answers to our questions."""

from enum import auto

from pbem.referee.caller import Caller, Denied, Refusal
from pbem.referee.changes import Changes, announcement, note
from pbem.referee.commands import steering
from pbem.referee.commands.invitations import Guest
from pbem.referee.game import Table
from pbem.referee.play.cooling import cooling
from pbem.referee.schedule.deadlines import refit
from pbem.reports.views import NoteKind
from pbem.statuses import Role


class Told(NoteKind):
    DECLINED = auto()
    LEFT_AS_IT_WAS = auto()
    SEAT_DECLINED = auto()
    YOU_DECLINED = auto()


def on_yes(caller: Caller) -> Changes:
    """`inbound/confirmations.py` replaces a YES by what it agrees to. One that gets here answers no question."""
    raise Refusal(Denied.NOTHING_TO_CONFIRM)


def on_no(caller: Caller) -> Changes:
    """It declines an invitation, or withdraws orders that are cooling off. Any other question just lapses."""
    table, player = caller.table, caller.member
    if table and caller.is_invited:
        return [*_decline(caller, table), note(Told.YOU_DECLINED, game=table.game.name)]
    if (
        table
        and player
        and (kinds := [kind for kind in cooling(player) if not caller.wrote_before(getattr(player, f"{kind}_date"))])
    ):
        for kind in kinds:
            steering.withdraw(caller, player, kind)
        refit(caller.tx, table)
        return [note(steering.Told.CANCELLED)]
    return [note(Told.LEFT_AS_IT_WAS)]


def _decline(caller: Caller, table: Table) -> Changes:
    member, organiser = table.member(caller.address), table.member(table.game.organiser or "")
    if member and member.role == Role.INVITED:
        member.role, member.nudge_is_due = Role.DECLINED, False
        news = announcement(
            table, Told.DECLINED, at_once=True, only_for=organiser, guest=str(Guest(caller.address, member.name))
        )
    else:
        seat = next(player for player in table.players if player.successor == caller.address)
        seat.successor = None
        news = announcement(table, Told.SEAT_DECLINED, at_once=True, only_for=organiser, name=seat.name)
    return [news] if organiser else []
