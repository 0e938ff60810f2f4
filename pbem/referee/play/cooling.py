"""Orders that came with text that was not understood wait a while, so that their writer can still change them."""

from datetime import datetime, timedelta

from sqlmodel import col, select

from pbem.referee.game import Table
from pbem.referee.standing_orders import StandingOrders, both_kinds
from pbem.referee.transaction import Transaction
from pbem.statuses import Status
from pbem.store.tables import Member, Outgoing

_PROMPTLY = timedelta(minutes=1)


def cooling(player: Member) -> list[StandingOrders]:
    return [orders for orders in both_kinds(player) if orders.cools_at]


def cool_off(tx: Transaction, table: Table, kinds: list[StandingOrders], since: datetime | None = None) -> datetime:
    """Returns until when."""
    game = table.game
    until = (since or tx.now) + min(tx.policy.cooling_off, table.period / 4)
    if game.status == Status.RUNNING and game.deadline_at:
        until = min(until, game.deadline_at)
    for orders in kinds:
        orders.cools_at = until
    return until


def release_cooled(tx: Transaction, table: Table, read_up_to: datetime) -> None:
    """The time counts from when the receipt left, if that was held up."""
    for player in table.players:
        for orders in both_kinds(player):
            if orders.cools_at is None or orders.cools_at > read_up_to:
                continue
            told_at = _late_answer_left_at(tx, table, player)
            if told_at is None or cool_off(tx, table, [orders], told_at) <= read_up_to:
                orders.cools_at = None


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
