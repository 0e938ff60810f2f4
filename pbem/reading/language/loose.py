"""Finds orders that stand among unread words, as in "dump my steel its trash" or "sell my useless oil".

The other words stay unread, so such orders never run at once, and `bearing` may still make a question of them.
"""

from dataclasses import replace

from pbem.reading.language.covering import covers
from pbem.reading.language.gist import SKIPPED_WORD, gists
from pbem.reading.language.grammar import (
    COURTESY,
    ITEM,
    LEAD,
    LIMIT,
    LONGEST,
    ORDERS,
    TAIL,
    UNREAD,
    Clause,
    Matcher,
    pattern_words,
)
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.slips import may_be_slip
from pbem.reading.language.tokens import COMPANY, MONEY, NUMBER, WORD
from pbem.reading.language.vocabulary import ORDER_VERBS, phrases

_NEUTRAL = frozenset({"common", "small_talk", "banter", "job", "announces", "aside"})
_LIMIT_WORDS = "top bottom below above limit"
_LEAST_PRICE, _LONGEST_LIMIT = 200, 14
_MOST_SKIPPED = 2


def loosely_read(sentence: Sentence) -> Sentence | None:
    """The sentence with more of it read as orders, or None."""
    tokens = sentence.tokens
    unread = [token for clause in sentence.unread for token in tokens[clause.start : clause.end]]
    may_hold_order = any(token.kind in (COMPANY, NUMBER, MONEY) or token.text in ORDER_VERBS for token in unread)
    if len(tokens) > LONGEST or not (may_hold_order or sentence.has("no_direction")):
        return None
    skipping = _skipping_clauses(sentence)
    found_by_gist = list(gists(sentence))
    for clause in found_by_gist:
        skipping.setdefault(clause.start, []).append(clause)
    has_direction = any(clause.role in ("RAISE", "LOWER") for clause in found_by_gist)

    def clauses_at(at: int) -> list[Clause]:
        found = (*filter(sentence.is_plausible, sentence.matcher.clauses_at(at)), *skipping.get(at, ()))
        found = tuple(clause for clause in found if not (has_direction and clause.has("no_direction")))
        return [
            clause
            for clause in found
            if (clause in sentence.clauses and not clause.has("weak")) or _stands_out(clause, sentence)
        ]

    loose = replace(sentence, readings=covers(tokens, clauses_at, is_loose=True))
    if any(clause.role == ITEM for clause in loose.commands[:1]) and not loose.has("polite"):
        return None
    return loose if _read(loose) > _read(sentence) else None


def _read(sentence: Sentence) -> int:
    """How many companies and numbers its commands hold, and whether it has any."""
    tokens = (token for clause in sentence.commands for token in sentence.tokens[clause.start : clause.end])
    return sum(token.kind != WORD for token in tokens) + bool(sentence.commands) - sentence.has("no_direction")


def _stands_out(clause: Clause, sentence: Sentence) -> bool:
    """Whether it would hardly occur by chance in talk."""
    if (
        clause.role == "BID"
        and not clause.has("skips")
        and any(
            each.role == "BID" and not each.get("place") and each.start != clause.start for each in sentence.commands
        )
    ):
        return False  # as in "I bid 145, because Bob bids 140"
    if clause.has("skips") and clause.role == "BID":
        return True
    if clause.role == ITEM:
        return bool(clause.get("count") and clause.get("company"))
    if clause.role == "PASS":
        return clause.end - clause.start > 2 and not (clause.has("terse") or clause.has("weak"))
    if clause.role == "BID":
        return not clause.has("terse") or any(token.gap for token in sentence.tokens[clause.start : clause.start + 1])
    is_order = clause.role in ORDERS and not (clause.has("terse") or clause.has("refers"))
    is_bare_trade = clause.role in ("BUY", "SELL") and not clause.get("count")  # "buy steel" may lack its next words
    return (is_order and not is_bare_trade) or clause.role in (LEAD, TAIL, COURTESY)


def _skipping_clauses(sentence: Sentence) -> dict[int, list[Clause]]:
    """By their first token, the orders that match once a word or two without weight is left out of them."""
    tokens = sentence.tokens
    kept = [at for at in range(len(tokens)) if not _may_skip(sentence, at)]
    if len(kept) == len(tokens) or not any(token.value for token in tokens):
        return {}
    matcher = Matcher(sentence.matcher.source, [tokens[at] for at in kept], sentence.matcher.setting)
    found: dict[int, list[Clause]] = {}
    for clause in (clause for at in range(len(kept)) for clause in matcher.clauses_at(at)):
        start, end = kept[clause.start], kept[clause.end - 1] + 1
        skipped = (end - start) - (clause.end - clause.start)
        is_unbroken = not any(tokens[at].gap or tokens[at + 1].gap for at in range(start, end) if at not in kept)
        if clause.role in (*ORDERS, ITEM) and clause.role != "PASS" and 0 < skipped <= _MOST_SKIPPED and is_unbroken:
            notes = (("mark", "skips"), ("cost", str(SKIPPED_WORD * skipped)))
            found.setdefault(start, []).append(Clause(clause.role, start, end, clause.found + notes))
    return found


def _may_skip(sentence: Sentence, at: int) -> bool:
    token, classes, has_company = (
        sentence.tokens[at],
        sentence.classes[at],
        any(t.kind == COMPANY for t in sentence.tokens[at : at + 4]),
    )
    if at and has_company and sentence.tokens[at - 1].text in phrases("one"):  # "a stack of steel" is not one share
        return False
    if token.kind != WORD or token.text in pattern_words() or sentence.matcher.is_name(token):
        return False
    return classes <= _NEUTRAL and not may_be_slip(token, sentence.matcher.setting.companies)


def with_limits(sentence: Sentence, trade: Clause | None) -> Sentence:
    """Take an unread price right after a trade, as in "1400 a head tops", for its limit: the verb tells which kind.

    `trade` is the command that ends the sentence before.
    """
    clauses = []
    for clause in sentence.clauses:
        if clause.role == UNREAD and trade and trade.get("company") and not trade.get("limit"):
            clause = _as_limit(sentence, clause) or clause
        if clause.is_command or clause.role == UNREAD:
            trade = clause if clause.role in ("BUY", "SELL", ITEM) else None
        clauses.append(clause)
    return sentence if tuple(clauses) == sentence.clauses else replace(sentence, readings=[tuple(clauses)])


def _as_limit(sentence: Sentence, clause: Clause) -> Clause | None:
    tokens = sentence.tokens[clause.start : clause.end]
    amounts = [token.value for token in tokens if token.kind in (NUMBER, MONEY) and token.value]
    words = sentence.wording(clause.start, clause.end)
    if len(amounts) != 1 or int(amounts[0]) < _LEAST_PRICE or len(tokens) > _LONGEST_LIMIT:
        return None
    is_a_total = words.has("funds") and not words.has("limit")
    if words.has("company player others takes_back hedge elsewhen traded") or is_a_total or not words.has(_LIMIT_WORDS):
        return None
    kinds = {"top": "max", "bottom": "min", "below": "under", "above": "over"}
    if words.has("negation"):  # "not a cent over 1400"
        kinds |= {"below": "min", "above": "max"}
    named = {kind for name, kind in kinds.items() if words.has(name)}
    marks = ("skips", *["unsure"] * (words.has("condition timing") or len(named) > 1))
    notes = (("amount", amounts[0]), ("limit", min(named, default="price")))
    return Clause(LIMIT, clause.start, clause.end, (*notes, *(("mark", mark) for mark in marks)))
