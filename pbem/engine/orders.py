"""The orders of the game, and their canonical form: `str(order)` writes it and `parse_order` reads it."""

import re
from dataclasses import dataclass
from functools import lru_cache

KEYWORDS = frozenset({"BID", "BUY", "SELL", "RAISE", "LOWER", "PASS", "ALL", "MAX", "MIN"})
"""The words that cannot name a company. ELSE can: it joins trades only where BUY or SELL follows it."""


@dataclass(frozen=True, slots=True)
class Bid:
    amounts: tuple[int, ...]

    def for_disc(self, disc: int) -> int:
        """The last amount also stands for every later disc."""
        return self.amounts[min(disc, len(self.amounts)) - 1]

    def __str__(self) -> str:
        return "BID " + " ".join(map(str, self.amounts))


@dataclass(frozen=True, slots=True)
class Buy:
    count: int
    company: str
    limit: int | None = None

    def __str__(self) -> str:
        return f"BUY {self.count} {self.company}" + ("" if self.limit is None else f" MAX {self.limit}")


@dataclass(frozen=True, slots=True)
class Sell:
    count: int | None
    """None sells all."""
    company: str
    limit: int | None = None

    def __str__(self) -> str:
        return f"SELL {self.count or 'ALL'} {self.company}" + ("" if self.limit is None else f" MIN {self.limit}")


@dataclass(frozen=True, slots=True)
class Plan:
    """Two or more trades. Each later one runs only if all before it moved no share."""

    trades: tuple[Buy | Sell, ...]

    def __str__(self) -> str:
        return " ELSE ".join(map(str, self.trades))


@dataclass(frozen=True, slots=True)
class Influence:
    company: str
    move: int
    """+1 raises, -1 lowers."""

    def __str__(self) -> str:
        return f"{'RAISE' if self.move > 0 else 'LOWER'} {self.company}"


@dataclass(frozen=True, slots=True)
class Pass:
    def __str__(self) -> str:
        return "PASS"


Order = Bid | Buy | Sell | Plan | Influence | Pass

_BID = re.compile(r"BID((?: [0-9]{1,12})+)")
_BUY = re.compile(r"BUY ([1-9][0-9]{0,11}) (\w+)(?: MAX ([0-9]{1,12}))?")
_SELL = re.compile(r"SELL ([1-9][0-9]{0,11}|ALL) (\w+)(?: MIN ([0-9]{1,12}))?")
_INFLUENCE = re.compile(r"(RAISE|LOWER) (\w+)")
_ELSE = re.compile(r" ELSE (?=BUY |SELL )")


def trades_of(order: Order) -> tuple[Buy | Sell, ...]:
    """The trades that an order may make: those of a plan, a trade itself, or none."""
    if isinstance(order, Plan):
        return order.trades
    return (order,) if isinstance(order, Buy | Sell) else ()


@lru_cache(maxsize=4096)
def parse_order(text: str) -> Order:
    if text == "PASS":
        return Pass()
    if found := _BID.fullmatch(text):
        return Bid(tuple(map(int, found[1].split())))
    if found := _INFLUENCE.fullmatch(text):
        return Influence(found[2], 1 if found[1] == "RAISE" else -1)
    parts = _ELSE.split(text)
    trades = tuple(filter(None, map(_parse_trade, parts)))
    if len(trades) < len(parts):
        raise ValueError(f"{text!r} is not an order in canonical form")
    return Plan(trades) if len(trades) > 1 else trades[0]


def _parse_trade(text: str) -> Buy | Sell | None:
    if found := _BUY.fullmatch(text):
        return Buy(int(found[1]), found[2], int(found[3]) if found[3] else None)
    if found := _SELL.fullmatch(text):
        return Sell(None if found[1] == "ALL" else int(found[1]), found[2], int(found[3]) if found[3] else None)
    return None
