"""The league. Each game's end changes the stored scores of its own players, so its cost does not grow with the league.

Ratings come from openskill's Bradley-Terry model, which compares each pair of people in a game, and takes a tie for
half a win. Bots are left out. With no scores stored, as after an upgrade, all are worked out from the finished games.
"""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Any

from sqlalchemy import func
from sqlmodel import Session, col, delete, select

from pbem.bots.tuned import tuned_orders
from pbem.engine.play import play_turn
from pbem.referee.changes import Changes, Told, announcement
from pbem.referee.game import Table
from pbem.referee.league.people import ADDRESS, NAME, companions
from pbem.referee.names import shown
from pbem.referee.transaction import Transaction
from pbem.statuses import Role, Status
from pbem.store.tables import Game, Member, Placing, Score

_NEWCOMER = 1000
_POINTS = 10
"""For one unit of the model's skill."""
_COUNTS = col(Game.status) == Status.OVER, ~col(Game.is_practice)


def scores_around(tx: Transaction, address: str) -> list[dict[str, Any]]:
    """A row for this person and for each of their companions who has a game that counts, the best first."""
    _rate_all_if_need_be(tx)
    names = companions(tx, address)
    return _rows(names, _scores_of(tx.session, names).values(), reader=address, before={})


def league_news(tx: Transaction, table: Table) -> Changes:
    """Rate a game that has just ended. Returns what changed, for its last mail."""
    if table.game.is_practice:
        return []
    _rate_all_if_need_be(tx, col(Game.id) != table.game.id)
    _store_placings(tx, table)
    placings = _placings(tx, col(Game.id) == table.game.id)
    names = {row.address: row.name for row in placings}
    scores = _scores_of(tx.session, names)
    before = {address: _rating(score) for address, score in scores.items()}
    _rate(placings, scores)
    tx.session.add_all(scores.values())
    if len(names) < 2:
        return []
    rows = _rows(names, scores.values(), reader=None, before=before)
    return [announcement(table, Told.LEAGUE, only_for=player, rows=rows) for player in table.players if player.address]


def move_score(tx: Transaction, old: str, new: str) -> None:
    """For a change of address. If both have a score, all scores are worked out afresh."""
    scores = _scores_of(tx.session, (old, new))
    if old in scores and new in scores:
        tx.session.exec(delete(Score))
    elif old in scores:
        scores[old].address = new


def _rows(
    names: dict[str, str], scores: Collection[Score], reader: str | None, before: dict[str, int]
) -> list[dict[str, Any]]:
    return [
        {
            "name": shown(names[score.address]),
            "is_reader": score.address == reader,
            "games": score.games,
            "wins": score.wins,
            "rating": _rating(score),
            "change": _rating(score) - before.get(score.address, _NEWCOMER),
            "reply_seconds": score.reply_seconds // score.replies if score.replies else None,
        }
        for score in sorted(scores, key=lambda each: (-_rating(each), -each.wins, names[each.address]))
    ]


def _rating(score: Score) -> int:
    return round(_NEWCOMER + _POINTS * score.skill)


def _scores_of(session: Session, addresses: Collection[str]) -> dict[str, Score]:
    session.flush()
    return {each.address: each for each in session.exec(select(Score).where(col(Score.address).in_(list(addresses))))}


def _rate(placings: Sequence[Any], scores: dict[str, Score]) -> None:
    """Count one game. Newcomers are added to `scores`."""
    from openskill.models import BradleyTerryFull

    model = BradleyTerryFull()
    for row in placings:
        score = scores[row.address] = scores.get(row.address) or Score(address=row.address, doubt=model.sigma)
        score.games, score.wins = score.games + 1, score.wins + (row.place == 1)
        score.replies, score.reply_seconds = score.replies + row.replies, score.reply_seconds + row.reply_seconds
    if len(placings) > 1:
        players = [scores[row.address] for row in placings]
        teams = [[model.rating(score.skill, score.doubt)] for score in players]
        for score, (rated,) in zip(players, model.rate(teams, ranks=[row.place for row in placings]), strict=True):
            score.skill, score.doubt = rated.mu, rated.sigma


def _rate_all_if_need_be(tx: Transaction, *conditions: Any) -> None:
    tx.session.flush()
    if tx.session.exec(select(Score.address).limit(1)).first():
        return
    unplaced = select(Member.game_id).join(Game).outerjoin(Placing).where(*_COUNTS, Member.role == Role.PLAYER)
    for game_id in tx.session.exec(unplaced.where(col(Placing.member_id).is_(None)).distinct()).all():
        _store_placings(tx, tx.table(game_id))
    scores: dict[str, Score] = {}
    for _, placings in groupby(_placings(tx, *conditions), key=lambda row: row.game_id):
        _rate(list(placings), scores)
    tx.session.add_all(scores.values())


def _placings(tx: Transaction, *conditions: Any) -> Sequence[Any]:
    """Of people in games that count, in the order in which the games ended."""
    columns: list[Any] = [Member.game_id, ADDRESS, NAME, Member.replies, Member.reply_seconds, Placing.place]
    people = select(*columns).select_from(Member).join(Game).join(Placing)
    people = people.where(*_COUNTS, *conditions, ADDRESS.is_not(None), ~col(Placing.by_a_bot))
    ended_at = func.coalesce(Game.ended_at, Game.opened_at)
    rows: Sequence[Any] = tx.session.exec(people.order_by(ended_at, col(Game.id), col(Member.seat))).all()
    return rows


def _store_placings(tx: Transaction, table: Table) -> None:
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
