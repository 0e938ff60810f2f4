"""Seats: taking one, leaving one, and who plays it."""

from enum import auto

from sqlmodel import col, delete

from pbem.referee.caller import Denied, Refusal
from pbem.referee.changes import Changed, Changes, announcement, note
from pbem.referee.game import Table
from pbem.referee.names import find_player, name_for, shown, unique_name
from pbem.referee.play.advance import call_off
from pbem.referee.play.lifecycle import Event, apply
from pbem.referee.schedule.deadlines import open_wait, refit
from pbem.referee.transaction import Transaction
from pbem.reports.views import NoteKind
from pbem.statuses import LIVE, Control, Role, Status
from pbem.store.tables import Member, Token

_OF_THE_SEAT = ("id", "game_id", "seat", "name", "role", "control", "own_moves", "bot_moves")
"""Every other column of a member is about the person, and is cleared when the seat changes hands."""
_UNTIL_TAKEN_OVER = ("missed", "graced")
"""An empty seat gets no second grace."""


class Told(NoteKind):
    BACK = auto()
    CARETAKER = auto()
    LEFT = auto()
    RESIGNED = auto()
    TOOK_OVER = auto()
    YOU_LEFT = auto()


def named_player(table: Table, text: str) -> tuple[Member, str]:
    """The player whose name opens the text, and the rest of the text."""
    found = find_player(text, table.players)
    if found is None:
        raise Refusal(Denied.NO_SUCH_PLAYER, ", ".join(shown(player.name) for player in table.players))
    return found


def give_seat(tx: Transaction, table: Table, address: str, name: str) -> Member:
    if earlier := table.member(address):
        tx.remove_member(table, earlier)
    tx.person(address).consented = True
    seat = max((player.seat or 0 for player in table.players), default=-1) + 1
    name = unique_name(name, table.members)
    return tx.add_member(table, Member(game_id=table.game.id, seat=seat, name=name, address=address))


def withdraw(tx: Transaction, table: Table, member: Member) -> Changes:
    """For anyone but a player of a game that has begun. An organiser who leaves hands the game to the next player."""
    tx.remove_member(table, member)
    revoke_tokens(tx, table, member.address or "")
    if member.role != Role.PLAYER:
        return [Changed(table.game.id)]
    if not table.players:
        return call_off(tx, table)
    if table.game.organiser == member.address:
        table.game.organiser = table.players[0].address
        for guest in table.members:  # the heir did not type these addresses, and so is not shown them
            guest.name = guest.name or name_for("", guest.address or "")
    return [announcement(table, Told.LEFT, name=member.name)]


def vacate(tx: Transaction, table: Table, player: Member) -> None:
    """The player's tokens die and their waiting orders go. If they organised the game, the next person does."""
    if player.address:
        revoke_tokens(tx, table, player.address)
    was_organiser = player.address is not None and table.game.organiser == player.address
    _clear(player, but=_UNTIL_TAKEN_OVER)
    if was_organiser:
        people = sorted(
            (each for each in table.players if each.address), key=lambda each: each.control != Control.PERSON
        )
        table.game.organiser = people[0].address if people else None


def hand_to_bot(tx: Transaction, table: Table, player: Member) -> Changes:
    vacate(tx, table, player)
    player.control = Control.BOT
    return [announcement(table, Told.RESIGNED, at_once=True, name=player.name)]


def hand_to_caretaker(table: Table, player: Member) -> Changes:
    player.control = Control.CARETAKER
    return [announcement(table, Told.CARETAKER, name=player.name)]


def hand_to_successor(tx: Transaction, table: Table, player: Member, address: str, name: str) -> Changes:
    old = player.name
    _clear(player)
    player.name = unique_name(name, [each for each in table.members if each is not player])
    player.address, player.heard = address, table.game.bulletins
    table.game.organiser = table.game.organiser or address
    _take_control(tx, table, player)
    return [announcement(table, Told.TOOK_OVER, at_once=True, old=old, name=player.name)]


def welcome_back(tx: Transaction, table: Table | None, player: Member | None) -> Changes:
    """Any mail from a player takes their seat back from the caretaker."""
    if not (table and player and player.control == Control.CARETAKER and table.game.status in LIVE):
        return []
    news = announcement(table, Told.BACK, at_once=table.game.status == Status.ASLEEP, author=player, name=player.name)
    _take_control(tx, table, player)
    return [news, note(Told.BACK, name=shown(player.name))]


def revoke_tokens(tx: Transaction, table: Table, address: str) -> None:
    tx.session.exec(delete(Token).where(col(Token.game_id) == table.game.id, col(Token.address) == address))


def _clear(player: Member, but: tuple[str, ...] = ()) -> None:
    for column, declared in Member.model_fields.items():
        if column not in (*_OF_THE_SEAT, *but):
            setattr(player, column, declared.default)


def _take_control(tx: Transaction, table: Table, player: Member) -> None:
    player.control, player.missed = Control.PERSON, 0
    if table.game.status == Status.ASLEEP:
        apply(table.game, Event.WAKE)
        open_wait(tx, table)
    elif table.is_owing(player):
        refit(tx, table, tx.now + table.period / 2)
