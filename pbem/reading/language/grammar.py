"""Covers a sentence with clauses: commands, courtesies, the words around them, and what is left unread."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import NamedTuple

from pbem.reading.language.index import Index
from pbem.reading.language.patterns import Found, Match, Slot, parse
from pbem.reading.language.requests import ANY_WORDS, MAY_BE_EMPTY, TALK, read_argument
from pbem.reading.language.tokens import ADDRESS, COMPANY, MONEY, WORD, Token, number_at
from pbem.reading.language.vocabulary import (
    CANONICAL,
    FILES,
    KEYWORDS,
    LANGUAGES,
    NUMBER_WORDS,
    ORDER_WORDS,
    lines_of,
    phrases,
    section_of,
)
from pbem.reading.language.word_classes import is_known_word
from pbem.verbs import VERBS, Argument, Verb, typed_verbs

COURTESY, LEAD, TAIL, HEADING, ITEM, UNREAD, NAME = "courtesy", "lead", "tail", "heading", "item", "unread", "name"
ROLES = (COURTESY, LEAD, TAIL, HEADING, ITEM)
"""The patterns that a file has besides those of the verbs."""
ORDERS = frozenset(name for name, verb in VERBS.items() if verb.argument is Argument.ORDER)
LONGEST = 120
"""A sentence of more tokens is not matched."""

_SIDE_BY_SIDE = (ORDERS - {"PASS"}) | {ITEM, "TRY", "WAIT", "READY"}
_ALSO_SIDE_BY_SIDE = {("TRY", "PASS"), ("YES", "YES"), ("PASS", "PASS")}
_KEYWORD_STARTS = frozenset(keyword.split()[0] for keyword in KEYWORDS)
_LONGEST_ARGUMENT = 12
_MOST_READINGS = 12
# Of two covers, the cheaper is the reading.
_UNREAD_TOKEN, _UNFINISHED, _ACROSS_PUNCTUATION, _NO_BREAK, _UNSURE, _OWN_WORD, _CLAUSE = 10_000, 500, 100, 50, 30, 5, 1


@dataclass(frozen=True, slots=True)
class Setting:
    """What is known of a mail before it is read."""

    companies: Mapping[str, str]
    is_game: Callable[[str], bool] = lambda name: False
    names: frozenset[str] = frozenset()
    """The folded words of the names of the sender and the players."""
    speaks: Callable[[str], bool | None] = lambda language: None
    """Whether the mail is in a language. None where there is no telling."""


class Clause(NamedTuple):
    role: str
    """A verb, one of `ROLES`, `NAME` or `UNREAD`."""
    start: int
    end: int
    found: Found = ()

    def all(self, name: str) -> list[str]:
        return [value for key, value in self.found if key == name]

    def get(self, name: str) -> str:
        return next((value for key, value in reversed(self.found) if key == name), "")

    def has(self, mark: str) -> bool:
        return ("mark", mark) in self.found

    @property
    def meaning(self) -> tuple[str, Found]:
        notes = (note for note in self.found if note[0] not in ("mark", "cost"))
        return self.role, tuple(sorted(notes, key=lambda note: note[0]))

    @property
    def is_command(self) -> bool:
        return self.role in VERBS or self.role in (ITEM, HEADING)


Cover = tuple[Clause, ...]


def patterns_of(language: str) -> Iterator[tuple[str, str]]:
    """Each pattern of a language, after its role."""
    for role in ROLES:
        yield from ((role, line) for line in lines_of(FILES[language].get("sentences", {}).get(role, "")))
    for verb in typed_verbs():
        yield from ((verb.name, line) for line in lines_of(section_of(verb.name, language).get("sentences", "")))


@cache
def _index() -> Index:
    return Index((role, parse(line, code, role)) for code in LANGUAGES for role, line in patterns_of(code))


@dataclass(slots=True)
class Matcher:
    """For one sentence."""

    source: str
    tokens: Sequence[Token]
    setting: Setting
    memo: dict[tuple[int, int], list[Match]] = field(default_factory=dict)
    _clauses: dict[int, list[Clause]] = field(default_factory=dict)
    _fitting: int | None = None

    def typed(self, start: int, end: int) -> str:
        return self.source[self.tokens[start].start : self.tokens[end - 1].end]

    def clauses_at(self, at: int) -> list[Clause]:
        if at not in self._clauses:
            self._clauses[at] = self._find_clauses(at)
        return self._clauses[at]

    def _find_clauses(self, at: int) -> list[Clause]:
        if self._fitting is None:
            self._fitting = _index().fitting(self.tokens)
        patterns = _index().starting(self.tokens[at], self._fitting)
        matches = (Clause(role, at, *match) for role, pattern in patterns for match in pattern.match(self, at))
        clauses = dict.fromkeys(clause for clause in matches if clause.end > at)
        ends = self._names(at, known=True)
        joiners = [end for end in ends if end < len(self.tokens) and self.tokens[end].text in {"&", *phrases("and")}]
        names = [
            Clause(NAME, at, end) for end in (*ends, *(e for j in joiners for e in self._names(j + 1, known=True)))
        ]
        return [*self._keyword_clauses(at), *clauses, *names]

    def fill(self, slot: Slot, at: int) -> list[Match]:
        token = self.tokens[at]
        if slot.name == "company":
            return [(at + 1, (("company", token.value),))] if token.kind == COMPANY else []
        if slot.name == "keyword":
            keyword = self.keyword_at(at)
            return [(keyword[2], ())] if keyword and keyword[0].name == slot.verb else []
        if slot.name == "all":
            return [(at + 1, ())] if ORDER_WORDS.get(token.text) == "ALL" else []
        if slot.name == "argument":
            return self._arguments(VERBS[slot.verb], at, is_sure=False)
        if slot.name in ("name", "any_name"):
            return [(end, ()) for end in self._names(at, known=slot.name == "name")]
        number = number_at(self.tokens, at, slot.language)
        if number is None and slot.name == "count" and token.text in NUMBER_WORDS:  # of another language
            number = int(NUMBER_WORDS[token.text]), at + 1
        if number is None or (slot.name == "count" and (token.kind == MONEY or not 0 < number[0] <= 100)):
            return []
        if slot.name == "amount" and not token.value and number[0] < 10:  # "one" and "un" are seldom money
            return []
        return [(number[1], (("argument" if slot.name == "number" else slot.name, str(number[0])),))]

    def is_name(self, token: Token) -> bool:
        return token.text in self.setting.names or token.text in phrases("given_names")

    def _names(self, at: int, known: bool) -> list[int]:
        """Where a person's name that starts here may end. A word of a language is no name, unless it is a player's."""
        ends: list[int] = []
        for end, token in enumerate(self.tokens[at : at + 3], at + 1):
            is_known = self.is_name(token)
            may_be = (ends or not known) and self.source[token.start].isupper() and not is_known_word(token.text)
            if token.kind != WORD or (ends and token.gap) or not (is_known or may_be):
                break
            ends.append(end)
        return ends

    def keyword_at(self, at: int) -> tuple[Verb, str, int] | None:
        """The verb of the longest keyword that starts here, its language, and where it ends."""
        if self.tokens[at].text not in _KEYWORD_STARTS:
            return None
        for end in range(min(at + 3, len(self.tokens)), at, -1):
            found = KEYWORDS.get(" ".join(token.text for token in self.tokens[at:end]))
            if found and not any(token.gap for token in self.tokens[at + 1 : end]):
                return VERBS[found[0]], found[1], end
        return None

    def _keyword_clauses(self, at: int) -> list[Clause]:
        """A keyword and its argument, which every verb but an order and talk has without a pattern."""
        keyword = self.keyword_at(at)
        if keyword is None or keyword[0].name in ORDERS or keyword[0].name in TALK:
            return []
        verb, language, end = keyword
        typed, kind = self.typed(at, end), verb.argument.name
        marks: Found = (("mark", "keyword"), ("mark", "shouted" if typed.isupper() else "terse"))
        is_foreign = language != CANONICAL and typed.isascii() and self.setting.speaks(language) is False
        is_foreign = is_foreign and not typed.isupper()
        clauses = []
        if kind in MAY_BE_EMPTY:
            clauses.append(Clause(verb.name, at, end, marks + (("mark", "unsure"),) * is_foreign))
        gap = self.tokens[end].gap if end < len(self.tokens) else ""
        if kind in ANY_WORDS and not typed.isupper() and (is_foreign or set(gap) & set(":,")):  # "Name: Ann"
            return clauses
        for stop, found in self._arguments(verb, end, is_sure=typed.isupper()):
            is_everyday = kind in ANY_WORDS and not typed.isupper() and "@" not in self.typed(at, stop)
            clauses.append(Clause(verb.name, at, stop, marks + found + (("mark", "everyday"),) * is_everyday))
        return clauses

    def _arguments(self, verb: Verb, at: int, is_sure: bool) -> list[Match]:
        """`is_sure` says that a command is surely meant, so that everyday words may name a game or a person."""
        kind, count = verb.argument.name, len(self.tokens)
        matches: list[Match] = []
        has_address = any(token.kind == ADDRESS for token in self.tokens[at:])
        for end in range(
            at + 1, min(count, at + (LONGEST if has_address or verb.name in TALK else _LONGEST_ARGUMENT)) + 1
        ):
            opening = self.tokens[at - 1].end if at and '"' in self.tokens[at].gap else self.tokens[at].start
            text = self.source[opening : self.tokens[end - 1].end].lstrip(" :=")
            for arguments in read_argument(verb, text):
                is_own = kind in ANY_WORDS and verb.name not in TALK
                if is_own and not is_sure and not self._may_name(kind, arguments, at, end):
                    continue
                cost = _OWN_WORD * (at - end if verb.name in TALK else end - at)
                cost -= _ACROSS_PUNCTUATION * sum(bool(token.gap) for token in self.tokens[at + 1 : end])
                matches.append((end, (*(("argument", each) for each in arguments), ("cost", str(cost)))))
        return matches

    def _may_name(self, kind: str, arguments: tuple[str, ...], at: int, end: int) -> bool:
        """Unlike "watch out", "name the day" and "call me later"."""
        if kind == "OPTIONAL_GAME":
            return self.setting.is_game(arguments[0])
        if kind == "GAME":
            return self.setting.is_game(arguments[0]) or arguments[0].lower() not in phrases("common") | phrases("game")
        words = [token for token in self.tokens[at:end] if token.kind != ADDRESS and token.text not in phrases("and")]
        if all("@" in each for each in arguments):
            return True
        return (kind == "GUESTS" or len(words) <= 4) and all(
            self.is_name(token)
            or not is_known_word(token.text)
            or (self.source[token.start].isupper() and token is not words[-1])
            for token in words
        )


class _State(NamedTuple):
    last: str = ""
    """The role of the clause before."""
    leads: bool = False
    """Whether a command must follow."""
    follows_command: bool = False


def covers(matcher: Matcher, allows: Callable[[Clause], bool] = lambda clause: True) -> list[Cover]:
    """The cheapest ways to account for every token: one, unless the sentence has several readings."""
    tokens, count = matcher.tokens, len(matcher.tokens)
    if count > LONGEST:
        return [(Clause(UNREAD, 0, count),)]
    breaks = [at for at in range(1, count) if tokens[at].gap or _opens_clause(tokens, at)] + [count]
    best: list[dict[_State, tuple[int, list[Cover]]]] = [{} for _ in range(count + 1)]
    best[0][_State()] = (0, [()])
    for at in range(count):
        if not best[at]:
            continue
        clauses = [clause for clause in matcher.clauses_at(at) if allows(clause)]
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
    whole = ((state, *each) for state, each in best[count].items() if not state.leads or state.follows_command)
    ends = [(cost + _UNFINISHED * state.leads, paths) for state, cost, paths in whole]
    least = min(cost for cost, _ in ends)
    return [_joined(path) for path in _distinct([path for cost, paths in ends if cost == least for path in paths])]


def _opens_clause(tokens: Sequence[Token], at: int) -> bool:
    return tokens[at].text in phrases("opens_clause")


def _cost(clause: Clause, tokens: Sequence[Token]) -> int:
    if clause.role == UNREAD:
        return _UNREAD_TOKEN * (clause.end - clause.start)
    cost = _CLAUSE + _ACROSS_PUNCTUATION * sum(bool(token.gap) for token in tokens[clause.start + 1 : clause.end])
    if clause.is_command and not clause.has("keyword"):
        cost += -1 if clause.has("weak") else 2  # "ok" alone agrees, and is no mere courtesy
    return cost + _UNSURE * clause.has("unsure") + sum(map(int, clause.all("cost")))


def _step(state: _State, clause: Clause, tokens: Sequence[Token]) -> tuple[_State, int] | None:
    """The state after a clause and what that costs, or None if it cannot stand here."""
    role, is_apart = clause.role, not clause.start or bool(tokens[clause.start].gap)
    if role == UNREAD:
        return None if state.leads else (_State(UNREAD), 0)
    if role == TAIL:
        return (_State(role, False, True), 0) if state.follows_command and not state.leads else None
    if role == NAME:  # it signs a sentence; before a command it may say who else wrote that
        is_signature = clause.end == len(tokens) and not state.leads and (is_apart or state.last == COURTESY)
        return (_State(role), 0) if is_signature else None
    if not clause.is_command:
        return _State(role, state.leads or role == LEAD, state.follows_command), 0
    if role == ITEM and clause.get("amount") and not clause.get("company") and state.follows_command:
        return None
    if is_apart or state.last in (LEAD, COURTESY, TAIL):
        return _State(role, False, True), 0
    is_list = state.last in _SIDE_BY_SIDE and role in _SIDE_BY_SIDE and (role != ITEM or bool(clause.get("count")))
    return (_State(role, False, True), _NO_BREAK) if is_list or (state.last, role) in _ALSO_SIDE_BY_SIDE else None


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
