"""The league. It is worked out from the finished games each time, so a person who is forgotten leaves no trace in it.

Ratings come from openskill's Plackett-Luce model, which is made for games of many players. Only the order of the
people in a game counts: bots are left out.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import auto
from itertools import groupby
from typing import Any

from sqlalchemy import func
from sqlmodel import col, select

from pbem.referee.changes import Changes, announcement
from pbem.referee.game import Table
from pbem.referee.league.people import companions
from pbem.referee.league.placings import store_placings
from pbem.referee.names import shown
from pbem.referee.transaction import Transaction
from pbem.reports.views import NoteKind
from pbem.statuses import Role, Status
from pbem.store.tables import Game, Member
from pbem.store.tables.league import Placing

_NEWCOMER = 1000
_POINTS = 40
"""For one unit of the model's skill."""


class Told(NoteKind):
    LEAGUE = auto()


@dataclass
class Score:
    games: int = 0
    wins: int = 0
    rating: int = _NEWCOMER
    rating_before: int = _NEWCOMER
    """Before their latest game."""
    replies: int = 0
    reply_seconds: int = 0


def scores_around(tx: Transaction, address: str) -> list[dict[str, Any]]:
    """A row for this person and for each of their companions who has a game that counts, the best first."""
    names = companions(tx, address)
    scores = _all_scores(tx)
    return _rows({each: name for each, name in names.items() if each in scores}, scores, address)


def league_news(tx: Transaction, table: Table) -> Changes:
    """For the last mail of a game that has just ended."""
    if table.game.is_practice:
        return []
    store_placings(tx, table)
    counted = select(Member).join(Placing).where(Member.game_id == table.game.id, ~col(Placing.by_a_bot))
    names = {player.address: player.name for player in tx.session.exec(counted) if player.address}
    if len(names) < 2:
        return []
    rows = _rows(names, _all_scores(tx), None)
    return [announcement(table, Told.LEAGUE, only_for=player, rows=rows) for player in table.players if player.address]


def _rows(names: dict[str, str], scores: dict[str, Score], reader: str | None) -> list[dict[str, Any]]:
    ranked = sorted(names, key=lambda each: (-scores[each].rating, -scores[each].wins, names[each]))
    return [
        {
            "name": shown(names[each]),
            "is_reader": each == reader,
            "games": scores[each].games,
            "wins": scores[each].wins,
            "rating": scores[each].rating,
            "change": scores[each].rating - scores[each].rating_before,
            "reply_seconds": scores[each].reply_seconds // scores[each].replies if scores[each].replies else None,
        }
        for each in ranked
    ]


def _all_scores(tx: Transaction) -> dict[str, Score]:
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    skills: dict[str, Any] = defaultdict(model.rating)
    scores: dict[str, Score] = defaultdict(Score)
    for _, group in groupby(_placings(tx), key=lambda row: row.game_id):
        rows = list(group)
        if len(rows) > 1:
            rated = model.rate([[skills[row.address]] for row in rows], ranks=[row.place for row in rows])
            skills.update({row.address: team[0] for row, team in zip(rows, rated, strict=True)})
        for row in rows:
            score = scores[row.address]
            score.games, score.wins = score.games + 1, score.wins + (row.place == 1)
            score.replies, score.reply_seconds = score.replies + row.replies, score.reply_seconds + row.reply_seconds
            score.rating_before = score.rating
            score.rating = round(_NEWCOMER + _POINTS * (skills[row.address].mu - model.mu))
    return dict(scores)


def _placings(tx: Transaction) -> Sequence[Any]:
    """Of people in games that count, in the order in which the games ended."""
    counts = col(Game.status) == Status.OVER, ~col(Game.is_practice)
    unplaced = select(Member.game_id).join(Game).outerjoin(Placing).where(*counts, Member.role == Role.PLAYER)
    for game_id in tx.session.exec(unplaced.where(col(Placing.member_id).is_(None)).distinct()).all():
        store_placings(tx, tx.table(game_id))
    columns: list[Any] = [Member.game_id, Member.address, Member.replies, Member.reply_seconds, Placing.place]
    people = select(*columns).select_from(Member).join(Game).join(Placing)
    people = people.where(*counts, col(Member.address).is_not(None), ~col(Placing.by_a_bot))
    ended_at = func.coalesce(Game.ended_at, Game.opened_at)
    rows: Sequence[Any] = tx.session.exec(people.order_by(ended_at, col(Game.id), col(Member.seat))).all()
    return rows
