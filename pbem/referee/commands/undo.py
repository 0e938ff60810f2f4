"""Taking back a market turn."""

from dataclasses import replace

from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Moved, Told, announcement, note
from pbem.referee.game import Table
from pbem.referee.play.undoing import reason_against, take_back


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
