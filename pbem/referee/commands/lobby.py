"""Before a game begins: creating it, inviting, joining and leaving."""

from enum import auto

from pbem.engine.reasons import Reason
from pbem.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from pbem.referee.caller import Caller, Denied, Refusal
from pbem.referee.changes import Changes, Entered, announcement, note
from pbem.referee.game import Table
from pbem.referee.play import creating, seats
from pbem.referee.play.advance import begin
from pbem.reports.views import NoteKind
from pbem.statuses import LIVE, OPEN, Control, Role, Status


class Why(Reason):
    LEAVE_RUNNING = auto()
    MAY_NOT_CREATE = auto()
    SEAT_COUNT = auto()
    TOO_FEW_PLAYERS = auto()
    TOO_LATE = auto()
    TOO_LATE_BUT_FOR_A_BOT = auto()


class Told(NoteKind):
    JOINED = auto()


def on_new(caller: Caller, name: str) -> Changes:
    policy = caller.tx.policy
    if not {caller.address, "*"} & policy.organisers:
        raise Refusal(Why.MAY_NOT_CREATE)
    table = creating.own_table(caller, name, policy.rules, policy.deadline)
    return [Entered(table.game.id)]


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


def on_bots(caller: Caller, count: str, level: str | None = None) -> Changes:
    table = caller.in_game()
    table.game.bot_level = level.lower() if level else table.game.bot_level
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
        raise too_late(table)
    invited = table.member(caller.address)
    name = caller.person.name or (invited and invited.name) or caller.own_name
    player = seats.give_seat(caller.tx, table, caller.address, name)
    all_answered = not any(member.role == Role.INVITED for member in table.members)
    news = announcement(table, Told.JOINED, at_once=all_answered, author=player, name=player.name)
    return [Entered(table.game.id), news]


def begin_if_full(caller: Caller) -> Changes:
    table = caller.table
    if table is None or table.game.status != Status.LOBBY:
        return []
    if table.game.is_practice:
        return on_start(caller)
    return begin(caller.tx, table) if len(table.players) + table.game.bots >= (table.game.seats or MAX_PLAYERS) else []


def too_late(table: Table) -> Refusal:
    if table.game.status not in LIVE:
        return Refusal(Denied.NOT_RUNNING)
    has_bot = any(player.control == Control.BOT for player in table.players)
    return Refusal(Why.TOO_LATE_BUT_FOR_A_BOT if has_bot else Why.TOO_LATE, table.game.name)


def open_table(caller: Caller, name: str) -> Table:
    table = caller.tx.table_named(name)
    if table is None or table.game.status not in OPEN:
        raise Refusal(Denied.NO_SUCH_GAME, name)
    return table


def _check_seats(table: Table) -> None:
    seats = MAX_PLAYERS if table.game.seats is None else table.game.seats
    if not max(MIN_PLAYERS, len(table.players) + table.game.bots) <= seats <= MAX_PLAYERS:
        raise Refusal(Why.SEAT_COUNT)
