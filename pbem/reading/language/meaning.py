"""Turns the clauses of matched sentences into commands."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pbem.engine.orders import Bid, Order, Pass
from pbem.engine.state import View
from pbem.reading.commands import Command, Request
from pbem.reading.language.amending import amended, picked
from pbem.reading.language.matching import AMENDMENTS, Clause
from pbem.reading.language.reasons import Misread, Unclear
from pbem.reading.language.situation import Situation
from pbem.reading.language.turn import CARDS, TRADES, Wish, merged, orders_of
from pbem.verbs import VERBS

_MOST_CARDS = 10


class Clash(Exception):
    """Clauses that each match, and together have no plain meaning."""


@dataclass
class Meaning:
    """What the clauses of one mail ask for."""

    situation: Situation
    steps: list[tuple[str, Wish | Command]] = field(default_factory=list)
    """In the order written, each after its sentence."""
    places: dict[str, int] = field(default_factory=dict)
    """The amounts of a bid that names its places."""
    option: str = ""
    amendments: list[Clause] = field(default_factory=list)

    def add(self, line: str, clauses: Sequence[Clause]) -> None:
        """Raises `Clash` or `Unclear`."""
        is_fallback = False
        for clause in clauses:
            if clause.role == "else":
                is_fallback = True
            elif clause.is_command:
                self._add(line, clause, is_fallback)
                is_fallback = False

    def _add(self, line: str, clause: Clause, is_fallback: bool) -> None:
        if clause.role in (*TRADES, *CARDS, "item"):
            self.steps += [(line, wish) for wish in self._wishes(clause, is_fallback)]
        elif clause.role == "BID":
            self._add_bid(line, clause, is_fallback)
        elif is_fallback or (clause.role == "option" and self.option):
            raise Clash
        elif clause.role == "option":
            self.option = clause.get("option")
        elif clause.role in AMENDMENTS:
            self.amendments.append(clause)
        else:
            self.steps.append((line, Pass() if clause.role == "PASS" else request_of(clause, self.situation)))

    def _wishes(self, clause: Clause, is_fallback: bool) -> list[Wish]:
        last = self.steps[-1][1] if self.steps else None
        before = last if isinstance(last, Wish) else None
        verb, size = clause.role, clause.get("size") or "exactly"
        if verb == "item":
            verb, size = _inherited(clause, before)
        if clause.has("kept"):
            every = _for_every_company(verb, self.situation.view)
            return [each for each in every if each.company not in clause.all("company")]
        if len(set(clause.all("company"))) > 1 or len(set(clause.all("count"))) > 1:
            raise Clash
        if is_fallback and not (before and before.verb in TRADES and verb in TRADES):
            raise Clash
        if not clause.get("company"):
            every = _for_every_company(verb, self.situation.view)
            return [replace(each, verb=verb) for each in every] if clause.has("one_way") else every
        number = int(clause.get("amount") if size == "worth" else clause.get("count") or 1)
        if verb in CARDS and number > _MOST_CARDS:
            raise Clash
        return [Wish(verb, clause.get("company"), size, number, _limit(verb, clause), is_fallback)]

    def _add_bid(self, line: str, clause: Clause, is_fallback: bool) -> None:
        least = self.situation.rules.auction.minimum
        amounts = tuple(least if each == "least" else int(each) for each in clause.all("amount"))
        place = "rest" if is_fallback else clause.get("place")
        if not place:
            self.steps.append((line, Bid(amounts) if amounts else self._last_bid()))
            return
        if place in self.places or len(amounts) != 1:
            raise Clash
        if not self.places:
            self.steps.append((line, Bid(())))
        self.places[place] = amounts[0]
        if clause.get("times"):
            self.places[str(int(place) + 1)] = amounts[0]

    def _last_bid(self) -> Order:
        if not self.situation.last_bid:
            raise Unclear(Misread.NEEDS_THE_BOARD)
        return self.situation.last_bid[0]

    def commands(self) -> list[tuple[str, Command]]:
        """Without the option and the amendments. Raises `Clash` or `Unclear`."""
        commands: list[tuple[str, Command]] = []
        wishes: list[Wish] = []
        for line, step in self.steps:
            if isinstance(step, Wish):
                done = len(orders_of(wishes, self.situation.view))
                wishes.append(step)
                if step.is_fallback:
                    commands.pop()
                    done -= 1
                commands += [(line, order) for order in orders_of(wishes, self.situation.view)[done:]]
            else:
                commands.append((line, self._placed_bid() if step == Bid(()) else step))
        return commands

    def _placed_bid(self) -> Bid:
        numbered = [str(place) for place in range(1, len(self.places.keys() - {"rest"}) + 1)]
        if not numbered or not self.places.keys() >= set(numbered):
            raise Clash
        return Bid(tuple(self.places[place] for place in (*numbered, "rest") if place in self.places))

    def amended_turns(self, orders: Sequence[Order], adds: bool) -> list[list[Order]]:
        """Each turn that the option, these orders and the amendments may mean. Raises `Unclear`."""
        base = picked(self.situation.suggestions, self.option) if self.option else list(self.situation.turn)
        turns = [merged(base, orders, adds) if orders else base]
        for clause in self.amendments:
            turns = [each for turn in turns for each in amended(turn, clause)][:6]
        return turns


def request_of(clause: Clause, situation: Situation) -> Request:
    arguments = tuple(clause.all("argument"))
    if clause.role == "BOTS" and clause.has("adds"):
        arguments = (str(situation.bots + int(arguments[0])),)
    return Request(VERBS[clause.role].name, arguments)


def _inherited(item: Clause, before: Wish | None) -> tuple[str, str]:
    """The verb and the size of "1 oil" in "buy 2 steel and 1 oil"."""
    if before is None or (item.get("size") and before.verb != "SELL"):
        raise Clash
    if item.has("bare"):
        if not (before.size == "all" or (before.verb in CARDS and before.number == 1)):
            raise Clash
        return before.verb, before.size
    if before.verb in CARDS:
        raise Clash
    return before.verb, item.get("size") or "exactly"


def _limit(verb: str, clause: Clause) -> int | None:
    kind = clause.get("limit")
    if not kind:
        return None
    steps = {"price": 0, "max": 0, "under": -1} if verb == "BUY" else {"price": 0, "min": 0, "over": 1}
    if kind not in steps:
        raise Unclear(Misread.BAD_BUY if verb == "BUY" else Misread.BAD_SELL)
    return int(clause.get("amount")) + steps[kind]


def _for_every_company(verb: str, view: View | None) -> list[Wish]:
    """A sale of all that is held, or all the cards: up where the seat holds at least its share, and else down."""
    if view is None:
        raise Unclear(Misread.NEEDS_THE_BOARD)
    shares = view.board.shares
    if verb == "SELL":
        wishes = [Wish(verb, company, "all") for company in shares if view.holding(company)]
    else:
        strong = {it for it in shares if view.holding(it) and view.holding(it) * len(shares[it]) >= sum(shares[it])}
        wishes = [Wish("RAISE" if company in strong else "LOWER", company) for company in view.hand]
    if not wishes:
        raise Unclear(Misread.NO_SHARES_MEANT)
    return wishes
