"""Works out how each seat of a finished game did."""

from pbem.bots.tuned import tuned_orders
from pbem.engine.play import play_turn
from pbem.referee.game import Table
from pbem.referee.transaction import Transaction
from pbem.store.tables import Member
from pbem.store.tables.league import Placing


def store_placings(tx: Transaction, table: Table) -> None:
    cash = table.board.cash
    for seat, player in enumerate(table.players):
        place = 1 + sum(other > cash[seat] for other in cash)
        by_a_bot = not player.counts_for and (player.address is None or _was_mostly_a_bot(table, player))
        tx.session.merge(Placing(member_id=player.id, place=place, by_a_bot=by_a_bot))
    tx.session.flush()


def _was_mostly_a_bot(table: Table, player: Member) -> bool:
    """Schema 0002 counted no moves. But its only bot was `tuned`, whose moves can be told by making them again."""
    if player.own_moves is not None:
        return player.bot_moves > player.own_moves
    game, seat = table.position.finished, player.seat or 0
    moves, bot_moves = 0, player.bot_moves
    for state, step in zip(game.states, game.record.steps, strict=False):
        if state.board.phase != "auction":
            for earlier in state.board.order[: state.board.order.index(seat)]:
                state, _ = play_turn(state, step.orders[earlier])
        moves += bool(step.orders[seat])
        bot_moves += list(step.orders[seat]) == tuned_orders(state.view(seat))
    return bot_moves > moves - bot_moves
