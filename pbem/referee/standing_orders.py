"""The orders that wait in a seat. Its bid and its market orders are kept apart, each in five columns of its row."""

from dataclasses import dataclass
from datetime import datetime
from typing import Generic, Literal, TypeVar, cast

from pbem.store.tables import Member

T = TypeVar("T")


@dataclass(frozen=True)
class _Column(Generic[T]):
    suffix: str

    def __get__(self, orders: "StandingOrders", owner: type) -> T:
        return cast(T, getattr(orders.player, orders.kind + self.suffix))

    def __set__(self, orders: "StandingOrders", value: T) -> None:
        setattr(orders.player, orders.kind + self.suffix, value)


class StandingOrders:
    """One kind of order of one seat. Setting a field changes the seat's row."""

    text = _Column[str | None]("")
    written_at = _Column[datetime | None]("_date")
    is_held = _Column[bool]("_held")
    is_unconfirmed = _Column[bool]("_unconfirmed")
    cools_at = _Column[datetime | None]("_cools_at")

    def __init__(self, player: Member, kind: Literal["bid", "market"]) -> None:
        self.player, self.kind = player, kind

    @property
    def is_ready(self) -> bool:
        return self.text is not None and not (self.is_held or self.is_unconfirmed)

    def confirm(self) -> None:
        self.is_unconfirmed, self.cools_at = False, None

    def clear(self, written_at: datetime | None = None) -> None:
        """Orders that were written before `written_at` will not count when they arrive."""
        self.text, self.written_at, self.is_held = None, written_at, False
        self.confirm()


def both_kinds(player: Member) -> tuple[StandingOrders, StandingOrders]:
    """The bid, and the market orders."""
    return StandingOrders(player, "bid"), StandingOrders(player, "market")


def for_phase(player: Member, phase: str) -> StandingOrders:
    return StandingOrders(player, "bid" if phase == "auction" else "market")
