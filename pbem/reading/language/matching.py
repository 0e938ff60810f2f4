"""Matches a sentence whole, as a row of clauses: commands, courtesies and the words around them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pbem.reading.language.arguments import read_argument
from pbem.reading.language.patterns import Choice, Found, Mark, Match, Node, Series, Slot, parse
from pbem.reading.language.situation import Situation
from pbem.reading.language.tokens import ADDRESS, COMPANY, MONEY, WORD, number_at, tokenize
from pbem.reading.language.vocabulary import (
    CANONICAL,
    FILES,
    KEYWORDS,
    LANGUAGES,
    classes_of,
    is_common_word,
    is_known_word,
    keywords_of,
    lines_of,
    phrases,
    section_of,
    written,
)
from pbem.reading.text import any_of, plain
from pbem.verbs import OWN_WORDS, VERBS, Argument, Reach, Verb, typed_verbs

ORDERS = frozenset(name for name, verb in VERBS.items() if verb.argument is Argument.ORDER)
TALK = frozenset(name for name, verb in VERBS.items() if verb.argument in (Argument.TEXT, Argument.PLAYER_AND_TEXT))
AMENDMENTS = frozenset({"drop", "flip", "recount", "swap", "unlimit"})
MAKE_A_GAME = ("NEW", "REMATCH", "PRACTICE")
LONGEST = 120
"""A sentence of more tokens is not matched."""

_LONGEST_ARGUMENT = 12
_LEAST_AMOUNT = 10
"""A smaller number is a count of shares, or an option."""
_REPORTED = re.compile(rf"^([A-ZÀ-Ý]\w+) {any_of(written('that'))}(?: |(?<=['’]))")
"""As in "dis à Bob que je suis en retard"."""
_UNSURE = (("mark", "unsure"),)
_FOLLOWS = {
    # What the sentence held last, and the kinds of clause that may come next. "." is its end.
    "": "command courtesy name lead and else .",
    "courtesy": "command courtesy name lead and else .",
    "name": "command courtesy name lead and .",
    "lead": "command lead",
    "and": "command lead item courtesy name",
    "else": "command item",
    "command": "command courtesy name lead and else tail item .",
    "own words": "command courtesy lead and tail .",
    "item": "command courtesy name lead and else item .",
    "tail": "command courtesy name lead and else tail .",
}


class Clause(NamedTuple):
    role: str
    """A verb, or a key under `[sentences]`."""
    pattern: str
    start: int
    end: int
    found: Found

    def all(self, name: str) -> list[str]:
        return [value for key, value in self.found if key == name]

    def get(self, name: str) -> str:
        return next((value for key, value in reversed(self.found) if key == name), "")

    def has(self, mark: str) -> bool:
        return ("mark", mark) in self.found

    @property
    def is_command(self) -> bool:
        return self.role in VERBS or self.role in AMENDMENTS or self.role in ("item", "option")

    @property
    def changes_something(self) -> bool:
        return self.is_command and not (self.role in VERBS and VERBS[self.role].reach is Reach.NOTHING)


def patterns_of(language: str) -> Iterator[tuple[str, str]]:
    """Each pattern of a language, after its role. A keyword with its argument needs no pattern in the file."""
    for role, text in FILES[language].get("sentences", {}).items():
        yield from ((role, line) for line in lines_of(text))
    for verb in typed_verbs():
        yield from ((verb.name, line) for line in lines_of(section_of(verb.name, language).get("sentences", "")))
        if language == CANONICAL and verb.name not in ORDERS:
            kind = verb.argument.name
            argument = "" if kind == "NONE" else "[{argument}]" if kind.startswith("OPTIONAL") else "{argument}"
            yield verb.name, f"{{keyword}} {argument} {{+keyword}}"
    if language == CANONICAL:
        yield "name", "{name}"


@cache
def _parsed() -> list[tuple[str, Node]]:
    """Each pattern ends by noting its role and its text."""
    written = ((language, role, line) for language in LANGUAGES for role, line in patterns_of(language))
    return [(role, Series([parse(line, code, role), Mark(((role, line),))])) for code, role, line in written]


@cache
def _patterns(only_orders: bool = False) -> Choice:
    return Choice([pattern for role, pattern in _parsed() if role in ORDERS or not only_orders])


class Matcher:
    """For one sentence."""

    def __init__(self, text: str, situation: Situation) -> None:
        self.text, self.situation = text, situation
        self.tokens, self.ending = tokenize(text, situation.companies)
        self.holds = {each for token in self.tokens for each in (token.text, token.kind)}
        self.classes = classes_of([token.text for token in self.tokens])
        self.memo: dict[tuple[int, int], list[Match]] = {}

    def typed(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def clauses_at(self, at: int) -> list[Clause]:
        matches = _patterns().match(self, at)
        return [Clause(*found[-1], at, end, found[:-1]) for end, found in matches if end > at]

    def orders_within(self) -> Iterator[Clause]:
        """The longest orders that stand anywhere in the sentence. They only help a guess."""
        figures = [at for at, token in enumerate(self.tokens[:LONGEST]) if token.value]
        at = 0
        while at <= max(figures, default=-1):
            is_near = any(0 <= each - at <= 6 for each in figures)
            matches = _patterns(only_orders=True).match(self, at) if is_near else []
            end, found = max(matches, key=lambda each: each[0], default=(at, ()))
            if end > at:
                yield Clause(*found[-1], at, end, found[:-1])
            at = max(end, at + 1)

    def whole(self) -> tuple[Clause, ...] | None:
        """The one reading of the whole sentence. None if it has none, or two."""
        readings = [each for each in self.readings() if _has_its_game(each)]
        readings = [each for each in readings if not any(clause.has("soft") for clause in each)] or readings
        if len({_meaning(reading) for reading in readings}) != 1:
            return None
        reading = min(readings, key=lambda each: sum(clause.has("unsure") for clause in each))
        punctuation = "".join(token.gap for token in self.tokens) + self.ending
        commands = [clause for clause in reading if clause.is_command]
        only_looks = commands and not any(clause.changes_something for clause in commands)
        if "?" in punctuation and not (only_looks or any(clause.has("request") for clause in reading)):
            return None
        return None if ".." in punctuation and commands and not only_looks else reading

    def readings(self) -> list[tuple[Clause, ...]]:
        """The best rows of clauses: those that run over least punctuation, and then have the fewest clauses."""
        size = len(self.tokens)
        best: dict[tuple[int, str], _Best] = {(0, ""): _Best((0, 0), [()])} if size <= LONGEST else {}
        for at in range(size):
            rows = {last: best.pop((at, last)) for last in _FOLLOWS if (at, last) in best}
            for clause in self.clauses_at(at) if rows else ():
                for last, row in rows.items():
                    if self._may_follow(last, clause):
                        _keep_better(best, (clause.end, _kind(clause)), self._longer(row, clause))
        ended: dict[tuple[int, str], _Best] = {}
        for (_, last), row in best.items():
            if "." in _FOLLOWS[last]:
                _keep_better(ended, (size, ""), row)
        return ended[size, ""].readings if ended else []

    def _may_follow(self, last: str, clause: Clause) -> bool:
        kind = "command" if _kind(clause) == "own words" else _kind(clause)
        is_run_on = kind == "item" and last not in ("and", "else") and not self.tokens[clause.start].gap
        is_stray_number = clause.role == "option" and last not in ("", "courtesy", "name", "lead")
        return kind in _FOLLOWS[last].split() and not (is_run_on or is_stray_number)

    def _longer(self, row: "_Best", clause: Clause) -> "_Best":
        crossed = sum(bool(token.gap) for token in self.tokens[clause.start + 1 : clause.end])
        cost = row.cost[0] + (0 if clause.role in TALK else crossed + clause.has("lobby")), row.cost[1] + 1
        return _Best(cost, [(*reading, clause) for reading in row.readings])

    def fill(self, slot: Slot, at: int) -> list[Match]:
        token = self.tokens[at]
        if slot.name == "company":
            return [(at + 1, (("company", token.value),))] if token.kind == COMPANY else []
        if slot.name == "argument":
            return self._arguments(VERBS[slot.verb], at)
        if slot.name in ("name", "any_name"):
            return [(end, ()) for end in self._name_ends(at, must_be_known=slot.name == "name")]
        number, is_bid = number_at(self.tokens, at, slot.language), KEYWORDS.get(self.tokens[0].text) == "BID"
        is_bid = is_bid and not any(each.kind == COMPANY for each in self.tokens)
        if number is None or (slot.name == "amount" and number[0] < _LEAST_AMOUNT and not is_bid):
            return []
        if slot.name == "count" and (token.kind == MONEY or not 0 < number[0] <= 100):
            return []
        return [(number[1], (("argument" if slot.name == "number" else slot.name, str(number[0])),))]

    def _name_ends(self, at: int, must_be_known: bool) -> list[int]:
        """Where a person's name that starts here may end. A known one may be followed by any surname."""
        ends: list[int] = []
        for end, token in enumerate(self.tokens[at : at + 3], at + 1):
            may_be = (ends or not must_be_known) and self.text[token.start].isupper() and not is_known_word(token.text)
            if token.kind != WORD or (ends and token.gap) or not (may_be or self.situation.is_name(token.text)):
                break
            ends.append(end)
        return ends

    def _arguments(self, verb: Verb, at: int) -> list[Match]:
        size = len(self.tokens)
        if verb.name in TALK:
            text = _REPORTED.sub(r"\1: ", self.text[self.tokens[at].start :])
            is_to_all = verb.argument is Argument.TEXT and plain(self.typed(0, at + 1)) not in KEYWORDS
            is_to_all = is_to_all and not (at == 1 and is_common_word(self.tokens[at].text))  # as in "say I sell"
            has_listener = verb.argument is not Argument.TEXT and self._name_ends(at, must_be_known=False)
            has_figure = any(each.value.isdigit() for each in self.tokens[at:])  # it may be a sealed order
            return [(size, (("argument", text), *_UNSURE))] if (is_to_all or has_listener) and not has_figure else []
        has_address = any(token.kind == ADDRESS for token in self.tokens[at:])
        matches: list[Match] = []
        for end in range(at + 1, size + 1 if has_address else min(size, at + _LONGEST_ARGUMENT) + 1):
            for arguments in read_argument(verb, self.typed(at, end)):
                marks = self._trust(verb, arguments, at, end)
                if marks is not None:
                    matches.append((end, (*(("argument", each) for each in arguments), *marks)))
        return matches

    def _trust(self, verb: Verb, arguments: Sequence[str], at: int, end: int) -> Found | None:
        """Almost any words would fit as a name. So they count only if they are known, or follow a keyword.

        Gives the marks for this argument, or None if it is none.
        """
        kind, situation, typed = verb.argument.name.removeprefix("OPTIONAL_"), self.situation, self.typed(at, end)
        if verb.argument not in OWN_WORDS and kind not in ("GAME", "PLAYER"):
            return ()
        names = [each for each in arguments if "@" not in each]
        words = [word for each in names for word in (plain(each).split() if kind != "GAME" else [plain(each)])]
        if situation.is_game(arguments[0]) if kind == "GAME" else kind != "NAME" and all(map(situation.is_name, words)):
            return ()
        keyword = self._keyword_before(verb, at)
        is_plain = len(words) <= 4 and not any(is_common_word(it) and not situation.is_name(it) for it in words)
        is_optional = verb.argument.name.startswith("OPTIONAL")
        if is_optional and self.typed(at, at + 1).isupper() and is_known_word(self.tokens[at].text):
            return None  # as in STATUS SHARES
        if keyword.isupper() and (is_plain or not typed.isupper()):
            return ()
        if is_optional or not (is_plain or (keyword and typed.istitle())):
            return None
        if kind == "GAME":
            says_game = not phrases("game").isdisjoint(plain(typed).split())
            looks_right = not self.ending and (typed == arguments[0] or says_game)
        else:
            looks_right = typed.istitle() and not any(map(is_known_word, words))
        if keyword and looks_right and is_plain and not self.tokens[at].gap:
            return ()
        is_no_guest = kind == "GUESTS" and not keyword and any(each.islower() for each in names)
        return None if (keyword and kind == "GAME") or is_no_guest else _UNSURE

    def _keyword_before(self, verb: Verb, at: int) -> str:
        """As typed, if the words before this place end in one."""
        for start in range(max(at - 2, 0), at):
            typed = self.typed(start, at)
            is_apart = start == 0 or self.tokens[start].gap or typed.isupper() != self.text.isupper()
            if is_apart and plain(typed) in keywords_of(verb.name, None):
                return typed
        return ""


