"""A game is its seed, rules and orders. The `Record` holds those, and `replay` makes everything else from them."""

from dataclasses import dataclass
from typing import Any

from pbem.engine.chance import parse_seed
from pbem.engine.happenings import Happening
from pbem.engine.legality import against_phase, against_rules
from pbem.engine.orders import Bid, Order, Pass, parse_order
from pbem.engine.play import play_step, start
from pbem.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules
from pbem.engine.state import Board, Phase, State
from pbem.engine.stored_rules import stored_rules

FORMAT = 1


class RecordError(ValueError):
    """A record that cannot be replayed. The message is one line, fit to show."""


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    orders: tuple[tuple[Order, ...], ...]

    def as_json(self) -> dict[str, Any]:
        return {"step": self.name, "orders": [[str(order) for order in own] for own in self.orders]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Step":
        return cls(data["step"], tuple(tuple(map(parse_order, own)) for own in data["orders"]))


@dataclass(frozen=True, slots=True)
class Record:
    seed: bytes
    rules: Rules
    players: tuple[str, ...]
    steps: tuple[Step, ...] = ()
    result: object = None
    """The outcome that the record claims, for `pbem verify` to check. A replay does not use it."""
    pace: str | None = None
    """`turn` or `together`, if known. It tells a review what each seat could see."""

    def as_json(self) -> dict[str, Any]:
        optional = {"result": self.result, "pace": self.pace}
        return {
            "format": FORMAT,
            "seed": self.seed.hex(),
            "rules": self.rules.model_dump(mode="json"),
            "players": list(self.players),
            "steps": [step.as_json() for step in self.steps],
        } | {key: value for key, value in optional.items() if value is not None}


@dataclass(frozen=True, slots=True)
class Replay:
    record: Record
    states: tuple[State, ...]
    """After the set-up, then after each step."""
    happenings: tuple[Happening, ...]

    def as_json(self) -> dict[str, Any]:
        steps = [
            {"step": step.name, **state.board.as_json(), "hands": [list(hand) for hand in state.hands]}
            for step, state in zip(self.record.steps, self.states[1:], strict=True)
        ]
        return {"steps": steps, "winners": self.states[-1].board.winners}


def result_of(board: Board) -> dict[str, list[int]] | None:
    return {"cash": board.cash, "winners": board.winners} if board.phase == "over" else None


def replay(record: Record) -> Replay:
    state, happenings = start(record.seed, record.rules, len(record.players))
    states = [state]
    for step in record.steps:
        state, more = play_step(state, step.orders)
        states.append(state)
        happenings += more
    return Replay(record, tuple(states), tuple(happenings))


def parse_record(data: object) -> Record:
    """Check a record that comes from outside, as parsed JSON."""
    try:
        return _parse(data)
    except ValueError as error:
        raise RecordError(str(error)) from None


def _parse(data: object) -> Record:
    if not isinstance(data, dict):
        raise ValueError("a record is a JSON object with format, seed, rules, players and steps")
    if data.get("format") != FORMAT:
        raise ValueError(f"format: this release reads format {FORMAT}, not {data.get('format')!r}")
    seed = parse_seed(data.get("seed"))
    try:
        rules = stored_rules(data.get("rules", {}))
    except ValueError as error:
        raise ValueError(f"rules: {error}") from None
    players, steps = data.get("players"), data.get("steps")
    if not _strings(players) or not isinstance(players, list) or not MIN_PLAYERS <= len(players) <= MAX_PLAYERS:
        raise ValueError(f"players: must be a list of {MIN_PLAYERS} to {MAX_PLAYERS} names")
    course: list[tuple[str, Phase]] = []
    for year in range(1, rules.years + 1):
        course += [(f"{year}-auction", "auction"), (f"{year}-market", "market")]
    course.append(("final", "final"))
    if not isinstance(steps, list) or len(steps) > len(course):
        raise ValueError(f"steps: must be a list of at most {len(course)} steps")
    parsed = (_step(step, *due, rules, len(players)) for step, due in zip(steps, course, strict=False))
    pace = data.get("pace") if data.get("pace") in ("turn", "together") else None
    return Record(seed, rules, tuple(players), tuple(parsed), data.get("result"), pace)


def _step(data: object, name: str, phase: Phase, rules: Rules, players: int) -> Step:
    if not isinstance(data, dict) or data.get("step") != name:
        raise ValueError(f"steps: expected step {name} next")
    orders = data.get("orders")
    if not isinstance(orders, list) or len(orders) != players or not all(map(_strings, orders)):
        raise ValueError(f"step {name}: orders must hold one list of orders for each of the {players} players")
    try:
        step = Step.from_json(data)
    except ValueError as error:
        raise ValueError(f"step {name}: {error}") from None
    for seat, own in enumerate(step.orders):
        for objection in (*against_rules(own, rules), *against_phase(own, phase)):
            raise ValueError(f"step {name}, seat {seat}: {own[objection.index]}: {objection.reason.replace('_', ' ')}")
        if phase == "auction" and not all(isinstance(order, Bid | Pass) for order in own):
            raise ValueError(f"step {name}, seat {seat}: an auction holds only BID and PASS")
    return step


def _strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
