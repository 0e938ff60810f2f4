"""Mends the stored times of games after the host's clock has been set. No player loses time by it."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import or_
from sqlmodel import col, select

from pbem.referee.changes import Changed, Changes
from pbem.referee.every_game import in_open_games
from pbem.referee.game import Table
from pbem.referee.schedule.deadlines import refit, start_afresh
from pbem.referee.schedule.timers import deadline_notices
from pbem.referee.transaction import Transaction
from pbem.statuses import Status
from pbem.store.tables import Game, Member, Person, Token

History = dict[str, list[int]]
"""For `created_at` and `ended_at`, the games in which a step back moved it."""

_HISTORY = ("created_at", "ended_at")
_PAST: dict[Any, tuple[str, ...]] = {
    Game: ("opened_at", "paused_at", "settle_at", "touched_at", "restored_at", "bulletins_due_at"),
    Member: ("bid_date", "market_date", "wait_date", "ready_date", "nudged_at", "delayed_until"),
    Person: ("answers_since",),
    Token: ("orders_date", "owed_since"),
}
"""Times that are past, or so near that they may as well be."""
_COOLING = ("bid_cools_at", "market_cools_at")
_ABSENCE = ("away_until", "booked_from", "booked_until")
_WORTH_A_NOTICE = timedelta(minutes=10)


def step_back(tx: Transaction, by: timedelta) -> History:
    for kind, names in _PAST.items():
        for name in names:
            _pull_back(tx, kind, name, by)
    history = {name: [game.id for game in _pull_back(tx, Game, name, by)] for name in _HISTORY}
    in_open_games(tx, lambda table: _mend_after_step_back(tx, table, by))
    return history


def step_ahead(tx: Transaction, by: timedelta, wrong_since: datetime | None, history: History) -> None:
    """`wrong_since` is the time to which the clock had been set back, if this step undoes that."""
    for name in _HISTORY if wrong_since else ():
        moved = or_(col(Game.id).in_(history.get(name, [])), getattr(Game, name) >= wrong_since)
        for each in tx.session.exec(select(Game).where(moved)):
            _shift(each, (name,), by, at_most=tx.now)
    in_open_games(tx, lambda table: _mend_after_step_ahead(tx, table, by, wrong_since))


def _mend_after_step_back(tx: Transaction, table: Table, by: timedelta) -> Changes:
    """A deadline that was set in what is now the future comes back too, unless the step is small beside its period."""
    game, was, is_large = table.game, table.game.deadline_at, by > table.period / 2
    for member in table.members:
        _shift(member, _COOLING, timedelta(), at_most=tx.now + (tx.policy.cooling_off or timedelta()))
        if member.away_set_at and member.away_set_at > tx.now:
            _shift(member, _ABSENCE, -by if is_large else timedelta())
            member.away_set_at = tx.now
    if game.deadline_set_at and game.deadline_set_at > tx.now:
        game.deadline_set_at = tx.now
        if is_large and was:
            game.deadline_at, game.paused_at = was - by, game.paused_at and tx.now
            start_afresh(tx, table)
            game.deadline_at = min(game.deadline_at, was)
            for player in table.players:  # the wrong clock may have brought their deadline on
                player.missed = 0
    return _plan_again(tx, table, was)


def _mend_after_step_ahead(tx: Transaction, table: Table, by: timedelta, wrong_since: datetime | None) -> Changes:
    def is_affected(set_at: datetime | None) -> bool:
        return set_at is not None and (wrong_since is None or set_at >= wrong_since)

    game, was = table.game, table.game.deadline_at
    if is_affected(game.deadline_set_at):
        _shift(game, ("deadline_at",), by)
        _shift(game, ("opened_at", "deadline_set_at", "paused_at"), by, at_most=tx.now)
    if is_affected(game.touched_at):
        _shift(game, ("touched_at",), by, at_most=tx.now)
    for member in table.members:
        _shift(member, _COOLING, by, at_most=tx.now + (tx.policy.cooling_off or timedelta()))
        if is_affected(member.away_set_at):
            _shift(member, _ABSENCE, by)
            _shift(member, ("away_set_at",), by, at_most=tx.now)
    return _plan_again(tx, table, was)


def _pull_back(tx: Transaction, kind: Any, name: str, by: timedelta) -> list[Any]:
    """Returns the rows in which that time lay ahead."""
    rows = list(tx.session.exec(select(kind).where(getattr(kind, name) > tx.now)))
    for row in rows:
        _shift(row, (name,), -by, at_most=tx.now)
    tx.session.flush()
    return rows


def _shift(row: object, names: tuple[str, ...], by: timedelta, at_most: datetime | None = None) -> None:
    for name in names:
        if moment := getattr(row, name):
            setattr(row, name, min(moment + by, at_most or moment + by))


def _plan_again(tx: Transaction, table: Table, was: datetime | None) -> Changes:
    game = table.game
    if game.status != Status.RUNNING or game.deadline_at is None or was is None:
        return [Changed(game.id)]
    for player in table.players:
        player.remind_at = None
    refit(tx, table)
    return deadline_notices(table) if abs(game.deadline_at - was) >= _WORTH_A_NOTICE else [Changed(game.id)]
