"""The rest of a year as one seat imagines it: its own turn, the rivals' replies, and how everyone then stands."""

from collections.abc import Sequence
from math import exp, log

from pbem.bots.choices import Chooser, carry_out
from pbem.bots.learnt import lesson_for
from pbem.bots.values import Appraiser, Terms
from pbem.engine.selloff import worth
from pbem.engine.state import Board, View

EFFORT = 20_000
"""The work that one decision may take, in the units of `Chooser.effort`."""
_LAST_DIVIDENDS = Terms(income=1.0, later=1.0, presidencies=1.0)


class Lookahead:
    """The methods change the boards that they are given, and never that of the view."""

    def __init__(self, view: View) -> None:
        self.view, self.seat = view, view.seat
        lesson = lesson_for(view.board)
        self.appraiser = Appraiser(view.board, lesson.weights)
        self.chooser = Chooser(self.appraiser)
        self.luck = lesson.luck * self.appraiser.level
        self.chooser.affordable(view)
        self.turns = EFFORT // self.chooser.effort
        """About how many turns can be imagined. House rules with many shares leave fewer."""
        self._last_year = None
        if view.board.year == view.board.rules.years and sell_off_effort(view.board) < EFFORT / 10:
            self._last_year = Appraiser(view.board, _LAST_DIVIDENDS)

    def play(self, board: Board, changes: tuple[int, ...]) -> dict[str, int]:
        """The seat trades and plays its cards. Gives the moves of the markers."""
        carry_out(board, self.seat, changes)
        moves = best_moves(self.appraiser, board, self.view)
        for company, by in moves.items():
            board.dividends[company] = board.rules.dividends.moved(board.dividends[company], by)
        return moves

    def reply(self, board: Board, rivals: Sequence[int]) -> None:
        """Each rival makes the trades that would be best without cards."""
        for rival in rivals:
            carry_out(board, rival, self.chooser.best(View(board, rival, ())))

    def values(self, board: Board, with_cards: Sequence[int]) -> list[float]:
        """By seat, when all have traded. In the last year the sell-off is played out."""
        drift = card_drift(board, with_cards)
        if self._last_year is None:
            return self.appraiser.values(board, drift)
        self.chooser.effort += sell_off_effort(board)
        return [cash + more for cash, more in zip(worth(board), self._last_year.values(board, drift), strict=True)]


def best_moves(appraiser: Appraiser, board: Board, view: View) -> dict[str, int]:
    """How far the seat's cards should move each marker, for its lead over the average rival."""
    moves = {}
    for company in dict.fromkeys(view.hand):
        if any(held := board.shares[company]):
            own = held[view.seat] + appraiser.extra * (board.presidents[company] == view.seat)
            ahead = own * len(held) - sum(held) - appraiser.extra
            space, cards = appraiser.forecast.spaces[board.dividends[company]], view.hand.count(company)
            reach = [by for by in range(-cards, cards + 1) if 0 <= space + by < len(appraiser.per_share)]
            moves[company] = max(reach, key=lambda by: (ahead * appraiser.per_share[space + by], -abs(by)))
    return moves


def card_drift(board: Board, rivals: Sequence[int]) -> dict[str, float]:
    """How far these rivals' unseen cards are expected to move each marker."""
    size, companies = len(board.cash), len(board.shares)
    return {
        company: sum(board.cards[rival] * (1 if held[rival] * size > out else -1) for rival in rivals) / companies
        for company, held in board.shares.items()
        if (out := sum(held))
    }


def standing(values: Sequence[float], seat: int, luck: float) -> float:
    """The seat's lead over the rivals, of whom the strongest count most. It rises with the chance to win."""
    rivals = [*values[:seat], *values[seat + 1 :]]
    best, luck = max(rivals), max(luck, 0.01)
    return values[seat] - best - luck * log(sum(exp((value - best) / luck) for value in rivals))


def sell_off_effort(board: Board) -> int:
    """About the work of playing out one sell-off."""
    rounds = max(map(sum, zip(*board.shares.values(), strict=True)))
    return (len(board.shares) + 3) * (sum(map(sum, board.shares.values())) + rounds * len(board.cash) // 4)
