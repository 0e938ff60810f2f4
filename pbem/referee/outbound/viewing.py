"""What a member may see of a game, with what depends on the people in it."""

from dataclasses import replace

from pbem.referee.game import Table
from pbem.referee.people import sleeper
from pbem.referee.transaction import Transaction
from pbem.reports.views import GameView
from pbem.store.tables import Member


def view_for(tx: Transaction, table: Table, member: Member | None) -> GameView:
    view = table.view(member)
    if member and view.is_awaited and view.deadline:
        who = sleeper(tx, table, member)
        if who and not who.is_awake(view.deadline) and (began := who.night_began(view.deadline)) > tx.now:
            return replace(view, awake_until=began)
    return view
