"""Taking back a market turn."""

from enum import auto

from pbem.referee.caller import Caller, Denied, Refusal
from pbem.referee.changes import Changes, Moved, announcement, note
from pbem.referee.play.undoing import NoUndo, reason_against, take_back
from pbem.reports.views import NoteKind


class Told(NoteKind):
    UNDONE = auto()
    UNDO_OFF = auto()
    UNDO_ON = auto()


def on_undo(caller: Caller, choice: str | None = None) -> Changes:
    """With ON or OFF, the organiser allows or forbids it."""
    table, player = caller.seated()
    game = table.game
    if choice:
        if game.organiser != caller.address:
            raise Refusal(Denied.NOT_ORGANISER)
        game.allows_undo = choice == "ON"
        kind = Told.UNDO_ON if game.allows_undo else Told.UNDO_OFF
        return [announcement(table, kind, author=player), note(kind)]
    if reason := reason_against(table, player):
        raise Refusal(reason)
    if caller.wrote_before(player.turn_date):
        raise Refusal(NoUndo.NOTHING_TO_UNDO)
    sent_since = (each.market_date for each in table.players if each.market is not None)
    if any(date and game.opened_at and date > game.opened_at for date in sent_since):  # they have built on that turn
        raise Refusal(NoUndo.TOO_LATE_TO_UNDO)
    take_back(table, player)
    player.market_date = caller.written_at  # so that a late copy of the first orders does not count
    return [announcement(table, Told.UNDONE, at_once=True, name=player.name), Moved(game.id)]
