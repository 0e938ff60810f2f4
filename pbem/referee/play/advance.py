"""Moves a game on as far as it can go without a person."""

from string import ascii_uppercase

from pbem.bots import LEVELS
from pbem.bots.advice import advise
from pbem.engine.orders import Order
from pbem.referee.changes import Changes, Moved, Told, announcement
from pbem.referee.game import Table
from pbem.referee.league.scores import league_news
from pbem.referee.names import unique_name
from pbem.referee.offers import LAPSED
from pbem.referee.play.lifecycle import Trigger, apply
from pbem.referee.standing_orders import for_phase
from pbem.referee.transaction import Transaction
from pbem.statuses import Control, Role, Status
from pbem.store.columns import Cause
from pbem.store.tables import Member


def begin(tx: Transaction, table: Table) -> Changes:
    game = table.game
    for member in [member for member in table.members if member.role in (Role.INVITED, Role.DECLINED)]:
        tx.remove_member(table, member)
    for seat, player in enumerate(table.players):
        player.seat = seat
    for letter in ascii_uppercase[: game.bots]:
        name = unique_name(f"Bot {letter}", table.members)
        tx.add_member(table, Member(game_id=game.id, seat=len(table.players), name=name, control=Control.BOT))
    apply(game, Trigger.BEGIN)
    game.opened_at = tx.now
    return [Moved(game.id)]


def advance(tx: Transaction, table: Table, *, has_moved: bool = False) -> Changes:
    """Play every turn that waits for nobody. Only `finish` calls this."""
    game = table.game
    has_person = any(player.control == Control.PERSON for player in table.players)
    if has_moved and game.settle_at:
        game.settle_at = None
    while game.status == Status.RUNNING and has_person and not game.settle_at and table.is_ready:
        resolve(table)
        has_moved = True
    if table.is_final_round_in_turns and (first := table.up()[0]).market is None:
        first.market_held = False  # they have waited for their turn, and the orders that they now send are to run
    changes = _rest(tx, table) if game.status in (Status.RUNNING, Status.ASLEEP) and not has_person else []
    if not has_moved:
        return changes
    for member in (member for member in table.members if member.nudged_at):
        member.nudged_at, member.nudge_is_due = None, False
    if game.status == Status.OVER and game.ended_at is None:
        game.ended_at = tx.now
        changes += league_news(tx, table)
    return [*changes, Moved(game.id)]


def resolve(table: Table) -> None:
    """Run the orders of those who are up. For a person, silence is a pass."""
    up, phase = table.up(), table.board.phase
    at_once = [_orders_of(table, player) for player in up] if phase == "auction" or table.game.pace != "turn" else []
    for at, player in enumerate(up):
        orders = at_once[at] if at_once else _orders_of(table, player)
        _count_move(table, player)
        if player.question and player.question["draft"]:
            is_unanswered = player.question["offer"] and not for_phase(player, phase).is_unconfirmed
            player.question = LAPSED if is_unanswered else None
        for_phase(player, phase).clear()
        if phase != "auction":
            table.add_turn(orders)
    if phase == "auction":
        table.add_step(at_once)
    elif table.board.phase == "auction":
        for player in table.players:
            player.bid = player.always_bid
    elif table.board.phase == "over":
        apply(table.game, Trigger.FINISH)


def call_off(tx: Transaction, table: Table) -> Changes:
    game = table.game
    if not table.has_begun:
        game.key = f"{game.key}#{game.id}"  # the name is free again
    apply(game, Trigger.ABANDON)
    return [announcement(table, Told.ABANDONED, at_once=True)]


def _count_move(table: Table, player: Member) -> None:
    """Note who makes this move, for the league and for UNDO."""
    if _is_left_to_a_bot(table, player):
        player.bot_moves += 1
    elif table.standing(player) is not None and player.own_moves is not None:
        player.own_moves += 1
    if player.control != Control.BOT:
        for other in table.players:
            other.turn_date = None
        player.turn_date = player.market_date if player.market and table.board.phase == "market" else None
    table.change_delays(remove=table.delays(Cause.UNDO, of=player))


def _is_left_to_a_bot(table: Table, player: Member) -> bool:
    return table.standing(player) is None and (player.control != Control.PERSON or player.address is None)


def _orders_of(table: Table, player: Member) -> tuple[Order, ...]:
    """A caretaker plays the first button of the report, so that going quiet never beats taking part."""
    if not _is_left_to_a_bot(table, player):
        return table.standing(player) or ()
    view = table.position.state.view(player.seat or 0)
    if player.control == Control.BOT:
        return tuple(LEVELS[table.game.bot_level](view))
    others_first = view.board.phase != "auction" and view.board.yet_to_play[0] != view.seat
    return tuple(advise(view, others_first=others_first)[0].orders)


def _rest(tx: Transaction, table: Table) -> Changes:
    if not any(player.address or player.successor for player in table.players):
        return call_off(tx, table)
    if table.game.status == Status.ASLEEP:
        return []
    apply(table.game, Trigger.FALL_ASLEEP)
    return [announcement(table, Told.ASLEEP, at_once=True)]
