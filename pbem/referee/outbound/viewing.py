"""What a member may see of a game, with what depends on the people in it."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.referee.game import Table
from pbem.referee.names import shown
from pbem.referee.play.undoing import reason_against
from pbem.referee.schedule.rhythm import sleeper
from pbem.referee.transaction import Transaction
from pbem.reports.views import GameView
from pbem.statuses import Role, Status
from pbem.store.marks import unreachable
from pbem.store.tables import Member


def view_for(tx: Transaction, table: Table, member: Member | None) -> GameView:
    view = table.view(member)
    if member and view.is_organiser and view.status == Status.LOBBY:
        return replace(view, guests=tuple(_guests(tx, table, member)))
    if member and view.is_awaited and view.deadline:
        who = sleeper(tx, table, member)
        if who and not who.is_awake(view.deadline) and (began := who.night_began(view.deadline)) > tx.now:
            return replace(view, awake_until=began)
    if member and view.seat is not None and not view.may_order and reason_against(table, member) is None:
        return replace(view, may_undo=True)
    return view


def _guests(tx: Transaction, table: Table, organiser: Member) -> Iterator[tuple[str, str]]:
    states = {Role.PLAYER: "accepted", Role.INVITED: "waiting", Role.DECLINED: "declined"}
    for member in table.members:
        if member is not organiser and member.address and member.role in states:
            is_lost = member.role == Role.INVITED and unreachable(tx.session, member.address)
            yield shown(member.name) or member.address, "undeliverable" if is_lost else states[Role(member.role)]
