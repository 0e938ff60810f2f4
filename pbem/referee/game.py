"""One game with its members, and the position that replaying its orders gives."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from typing import NamedTuple

from pbem.engine.happenings import Happening
from pbem.engine.orders import Order, parse_order
from pbem.engine.play import play_turn
from pbem.engine.record import Record, Replay, Step, replay, result_of
from pbem.engine.rules import Rules
from pbem.engine.state import Board, State
from pbem.engine.stored_rules import stored_rules
from pbem.referee.names import shown
from pbem.referee.standing_orders import for_phase
from pbem.reports.views import GameView
from pbem.statuses import LIVE, OPEN, Control, Role, Status
from pbem.store.tables import Game, Member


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


@lru_cache(maxsize=32)
def _rules(text: str) -> Rules:
    return stored_rules(json.loads(text))


@lru_cache(maxsize=256)
def _position(seed: str, rules: str, players: int, steps: str, turns: str) -> Position:
    played = tuple(map(Step.from_json, json.loads(steps)))
    finished = replay(Record(bytes.fromhex(seed), _rules(rules), ("",) * players, played))
    state, happenings = finished.states[-1], list(finished.happenings)
    for orders in json.loads(turns):
        state, more = play_turn(state, [parse_order(order) for order in orders])
        happenings += more
    return Position(finished, state, tuple(happenings))


def orders_in(stored: str | None) -> tuple[Order, ...] | None:
    return None if stored is None else tuple(map(parse_order, stored.splitlines()))


@dataclass
class Table:
    """A game with its members."""

    game: Game
    members: list[Member]

    @property
    def rules(self) -> Rules:
        return _rules(self.game.rules)

    @property
    def period(self) -> timedelta:
        return timedelta(seconds=self.game.deadline_seconds)

    @property
    def players(self) -> list[Member]:
        return sorted(
            (member for member in self.members if member.role == Role.PLAYER), key=lambda each: each.seat or 0
        )

    @property
    def has_begun(self) -> bool:
        return self.game.opened_at is not None

    @property
    def position(self) -> Position:
        game = self.game
        return _position(game.seed, game.rules, len(self.players), game.steps, game.turns)

    @property
    def board(self) -> Board:
        return self.position.state.board

    @property
    def step(self) -> str:
        return "over" if self.game.status == Status.ABANDONED else self.board.step if self.has_begun else "lobby"

    @property
    def record(self) -> Record:
        played = self.position.finished.record
        names = tuple(player.name for player in self.players)
        return Record(played.seed, played.rules, names, played.steps, result_of(self.board), self.game.pace)

    @property
    def place(self) -> Place:
        return Place(len(self.position.finished.states), self.board.turns_played)

    def seen_by(self, member: Member) -> Place | None:
        """Where this member's last report ended, or None before their first."""
        return Place(member.seen, member.seen_turn) if member.seen else None

    def news_since(self, place: Place | None) -> tuple[Happening, ...]:
        happenings = self.position.happenings
        return happenings if place is None else happenings[len(self._position_at(place).happenings) :]

    def _position_at(self, place: Place) -> Position:
        game, steps = self.game, json.loads(self.game.steps)
        turns = json.loads(game.turns)
        if place.step <= len(steps):
            order = self.position.finished.states[place.step - 1].board.order
            turns = [steps[place.step - 1]["orders"][seat] for seat in order]
        played = json.dumps(steps[: place.step - 1]), json.dumps(turns[: place.turn])
        return _position(game.seed, game.rules, len(self.players), *played)

    def member(self, address: str) -> Member | None:
        return next((member for member in self.members if member.address == address), None)

    def is_invited(self, address: str) -> bool:
        """Whether a seat waits for this address's YES."""
        waiting = (each.address if each.role == Role.INVITED else each.successor for each in self.members)
        return self.game.status in OPEN and address in waiting

    def up(self) -> list[Member]:
        """The players whose orders run next."""
        if self.game.status not in LIVE:
            return []
        board, players = self.board, self.players
        one_at_a_time = self.game.pace == "turn" and board.phase != "auction"
        return [players[seat] for seat in board.yet_to_play[: 1 if one_at_a_time else None]]

    def standing(self, member: Member) -> tuple[Order, ...] | None:
        return orders_in(member.bid if self.board.phase == "auction" else member.market)

    def awaited(self) -> list[Member]:
        return [player for player in self.up() if player.control == Control.PERSON and not self._is_ready(player)]

    def _is_ready(self, player: Member) -> bool:
        return for_phase(player, self.board.phase).is_ready

    def owing(self) -> list[Member]:
        """Those awaited who have sent nothing."""
        return [player for player in self.awaited() if self.standing(player) is None]

    def is_owing(self, member: Member) -> bool:
        return any(player is member for player in self.owing())

    def _was_played_for(self, player: Member) -> bool:
        """Whether the seat bears a person's name, though a bot has made most of its moves."""
        if not player.bot_moves or (player.control == Control.BOT and player.name.startswith("Bot ")):
            return False
        own_moves = self.place.step - 1 - player.bot_moves if player.own_moves is None else player.own_moves
        return player.bot_moves > own_moves

    def add_step(self, orders: Sequence[Sequence[Order]]) -> None:
        step = Step(self.board.step, tuple(map(tuple, orders)))
        self.game.steps, self.game.turns = json.dumps([*json.loads(self.game.steps), step.as_json()]), "[]"

    def add_turn(self, orders: Sequence[Order]) -> None:
        turns, order = [*json.loads(self.game.turns), list(map(str, orders))], self.board.order
        if len(turns) < len(order):
            self.game.turns = json.dumps(turns)
        else:
            self.add_step([list(map(parse_order, turns[order.index(seat)])) for seat in range(len(order))])

    def view(self, member: Member | None) -> GameView:
        """What this member may see. Anyone without a seat sees only what is public."""
        game, players = self.game, self.players
        own = member if member and member.role == Role.PLAYER and self.has_begun else None
        state = self.position.state if self.has_begun else None
        return GameView(
            name=game.name,
            status=game.status,
            pace=game.pace,
            period=self.period,
            names=tuple(shown(player.name) for player in players),
            board=state.board.copy() if state else None,
            seat=own.seat if own else None,
            hand=state.hands[own.seat or 0] if own and state else (),
            bid=orders_in(own.bid) if own else None,
            market=orders_in(own.market) if own else None,
            held=own is not None and (own.bid_held or own.market_held),
            awaited=tuple(player.seat or 0 for player in self.awaited()) if game.status == Status.RUNNING else (),
            deadline=game.deadline_at,
            bots=tuple(player.seat or 0 for player in players if player.control != Control.PERSON),
            has_caretaker=own is not None and own.control == Control.CARETAKER,
            is_organiser=member is not None and member.address == game.organiser,
            seats=game.seats,
            bots_to_come=0 if self.has_begun else game.bots,
            runs_at=max(filter(None, (own.bid_cools_at, own.market_cools_at)), default=None) if own else None,
            bid_unconfirmed=own is not None and own.bid_unconfirmed,
            market_unconfirmed=own is not None and own.market_unconfirmed,
            hints=game.hints,
            is_practice=game.is_practice,
            played_by_bots=tuple(player.seat or 0 for player in players if self._was_played_for(player)),
            rules=self.rules,
            bot_level=game.bot_level,
        )
