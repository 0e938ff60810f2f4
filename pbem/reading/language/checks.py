"""The short way for a mail of canonical orders, and what is wrong with orders in any game."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.legality import against_rules
from pbem.engine.orders import Bid, Order, parse_order
from pbem.engine.rules import Rules
from pbem.reading.commands import Ambiguous, Entry, NotAllowed, Request, Said
from pbem.reading.language.reasons import Misread
from pbem.reading.message.quotes import QUOTE

# No amount under 50, since "1 200" is one amount, and no count over 99.
_AMOUNT = "(?:[5-9][0-9]|[1-9][0-9]{2,8})"
_CANONICAL = re.compile(
    rf"PASS|BID(?: {_AMOUNT}){{1,12}}|"
    rf"(?:(?:BUY|SELL) (?:[1-9][0-9]?|ALL)|RAISE|LOWER) ([A-Z]+)(?: M(?:AX|IN) {_AMOUNT})?"
)


def canonical(lines: Sequence[str], rules: Rules) -> list[Entry] | None:
    """The orders, if each line is one in canonical form. Such a mail needs no patterns."""
    entries: list[Entry] = []
    for line in filter(None, (line.strip() for line in lines if line != QUOTE)):
        found = _CANONICAL.fullmatch(line.upper())
        if not found or found[1] not in (None, *rules.companies):
            return None
        try:
            entries.append(Said(line, parse_order(found[0])))
        except ValueError:
            return None
    return entries


def checked(entries: list[Entry], rules: Rules) -> list[Entry]:
    """Turn what is wrong in any game into problems."""
    orders: dict[int, Order] = {
        at: entry.command
        for at, entry in enumerate(entries)
        if isinstance(entry, Said) and not isinstance(entry.command, Request)
    }
    result = list(entries)
    places = list(orders)
    for objection in against_rules(list(orders.values()), rules):
        at = places[objection.index]
        order, problem = orders[at], NotAllowed(entries[at].line, objection.reason, objection.amount)
        if isinstance(order, Bid) and objection.reason == "bid_too_low":
            problem = replace(problem, fix=(Bid(tuple(max(amount, objection.amount) for amount in order.amounts)),))
        result[at] = problem
    for at, entry in enumerate(entries):
        if isinstance(entry, Said) and entry.command == Request("TRY") and places and places[0] < at:
            result[at] = Ambiguous(entry.line, Misread.TRY_AFTER_ORDERS)
    return result
