"""Finds the best trades for a seat, given an `Appraiser`, with no thought of what the rivals do next."""

from heapq import heappushpop
from operator import itemgetter

from pbem.bots.values import Appraiser
from pbem.engine.market import transfer
from pbem.engine.state import Board, View

Choice = tuple[int, float, tuple[int, ...]]
"""Its cost, its gain in the lead over the average rival, and the shares bought (or sold, below 0) by company."""

_SIZES = (1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45, 70, 100)
"""The numbers of shares that are tried in one trade."""
_KEPT = 12
"""About how many choices are carried from one company to the next, for each step of depth."""


class Chooser:
    def __init__(self, appraiser: Appraiser, most_bought: int = 100, friction: float = 0.0) -> None:
        """`most_bought` is of one company in one turn. `friction` is what each share traded must gain."""
        self.appraiser, self.most_bought, self.friction = appraiser, most_bought, friction
        self.effort = 0
        """A count of the work done, by which a search can stop without a clock."""
        self._known: dict[object, list[tuple[int, float, int]]] = {}

    def best(self, view: View) -> tuple[int, ...]:
        return max(self.affordable(view), key=itemgetter(1))[2]

    def affordable(self, view: View, depth: int = 1) -> list[Choice]:
        """The choices that are among the `depth` best for their cost or less, the cheapest first."""
        menus = [self._menu(view, company) for company in view.board.shares]
        spendable = view.cash - sum(menu[0][0] for menu in menus)  # with all that the later companies can bring
        choices: list[Choice] = [(0, 0.0, ())]
        for menu in menus:
            spendable += menu[0][0]
            grown = [
                (cost + more, gain + extra, (*changes, change))
                for more, extra, change in (menu if depth > 1 else _unbeaten(menu))
                for cost, gain, changes in choices
                if cost + more <= spendable
            ]
            self.effort += len(grown) + 10
            grown.sort(key=itemgetter(0))
            choices = _among_best(grown, depth)
        return choices

    def _menu(self, view: View, company: str) -> list[tuple[int, float, int]]:
        """Each trade in one company as cost, gain and change, the cheapest first."""
        board = view.board
        held, cards = board.shares[company], view.hand.count(company)
        key = (view.seat, board.dividends[company], cards, board.presidents[company] == view.seat, *held)
        if key not in self._known:
            sums, out, own = self.appraiser.forecast.sums, sum(held), held[view.seat]
            most = min(self.most_bought, board.shares_left(company))
            sales = [-size for size in (own, *reversed(_SIZES)) if 0 < size <= own]
            changes = list(dict.fromkeys([*sales, 0, *(size for size in _SIZES if size <= most)]))
            leads = self._leads(view, company, changes)
            kept, menu = leads[changes.index(0)], []
            for change, lead in zip(changes, leads, strict=True):
                cost = sums[out + change] - sums[out]
                gain = lead - kept - self.appraiser.weights.cash * cost - self.friction * abs(change)
                menu.append((cost, gain, change))
            self._known[key] = menu
            self.effort += 8 * len(menu)
        return self._known[key]

    def _leads(self, view: View, company: str, changes: list[int]) -> list[float]:
        """For each change: how much more this company is then worth to the seat than to the average rival."""
        board, appraiser = view.board, self.appraiser
        rivals = [held for seat, held in enumerate(board.shares[company]) if held and seat != view.seat]
        theirs, most, each = sum(rivals), max(rivals, default=0), 1 / (len(board.cash) - 1)
        space, cards = appraiser.forecast.spaces[board.dividends[company]], view.hand.count(company)
        reach = appraiser.per_share[max(0, space - cards) : space + cards + 1]
        low, high, level = min(reach), max(reach), appraiser.weights.level * appraiser.level
        before, presides = view.holding(company), board.presidents[company] == view.seat
        leads = []
        for change in changes:
            own = before + change
            by_size, total = appraiser.holdings((own, *rivals))
            presidency = 1 if own > most or (own == most > 0 and presides) else -each if most else 0
            ahead = own - theirs * each
            paid = ahead + presidency * appraiser.extra
            lead = by_size[own] - (total - by_size[own]) * each + ahead * level
            leads.append(lead + paid * (high if paid > 0 else low) + presidency * appraiser.per_presidency)
        return leads


def _unbeaten(menu: list[tuple[int, float, int]]) -> list[tuple[int, float, int]]:
    kept = menu[:1]
    for each in menu:
        if each[1] > kept[-1][1]:
            kept.append(each)
    return kept


def _among_best(choices: list[Choice], depth: int) -> list[Choice]:
    kept = choices[:depth]
    gains = sorted(choice[1] for choice in kept)  # and so a heap
    for choice in choices[depth:]:
        if choice[1] > gains[0]:
            heappushpop(gains, choice[1])
            kept.append(choice)
    if len(kept) > _KEPT * (depth + 1):  # thinned out, but for the cheapest, which is always affordable, and the best
        kept = [*kept[: -depth : len(kept) // (_KEPT * depth) + 1], *kept[-depth:]]
    return kept


def carry_out(board: Board, seat: int, changes: tuple[int, ...]) -> None:
    """Make the trades on this board. They must be possible."""
    prices = board.rules.share_prices
    for (company, held), change in zip(board.shares.items(), changes, strict=True):
        for _ in range(abs(change)):
            transfer(board, seat, company, 1 if change > 0 else -1, prices[sum(held) - (change < 0)])
