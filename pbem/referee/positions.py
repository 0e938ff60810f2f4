"""The position that a game's orders lead to. The latest of each game is kept, so that a move replays no history."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from pbem.engine.happenings import Happening
from pbem.engine.orders import Order, parse_order
from pbem.engine.play import play_step, play_turn
from pbem.engine.record import Record, Replay, Step, replay
from pbem.engine.rules import Rules
from pbem.engine.state import State
from pbem.engine.stored_rules import stored_rules
from pbem.store.tables import Game


class Place(NamedTuple):
    """A point in a game. It is stored, so it counts only what no change to the engine can alter."""

    step: int
    """The open step, counted from 1."""
    turn: int
    """How many of its turns have been played."""


@dataclass(frozen=True, slots=True)
class Position:
    """Shared between readers, so never changed."""

    finished: Replay
    """Up to the last finished step."""
    state: State
    happenings: tuple[Happening, ...]
    earlier: tuple[tuple[Place, int], ...] = ()
    """Each earlier place, and how many things had happened by then."""

    @property
    def place(self) -> Place:
        return Place(len(self.finished.states), self.state.board.turns_played)

    def news_since(self, place: Place) -> tuple[Happening, ...]:
        return next((self.happenings[count:] for each, count in self.earlier if each >= place), ())


@dataclass
class _Latest:
    """With the stored orders that led there."""

    before_turns: Position
    position: Position
    steps: str = "[]"
    turns: str = "[]"


@lru_cache(maxsize=32)
def rules_in(stored: str) -> Rules:
    return stored_rules(json.loads(stored))


def _size(kept: list[_Latest]) -> int:
    """In turns, by the end of the game."""
    board = kept[0].position.state.board
    return board.rules.years * len(board.cash)


@cached(LRUCache(maxsize=4000, getsizeof=_size), lock=Lock())
def _kept(seed: str, rules: str, players: int) -> list[_Latest]:
    """The game's opening, and then its latest position."""
    game = replay(Record(bytes.fromhex(seed), rules_in(rules), ("",) * players))
    opening = Position(game, game.states[0], game.happenings)
    return [_Latest(opening, opening)] * 2


def position_of(game: Game, players: int) -> Position:
    kept, steps, turns = _kept(game.seed, game.rules, players), game.steps, game.turns
    opening, latest = kept
    if (latest.steps, latest.turns) == (steps, turns):
        return latest.position
    known = latest if steps.startswith(latest.steps[:-1]) else opening
    before_turns = known.before_turns
    for step in json.loads("[" + steps.removeprefix(known.steps[:-1]).lstrip(", ")):
        before_turns = _after_step(before_turns, Step.from_json(step))
    position = before_turns
    for orders in json.loads(turns):
        position = _after_turn(position, list(map(parse_order, orders)))
    kept[1] = _Latest(before_turns, position, steps, turns)
    return position


def _after_step(position: Position, step: Step) -> Position:
    game, board = position.finished, position.state.board
    if board.phase == "auction":
        position = _followed_by(position, *play_step(position.state, step.orders))
    else:
        for seat in board.order:
            position = _after_turn(position, step.orders[seat])
    record = replace(game.record, steps=(*game.record.steps, step))
    return replace(position, finished=Replay(record, (*game.states, position.state), position.happenings))


def _after_turn(position: Position, orders: Sequence[Order]) -> Position:
    return _followed_by(position, *play_turn(position.state, orders))


def _followed_by(position: Position, state: State, news: Sequence[Happening]) -> Position:
    earlier = (*position.earlier, (position.place, len(position.happenings)))
    return Position(position.finished, state, (*position.happenings, *news), earlier)
