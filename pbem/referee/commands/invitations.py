"""Inviting people to a lobby. Mail to someone who did not write to us is rationed, so it is no use to a spammer."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlmodel import select

from pbem.engine.rules import MAX_PLAYERS
from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Told, note, notice
from pbem.referee.game import Table
from pbem.referee.league.people import find_companion
from pbem.referee.names import find_guest, shown
from pbem.referee.outbound.inviting import invitation
from pbem.referee.play import seats
from pbem.referee.transaction import Transaction
from pbem.statuses import Role
from pbem.store import withdrawals
from pbem.store.marks import spend
from pbem.store.tables import Game, Member

_DAY = timedelta(days=1)


class Guest(NamedTuple):
    address: str
    name: str = ""
    """For someone who is invited by name. The organiser is then never shown the address."""

    def __str__(self) -> str:
        return shown(self.name) if self.name else self.address


def on_invite(caller: Caller, *addresses: str) -> Changes:
    """Each is an address, or the name of someone whom the organiser has played with."""
    table = caller.in_game()
    changes = add_guests(caller, table, [_guest(caller, each) for each in addresses])
    fit_rematch(caller.tx, table, at_least=table.game.seats)
    return changes


def fit_rematch(tx: Transaction, table: Table, at_least: int | None = None) -> None:
    """A rematch has a seat for everyone who is asked to it, and begins when all have agreed."""
    tx.session.flush()
    if tx.session.exec(select(Game.id).where(Game.rematch_id == table.game.id)).first():
        asked = sum(member.role in (Role.PLAYER, Role.INVITED) for member in table.members) + table.game.bots
        table.game.seats = min(max(asked, at_least or 0), MAX_PLAYERS) if asked > 1 else None


def on_uninvite(caller: Caller, *guests: str) -> Changes:
    tx, table = caller.tx, caller.in_game()
    changes: Changes = []
    for text in guests:
        member = named_guest(table, text)
        address = member.address or ""
        if address == table.game.organiser:
            raise Refusal(Why.NOT_A_GUEST, text)
        withdrawals.drop_waiting_mail(tx.session, address, tx.now, table.game.name)
        if member.thread or member.role != Role.INVITED:
            changes.append(note(Told.UNINVITED, guest=str(Guest(address, member.name))))
        if member.role == Role.PLAYER:
            changes += seats.withdraw(tx, table, member)
            changes.append(notice(address, note(Told.YOU_WERE_UNINVITED, game=table.game.name)))
        else:  # the token stays, so that a YES can be told why it is too late
            tx.remove_member(table, member)
    fit_rematch(tx, table)
    return changes


def named_guest(table: Table, text: str) -> Member:
    member = find_guest(text, table.members)
    if member is None:
        raise Refusal(Why.NOT_A_GUEST, text)
    return member


def add_guests(caller: Caller, table: Table, guests: Sequence[Guest]) -> Changes:
    """Their invitations go out after the mail's last command, which may still withdraw one or change the game."""
    guests = list({guest.address: guest for guest in guests}.values())
    new = [guest for guest in guests if table.member(guest.address) is None]
    if len(table.members) + len(new) > 2 * MAX_PLAYERS:
        raise Refusal(Why.TOO_MANY_INVITATIONS, 2 * MAX_PLAYERS - 1)
    invited = [guest for guest in new if may_write_to(caller, guest.address)]
    for guest in invited:
        member = Member(game_id=table.game.id, name=guest.name, address=guest.address, role=Role.INVITED)
        caller.tx.add_member(table, member)
    left_out = [str(guest) for guest in guests if guest not in invited]
    return [note(Told.NOT_INVITED, addresses=left_out, game=table.game.name)] if left_out else []


def yet_to_be_asked(table: Table) -> list[Guest]:
    """The invited people who have had no mail about this game."""
    new = (member for member in table.members if member.role == Role.INVITED and member.thread is None)
    return [Guest(member.address, member.name) for member in new if member.address]


def send_invitations(tx: Transaction, table: Table) -> Changes:
    guests = yet_to_be_asked(table)
    mails = [invitation(tx, table, guest.address) for guest in guests]
    return [*mails, note(Told.INVITED, addresses=list(map(str, guests)))] if guests else []


def may_write_to(caller: Caller, address: str) -> bool:
    """False for an address that asked for no mail, or that never answered its one invitation."""
    tx, limits = caller.tx, caller.tx.policy.limits
    if tx.policy.is_ours(address):
        return False
    person = tx.person(address)
    if caller.is_host:
        return not person.stopped
    if person.stopped or (person.invited and not person.consented):
        return False
    for key, limit in (
        (f"invitations {caller.address}", limits.invitations_per_day),
        ("invitations", limits.all_invitations_per_day),
    ):
        if not spend(tx.session, key, tx.now, limit, _DAY):
            raise Refusal(Why.TOO_MANY_INVITATIONS, limit)
    person.invited = True
    if not person.consented:  # someone who has played here keeps the language of their other games
        person.language = person.language or caller.person.language
    return True


def _guest(caller: Caller, text: str) -> Guest:
    if "@" in text:
        return Guest(text)
    found = find_companion(caller.tx, caller.address, text)
    if found is None:
        raise Refusal(Why.NOT_A_COMPANION, text)
    return Guest(*found)