class _Best(NamedTuple):
    cost: tuple[int, int]
    readings: list[tuple[Clause, ...]]


def _keep_better(best: dict[tuple[int, str], _Best], place: tuple[int, str], new: _Best) -> None:
    old = best.get(place)
    if old is None or new.cost < old.cost:
        best[place] = new
    elif new.cost == old.cost:
        different = {_meaning(reading, with_marks=True): reading for reading in (*new.readings, *old.readings)}
        best[place] = _Best(old.cost, list(different.values())[:8])


def _has_its_game(reading: Sequence[Clause]) -> bool:
    """Words such as "with Bob" are a command only in a sentence that makes a game."""
    makes_game = any(clause.role in MAKE_A_GAME and not clause.has("lobby") for clause in reading)
    return makes_game or not any(clause.has("lobby") for clause in reading)


def _kind(clause: Clause) -> str:
    if clause.role in VERBS and VERBS[clause.role].argument in OWN_WORDS:
        return "own words"
    return "command" if clause.is_command and clause.role != "item" else clause.role


def _meaning(reading: Sequence[Clause], with_marks: bool = False) -> tuple[tuple[str, Found], ...]:
    second_yeses = [clause for clause in reading if clause.role == "YES"][1:]
    meant = (it for it in reading if with_marks or it.role == "else" or (it.is_command and it not in second_yeses))
    return tuple(
        (clause.role, tuple(sorted((it for it in clause.found if with_marks or it[0] != "mark"), key=lambda it: it[0])))
        for clause in meant
    )
