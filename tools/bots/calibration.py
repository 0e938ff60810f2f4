"""Tries other values for the numbers that are not learnt: `python -m tools.bots.calibration [GAMES]`.

The hard bot's `Style` should have no neighbour that clearly beats it. The first button should win about its fair
share against the tuned bot, at both paces.
"""

import sys
from statistics import fmean, stdev

from pbem.bots import BOTS, Bot
from pbem.bots.advice import FAIR_BID_SHARE, bids, button_orders
from pbem.bots.hard import HARD, Style, hard_orders
from pbem.bots.tournament import tournament
from pbem.engine.rules import DEFAULT_RULES


def _hard(style: Style) -> Bot:
    return lambda view, _: hard_orders(view, style)


def _button(share: float) -> Bot:
    return lambda view, _: list(bids(view, share)[0].orders) if view.board.phase == "auction" else button_orders(view)


def _score(entrant: Bot, rival: str, games: int, together: bool = False) -> str:
    results = list(tournament(DEFAULT_RULES, [entrant, *[BOTS[rival]] * 4], games, "calibration", together))
    leads = [result.cash[0] - fmean(result.cash[1:]) for result in results]
    wins = fmean(result.wins[0] for result in results)
    return f"wins {wins:.1%} against four {rival}, with a lead of {fmean(leads):.0f} ± {stdev(leads) / games**0.5:.0f}"


def calibrate(games: int) -> None:
    for share in (FAIR_BID_SHARE - 0.03, FAIR_BID_SHARE, FAIR_BID_SHARE + 0.03):
        for pace in ("turn", "together"):
            print(f"button, share {share:.2f}, {pace}:", _score(_button(share), "tuned", games, pace == "together"))
    for name, value in HARD._asdict().items():
        for tried in (value - 0.15, value + 0.15):
            print(
                f"hard, {name} {tried:.2f}:", _score(_hard(HARD._replace(**{name: tried})), "hard", games), flush=True
            )


if __name__ == "__main__":
    calibrate(int(sys.argv[1]) if len(sys.argv) > 1 else 500)
