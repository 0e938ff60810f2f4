"""What follows from text that was not understood: it is named in the answer, and the orders beside it cool off."""

from dataclasses import replace
from enum import auto

from pbem.reading.commands import Request
from pbem.referee.changes import Changes, note
from pbem.referee.commands.orders import only_orders
from pbem.referee.commands.steering import written_in
from pbem.referee.inbound.case import Case
from pbem.referee.inbound.outcomes import Outcome
from pbem.referee.play.cooling import cool_off
from pbem.referee.standing_orders import StandingOrders, both_kinds
from pbem.reports.views import NoteKind
from pbem.statuses import LIVE, Role

_READY = Request("READY")
_MOST_NAMED = 5


class Told(NoteKind):
    LOOSELY_READ = auto()
    UNREAD = auto()


def with_unread_text(case: Case, outcome: Outcome) -> Outcome:
    caller = case.caller.after(outcome.changes)
    table, player = caller.table, caller.member
    is_playing = bool(case.is_proven and table and player and player.role == Role.PLAYER)
    changes: Changes = [*outcome.changes]
    if loose := case.script.loosely_read:  # never offered as talk, since it may hold a sealed bid
        changes.append(note(Told.LOOSELY_READ, lines=loose[:_MOST_NAMED]))
    if unread := [line for line in case.script.unread if line not in loose]:
        talk = " ".join(unread)
        may_pass_on = is_playing and len(talk) <= caller.tx.policy.limits.talk_characters
        changes.append(note(Told.UNREAD, lines=unread[:_MOST_NAMED], talk=talk if may_pass_on else None))
    if not (is_playing and table and player and table.game.status in LIVE and (kinds := _to_cool(case, outcome))):
        return replace(outcome, changes=changes)
    for orders in kinds:
        orders.is_unconfirmed = True
        cool_off(caller.tx, table, orders)
    return replace(outcome, changes=changes)


def _to_cool(case: Case, outcome: Outcome) -> list[StandingOrders]:
    """A refused mail may be an attempt to correct the orders that are cooling off, so their time starts again."""
    caller, player = case.caller, case.caller.member
    if player is None:
        return []
    if outcome.verdict:
        return []
    if not case.script.unread:
        return []
    sent = written_in(caller, player) if only_orders(case.script.said) else []
    kinds = both_kinds(player) if _READY in case.commands else sent
    return [orders for orders in kinds if orders.text and not orders.is_held]
