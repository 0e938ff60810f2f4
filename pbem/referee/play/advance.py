"""Moves a game on as far as it can go without a person, and tells everyone."""

from string import ascii_uppercase

from pbem.bots.tuned import tuned_orders
from pbem.engine.orders import Order
from pbem.referee.caller import Visit
from pbem.referee.game import Table
from pbem.referee.names import unique_name
from pbem.referee.outbound.bulletins import announce, send_unheard
from pbem.referee.outbound.reports import report_to_all
from pbem.referee.schedule.deadlines import open_wait, refit, set_alarm
from pbem.referee.transaction import Desk
from pbem.store.tables import Member


def begin(desk: Desk, table: Table) -> None:
    game = table.game
    for member in [member for member in table.members if member.role == "invited"]:
        desk.remove_member(table, member)
    for seat, player in enumerate(table.players):
        player.seat = seat
    for letter in ascii_uppercase[: game.bots]:
        name = unique_name(f"Bot {letter}", table.members)
        desk.add_member(table, Member(game_id=game.id, seat=len(table.players), name=name, control="bot"))
    game.status, game.opened_at = "running", desk.now
    table.just_started = table.needs_settling = True


def resolve(table: Table) -> None:
    """Run the orders of those who are up. For a person, silence is a pass."""
    up, in_auction = table.up(), table.board.phase == "auction"
    orders = [_orders_of(table, player) for player in up]
    if in_auction:
        table.add_step(orders)
    for player, own in zip(up, orders, strict=True):
        if in_auction:
            player.bid, player.bid_date, player.bid_held = None, None, False
        else:
            table.add_turn(own)
            player.market, player.market_date, player.market_held = None, None, False
    if table.board.phase == "over":
        table.game.status, table.game.deadline_at = "over", None


def advance(desk: Desk, table: Table, visit: Visit | None = None, *, has_moved: bool = False) -> None:
    game = table.game
    has_moved, table.just_started = has_moved or table.just_started, False
    while game.status == "running":
        if all(player.control != "person" for player in table.players):
            _rest(desk, table)
        elif table.awaited():
            break
        else:
            resolve(table)
            has_moved = True
    if has_moved:
        if game.status == "running":
            open_wait(desk, table)
        report_to_all(desk, table, visit)
    elif game.at_night and game.status == "running":  # those still awaited may now have an hour in common
        refit(desk, table)


def wrap_up(desk: Desk, table: Table) -> None:
    if table.has_urgent_news:
        send_unheard(desk, table)
    set_alarm(table)
    table.needs_settling = False


def call_off(desk: Desk, table: Table) -> None:
    game = table.game
    if not table.has_begun:
        game.key = f"{game.key}#{game.id}"  # the name is free again
    game.status, game.deadline_at = "abandoned", None
    announce(desk, table, "abandoned", at_once=True)


def _orders_of(table: Table, player: Member) -> tuple[Order, ...]:
    standing = table.standing(player)
    if standing is None and (player.control != "person" or player.address is None):
        return tuple(tuned_orders(table.position.state.view(player.seat or 0)))
    return standing or ()


def _rest(desk: Desk, table: Table) -> None:
    if any(player.address or player.successor for player in table.players):
        table.game.status = "asleep"
        announce(desk, table, "asleep", at_once=True)
    else:
        call_off(desk, table)
