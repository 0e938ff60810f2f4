"""CANCEL, WAIT, READY and UNDO. Like orders, they count in the order in which they were written."""

from collections.abc import Collection
from dataclasses import replace

from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Moved, Told, announcement, note
from pbem.referee.game import Table
from pbem.referee.play.undoing import reason_against, take_back
from pbem.referee.standing_orders import StandingOrders, both_kinds
from pbem.store.tables import Member

_OLDER = note(Told.OLDER)


def on_cancel(caller: Caller) -> Changes:
    return withdraw(caller, _steered(caller, caller.seated()[1]))


def withdraw(caller: Caller, kinds: list[StandingOrders]) -> Changes:
    for orders in kinds:
        orders.clear(caller.written_at)
    return [note(Told.CANCELLED) if kinds else _OLDER]


def on_wait(caller: Caller) -> Changes:
    """It holds the orders beside it, or else all that stand. In the final round it needs none."""
    table, player = caller.seated()
    if table.is_final_round_in_turns and player.market is None and player.seat in table.board.yet_to_play[1:]:
        player.market_held = True
        return [note(Told.WAITS_FOR_TURN)]
    kinds = _steered(caller, player)
    if not kinds or caller.wrote_before(player.ready_date):
        return [_OLDER]
    for orders in written_in(caller, player) or kinds:
        orders.is_held = True
        orders.confirm()
    return []


def on_ready(caller: Caller) -> Changes:
    _, player = caller.seated()
    kinds = _steered(caller, player)
    if not kinds or caller.wrote_before(player.wait_date):
        return [_OLDER]
    for orders in kinds:
        orders.is_held = False
        orders.confirm()
    return []


def note_dates(caller: Caller, player: Member, verbs: Collection[str]) -> None:
    """Keep when a CANCEL, UNDO, WAIT or READY was written, even if it is refused: its orders may be on their way."""
    for orders in both_kinds(player):
        is_withdrawn = "CANCEL" in verbs or ("UNDO" in verbs and orders.kind == "market")
        if is_withdrawn and orders.text is None and not caller.wrote_before(orders.written_at):
            orders.written_at = caller.written_at
    if "WAIT" in verbs and not caller.wrote_before(player.wait_date):
        player.wait_date = caller.written_at
    if "READY" in verbs and not caller.wrote_before(player.ready_date):
        player.ready_date = caller.written_at


def written_in(caller: Caller, player: Member) -> list[StandingOrders]:
    """The standing orders that came in this very mail."""
    return [orders for orders in both_kinds(player) if orders.text and orders.written_at == caller.written_at]


def _steered(caller: Caller, player: Member) -> list[StandingOrders]:
    """The standing orders that this mail can be about: those not written after it."""
    standing = [orders for orders in both_kinds(player) if orders.text is not None]
    if not standing:
        raise Refusal(Why.NO_STANDING_ORDERS)
    return [orders for orders in standing if not caller.wrote_before(orders.written_at)]


def on_undo(caller: Caller, choice: str | None = None) -> Changes:
    """With ON or OFF, the organiser allows or forbids it."""
    table, player = caller.seated()
    game = table.game
    if choice:
        if game.organiser != caller.address:
            raise Refusal(Why.NOT_ORGANISER)
        game.allows_undo = choice == "ON"
        kind = Told.UNDO_ON if game.allows_undo else Told.UNDO_OFF
        return [announcement(table, kind, author=player), note(kind)]
    if reason := reason_against(table, player):
        raise Refusal(reason)
    if caller.wrote_before(player.turn_date):
        raise Refusal(Why.NOTHING_TO_UNDO)
    changes = _hold_orders_sent_since(table)
    take_back(table, player, caller.tx.now)
    player.market_date = caller.written_at  # so that a late copy of the first orders does not count
    news = replace(announcement(table, Told.UNDONE, name=player.name), is_worth_a_mail=False)
    return [news, *changes, Moved(game.id)]


def _hold_orders_sent_since(table: Table) -> Changes:
    """They may build on the turn that is taken back, so their writers are asked again. Nobody else learns of them."""
    changes: Changes = []
    for each in table.players:
        if each.market and each.market_date and table.game.opened_at and each.market_date > table.game.opened_at:
            each.market_held = True
            changes.append(replace(announcement(table, Told.HELD_AFTER_UNDO, only_for=each), is_worth_a_mail=False))
    return changes
