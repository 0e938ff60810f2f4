"""The ways into a game: creating it, joining or watching it, and leaving before it begins."""

from datetime import timedelta

from pbem.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from pbem.reading.commands import Request
from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Announcement, CatchUp, Changes, Entered, Told, announcement, note, notice, question
from pbem.referee.commands.invitations import fit_rematch, send_invitations, yet_to_be_asked
from pbem.referee.game import Table
from pbem.referee.names import shown
from pbem.referee.offers import LASTS, Offer
from pbem.referee.play import creating, seats
from pbem.referee.play.advance import begin
from pbem.statuses import LIVE, OPEN, Control, Role, Status
from pbem.store.marks import spend
from pbem.store.tables import Member

_MOST_WATCHERS = 20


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
        raise Refusal(Why.ALREADY_IN)
    return sit_down(caller, table)


def on_leave(caller: Caller) -> Changes:
    table = caller.table
    member = table.member(caller.address) if table else None
    if table is None or member is None:
        raise Refusal(Why.NO_GAME)
    if member.role == Role.PLAYER and table.has_begun:
        raise Refusal(Why.LEAVE_RUNNING)
    return [*seats.withdraw(caller.tx, table, member), note(Told.YOU_LEFT, game=table.game.name)]


def on_pace(caller: Caller, pace: str) -> Changes:
    caller.in_game().game.pace = pace.lower()
    return []


def on_seats(caller: Caller, count: str) -> Changes:
    table = caller.in_game()
    table.game.seats = int(count)
    _check_seats(table)
    return []


def on_bots(caller: Caller, *count_and_level: str) -> Changes:
    table, count, level = caller.in_game(), count_and_level[0], count_and_level[-1]
    table.game.bot_level = table.game.bot_level if level.isdigit() else level.lower()
    table.game.bots = int(count) if count.isdigit() else table.game.bots or 1
    _check_seats(table)
    return []


def on_start(caller: Caller) -> Changes:
    table = caller.in_game()
    if len(table.players) + table.game.bots < MIN_PLAYERS:
        raise Refusal(Why.TOO_FEW_PLAYERS)
    if yet_to_be_asked(table):
        raise Refusal(Why.NO_SEAT_LEFT)
    return begin(caller.tx, table)


def sit_down(caller: Caller, table: Table) -> Changes:
    """Someone who was invited takes a free seat. For anyone else, the organiser is asked."""
    if table.game.status != Status.LOBBY:
        raise too_late(table)
    member = table.member(caller.address)
    if member is None or member.role not in (Role.INVITED, Role.DECLINED):
        asking = ask_organiser(caller, table, Request("GIVE_SEAT", (caller.address, caller.own_name)))
        return [Entered(None), note(Told.SEAT_ASKED), *asking]
    name = caller.person.name or member.name or caller.own_name
    return [Entered(table.game.id), _seat(caller, table, caller.address, name)]


def on_give_seat(caller: Caller, address: str, name: str) -> Changes:
    """The organiser's YES to someone who asked for a seat."""
    table = caller.in_game()
    if any(player.address == address for player in table.players):
        raise Refusal(Why.ALREADY_IN)
    if caller.tx.person(address).stopped:
        raise Refusal(Why.ADDRESS_UNUSABLE)
    news = _seat(caller, table, address, name)
    fit_rematch(caller.tx, table, at_least=table.game.seats)
    return [news, notice(address, note(Told.SEAT_GIVEN), table=table)]


def _seat(caller: Caller, table: Table, address: str, name: str) -> Announcement:
    player = seats.give_seat(caller.tx, table, address, name)
    all_answered = not any(member.role == Role.INVITED for member in table.members)
    return announcement(table, Told.JOINED, at_once=all_answered, author=player, name=player.name)


def ask_organiser(caller: Caller, table: Table, request: Request) -> Changes:
    """Whether the caller may play or watch. These questions are rationed, since any stranger can cause one."""
    tx, game = caller.tx, table.game
    for key, most in ((f"asking {game.id} {caller.address}", 2), (f"asking {game.id}", 2 * MAX_PLAYERS)):
        if not spend(tx.session, key, tx.now, most, timedelta(days=1)):
            raise Refusal(Why.ASKED_ALREADY)
    caller.person.consented = True
    offer = Offer((request,), tx.now + LASTS, is_confirmation=True)
    facts = {"asker": shown(caller.own_name), "address": caller.address}
    return [question(game.organiser, offer, table, request.verb.lower(), **facts)] if game.organiser else []


def begin_if_full(caller: Caller) -> Changes:
    """Once all the commands of a mail have run. Until the game is full, its new invitations go out instead."""
    table = caller.table
    if table is None or table.game.status != Status.LOBBY:
        return []
    is_full = len(table.players) + table.game.bots >= (table.game.seats or MAX_PLAYERS)
    return on_start(caller) if is_full or table.game.is_practice else send_invitations(caller.tx, table)


def too_late(table: Table) -> Refusal:
    if table.game.status not in LIVE:
        return Refusal(Why.NOT_RUNNING)
    has_bot = any(player.control == Control.BOT for player in table.players)
    return Refusal(Why.TOO_LATE_BUT_FOR_A_BOT if has_bot else Why.TOO_LATE, table.game.name)


def open_table(caller: Caller, name: str) -> Table:
    table = caller.tx.table_named(name)
    if table is None or table.game.status not in OPEN:
        raise Refusal(Why.NO_SUCH_GAME, name)
    return table


def _check_seats(table: Table) -> None:
    seats = MAX_PLAYERS if table.game.seats is None else table.game.seats
    if not max(MIN_PLAYERS, len(table.players) + table.game.bots) <= seats <= MAX_PLAYERS:
        raise Refusal(Why.SEAT_COUNT)


def on_watch(caller: Caller, name: str) -> Changes:
    tx, table = caller.tx, open_table(caller, name)
    if (member := table.member(caller.address)) and member.role == Role.DECLINED:
        tx.remove_member(table, member)
    elif member:
        raise Refusal(Why.ALREADY_IN)
    if sum(member.role in (Role.ASKING, Role.WATCHER) for member in table.members) >= _MOST_WATCHERS:
        raise Refusal(Why.TOO_MANY_INVITATIONS, _MOST_WATCHERS)
    tx.add_member(table, Member(game_id=table.game.id, name=caller.own_name, address=caller.address, role=Role.ASKING))
    return [Entered(None), note(Told.WATCH_ASKED), *ask_organiser(caller, table, Request("ADMIT", (caller.address,)))]


def on_admit(caller: Caller, address: str) -> Changes:
    table = caller.in_game()
    asker = table.member(address)
    if asker is None or asker.role != Role.ASKING:
        raise Refusal(Why.NOTHING_TO_CONFIRM)
    asker.role, asker.heard = Role.WATCHER, table.game.bulletins
    news = announcement(table, Told.WATCHER, at_once=True, name=asker.name)
    return [news, CatchUp(table.game.id, asker.id)] if table.has_begun else [news]
