"""Mends every stored time after the host's clock has been set. No player loses time by it."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import BigInteger, func, literal, or_, type_coerce, update
from sqlmodel import SQLModel, col, select

from pbem.referee.changes import Changed, Changes
from pbem.referee.game import Table
from pbem.referee.schedule.deadlines import start_afresh, update_deadline
from pbem.referee.schedule.timers import news_of_a_move
from pbem.referee.transaction import Transaction
from pbem.statuses import Status
from pbem.store import marks
from pbem.store.columns import Cause, Delay, Moment
from pbem.store.tables import Game

History = dict[str, list[int]]
"""For `created_at` and `ended_at`, the games in which a step back moved it."""

_HISTORY = ("created_at", "ended_at")
_COOLING = ("bid_cools_at", "market_cools_at")
_MENDED_BY_GAME = ("deadline_at", "deadline_set_at", "told_deadline", "remind_at", "wake_at", *_COOLING)
"""Any other column holds a time that is past, or so near that it may as well be."""
_MARKS = (marks.HEARTBEAT, marks.LISTENED, marks.LAST_POLL, marks.FIRST_MAIL)


def pull_back(tx: Transaction, by: timedelta) -> History:
    """Bring the past times of all tables back from what is now the future."""
    history = {name: list(tx.session.exec(select(Game.id).where(getattr(Game, name) > tx.now))) for name in _HISTORY}
    for column in (column for table in SQLModel.metadata.tables.values() for column in table.columns):
        if isinstance(column.type, Moment) and column.name not in _MENDED_BY_GAME:
            earlier = func.min(type_coerce(column, BigInteger) - by // timedelta.resolution, literal(tx.now, Moment))
            tx.session.exec(update(column.table).where(column > tx.now).values({column: earlier}))
    for name in _MARKS:
        if (moment := marks.get_time(tx.session, name)) and moment > tx.now:
            marks.set_mark(tx.session, name, min(moment - by, tx.now))
    return history


def put_history_right(tx: Transaction, by: timedelta, wrong_since: datetime, history: History) -> None:
    """For a step ahead that undoes a step back to `wrong_since`."""
    for name in _HISTORY:
        moved = or_(col(Game.id).in_(history.get(name, [])), getattr(Game, name) >= wrong_since)
        for each in tx.session.exec(select(Game).where(moved)):
            _shift(each, (name,), by, at_most=tx.now)


def mend_after_step_back(tx: Transaction, by: timedelta, table: Table) -> Changes:
    """What was set in what is now the future comes back too, unless the step is small beside the game's period."""
    game, was, is_large = table.game, table.game.deadline_at, by > table.period / 2
    step = -by if is_large else timedelta()
    game.delays = tuple(_shifted(tx, each, step if each.noted_at > tx.now else timedelta()) for each in game.delays)
    if game.deadline_set_at and game.deadline_set_at > tx.now:
        game.deadline_set_at = tx.now
        if is_large and was:
            game.deadline_at = was - by
            start_afresh(tx, table)
            for player in table.players:  # the wrong clock may have brought their deadline on
                player.missed, player.is_silent = 0, False
    return _plan_again(tx, table, was, timedelta())


def mend_after_step_ahead(tx: Transaction, by: timedelta, wrong_since: datetime | None, table: Table) -> Changes:
    """`wrong_since` is the time to which the clock had been set back, if this step undoes that."""

    def is_affected(set_at: datetime | None) -> bool:
        return set_at is not None and (wrong_since is None or set_at >= wrong_since)

    game, was = table.game, table.game.deadline_at
    game.delays = tuple(_shifted(tx, each, by) if is_affected(each.noted_at) else each for each in game.delays)
    if is_affected(game.deadline_set_at):
        _shift(game, ("deadline_at",), by)
        _shift(game, ("opened_at", "deadline_set_at"), by, at_most=tx.now)
    if is_affected(game.touched_at):
        _shift(game, ("touched_at",), by, at_most=tx.now)
    return _plan_again(tx, table, was, by)


def _shifted(tx: Transaction, delay: Delay, by: timedelta) -> Delay:
    since, until = delay.since + by, delay.until + by
    if delay.cause is Cause.PAUSE:
        since, until = min(since, tx.now), min(until, tx.now)
    return replace(delay, since=since, until=until, noted_at=min(delay.noted_at + by, tx.now))


def _shift(row: object, names: tuple[str, ...], by: timedelta, at_most: datetime | None = None) -> None:
    for name in names:
        if moment := getattr(row, name):
            setattr(row, name, min(moment + by, at_most or moment + by))


def _plan_again(tx: Transaction, table: Table, was: datetime | None, ahead_by: timedelta) -> Changes:
    game = table.game
    for member in table.members:
        member.remind_at = None
        _shift(member, _COOLING, ahead_by, at_most=tx.now + (tx.policy.cooling_off or timedelta()))
    if game.status != Status.RUNNING or was is None:
        return [Changed(game.id)]
    update_deadline(tx, table)
    return [Changed(game.id), *news_of_a_move(table, (game.deadline_at or was) - was)]
