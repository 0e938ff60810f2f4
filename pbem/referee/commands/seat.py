"""What players do with their own seat: take it, rename it, let it play on without them, give it up."""

from pbem.engine.legality import against_rules
from pbem.engine.orders import parse_order
from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import CatchUp, Changes, Told, announcement, note
from pbem.referee.commands.lobby import sit_down, too_late
from pbem.referee.names import LONGEST_NAME, is_usable, name_key, shown, tidy_name
from pbem.referee.play import seats
from pbem.referee.schedule.holidays import is_away
from pbem.referee.standing_orders import StandingOrders
from pbem.statuses import LIVE, OPEN, Control, Role, Status


def on_take_seat(caller: Caller) -> Changes:
    """A YES to an invitation, whether to a free seat or to someone else's."""
    tx, table = caller.tx, caller.table
    if table is None:
        raise Refusal(Why.NOTHING_TO_CONFIRM)
    member = table.member(caller.address)
    if member and member.role in (Role.INVITED, Role.DECLINED):
        return sit_down(caller, table)
    player = next((each for each in table.players if each.successor == caller.address), None)
    if member is None and table.game.status == Status.LOBBY:
        raise Refusal(Why.WITHDRAWN)
    if player is None or table.game.status not in LIVE:
        raise too_late(table) if member is None else Refusal(Why.NOTHING_TO_CONFIRM)
    if member:
        tx.remove_member(table, member)
    caller.person.consented = True
    changes = seats.hand_to_successor(table, player, caller.address, caller.own_name)
    return [*changes, CatchUp(table.game.id, player.id)]


def on_name(caller: Caller, text: str) -> Changes:
    name, table, member = tidy_name(text), caller.table, caller.member
    rivals = [player for player in table.players if player is not member] if table and member else []
    if not is_usable(name) or any(name_key(player.name) == name_key(name) for player in rivals):
        raise Refusal(Why.BAD_NAME, LONGEST_NAME)
    caller.person.name = name
    changes: Changes = [note(Told.NAMED, name=shown(name))]
    if table and member and table.game.status in OPEN and member.name != name:
        if table.has_begun:
            changes.append(announcement(table, Told.RENAMED, author=member, old=member.name, name=name))
        member.name = name
    return changes


def on_resign(caller: Caller) -> Changes:
    table, player = caller.seated()
    return [*seats.hand_to_bot(caller.tx, table, player), note(Told.YOU_LEFT, game=table.game.name)]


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
