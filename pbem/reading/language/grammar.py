"""The grammar of orders: words in, commands out, or None if any word is left over. It never guesses."""

from collections.abc import Sequence

from pbem.engine.orders import Bid, Buy, Influence, Pass, Sell
from pbem.reading.commands import Command, Request
from pbem.reading.language.lexer import Word

_NEED_NO_BREAK = ("TRY", "WAIT", "READY")


def parse(words: Sequence[Word]) -> list[Command] | None:
    commands = []
    for clause in clauses(words):
        command = parse_clause(clause)
        if command is None:
            return None
        commands.append(command)
    return commands or None


def clauses(words: Sequence[Word]) -> list[list[Word]]:
    """Cut at each break before a verb, and trim breaks and courtesies from both ends of each part."""
    parts: list[list[Word]] = [[]]
    for word in words:
        part = parts[-1]
        if word.kind == "verb" and part:
            is_cut = part[-1].kind in ("break", "polite") or word.value in _NEED_NO_BREAK or part[0].value == "TRY"
            if is_cut:
                parts.append([])
        if parts[-1] or word.kind not in ("break", "polite"):
            parts[-1].append(word)
    for part in parts:
        while part and (part[-1].kind in ("break", "polite") or part[-1].text == ":"):
            part.pop()
    return [part for part in parts if part]


def parse_clause(clause: Sequence[Word]) -> Command | None:
    verb = clause[0]
    if verb.kind != "verb":
        return None
    rest = [word for word in clause[1:] if word.kind != "filler"]
    if verb.value == "BID":
        amounts = [word for word in rest if word.kind != "break"]
        valid = amounts and all(word.kind == "number" for word in amounts) and all(w.text != "+" for w in rest)
        return Bid(tuple(int(word.value) for word in amounts)) if valid else None
    if verb.value in ("BUY", "SELL"):
        return _trade(verb.value, rest)
    if verb.value in ("RAISE", "LOWER"):
        valid = [word.kind for word in rest] == ["company"]
        return Influence(rest[0].value, 1 if verb.value == "RAISE" else -1) if valid else None
    if len(clause) > 1:
        return None
    return Pass() if verb.value == "PASS" else Request(verb.value)


def _trade(verb: str, words: list[Word]) -> Buy | Sell | None:
    words = [word for word in words if word.kind != "times" and word.text not in (",", ".")]
    kinds = [word.kind for word in words]
    guard = "MAX" if verb == "BUY" else "MIN"
    limit = None
    if kinds[-2:] == [guard, "number"]:
        limit, words = int(words[-1].value), words[:-2]
    elif kinds[-3:] == [guard, "number", "number"] and len(words[-1].value) == 3:
        limit, words = int(words[-2].value + words[-1].value), words[:-3]
    elif kinds[-2:] == ["number", guard] and len(words[-2].value) >= 3:  # "buy steel 2 max" may mean two at most
        limit, words = int(words[-2].value), words[:-2]
    if limit is not None and words and words[-1].kind == "price":
        words = words[:-1]
    companies = [word.value for word in words if word.kind == "company"]
    counts = [word for word in words if word.kind in ("number", "ALL")]
    if len(companies) != 1 or len(counts) > 1 or len(words) > len(counts) + 1:
        return None
    if counts and counts[0].kind == "ALL":
        return Sell(None, companies[0], limit) if verb == "SELL" else None
    count = int(counts[0].value) if counts else 1
    if not 0 < count <= 100:  # "buy steel 1400" names a price, not a count
        return None
    return Buy(count, companies[0], limit) if verb == "BUY" else Sell(count, companies[0], limit)
