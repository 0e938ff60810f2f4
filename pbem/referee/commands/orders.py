"""A player's orders: checking them, keeping them until they run, and trying them out."""

from collections.abc import Sequence
from typing import Any

from pbem.engine.happenings import TurnBegan
from pbem.engine.legality import Illegal, against_means, against_phase, against_rules
from pbem.engine.orders import Bid, Order, Pass, Sell
from pbem.reading.commands import NotAllowed, Problem, Request, Said
from pbem.referee.caller import Caller, Refusal, Refused, Why
from pbem.referee.changes import Changes, Told, note
from pbem.referee.standing_orders import both_kinds, for_phase
from pbem.reports.drafts import draft_of


def take(caller: Caller, said: Sequence[Said], *, is_trial: bool) -> Changes:
    """The handler for all the orders of one mail. Raises `Refused` before anything changes."""
    if problems := problems_with(caller, said):
        raise Refused(problems)
    return [] if is_trial else keep(caller, only_orders(said))


def only_orders(said: Sequence[Said]) -> list[Order]:
    return [each.command for each in said if not isinstance(each.command, Request)]


def problems_with(caller: Caller, said: Sequence[Said]) -> list[Problem]:
    table, player = caller.seated()
    if player.seat not in table.board.yet_to_play:
        raise Refusal(Why.TURN_PLAYED)
    orders, view = only_orders(said), table.position.state.view(player.seat or 0)
    found: dict[int, Problem] = {}
    for each in (
        *against_means(orders, view),
        *against_phase(orders, view.board.phase),
        *against_rules(orders, table.rules),
    ):
        order = orders[each.index]
        fix = (
            (Sell(order.count, order.company),)
            if isinstance(order, Sell) and each.reason == Illegal.MIN_IN_FINAL
            else None
        )
        detail = ", ".join(table.rules.companies) if each.reason == Illegal.NO_SUCH_COMPANY else each.amount
        found[each.index] = NotAllowed(said[each.index].line, each.reason, detail, fix)
    return [found[index] for index in sorted(found)]


def by_kind(orders: Sequence[Order], phase: str) -> tuple[list[Order], list[Order]]:
    """The bid, and the market orders. A pass counts for the open step, if nothing else does."""
    bid: list[Order] = [order for order in orders if isinstance(order, Bid)]
    market: list[Order] = [order for order in orders if not isinstance(order, Bid | Pass)]
    open_kind = bid if phase == "auction" else market
    if not open_kind and Pass() in orders:
        open_kind.append(Pass())
    return bid, market


def keep(caller: Caller, orders: Sequence[Order]) -> Changes:
    """A mail replaces only the kind that it holds, and only what was written before it."""
    table, player = caller.seated()
    bid, market = by_kind(orders, table.board.phase)
    open_kind = bid if table.board.phase == "auction" else market
    changes: Changes = []
    is_first_answer = not for_phase(player, table.board.phase).written_at and table.is_owing(player)
    if is_first_answer and open_kind and table.game.opened_at:
        player.replies += 1
        player.reply_seconds += max(0, int((caller.written_at - table.game.opened_at).total_seconds()))
    for kept, new in zip(both_kinds(player), (bid, market), strict=True):
        if new and caller.wrote_before(kept.written_at):
            changes.append(note(Told.OLDER))
        elif new:
            kept.text, kept.written_at = "\n".join(map(str, new)), caller.written_at
            kept.confirm()
            if player.wait_date and caller.wrote_before(player.wait_date):  # that WAIT overtook these orders
                kept.is_held = not (player.ready_date and player.ready_date >= player.wait_date)
    if player.missed:
        player.missed = 0
    return changes


def on_try(caller: Caller) -> Changes:
    """It changes nothing itself: beside it, `take` only checks the orders."""
    return []


def trial_facts(caller: Caller, orders: Sequence[Order]) -> dict[str, Any]:
    """The facts for mails/trial.j2."""
    table, player = caller.seated()
    draft = draft_of(table.position.state.view(player.seat or 0), orders)
    news = [TurnBegan(player.seat or 0, table.board.phase == "final"), *draft.happenings] if draft.happenings else []
    return {"news": news, "bid": draft.bid, "cash": draft.cash, "income": draft.income, "asked": orders}
