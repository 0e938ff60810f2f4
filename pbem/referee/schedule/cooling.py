"""Where the host has set `cooling_off`, unconfirmed orders run after that time, without a YES."""

from datetime import datetime, timedelta

from sqlmodel import col, select

from pbem.referee.game import Table
from pbem.referee.standing_orders import StandingOrders, both_kinds
from pbem.referee.transaction import Transaction
from pbem.store.tables import Member, Outgoing

_PROMPTLY = timedelta(minutes=1)


def cool_off(tx: Transaction, table: Table, orders: StandingOrders, since: datetime | None = None) -> None:
    """It takes at most a quarter of the period. Without `cooling_off`, the orders wait for a YES or the deadline."""
    if tx.policy.cooling_off is not None:
        orders.cools_at = (since or tx.now) + min(tx.policy.cooling_off, table.period / 4)


def release_cooled(tx: Transaction, table: Table, read_up_to: datetime) -> None:
    """The time counts from when the receipt left, if that was held up."""
    for player in table.players:
        for orders in both_kinds(player):
            if orders.cools_at is None or orders.cools_at > read_up_to:
                continue
            if told_at := _late_answer_left_at(tx, table, player):
                cool_off(tx, table, orders, told_at)
            if orders.cools_at <= read_up_to:
                orders.confirm()


def _late_answer_left_at(tx: Transaction, table: Table, player: Member) -> datetime | None:
    """Now, for one that is still in the outbox. None if the latest answer left promptly."""
    answers = select(Outgoing.state, Outgoing.created_at, Outgoing.done_at).where(
        Outgoing.game_id == table.game.id, Outgoing.recipient == player.address, col(Outgoing.urgent)
    )
    latest = tx.session.exec(answers.order_by(col(Outgoing.id).desc()).limit(1)).first()
    if latest is None:
        return None
    state, created_at, done_at = latest
    if state == "queued":
        return tx.now
    return done_at if done_at and done_at - created_at > _PROMPTLY else None
