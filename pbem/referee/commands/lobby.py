"""Before a game begins: creating it, inviting, joining and leaving."""

from enum import auto

from sqlalchemy import func
from sqlmodel import col, select

from pbem.engine.reasons import Reason
from pbem.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from pbem.reading.commands import Request
from pbem.referee.caller import Caller, Denied, Refusal
from pbem.referee.changes import Changes, Entered, announcement, note, question
from pbem.referee.commands.invitations import may_write_to
from pbem.referee.game import Table
from pbem.referee.names import shown
from pbem.referee.offers import Offer
from pbem.referee.play import creating, seats
from pbem.referee.play.advance import begin
from pbem.reports.views import NoteKind
from pbem.statuses import OPEN, Role, Status
from pbem.store.tables import Game, Member

INVITATION = Offer((Request("TAKE_SEAT"),), is_confirmation=True)


class Why(Reason):
    LEAVE_RUNNING = auto()
    MAY_NOT_CREATE = auto()
    SEAT_COUNT = auto()
    TOO_FEW_PLAYERS = auto()
    TOO_MANY_GAMES = auto()


class Told(NoteKind):
    INVITED = auto()
    JOINED = auto()
    NOT_INVITED = auto()


def on_new(caller: Caller, name: str) -> Changes:
    tx, policy = caller.tx, caller.tx.policy
    if not {caller.address, "*"} & policy.organisers:
        raise Refusal(Why.MAY_NOT_CREATE)
    theirs = select(func.count()).where(Game.organiser == caller.address, col(Game.status).in_(OPEN))
    if tx.session.exec(theirs).one() >= policy.limits.games_per_organiser:
        raise Refusal(Why.TOO_MANY_GAMES, policy.limits.games_per_organiser)
    table = creating.new_table(tx, name, caller.address, policy.rules, policy.deadline, seed=None)
    seats.give_seat(tx, table, caller.address, caller.own_name)
    return [Entered(table.game.id)]


def on_invite(caller: Caller, *addresses: str) -> Changes:
    table = caller.in_game()
    new = [address for address in addresses if table.member(address) is None]
    if len(table.members) + len(new) > 2 * MAX_PLAYERS:
        raise Refusal(Denied.TOO_MANY_INVITATIONS, 2 * MAX_PLAYERS - 1)
    invited = [address for address in new if caller.is_host or may_write_to(caller, address)]
    changes: Changes = []
    for address in invited:
        caller.tx.add_member(table, Member(game_id=table.game.id, name="", address=address, role=Role.INVITED))
        changes.append(question(address, INVITATION, table, "invitation", inviter=shown(table.players[0].name)))
    if invited:
        changes.append(note(Told.INVITED, addresses=invited))
    if left_out := [address for address in addresses if address not in invited]:
        changes.append(note(Told.NOT_INVITED, addresses=left_out, game=table.game.name))
    return changes


def on_join(caller: Caller, name: str) -> Changes:
    table = open_table(caller, name)
    member = table.member(caller.address)
    if member and member.role == Role.PLAYER:
        raise Refusal(Denied.ALREADY_IN)
    return sit_down(caller, table)


def on_leave(caller: Caller) -> Changes:
    table = caller.table
    member = table.member(caller.address) if table else None
    if table is None or member is None:
        raise Refusal(Denied.NO_GAME)
    if member.role == Role.PLAYER and table.has_begun:
        raise Refusal(Why.LEAVE_RUNNING)
    return [*seats.withdraw(caller.tx, table, member), note(seats.Told.YOU_LEFT, game=table.game.name)]


def on_pace(caller: Caller, pace: str) -> Changes:
    caller.in_game().game.pace = pace.lower()
    return []


def on_seats(caller: Caller, count: str) -> Changes:
    table = caller.in_game()
    table.game.seats = int(count)
    _check_seats(table)
    return []


def on_bots(caller: Caller, count: str) -> Changes:
    table = caller.in_game()
    table.game.bots = int(count)
    _check_seats(table)
    return []


def on_start(caller: Caller) -> Changes:
    table = caller.in_game()
    if len(table.players) + table.game.bots < MIN_PLAYERS:
        raise Refusal(Why.TOO_FEW_PLAYERS)
    return begin(caller.tx, table)


def sit_down(caller: Caller, table: Table) -> Changes:
    """Take a free seat."""
    if table.game.status != Status.LOBBY:
        raise Refusal(Denied.ALREADY_STARTED if table.has_begun else Denied.NOT_RUNNING)
    player = seats.give_seat(caller.tx, table, caller.address, caller.own_name)
    all_answered = not any(member.role == Role.INVITED for member in table.members)
    news = announcement(table, Told.JOINED, at_once=all_answered, author=player, name=player.name)
    return [Entered(table.game.id), news]


def begin_if_full(caller: Caller) -> Changes:
    table = caller.table
    if table is None or table.game.status != Status.LOBBY:
        return []
    return begin(caller.tx, table) if len(table.players) + table.game.bots >= (table.game.seats or MAX_PLAYERS) else []


def open_table(caller: Caller, name: str) -> Table:
    table = caller.tx.table_named(name)
    if table is None or table.game.status not in OPEN:
        raise Refusal(Denied.NO_SUCH_GAME, name)
    return table


def _check_seats(table: Table) -> None:
    seats = MAX_PLAYERS if table.game.seats is None else table.game.seats
    if not max(MIN_PLAYERS, len(table.players) + table.game.bots) <= seats <= MAX_PLAYERS:
        raise Refusal(Why.SEAT_COUNT)
