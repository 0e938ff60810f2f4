"""Keeps the review of one game from holding up the mail of the others.

A last mail holds the review, which takes a second or more. So the mail or timer that needs one is rolled back and put
off, as is all that follows it in that game. The referee works on the review whenever it has nothing else to do, and
then takes them again, in their order. None of this is stored: after a crash they are simply still waiting.
"""

import logging
from dataclasses import replace
from functools import lru_cache

from pbem.engine.record import Record, replay
from pbem.review import Review

log = logging.getLogger(__name__)

_AT_ONCE = 4
"""So many reviews take turns, so that a long one does not hold up the rest."""


class UnderReview(Exception):
    """The transaction needs a game that is waiting for its review."""

    def __init__(self, game_id: int) -> None:
        self.game_id = game_id


def review_of(record: Record) -> Review:
    """As far as it has got."""
    return _shared(replace(record, result=None))


@lru_cache(maxsize=8 * _AT_ONCE)
def _shared(record: Record) -> Review:
    return Review(replay(record))


class Reviews:
    def __init__(self) -> None:
        self.games: dict[int, Record] = {}
        """Those that wait for their review, by id."""
        self.mails: dict[int, int] = {}
        """For each mail that was put off, the game that it waits for."""
        self._turn = 0

    def require(self, game_id: int, record: Record) -> None:
        if not review_of(record).is_done:
            self.games[game_id] = record
            raise UnderReview(game_id)

    def work(self) -> bool:
        """Judge one decision. False if no game waits."""
        if not self.games:
            return False
        self._turn += 1
        game_id = list(self.games)[self._turn % min(_AT_ONCE, len(self.games))]
        review = review_of(self.games[game_id])
        try:
            review.advance()
        except Exception:  # the last mail then tells of the years that were judged
            log.exception("a review failed")
        if review.is_done:
            del self.games[game_id]
            self.mails = {mail: game for mail, game in self.mails.items() if game != game_id}
        return True
