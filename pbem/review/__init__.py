"""A game's review: where each seat's money came from, and the decisions that cost it most."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from pbem.bots.lookahead import EFFORT
from pbem.engine.orders import Order, Pass
from pbem.engine.play import play_turn
from pbem.engine.record import Replay, Step
from pbem.engine.state import State, View
from pbem.review.accounts import accounts
from pbem.review.judging import judge

_NAMED = 3
"""The most decisions that are named for one seat."""
_MOST_EFFORT = 800 * EFFORT
"""A review that has taken this much begins no further year. Only heavy house rules come near it."""


@dataclass(frozen=True, slots=True)
class Mistake:
    step: str
    played: tuple[Order, ...]
    better: tuple[Order, ...]
    gain: int

    def as_json(self) -> dict[str, Any]:
        played, better = list(map(str, self.played)), list(map(str, self.better))
        return {"step": self.step, "played": played, "better": better, "gain": self.gain}


class Review:
    """It is worked out one decision at a time, from the last to the first, so that a server can do other things."""

    def __init__(self, game: Replay) -> None:
        self.game, self.accounts = game, accounts(game)
        self.mistakes: list[list[Mistake]] = [[] for _ in game.record.players]
        """By seat, the costliest first."""
        self.first_year = game.record.rules.years + 1 if game.record.steps else 1
        """The decisions of this year and of all later ones have been judged."""
        self.is_done = False
        self._work = self._judge_all()

    def advance(self) -> None:
        """Judge one more decision."""
        self.is_done = not next(self._work, False)

    def finish(self) -> Self:
        while not self.is_done:
            self.advance()
        return self

    def costliest(self, seat: int) -> list[Mistake]:
        return self.mistakes[seat][:_NAMED]

    def as_json(self) -> dict[str, Any]:
        seats = [[each.as_json() for each in self.costliest(seat)] for seat in range(len(self.mistakes))]
        return {"seats": seats} | ({"first_year": self.first_year} if self.first_year > 1 else {})

    def _judge_all(self) -> Iterator[bool]:
        effort, record = 0, self.game.record
        for state, step in reversed(list(zip(self.game.states, record.steps, strict=False))):
            for views in _views(state, step, record.pace):
                effort += self._judge(step, views)
                yield True
            if state.board.phase == "auction":
                self.first_year = state.board.year
                if effort > _MOST_EFFORT:
                    return

    def _judge(self, step: Step, views: list[View]) -> int:
        """It is a mistake only if it is one in every view. Returns the work done."""
        seat, verdicts = views[0].seat, []
        played = step.orders[seat] or (Pass(),)
        for view in views:
            verdicts.append(judge(view, played))
            if not verdicts[-1].gain:
                break
        if verdicts[-1].gain:
            self.mistakes[seat].append(Mistake(step.name, played, verdicts[0].better, verdicts[0].gain))
            self.mistakes[seat].sort(key=lambda mistake: -mistake.gain)
        return sum(verdict.effort for verdict in verdicts)


def _views(start: State, step: Step, pace: str | None) -> Iterator[list[View]]:
    """For each seat, the boards on which it may have decided, the likeliest first.

    Where everyone is asked at once, that is the board at the start of the step. Bots still see the turns before theirs.
    """
    state = start
    for seat in start.board.yet_to_play:
        at_start, at_turn = start.view(seat), state.view(seat)
        if state is start or (pace == "turn" and start.board.phase == "market"):
            yield [at_turn]
        else:
            yield [at_start, at_turn] if pace else [at_turn, at_start]
        if start.board.phase != "auction":
            state, _ = play_turn(state, step.orders[seat])
