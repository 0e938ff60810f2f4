"""The first release's reader of lines, over the reader of sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.reading.commands import Command, Entry, NotAllowed, Problem, Request, Said, Script
from pbem.reading.language import script, slips, vocabulary
from pbem.reading.language.grammar import ORDERS, Setting
from pbem.reading.language.notices import by_wording
from pbem.reading.language.requests import MAY_BE_EMPTY, TALK
from pbem.reading.language.sentences import SentenceReader
from pbem.reading.language.signatures import Line, Place, unsigned
from pbem.reading.language.talk import find_talk
from pbem.reading.language.tokens import COMPANY, Token, tidy, tokenize, without_bullet
from pbem.reading.language.vocabulary import KEYWORDS, NUMBER_WORDS, ORDER_WORDS, company_words, phrases
from pbem.reading.language.word_classes import classes_of, hints, trade_verb
from pbem.verbs import VERBS, Reach

__all__ = ["Line", "Place", "by_wording", "unsigned", "without_bullet"]

BARE_COMMANDS = frozenset(name for name, verb in VERBS.items() if verb.topic and verb.argument.name in MAY_BE_EMPTY)
TRADE_VERBS = ORDERS - {"PASS"}
VAGUE = phrases("quantity")

_COMPANIES = company_words(DEFAULT_RULES.companies)
_KINDS = {"filler": "filler", "polite": "polite", "and": "break", "at_time": "price"}


class Word(NamedTuple):
    kind: str
    """verb, number, company, ALL, MAX, MIN, filler, polite, break, price, times, or other"""
    value: str
    text: str


BREAK = Word("break", "", ";")


@dataclass(frozen=True, slots=True)
class Phrase:
    """A line that starts with the verb of a command."""

    verb: str
    rest: str
    shouted: bool
    labelled: bool


@dataclass(slots=True)
class LineReader:
    companies: dict[str, str]
    is_game: Callable[[str], bool]
    _known: dict[str, list[Entry]] = field(default_factory=dict)
    _effort: int = 0

    def words(self, line: str) -> list[Word]:
        return lex(line, self.companies)

    def read(self, line: str) -> list[Entry]:
        """What is wrong under the rules of a game is left to `read_script`."""
        rules = DEFAULT_RULES.model_copy(
            update={
                "companies": tuple(dict.fromkeys(self.companies.values())),
                "auction": DEFAULT_RULES.auction.model_copy(update={"minimum": 0}),
            }
        )
        return read_script([line], self, rules, wrapped=False, most=len(line)).entries

    read_closely = read


def read_script(text: Sequence[str], reader: LineReader, rules: Rules, *, wrapped: bool, most: int) -> Script:
    return script.read_script(text, Setting(reader.companies, reader.is_game), rules, wrapped=wrapped, most=most)


def meanings(section: str) -> dict[str, str]:
    moved = {"orders": ORDER_WORDS, "commands": vocabulary.COMMAND_WORDS, "hints": hints()}
    return dict(moved.get(section) or vocabulary.meanings(section))


def is_whole(entries: list[Entry]) -> bool:
    return bool(entries) and all(isinstance(entry, Said) for entry in entries)


def may_matter(line: str, companies: dict[str, str]) -> bool:
    return bool(LineReader(companies, lambda name: True).read(line))


def lex(line: str, companies: dict[str, str]) -> list[Word]:
    return _words(*tokenize(without_bullet(tidy(line)), companies))


def _words(tokens: Sequence[Token], ending: str = "") -> list[Word]:
    words = [word for token in tokens for word in (*_marks(token.gap), _word(token))]
    return [*words, *_marks(ending)]


def _marks(gap: str) -> list[Word]:
    return [Word("break" if mark in ",;.!/-" else "filler" if mark in ":=()" else "other", "", mark) for mark in gap]


def _word(token: Token) -> Word:
    text = token.text
    name = ORDER_WORDS.get(text) or KEYWORDS.get(text, ("",))[0]
    if token.kind == COMPANY:
        return Word("company", token.value, text)
    if token.value or text in NUMBER_WORDS:
        return Word("number", token.value or NUMBER_WORDS[text], text)
    if name in ORDERS or name in BARE_COMMANDS:
        return Word("verb", name, text)
    if text in ORDER_WORDS:
        return Word(name, "", text)
    kind = next((kind for key, kind in reversed(_KINDS.items()) if text in phrases(key) and text != "a"), "other")
    return Word({"x": "times", "a": "filler", "then": "break"}.get(text, kind), "", text)


def _line(words: Sequence[Word]) -> str:
    return " ".join(word.value.lower() or (word.kind if word.kind.isupper() else word.text) for word in words)


def _read(words: Sequence[Word], companies: dict[str, str] = _COMPANIES) -> Script:
    named = company_words(tuple(word.value for word in words if word.kind == "company"))
    return Script(LineReader(companies | named, lambda name: False).read(_line(words)))


def parse(words: Sequence[Word]) -> list[Command] | None:
    return _read(words).commands or None


def clauses(words: Sequence[Word]) -> list[list[Word]]:
    """Cut before each verb, without breaks and courtesies at either end."""
    cuts = [0, *(at for at, word in enumerate(words) if at and word.kind == "verb"), len(words)]
    parts = []
    for start, end in pairwise(cuts):
        solid = [at for at in range(start, end) if words[at].kind not in ("break", "polite")]
        parts += [list(words[solid[0] : solid[-1] + 1])] if solid else []
    return parts


def parse_clause(clause: Sequence[Word]) -> Command | None:
    commands = parse(clause) or []
    return commands[0] if len(commands) == 1 else None


def mend(words: Sequence[Word]) -> list[Command] | None:
    return _read(words).corrected() or None


def is_harmless(word: Word) -> bool:
    tokens = tokenize(word.text, {})[0]
    is_plain = word.kind == "other" and bool(tokens) and all("common" in each for each in classes_of(tokens))
    return is_plain or word.kind in ("filler", "polite", "break", "price")


def respell(words: Sequence[Word], companies: dict[str, str]) -> list[Word]:
    sentence = SentenceReader(Setting(companies)).sentence(" ".join(word.text for word in words))
    mended = slips.respelt(sentence) if sentence.unread else None
    if mended is None:
        return list(words)
    typed = {token.start: token.text for token in sentence.tokens}
    return [w for t in mended.tokens for w in (*_marks(t.gap), _word(t)._replace(text=typed[t.start]))]


def with_order_words(words: Sequence[Word]) -> list[Word]:
    sentence = SentenceReader(Setting(_COMPANIES)).sentence(" ".join(word.text for word in words))
    verbs: dict[str, str] = {}
    for clause in (each for each in sentence.commands if each.role in TRADE_VERBS):
        tokens = sentence.tokens[clause.start : clause.end]
        before = [t for at, t in enumerate(tokens) if all(_word(each).kind == "other" for each in tokens[: at + 1])]
        verbs |= {token.text: clause.role for token in before[-1:] if trade_verb(token.text) in (None, clause.role)}
    return [Word("verb", verbs[word.text], word.text) if word.text in verbs else word for word in words]


def names_shares(words: Sequence[Word]) -> bool:
    kinds = " ".join(word.kind for word in words if word.kind not in ("filler", "times"))
    return "number company" in kinds or "ALL company" in kinds


def _only_request(words: Sequence[Word]) -> Request | None:
    command = parse_clause(words)
    return command if isinstance(command, Request) else None


def eager_yes(words: Sequence[Word]) -> Request | None:
    return Request("YES") if _only_request(words) == Request("YES") else None


def question(words: Sequence[Word]) -> Request | None:
    request = _only_request(words) if words and words[-1].text == "?" else None
    return request if request and VERBS[request.verb].reach is Reach.NOTHING else None


def diagnose(line: str, words: Sequence[Word], companies: dict[str, str]) -> Problem | None:
    """None if the line is talk or is understood."""
    problems = Script(LineReader(companies, lambda name: False).read(line)).problems
    return next((problem for problem in problems if not isinstance(problem, NotAllowed)), None)


def loosely_worded(line: str, words: Sequence[Word]) -> Problem | None:
    return diagnose(line, words, _COMPANIES) if names_shares(words) else None


def misspelt_request(line: str) -> Problem | None:
    problem = diagnose(line, (), _COMPANIES)
    return problem if problem and problem.fix and isinstance(problem.fix[0], Request) else None


def wordy_request(line: str, words: Sequence[Word]) -> Problem | None:
    return diagnose(line, words, _COMPANIES) if any(word.value in BARE_COMMANDS for word in words) else None


def split_verb(line: str) -> Phrase | None:
    matcher = SentenceReader(Setting({})).sentence(line).matcher
    start = next((at for at, token in enumerate(matcher.tokens) if token.text not in phrases("polite")), None)
    keyword = None if start is None else matcher.keyword_at(start)
    if start is None or keyword is None or keyword[0].name in ORDERS:
        return None
    rest = matcher.source[matcher.tokens[keyword[2] - 1].end :].lstrip("*_ ")
    return Phrase(keyword[0].name, rest.lstrip(" :="), matcher.typed(start, keyword[2]).isupper(), rest[:1] == ":")


def _typed(phrase: Phrase) -> str:
    return f"{phrase.verb if phrase.shouted else phrase.verb.lower()}{':' * phrase.labelled} {phrase.rest}"


def read_talk(phrase: Phrase) -> Request | None:
    talk = find_talk(_typed(phrase), Setting({}))
    return talk.request if talk else None


def read_request(line: str, phrase: Phrase, is_game: Callable[[str], bool]) -> Request | Problem | None:
    """None if the line is talk, or a command without an argument."""
    entry = next(iter(LineReader(_COMPANIES, is_game).read(_typed(phrase))), None)
    if not isinstance(entry, Said):
        return entry and type(entry)(line, entry.reason, entry.detail, entry.fix, entry.choices)
    command = entry.command
    return command if isinstance(command, Request) and command.args and command.verb not in TALK else None
