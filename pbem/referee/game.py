"""One game with its members: whose turn it is, and what each may see."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import takewhile

from pbem.engine.happenings import Happening
from pbem.engine.orders import Order, parse_order
from pbem.engine.record import Record, Step, result_of
from pbem.engine.rules import Rules
from pbem.engine.state import Board
from pbem.referee.names import shown
from pbem.referee.positions import Place, Position, position_of, rules_in
from pbem.referee.standing_orders import both_kinds, for_phase
from pbem.reports.views import GameView
from pbem.statuses import LIVE, OPEN, Control, Role, Status
from pbem.store.columns import Cause, Delay
from pbem.store.tables import Game, Member


def orders_in(stored: str | None) -> tuple[Order, ...] | None:
    return None if stored is None else tuple(map(parse_order, stored.splitlines()))


def _decides(player: Member, board: Board) -> bool:
    """Whether a person plays the seat, and has a real choice. Anyone can tell that from the board."""
    if player.control != Control.PERSON:
        return False
    seat = player.seat or 0
    if board.phase == "auction":
        return board.cash[seat] > board.rules.auction.minimum
    if board.cards[seat]:
        return True
    companies = sum(bool(shares[seat]) for shares in board.shares.values())
    if board.phase == "final":
        return companies > 1
    # Where others trade first, their sales may bring any price down.
    prices = map(board.buy_price, board.shares) if board.yet_to_play[0] == seat else board.rules.share_prices
    return companies > 0 or any(price and price <= board.cash[seat] for price in prices)


@dataclass
class Table:
    """A game with its members."""

    game: Game
    members: list[Member]
    _positions: dict[tuple[str, str], Position] = field(default_factory=dict, compare=False, repr=False)

    @property
    def rules(self) -> Rules:
        return rules_in(self.game.rules)

    @property
    def period(self) -> timedelta:
        return timedelta(seconds=self.game.deadline_seconds)

    @property
    def players(self) -> list[Member]:
        seated = (member for member in self.members if member.role == Role.PLAYER)
        return sorted(seated, key=lambda each: each.seat or 0)

    @property
    def has_begun(self) -> bool:
        return self.game.opened_at is not None

    @property
    def position(self) -> Position:
        played = self.game.steps, self.game.turns
        if played not in self._positions:
            self._positions = {played: position_of(self.game, len(self.players))}
        return self._positions[played]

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
        return self.position.place

    @property
    def steps_left(self) -> int:
        """The open one included."""
        return 2 * self.rules.years + 2 - self.place.step

    def seen_by(self, member: Member) -> Place | None:
        """Where this member's last report ended, or None before their first."""
        return Place(member.seen, member.seen_turn) if member.seen else None

    def news_since(self, place: Place | None) -> tuple[Happening, ...]:
        return self.position.happenings if place is None else self.position.news_since(place)

    def delays(self, *causes: Cause, of: Member | None = None) -> list[Delay]:
        return [each for each in self.game.delays if each.cause in causes and (of is None or each.seat == of.seat)]

    def change_delays(self, *, add: Sequence[Delay] = (), remove: Sequence[Delay] = ()) -> None:
        self.game.delays = (*(each for each in self.game.delays if each not in remove), *add)

    def member(self, address: str) -> Member | None:
        return next((member for member in self.members if member.address == address), None)

    def is_invited(self, address: str) -> bool:
        """Whether a seat waits for this address's YES."""
        waiting = (each.address if each.role == Role.INVITED else each.successor for each in self.members)
        return self.game.status in OPEN and address in waiting

    def up(self) -> list[Member]:
        """The players whose orders run next, once none of them is awaited."""
        if self.game.status not in LIVE:
            return []
        board, players = self.board, self.players
        rest = [players[seat] for seat in board.yet_to_play]
        if self.game.pace != "turn" or board.phase == "auction":
            return rest
        if self.is_final_round_in_turns and _decides(rest[0], board):
            return [rest[0], *takewhile(lambda player: not player.market_held, rest[1:])]
        return rest[:1]

    @property
    def is_final_round_in_turns(self) -> bool:
        """Everyone is then asked at once, except those who WAIT to see the turns before their own."""
        return self.game.pace == "turn" and self.game.status in LIVE and self.board.phase == "final"

    def standing(self, member: Member) -> tuple[Order, ...] | None:
        return orders_in(member.bid if self.board.phase == "auction" else member.market)

    def awaited(self) -> list[Member]:
        asked = self.up()
        if not asked:
            return []
        board = self.board
        if self.is_final_round_in_turns:
            later = (self.players[seat] for seat in board.yet_to_play[len(asked) :])
            asked += [player for player in later if not player.market_held]
        return [each for each in asked if not for_phase(each, board.phase).is_ready and _decides(each, board)]

    @property
    def is_ready(self) -> bool:
        """Whether the orders of those who are up can run."""
        return {player.id for player in self.awaited()}.isdisjoint(player.id for player in self.up())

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
        earlier = "[" if self.game.steps == "[]" else f"{self.game.steps[:-1]}, "
        self.game.steps, self.game.turns = f"{earlier}{json.dumps(step.as_json())}]", "[]"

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
            held=own is not None and any(each.is_held and each.text for each in both_kinds(own)),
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
