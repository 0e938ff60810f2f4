"""Answers to our questions."""

from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Told, announcement, note
from pbem.referee.commands import steering
from pbem.referee.commands.invitations import Guest
from pbem.referee.game import Table
from pbem.referee.standing_orders import both_kinds
from pbem.statuses import Role


def on_yes(caller: Caller) -> Changes:
    """`inbound/confirmations.py` replaces a YES by what it agrees to. One that gets here answers no question."""
    raise Refusal(Why.NOTHING_TO_CONFIRM)


def on_no(caller: Caller) -> Changes:
    """It declines an invitation, or withdraws unconfirmed orders. Any other question just lapses."""
    table, player = caller.table, caller.member
    if table and caller.is_invited:
        return [*_decline(caller, table), note(Told.YOU_DECLINED, game=table.game.name)]
    unconfirmed = [orders for orders in both_kinds(player) if orders.is_unconfirmed] if player else []
    kinds = [orders for orders in unconfirmed if not caller.wrote_before(orders.written_at)]
    return steering.withdraw(caller, kinds) if kinds else [note(Told.LEFT_AS_IT_WAS)]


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
