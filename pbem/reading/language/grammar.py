"""Finds the clauses that start at each token: commands, courtesies and the words around them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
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
from pbem.reading.language.word_classes import classes_of, is_known_word, likely_languages, own_words
from pbem.reading.text import plain
from pbem.verbs import VERBS, Argument, Verb, typed_verbs

COURTESY, LEAD, TAIL, HEADING, ITEM, UNREAD, NAME = "courtesy", "lead", "tail", "heading", "item", "unread", "name"
LIMIT = "limit"
"""Words that were not matched, but give a price for the trade before them."""
ROLES = (COURTESY, LEAD, TAIL, HEADING, ITEM)
"""The patterns that a file has besides those of the verbs."""
ORDERS = frozenset(name for name, verb in VERBS.items() if verb.argument is Argument.ORDER)
TRADES, MOVES = ("BUY", "SELL"), ("RAISE", "LOWER")
NAME_PEOPLE = frozenset(name for name, verb in VERBS.items() if verb.argument in (Argument.GUESTS, Argument.PLAYER))
LONGEST = 120
"""A sentence of more tokens is not matched."""

ACROSS_PUNCTUATION = 100
"""What it costs a clause to run over a comma or the like. Of two covers, the cheaper is the reading."""

_KEYWORD_STARTS = frozenset(keyword.split()[0] for keyword in KEYWORDS)
_LONGEST_ARGUMENT = 12
_OWN_WORD = 5


@dataclass(frozen=True, slots=True)
class Setting:
    """What is known of a mail before it is read."""

    companies: Mapping[str, str]
    is_game: Callable[[str], bool] = lambda name: False
    names: frozenset[str] = frozenset()
    """The folded words of the names of the sender and the players."""
    speaks: Callable[[str], bool | None] = lambda language: None
    """Whether the mail is in a language. None where there is no telling."""

    def is_name(self, word: str) -> bool:
        return word in self.names or word in phrases("given_names")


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

    def estimated(self, chance: float, is_sure: bool) -> "Clause":
        """Its sentence will be listed as unread, so that it never runs at once."""
        marks = (("mark", mark) for mark in ("skips", "estimated", *["unsure"] * (not is_sure)))
        return self._replace(found=(*self.found, *marks, ("chance", f"{chance:.2f}")))

    def overlaps(self, other: "Clause") -> bool:
        return self.start < other.end and other.start < self.end

    @property
    def meaning(self) -> tuple[str, Found]:
        notes = (note for note in self.found if note[0] not in ("mark", "cost", "chance"))
        return self.role, tuple(sorted(notes, key=lambda note: note[0]))

    @property
    def is_command(self) -> bool:
        return self.role in VERBS or self.role in (ITEM, HEADING, LIMIT)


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
    _languages: list[str] | None = None
    _classes: list[frozenset[str]] | None = None

    def typed(self, start: int, end: int) -> str:
        return self.source[self.tokens[start].start : self.tokens[end - 1].end]

    def languages(self) -> list[str]:
        """Those that the sentence may be in."""
        if self._languages is None:
            self._languages = likely_languages([token.text for token in self.tokens])
        return self._languages

    def classes(self) -> list[frozenset[str]]:
        if self._classes is None:
            self._classes = classes_of(self.tokens, self.languages())
        return self._classes

    def clauses_at(self, at: int) -> list[Clause]:
        if at not in self._clauses:
            self._clauses[at] = self._find_clauses(at)
        return self._clauses[at]

    def commands_from(self, starts: range | None = None) -> list[Clause]:
        """Every command that starts at one of these tokens, or at any."""
        starts = range(len(self.tokens)) if starts is None else starts
        return [clause for at in starts for clause in self.clauses_at(at) if clause.is_command]

    def may_be_whole(self) -> bool:
        """Whether clauses lead from the first token to the last. This look is much quicker than a cover."""
        ends = {0}
        for at in range(len(self.tokens)):
            if at in ends:
                ends.update(clause.end for clause in self.clauses_at(at))
        return len(self.tokens) in ends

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
        if slot.name == "year":
            return [(number[1], ())]
        if slot.name == "amount" and not token.value and number[0] < 10:  # "one" and "un" are seldom money
            return []
        return [(number[1], (("argument" if slot.name == "number" else slot.name, str(number[0])),))]

    def is_name(self, token: Token) -> bool:
        return self.setting.is_name(token.text)

    def _names(self, at: int, known: bool) -> list[int]:
        """Where a person's name that starts here may end. A word of a language is no name, unless it is a player's."""
        ends: list[int] = []
        for end, token in enumerate(self.tokens[at : at + 3], at + 1):
            is_known = self.is_name(token)
            may_be = (ends or not known) and token.has_capital and not is_known_word(token.text)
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
            is_false_friend = is_foreign and any(typed.lower() in own_words(c) for c in LANGUAGES if c != language)
            clauses.append(Clause(verb.name, at, end, marks + (("mark", "unsure"),) * is_false_friend))
        gap = self.tokens[end].gap if end < len(self.tokens) else ""
        if kind in ANY_WORDS and not typed.isupper() and (is_foreign or set(gap) & set(":,")):  # "Name: Ann"
            return clauses
        stands_out = not (self.source.isupper() and at and not self.tokens[at].gap)  # unlike "PUT MY NAME AS DOT"
        for stop, found in self._arguments(verb, end, is_sure=typed.isupper() and stands_out):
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
                if kind == "ZONE" and not is_sure and text.islower() and len(text) < 4 and is_known_word(text):
                    continue  # "et" and "la" are zones too
                is_own = kind in ANY_WORDS and verb.name not in TALK
                if is_own and not is_sure and not self._may_name(kind, arguments, at, end):
                    continue
                known = sum(is_known_word(t.text) and t.text not in self.setting.names for t in self.tokens[at:end])
                cost = _OWN_WORD * (at - end if verb.name in TALK else known)  # "thanks" is no part of a name
                cost -= ACROSS_PUNCTUATION * sum(bool(token.gap) for token in self.tokens[at + 1 : end])
                matches.append((end, (*(("argument", each) for each in arguments), ("cost", str(cost)))))
        return matches

    def _may_name(self, kind: str, arguments: tuple[str, ...], at: int, end: int) -> bool:
        """Unlike "watch out", "join the club", "name the day" and "call me later"."""
        if kind == "OPTIONAL_GAME":
            return self.setting.is_game(arguments[0])
        if kind == "GAME":
            is_mere_word = any(plain(arguments[0]) in phrases(key) for key in ("common", "pronoun", "game"))
            is_phrase = " " in self.typed(at, end) and not any(t.text in phrases("game") for t in self.tokens[at:end])
            return self.setting.is_game(arguments[0]) or not (is_mere_word or is_phrase)
        words = [token for token in self.tokens[at:end] if token.kind != ADDRESS]
        words = [token for token in words if kind != "GUESTS" or token.text not in phrases("and")]
        if all("@" in each for each in arguments):
            return True
        may_be_titles = [] if self.source.isupper() else words[:-1]  # as in "Big Al"
        return (kind == "GUESTS" or len(words) <= 4) and all(
            self.is_name(token) or not is_known_word(token.text) or (token.has_capital and token in may_be_titles)
            for token in words
        )
