"""Before a game begins: creating it, inviting, joining and leaving."""

import secrets
from datetime import timedelta
from functools import partial

from sqlalchemy import func
from sqlmodel import col, delete, select

from pbem.engine.chance import SEED_BYTES
from pbem.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules
from pbem.reading.commands import Request
from pbem.reading.language.times import parse_duration
from pbem.reading.text import fold
from pbem.referee.caller import Refusal, Visit
from pbem.referee.commands.invitations import may_approach
from pbem.referee.game import OPEN, Table
from pbem.referee.names import name_for, shown, unique_name
from pbem.referee.offers import Offer
from pbem.referee.outbound.bulletins import announce
from pbem.referee.outbound.outbox import post
from pbem.referee.play.advance import begin, call_off
from pbem.referee.transaction import Desk
from pbem.store import marks
from pbem.store.tables import Game, Member, Token


def new_table(desk: Desk, name: str, organiser: str, rules: Rules, period: timedelta, seed: bytes | None) -> Table:
    if desk.table_named(name):
        raise Refusal("name_taken", name)
    game = Game(
        key=fold(name),
        name=name,
        status="lobby",
        pace="turn",
        deadline_seconds=int(period.total_seconds()),
        seed=(seed or secrets.token_bytes(SEED_BYTES)).hex(),
        seed_chosen=seed is not None,
        rules=rules.model_dump_json(),
        created_at=desk.now,
        organiser=organiser,
    )
    desk.session.add(game)
    if marks.get_mark(desk.session, marks.FIRST_MAIL) is None:
        marks.set_mark(desk.session, marks.FIRST_MAIL, desk.now)
    desk.session.flush()
    desk.tables[game.id] = Table(game, [], needs_settling=True)
    return desk.tables[game.id]


def give_seat(desk: Desk, table: Table, address: str, name: str) -> Member:
    if earlier := table.member(address):
        desk.remove_member(table, earlier)
    desk.person(address).consented = True
    seat = max((player.seat or 0 for player in table.players), default=-1) + 1
    name = unique_name(name, table.members)
    return desk.add_member(table, Member(game_id=table.game.id, seat=seat, name=name, address=address))


def own_name(visit: Visit) -> str:
    return visit.person.name or name_for(visit.name, visit.address)


def revoke_tokens(desk: Desk, table: Table, address: str) -> None:
    desk.session.exec(delete(Token).where(col(Token.game_id) == table.game.id, col(Token.address) == address))


def create(visit: Visit, name: str) -> None:
    desk, policy = visit.desk, visit.desk.policy
    if not {visit.address, "*"} & policy.organisers:
        raise Refusal("may_not_create")
    theirs = select(func.count()).where(Game.organiser == visit.address, col(Game.status).in_(OPEN))
    if desk.session.exec(theirs).one() >= policy.limits.games_per_organiser:
        raise Refusal("too_many_games", policy.limits.games_per_organiser)
    table = new_table(desk, name, visit.address, policy.rules, policy.deadline, seed=None)
    give_seat(desk, table, visit.address, own_name(visit))
    visit.game_id = table.game.id


def invite(visit: Visit, *addresses: str) -> None:
    desk, table = visit.desk, visit.organising("lobby")
    new = [address for address in addresses if table.member(address) is None]
    if len(table.members) + len(new) > 2 * MAX_PLAYERS:
        raise Refusal("too_many_invitations", 2 * MAX_PLAYERS - 1)
    invited = [address for address in new if visit.is_host or may_approach(visit, address)]
    facts = {"question": "invitation", "inviter": shown(table.players[0].name)}
    offer = Offer((Request("TAKE_SEAT"),), is_confirmation=True)
    for address in invited:
        desk.add_member(table, Member(game_id=table.game.id, name="", address=address, role="invited"))
        visit.later.append(partial(post, desk, address, "confirm", "confirm", table=table, facts=facts, offer=offer))
    if invited:
        visit.note("invited", addresses=invited)
    if left_out := [address for address in addresses if address not in invited]:
        visit.note("not_invited", addresses=left_out)


def join(visit: Visit, name: str) -> None:
    table = open_game(visit, name)
    member = table.member(visit.address)
    if member and member.role == "player":
        raise Refusal("already_in")
    take_free_seat(visit, table)


def take_free_seat(visit: Visit, table: Table) -> None:
    if table.game.status != "lobby":
        raise Refusal("already_started" if table.has_begun else "not_running")
    player = give_seat(visit.desk, table, visit.address, own_name(visit))
    visit.game_id = table.game.id
    all_answered = not any(member.role == "invited" for member in table.members)
    announce(visit.desk, table, "joined", at_once=all_answered, author=player, name=player.name)


def leave(visit: Visit) -> None:
    table = visit.table
    member = table.member(visit.address) if table else None
    if table is None or member is None:
        raise Refusal("no_game")
    if member.role == "player" and table.has_begun:
        raise Refusal("leave_running")
    withdraw(visit.desk, table, member)
    visit.note("you_left", game=table.game.name)


def withdraw(desk: Desk, table: Table, member: Member) -> None:
    """An organiser who leaves hands the game to the next player."""
    desk.remove_member(table, member)
    revoke_tokens(desk, table, member.address or "")
    if member.role == "player" and not table.players:
        call_off(desk, table)
    elif member.role == "player":
        if table.game.organiser == member.address:
            table.game.organiser = table.players[0].address
        announce(desk, table, "left", name=member.name)


def set_pace(visit: Visit, pace: str) -> None:
    visit.organising("lobby").game.pace = pace.lower()


def seconds_in(duration: str) -> int:
    return int((parse_duration(duration) or timedelta()).total_seconds())


def set_deadline(visit: Visit, duration: str) -> None:
    visit.organising("lobby").game.deadline_seconds = seconds_in(duration)


def set_grace(visit: Visit, duration: str) -> None:
    visit.organising("lobby").game.grace_seconds = seconds_in(duration)


def set_seats(visit: Visit, count: str) -> None:
    table = visit.organising("lobby")
    table.game.seats = int(count)
    _check_seats(table)


def set_bots(visit: Visit, count: str) -> None:
    table = visit.organising("lobby")
    table.game.bots = int(count)
    _check_seats(table)


def start(visit: Visit) -> None:
    table = visit.organising("lobby")
    if len(table.players) + table.game.bots < MIN_PLAYERS:
        raise Refusal("too_few_players")
    begin(visit.desk, table)


def start_if_full(visit: Visit) -> None:
    table = visit.table
    if (
        table
        and table.game.status == "lobby"
        and len(table.players) + table.game.bots >= (table.game.seats or MAX_PLAYERS)
    ):
        begin(visit.desk, table)


def open_game(visit: Visit, name: str) -> Table:
    table = visit.desk.table_named(name)
    if table is None or table.game.status not in OPEN:
        raise Refusal("no_such_game", name)
    return table


def _check_seats(table: Table) -> None:
    seats = MAX_PLAYERS if table.game.seats is None else table.game.seats
    if not max(MIN_PLAYERS, len(table.players) + table.game.bots) <= seats <= MAX_PLAYERS:
        raise Refusal("seat_count")
