"""What the organiser, or the host, can do to a game in progress. Each is announced to all."""

from enum import auto

from pbem.referee.caller import Caller, Denied, Refusal
from pbem.referee.changes import Changes, announcement, note, notice
from pbem.referee.commands.invitations import may_write_to
from pbem.referee.outbound.inviting import invitation
from pbem.referee.play import seats
from pbem.referee.play.advance import call_off
from pbem.reports.views import NoteKind


class Told(NoteKind):
    REPLACED = auto()
    YOU_WERE_REPLACED = auto()


def on_abandon(caller: Caller) -> Changes:
    return call_off(caller.tx, caller.in_game())


def on_replace(caller: Caller, name: str, address: str) -> Changes:
    """The old player is out at once. The new one is seated only after replying YES."""
    tx, table = caller.tx, caller.in_game()
    player, _ = seats.named_player(table, name)
    others = [member for member in table.players if member is not player]
    if address == player.address or any(address in (member.address, member.successor) for member in others):
        raise Refusal(Denied.ALREADY_IN)
    if tx.person(address).stopped or not (caller.is_host or may_write_to(caller, address)):
        raise Refusal(Denied.ADDRESS_UNUSABLE)
    old = player.address
    seats.vacate(tx, table, player)
    player.successor = address
    changes: Changes = [announcement(table, Told.REPLACED, at_once=True, name=player.name)]
    if old:
        farewell = note(Told.YOU_WERE_REPLACED, game=table.game.name)
        changes.append(farewell if old == caller.address else notice(old, farewell))
    return [*changes, invitation(tx, table, address)]
