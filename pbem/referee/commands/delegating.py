"""Letting the game go on without writing: the caretaker plays the seat, or one bid stands for every auction."""

from pbem.engine.legality import against_rules
from pbem.engine.orders import parse_order
from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Told, note
from pbem.referee.play import seats
from pbem.referee.schedule.holidays import is_away
from pbem.referee.standing_orders import StandingOrders
from pbem.statuses import Control


def on_auto(caller: Caller, name: str | None = None) -> Changes:
    """The caller's own seat, or for the organiser that of someone who has missed a deadline and is still silent."""
    table, own = caller.seated()
    player = seats.named_player(table, name)[0] if name else own
    if player is own:
        own.missed = 0
        return [*(seats.hand_to_caretaker(table, own) if own.control == Control.PERSON else []), note(Told.AUTO)]
    if table.game.organiser != caller.address:
        raise Refusal(Why.NOT_ORGANISER)
    if player.control != Control.PERSON or not player.is_silent or is_away(table, player, caller.tx.now):
        raise Refusal(Why.NOT_SILENT)
    return seats.hand_to_caretaker(table, player, at_once=True)


def on_always(caller: Caller, *words: str) -> Changes:
    """It holds for an open auction too. A bid that was sent for that auction alone outlasts ALWAYS OFF."""
    table, player = caller.seated()
    standing = StandingOrders(player, "bid")
    if words[-1] == "OFF":
        if standing.text == player.always_bid:
            standing.clear(standing.written_at)
        player.always_bid = None
        return [note(Told.ALWAYS_OFF)]
    bid = parse_order(" ".join(words))
    for objection in against_rules([bid], table.rules):
        raise Refusal(objection.reason, objection.amount)
    player.always_bid = str(bid)
    if table.board.phase == "auction" and not caller.wrote_before(standing.written_at):
        standing.clear(caller.written_at)
        standing.text = player.always_bid
    return [note(Told.ALWAYS, bid=player.always_bid)]
