"""Mends the stored times of games after the host's clock has been set. No player is left with less time than before."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import or_
from sqlmodel import col, select

from pbem.referee.changes import Changed, Changes
from pbem.referee.finish import finish
from pbem.referee.game import Table
from pbem.referee.schedule.deadlines import refit, start_afresh
from pbem.referee.schedule.timers import deadline_notices
from pbem.referee.transaction import Transaction
from pbem.statuses import OPEN, Status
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
    """A deadline that was set in what is now the future comes back too, unless the step is small beside its period."""
    for kind, names in _PAST.items():
        for name in names:
            _pull_back(tx, kind, name, by)
    history = {name: [game.id for game in _pull_back(tx, Game, name, by)] for name in _HISTORY}
    for table in _open_tables(tx):
        game, is_large = table.game, by > table.period / 2
        for member in table.members:
            member.remind_at = None
            for name in _COOLING:
                if cools_at := getattr(member, name):
                    setattr(member, name, min(cools_at, tx.now + tx.policy.cooling_off))
            if member.away_set_at and member.away_set_at > tx.now:
                _shift(member, _ABSENCE, -by if is_large else timedelta())
                member.away_set_at = tx.now
        was = game.deadline_at
        if game.deadline_set_at and game.deadline_set_at > tx.now:
            game.deadline_set_at = tx.now
            if is_large and was:
                game.deadline_at = was - by
                start_afresh(tx, table)
                game.deadline_at = min(game.deadline_at, was)
                for player in table.players:  # the wrong clock may have brought their deadline on
                    player.missed = 0
        _end(tx, table, was)
    return history


def step_ahead(tx: Transaction, by: timedelta, wrong_since: datetime | None, history: History) -> None:
    """`wrong_since` is the time to which the clock had been set back, if this step undoes that."""

    def is_affected(set_at: datetime | None) -> bool:
        return set_at is not None and (wrong_since is None or set_at >= wrong_since)

    for name in _HISTORY if wrong_since else ():
        moved = or_(col(Game.id).in_(history.get(name, [])), getattr(Game, name) >= wrong_since)
        for each in tx.session.exec(select(Game).where(moved)):
            _shift(each, (name,), by, at_most=tx.now)
    tx.session.flush()
    for table in _open_tables(tx):
        game, was = table.game, table.game.deadline_at
        if is_affected(game.deadline_set_at):
            _shift(game, ("deadline_at",), by)
            _shift(game, ("opened_at", "deadline_set_at"), by, at_most=tx.now)
        for name in ("paused_at", "touched_at"):
            if is_affected(getattr(game, name)):
                _shift(game, (name,), by, at_most=tx.now)
        for member in table.members:
            member.remind_at = None
            _shift(member, _COOLING, by, at_most=tx.now + tx.policy.cooling_off)
            if is_affected(member.away_set_at):
                _shift(member, _ABSENCE, by)
                _shift(member, ("away_set_at",), by, at_most=tx.now)
        _end(tx, table, was)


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


def _open_tables(tx: Transaction) -> Iterator[Table]:
    for game_id in tx.session.exec(select(Game.id).where(col(Game.status).in_(OPEN))).all():
        yield tx.table(game_id)
        tx.session.flush()
        del tx.tables[game_id]


def _end(tx: Transaction, table: Table, was: datetime | None) -> None:
    game = table.game
    changes: Changes = [Changed(game.id)]
    if game.status == Status.RUNNING and game.deadline_at and was:
        if game.deadline_at > tx.now:
            refit(tx, table)
        if abs(game.deadline_at - was) >= _WORTH_A_NOTICE:
            changes = deadline_notices(table)
    finish(tx, changes)
