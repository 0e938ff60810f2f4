"""`python -m tools.reader.score [-v] FILE…` scores the reader on labelled replies. With -v it lists each miss.

A file whose lines open with `waiting orders |` is read in the position of `replies.py`; any other without a game.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pbem.engine.orders import Bid, Order, parse_order, trades_of
from pbem.engine.play import rehearse
from pbem.reading.commands import Command, Request, Script
from pbem.reading.language.script import read_script
from pbem.reading.language.situation import Situation, Suggestion
from pbem.reading.language.typed import orders_among
from pbem.verbs import Reach, verb_of
from tools.reader.replies import SITUATION, VIEW, Reply, replies_in

_SUGGESTIONS = tuple(Suggestion((parse_order(f"SELL {count} RAIL"),), "example") for count in (1, 2, 3))


def _listed(commands: Sequence[Command]) -> str:
    return "; ".join(map(str, commands))


def _effect(orders: Sequence[Order]) -> str:
    """Two turns are the same if they leave the same board, under the same limits."""
    board = rehearse(VIEW, orders)[0]
    limits = sorted((trade.company, trade.limit) for order in orders for trade in trades_of(order) if trade.limit)
    return repr((board.cash, board.shares, board.dividends, limits, [it for it in orders if isinstance(it, Bid)]))


def _read(reply: Reply, has_board: bool) -> Script:
    situation = Situation(is_asked=reply.meant in ("YES", "NO"))
    if has_board:
        situation = replace(SITUATION, waiting=reply.waiting, suggestions=_SUGGESTIONS)
    return read_script(reply.lines, situation, wrapped=False, most=100)


def verdict(reply: Reply, has_board: bool) -> tuple[str, str]:
    """What became of the reply, and what was read."""
    script, meant = _read(reply, has_board), reply.meant
    changing = [each for each in script.commands if verb_of(each).reach is not Reach.NOTHING]
    proposed = (script.corrected() if script.problems else None) or []
    if script.unread and any(isinstance(each, Request) and each.verb not in ("YES", "NO") for each in changing):
        changing, proposed = [], changing
    read = changing or proposed or script.commands
    shown = f"{_listed(read)} {script.question or ''} {[each.reason for each in script.problems]}"
    if meant.startswith(("BOARD", "RULE:")):
        return "wrong at once" if changing else "answered" if script.question else "question missed", shown
    is_right = _listed(read) == meant
    if has_board and read and meant not in ("ASK", "CHAT"):
        labelled = [parse_order(each) for each in meant.split("; ") if meant[:6] not in ("CANCEL", "OPTION")]
        wanted = _SUGGESTIONS[int(meant[-1]) - 1].orders if meant.startswith("OPTION") else labelled
        is_right = bool(changing or proposed) and _effect(orders_among(read)) == _effect(wanted)
    if changing and not is_right:
        return "wrong if unanswered" if script.unread else "wrong at once", shown
    if meant in ("ASK", "CHAT"):
        return f"{meant.lower()}: {'a proposal' if proposed else 'an error' if script.problems else 'right'}", shown
    if is_right:
        return "one YES away" if proposed or (changing and script.unread) else "right at once", shown
    return "wrong proposal" if proposed else "not understood", shown


def score(path: Path) -> list[tuple[str, str, Reply]]:
    replies = replies_in(path)
    has_board = sum(bool(reply.waiting) for reply in replies) > len(replies) / 10
    return [(*verdict(reply, has_board), reply) for reply in replies]


if __name__ == "__main__":
    for name in (each for each in sys.argv[1:] if each != "-v"):
        results = score(Path(name))
        for result, shown, reply in sorted(results, key=lambda each: each[0]):
            if "-v" in sys.argv and "right" not in result and result not in ("one YES away", "answered"):
                print(f"{result}: {_listed(reply.waiting)} | {reply.typed} => {reply.meant}  GOT {shown}")
        print(name, dict(sorted(Counter(result for result, _, _ in results).items())))
