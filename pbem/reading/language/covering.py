"""Covers a sentence with clauses and unread passages. The cheapest cover is its reading."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from pbem.reading.language.grammar import (
    ACROSS_PUNCTUATION,
    COURTESY,
    HEADING,
    ITEM,
    LEAD,
    LONGEST,
    NAME,
    NAME_PEOPLE,
    ORDERS,
    TAIL,
    UNREAD,
    Clause,
    Cover,
)
from pbem.reading.language.tokens import Token
from pbem.reading.language.vocabulary import phrases
from pbem.verbs import VERBS

_SIDE_BY_SIDE = (ORDERS - {"PASS"}) | {ITEM, "TRY", "WAIT", "READY"}
_ALSO_SIDE_BY_SIDE = {("TRY", "PASS"), ("YES", "YES"), ("PASS", "PASS")}
_REQUESTS = frozenset(VERBS) - ORDERS
_BEFORE_AMOUNTS = ("", COURTESY, HEADING)
_MOST_READINGS = 12
_UNREAD_TOKEN, _UNFINISHED, _NO_BREAK, _UNSURE, _CLAUSE = 10_000, 500, 50, 30, 1


class _State(NamedTuple):
    last: str = ""
    """The role of the clause before."""
    leads: bool = False
    """Whether a command must follow."""
    follows_command: bool = False
    may_end: bool = True
    """After a command, "and" shows that more was to come. Any other lead is there just a word."""


def covers(tokens: Sequence[Token], clauses_at: Callable[[int], list[Clause]]) -> list[Cover]:
    """The cheapest ways to account for every token: one, unless the sentence has several readings.

    An unread passage starts and ends at punctuation or at a word that opens a clause.
    """
    count = len(tokens)
    if count > LONGEST:
        return [(Clause(UNREAD, 0, count),)]
    breaks = [at for at in range(1, count) if _is_break(tokens[at])] + [count]
    best: list[dict[_State, tuple[int, list[Cover]]]] = [{} for _ in range(count + 1)]
    best[0][_State()] = (0, [()])
    for at in range(count):
        if not best[at]:
            continue
        clauses = clauses_at(at)
        if at == 0 or at in breaks:
            clauses.append(Clause(UNREAD, at, next(end for end in breaks if end > at)))
        for clause in clauses:
            own_cost = _cost(clause, tokens)
            for state, (cost, paths) in best[at].items():
                step = _step(state, clause, tokens)
                if step is None:
                    continue
                total, longer = cost + own_cost + step[1], [(*path, clause) for path in paths]
                known = best[clause.end].get(step[0])
                if known is None or total < known[0]:
                    best[clause.end][step[0]] = (total, longer)
                elif total == known[0]:
                    best[clause.end][step[0]] = (total, _distinct(known[1] + longer))
    whole = ((state, *each) for state, each in best[count].items() if state.may_end)
    ends = [(cost + _UNFINISHED * state.leads, paths) for state, cost, paths in whole]
    least = min(cost for cost, _ in ends)
    return [_joined(path) for path in _distinct([path for cost, paths in ends if cost == least for path in paths])]


def _is_break(token: Token) -> bool:
    return bool(token.gap) or token.text in phrases("opens_clause")


def _cost(clause: Clause, tokens: Sequence[Token]) -> int:
    if clause.role == UNREAD:
        return _UNREAD_TOKEN * (clause.end - clause.start)
    cost = _CLAUSE + ACROSS_PUNCTUATION * sum(bool(token.gap) for token in tokens[clause.start + 1 : clause.end])
    if clause.is_command and not clause.has("keyword"):
        cost += -1 if clause.has("weak") and clause.role == "YES" else 2  # "ok" alone agrees, and is no mere courtesy
    cost += _UNFINISHED * (clause.role == HEADING and clause.start > 0 and clause.end == len(tokens))
    cost += _UNFINISHED * (clause.role == ITEM and not clause.get("company") and clause.end < len(tokens))
    return cost + _UNSURE * clause.has("unsure") + sum(map(int, clause.all("cost")))


def _step(state: _State, clause: Clause, tokens: Sequence[Token]) -> tuple[_State, int] | None:
    """The state after a clause and what that costs, or None if it cannot stand here."""
    role, is_apart = clause.role, not clause.start or bool(tokens[clause.start].gap)
    if state.last == NAME and role != COURTESY:  # a name signs; before a command it may say who else wrote that
        return None
    if role == UNREAD:
        is_cut_off = state.last == COURTESY and not state.follows_command and not _is_break(tokens[clause.start])
        return None if state.leads or is_cut_off else (_State(UNREAD), 0)
    if role == TAIL:
        return (_State(role, False, True), 0) if state.follows_command and not state.leads else None
    if clause.has("between") and state.last not in (*ORDERS, ITEM):
        return None
    if clause.has("apart") and not is_apart and state.last not in (LEAD, COURTESY):
        return None
    if role == NAME and state.last in NAME_PEOPLE:  # in "INVITE Bob, Will" it is one more of them
        return None
    if role == NAME:
        return (_State(role), 0) if not state.leads and (is_apart or state.last == COURTESY) else None
    if role == COURTESY and state.last == NAME:
        return (_State(NAME), 0) if clause.has("signs") else None
    if (
        role == COURTESY
        and not is_apart
        and (state.last == UNREAD or (state.last in _REQUESTS and not _is_polite(clause)))
    ):
        return None  # "no moves" is not NO and a heading
    if not clause.is_command:
        may_end = state.may_end if role != LEAD else state.follows_command and (clause.has("and") or clause.has("else"))
        return _State(role, state.leads or role == LEAD, state.follows_command, may_end), 0
    if role == ITEM and clause.get("amount") and not clause.get("company") and state.last not in _BEFORE_AMOUNTS:
        return None
    if role == state.last == "BID" and not clause.get("place") and all(t.value for t in tokens[clause.start - 1 :][:2]):
        return None  # "I offer 160, 100 in the auction" is one bid
    if is_apart or state.last in (LEAD, COURTESY, TAIL) or (state.last == UNREAD and role in ORDERS):
        return _State(role, False, True), 0
    is_list = state.last in _SIDE_BY_SIDE and role in _SIDE_BY_SIDE and (role != ITEM or bool(clause.get("count")))
    return (_State(role, False, True), _NO_BREAK) if is_list or (state.last, role) in _ALSO_SIDE_BY_SIDE else None


def _is_polite(clause: Clause) -> bool:
    return clause.has("polite") or clause.has("signs")


def _distinct(paths: list[Cover]) -> list[Cover]:
    """One path for each meaning."""
    kept: dict[object, Cover] = {}
    for path in paths:
        meanings = (clause.meaning for clause in path if clause.is_command)
        kept.setdefault(tuple(each for each, _ in groupby(meanings)), path)
    return list(kept.values())[:_MOST_READINGS]


def _joined(path: Cover) -> Cover:
    """With one clause for each run of unread ones."""
    clauses: list[Clause] = []
    for clause in path:
        if clauses and clause.role == clauses[-1].role == UNREAD:
            clause = Clause(UNREAD, clauses.pop().start, clause.end)
        clauses.append(clause)
    return tuple(clauses)
