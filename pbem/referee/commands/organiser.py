"""What the organiser, or the host, can do to a game: set house rules, give a seat to another, call it off."""

from datetime import timedelta
from typing import Any

from pbem.engine.checking import SettingsError, checked
from pbem.engine.rules import Rules
from pbem.reading.commands import Request
from pbem.reading.message.addresses import same_mailbox
from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Told, announcement, note, notice, question
from pbem.referee.commands.invitations import may_write_to
from pbem.referee.names import shown
from pbem.referee.offers import LASTS, Offer
from pbem.referee.outbound.inviting import invitation
from pbem.referee.play import seats
from pbem.referee.play.advance import call_off
from pbem.referee.play.creating import check_size
from pbem.statuses import Control
from pbem.store.marks import spend
from pbem.store.tables import Member


def on_abandon(caller: Caller) -> Changes:
    """In the second half of a game, its result belongs to the other players too."""
    table = caller.in_game()
    has_rivals = any(player.address not in (None, caller.address) for player in table.players)
    if table.has_begun and table.steps_left <= table.rules.years and has_rivals and not caller.is_host:
        raise Refusal(Why.TOO_LATE_TO_ABANDON)
    return call_off(caller.tx, table)


def on_replace(caller: Caller, name: str, address: str) -> Changes:
    """Someone who still plays their seat is asked first."""
    tx, table = caller.tx, caller.in_game()
    player, _ = seats.named_player(table, name)
    if caller.is_host or player is caller.member or player.address is None or _has_gone(caller, player):
        return _offer_seat(caller, player, address)
    _check_successor(caller, player, address)
    if not spend(tx.session, f"replace {player.id}", tx.now, 2, timedelta(days=1)):
        raise Refusal(Why.ASKED_ALREADY)
    offer = Offer((Request("HAND_OVER", (address,)),), tx.now + LASTS, is_confirmation=True)
    return [question(player.address, offer, table, "hand_over"), note(Told.HOLDER_ASKED, name=shown(player.name))]


def on_hand_over(caller: Caller, address: str) -> Changes:
    return _offer_seat(caller, caller.seated()[1], address)


def _has_gone(caller: Caller, player: Member) -> bool:
    """A seat that is only lent to the caretaker, by AUTO, is still its player's."""
    has_dropped_out = player.control == Control.CARETAKER and player.missed >= seats.MISSES_ALLOWED
    return has_dropped_out or not caller.tx.is_reachable(player.address or "")


def _check_successor(caller: Caller, player: Member, address: str) -> None:
    if same_mailbox(address, player.address or "") or seats.sits_at(caller.tx, caller.in_game(), address, player):
        raise Refusal(Why.ALREADY_IN)
    if (person := caller.tx.known(address)) and person.stopped:
        raise Refusal(Why.ADDRESS_UNUSABLE)


def _offer_seat(caller: Caller, player: Member, address: str) -> Changes:
    """The old player is out at once. The new one is seated only after replying YES."""
    tx, table, old = caller.tx, caller.in_game(), player.address
    _check_successor(caller, player, address)
    if not may_write_to(caller, address):
        raise Refusal(Why.ADDRESS_UNUSABLE)
    seats.vacate(tx, table, player)
    player.successor = address
    changes: Changes = [announcement(table, Told.REPLACED, at_once=True, name=player.name)]
    if old:
        farewell = note(Told.YOU_WERE_REPLACED, game=table.game.name)
        changes.append(farewell if old == caller.address else notice(old, farewell))
    return [*changes, invitation(tx, table, address)]


def on_rule(caller: Caller, key: str, value: str) -> Changes:
    """Any single number or choice of the rules file, under that file's checks."""
    table = caller.in_game()
    written: dict[str, Any] = table.rules.model_dump()
    section, _, name = key.rpartition(".")
    place = written.get(section) if section else written
    if not isinstance(place, dict) or not isinstance(place.get(name), int | str):
        raise Refusal(Why.BAD_RULE, key)
    place[name] = int(value) if value.removeprefix("-").isdecimal() else value
    try:
        table.game.rules = checked(Rules, written).model_dump_json()
    except SettingsError as error:
        raise Refusal(Why.BAD_RULE, str(error)) from None
    check_size(table.rules)
    return [announcement(table, Told.RULES_CHANGED, author=caller.member)]


def on_hints(caller: Caller, choice: str) -> Changes:
    table = caller.in_game()
    table.game.hints = choice == "ON"
    kind = Told.HINTS_ON if table.game.hints else Told.HINTS_OFF
    return [announcement(table, kind, author=caller.member), note(kind)]
