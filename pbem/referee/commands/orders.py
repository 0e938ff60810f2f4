"""A player's orders: checking them, keeping them until they run, and trying them out."""

from collections.abc import Sequence
from typing import Any

from pbem.engine.happenings import TurnBegan
from pbem.engine.income import income
from pbem.engine.legality import against_means, against_phase, against_rules
from pbem.engine.orders import Bid, Buy, Order, Pass, Sell
from pbem.engine.play import rehearse
from pbem.reading.commands import NotAllowed, Problem, Request, Said
from pbem.referee.caller import Refusal, Visit
from pbem.referee.schedule.deadlines import refit


def only_orders(said: Sequence[Said]) -> list[Order]:
    return [each.command for each in said if not isinstance(each.command, Request)]


def objections(visit: Visit, said: Sequence[Said]) -> list[Problem]:
    table, player = visit.playing()
    if player.seat not in table.board.yet_to_play:
        raise Refusal("turn_played")
    orders, view = only_orders(said), table.position.state.view(player.seat or 0)
    found: dict[int, Problem] = {}
    for each in (
        *against_means(orders, view),
        *against_phase(orders, view.board.phase),
        *against_rules(orders, table.rules),
    ):
        order = orders[each.index]
        fix = (Sell(order.count, order.company),) if isinstance(order, Sell) and each.reason == "min_in_final" else None
        detail = ", ".join(table.rules.companies) if each.reason == "no_such_company" else each.amount
        found[each.index] = NotAllowed(said[each.index].line, each.reason, detail, fix)
    return [found[index] for index in sorted(found)]


def place(visit: Visit, orders: Sequence[Order]) -> None:
    """A mail replaces only the kind that it holds, and only what was written before it."""
    table, player = visit.playing()
    bid: list[Order] = [order for order in orders if isinstance(order, Bid)]
    market: list[Order] = [order for order in orders if not isinstance(order, Bid | Pass)]
    open_kind = bid if table.board.phase == "auction" else market
    if not open_kind and Pass() in orders:
        open_kind.append(Pass())
    is_older = False
    for kind, new in (("bid", bid), ("market", market)):
        standing_since = getattr(player, f"{kind}_date")
        if new and standing_since and visit.written_at < standing_since:
            is_older = True
        elif new:
            setattr(player, kind, "\n".join(map(str, new)))
            setattr(player, f"{kind}_date", visit.written_at)
    if is_older:
        visit.note("older")
    if player.missed:
        player.missed = 0
    must_wait = table.board.phase == "auction" or table.awaited()  # else the report tells what happened
    bought = {order.company for order in market if isinstance(order, Buy)}
    for sale in (order for order in market if isinstance(order, Sell) and order.company not in bought):
        if must_wait and not table.board.shares[sale.company][player.seat or 0]:
            visit.note("not_held", order=sale)


def cancel(visit: Visit) -> None:
    table, player = visit.playing()
    if any(date and visit.written_at < date for date in (player.bid_date, player.market_date)):
        visit.note("older")
        return
    if player.bid is None and player.market is None:
        raise Refusal("no_standing_orders")
    if player.bid is not None:
        player.bid, player.bid_date, player.bid_held = None, visit.written_at, False
    if player.market is not None:
        player.market, player.market_date, player.market_held = None, visit.written_at, False
    refit(visit.desk, table)
    visit.note("cancelled")


def hold(visit: Visit) -> None:
    """It holds the orders beside it, or else all that stand."""
    _, player = visit.playing()
    if player.bid is None and player.market is None:
        raise Refusal("no_standing_orders")
    fresh = [date == visit.written_at for date in (player.bid_date, player.market_date)]
    player.bid_held |= player.bid is not None and (fresh[0] or not any(fresh))
    player.market_held |= player.market is not None and (fresh[1] or not any(fresh))


def release(visit: Visit) -> None:
    _, player = visit.playing()
    if player.bid is None and player.market is None:
        raise Refusal("no_standing_orders")
    player.bid_held = player.market_held = False


def trial(visit: Visit, orders: Sequence[Order]) -> dict[str, Any]:
    """The facts for mails/trial.j2."""
    table, player = visit.playing()
    view = table.position.state.view(player.seat or 0)
    bid = 0
    if view.board.phase == "auction":
        offers = (max(order.amounts) for order in orders if isinstance(order, Bid))
        bid = min(view.cash, next(offers, table.rules.auction.minimum))
        view.board.cash[view.seat] -= bid
    board, happenings = rehearse(view, orders)
    news = [TurnBegan(view.seat, board.phase == "final"), *happenings] if happenings else []
    return {"news": news, "bid": bid, "cash": board.cash[view.seat], "income": income(board, view.seat)}
