"""Seats: taking one, leaving one, and who plays it."""

from sqlmodel import col, delete

from pbem.reading.message.addresses import same_mailbox
from pbem.referee.caller import Refusal, Why
from pbem.referee.changes import Changed, Changes, Told, announcement, note
from pbem.referee.game import Table
from pbem.referee.names import find_player, name_for, shown, unique_name
from pbem.referee.play.advance import call_off
from pbem.referee.play.lifecycle import Trigger, apply
from pbem.referee.transaction import Transaction
from pbem.statuses import LIVE, Control, Role, Status
from pbem.store import withdrawals
from pbem.store.columns import HOLIDAYS, Cause
from pbem.store.tables import Member, Token

MISSES_ALLOWED = 2
_OF_THE_SEAT = ("id", "game_id", "seat", "name", "role", "control", "own_moves", "bot_moves", "counts_for", "counts_as")
"""Every other column of a member is about the person, and is cleared when the seat changes hands."""


def named_player(table: Table, text: str) -> tuple[Member, str]:
    """The player whose name opens the text, and the rest of the text."""
    found = find_player(text, table.players)
    if found is None:
        raise Refusal(Why.NO_SUCH_PLAYER, ", ".join(shown(player.name) for player in table.players))
    return found


def sits_at(tx: Transaction, table: Table, address: str, besides: Member | None = None) -> bool:
    """Whether this mailbox has a seat or has been offered one, under any spelling or as a player's second address."""
    others = [player for player in table.players if player is not besides]
    theirs = [each for player in others for each in (player.address, player.successor) if each]
    aliases = [alias for each in theirs for alias in tx.person(each).aliases.split()]
    return any(same_mailbox(address, each) for each in (*theirs, *aliases))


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
    _shut_out(tx, table, member.address or "")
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
        _shut_out(tx, table, player.address)
    was_organiser = player.address is not None and table.game.organiser == player.address
    if (player.own_moves or 0) > player.bot_moves + table.steps_left and not player.counts_for:
        player.counts_for, player.counts_as = player.address, player.name
    table.change_delays(remove=table.delays(*HOLIDAYS, of=player))
    _clear(player, but=("missed",))
    if was_organiser:
        people = [each for each in table.players if each.address]
        people.sort(key=lambda each: each.control != Control.PERSON)
        table.game.organiser = people[0].address if people else None


def hand_to_bot(tx: Transaction, table: Table, player: Member) -> Changes:
    vacate(tx, table, player)
    player.control = Control.BOT
    return [announcement(table, Told.RESIGNED, at_once=True, name=player.name)]


def hand_to_caretaker(table: Table, player: Member, *, at_once: bool = False) -> Changes:
    player.control = Control.CARETAKER
    return [announcement(table, Told.CARETAKER, at_once=at_once, name=player.name)]


def hand_to_successor(table: Table, player: Member, address: str, name: str) -> Changes:
    old = player.name
    _clear(player)
    table.change_delays(remove=table.delays(Cause.GRACE, of=player))
    player.name = unique_name(name, [each for each in table.members if each is not player])
    player.address, player.heard = address, table.game.bulletins
    table.game.organiser = table.game.organiser or address
    _take_control(table, player)
    return [announcement(table, Told.TOOK_OVER, at_once=True, old=old, name=player.name)]


def welcome_back(table: Table | None, player: Member | None) -> Changes:
    """Any mail from a player takes their seat back from the caretaker."""
    if not (table and player and player.control == Control.CARETAKER and table.game.status in LIVE):
        return []
    news = announcement(table, Told.BACK, at_once=table.game.status == Status.ASLEEP, author=player, name=player.name)
    _take_control(table, player)
    return [news, note(Told.BACK, name=shown(player.name))]


def _shut_out(tx: Transaction, table: Table, address: str) -> None:
    """The address loses its tokens and its unsent mail for this game, and no restore brings them back."""
    withdrawals.record(tx.session, withdrawals.Kind.LEFT, address, tx.now, table.game.name)
    tx.session.exec(delete(Token).where(col(Token.game_id) == table.game.id, col(Token.address) == address))


def _clear(player: Member, but: tuple[str, ...] = ()) -> None:
    for column, declared in Member.model_fields.items():
        if column not in (*_OF_THE_SEAT, *but):
            setattr(player, column, declared.default)


def _take_control(table: Table, player: Member) -> None:
    player.control, player.missed = Control.PERSON, 0
    if table.game.status == Status.ASLEEP:
        apply(table.game, Trigger.WAKE)
