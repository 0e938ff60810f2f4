"""A sentence with its readings, and how a line is cut into sentences."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from pbem.reading.language.covering import covers
from pbem.reading.language.grammar import ITEM, MOVES, NAME, ORDERS, UNREAD, Clause, Cover, Matcher, Setting
from pbem.reading.language.reasons import Misread
from pbem.reading.language.signatures import Place
from pbem.reading.language.tokens import QUOTES, WORD, Token, tidy, tokenize, without_bullet
from pbem.reading.language.vocabulary import ORDER_WORDS, phrases
from pbem.reading.language.wording import Wording
from pbem.reading.limits import OverLimit
from pbem.reading.text import INVISIBLE, fold

_MOST_EFFORT, _EFFORT_OF_A_SENTENCE = 200_000, 15
_LONGEST_SHORT_FORM = 5
_PIECE = re.compile(r"[0-9]+|[^\W\d_]+|\S")
_END = re.compile(rf"[.!?][{re.escape(''.join(sorted(QUOTES)))})]* (?![.!?])")
_LAST_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{1,6}$")
_NUMBERED = re.compile(r"\(?1[.)] ")
_NEXT_NUMBER = re.compile(r" (?=\(?[2-9][.)] [^\W\d])")


@dataclass(slots=True)
class Sentence:
    typed: str
    matcher: Matcher
    ending: str
    """The punctuation after its last token."""
    readings: list[Cover] = field(default_factory=list)
    line: int = 0
    whole_line: str = ""
    """As typed, if the sentence stands on one line."""
    place: Place = "body"
    doubt: Misread | None = None
    """Why its commands are asked about, and not carried out."""
    detail: str = ""
    """For the sentence that tells the doubt."""
    is_letterhead: bool = False

    @property
    def tokens(self) -> Sequence[Token]:
        return self.matcher.tokens

    @property
    def clauses(self) -> Cover:
        return self.readings[0]

    @property
    def commands(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.is_command]

    @property
    def unread(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.role == UNREAD]

    @property
    def is_whole(self) -> bool:
        """Whether it is commands, with nothing unread."""
        return bool(self.commands) and not self.unread

    @property
    def punctuation(self) -> str:
        return "".join(token.gap for token in self.tokens) + self.ending

    @property
    def classes(self) -> list[frozenset[str]]:
        """Those of each token."""
        return self.matcher.classes()

    def wording(self, start: int, end: int) -> Wording:
        return Wording(self.tokens[start:end], self.matcher.setting, self.classes[start:end])

    def has(self, mark: str) -> bool:
        return any(clause.has(mark) for clause in self.clauses)

    def with_tokens(self, tokens: Sequence[Token], doubt: Misread, detail: str = "") -> "Sentence":
        """A guess at what was meant. It still needs a cover."""
        old = self.matcher
        matcher = old if tokens is old.tokens else Matcher(old.source, tokens, old.setting)
        return replace(self, matcher=matcher, doubt=doubt, detail=detail)

    def cover(self, allows: Callable[[Clause], bool] = lambda clause: True) -> None:
        """Beside unread words, a terse clause such as "wait" or "oil up" is more likely part of them."""

        def clauses_at(at: int) -> list[Clause]:
            return [clause for clause in self.matcher.clauses_at(at) if allows(clause) and self.is_plausible(clause)]

        is_short = all(t.text in ORDER_WORDS or t.kind != WORD for t in self.tokens) and not self.punctuation.strip(".")
        if is_short and 0 < len(self.tokens) <= _LONGEST_SHORT_FORM and (short_form := _short_form(tuple(self.tokens))):
            self.readings = [(short_form,) if allows(short_form) else (Clause(UNREAD, 0, len(self.tokens)),)]
            return
        self.readings = covers(self.tokens, clauses_at)
        if self.unread and any(map(self._is_terse, self.commands)):
            self.readings = covers(self.tokens, lambda at: [c for c in clauses_at(at) if not self._is_terse(c)])

    def _is_terse(self, clause: Clause) -> bool:
        if clause.role == ITEM:
            return not clause.get("count") or not any(each.end <= clause.start for each in self.commands)
        is_asked_for = any(c.start == clause.end and c.has("polite") and not c.has("signs") for c in self.clauses)
        if clause.role in MOVES and clause.start == 0 and is_asked_for:  # "tech up please, …"
            return False
        return clause.has("terse") and (clause.role, clause.start) != ("YES", 0)

    def is_plausible(self, clause: Clause) -> bool:
        """Bare amounts are offers only if they fall, unlike most phone numbers and dates."""
        if clause.role == NAME:  # "Bob:" says who wrote what follows
            return ":" not in self.ending
        if clause.has("numbering"):  # "Two, buy 2 oil."
            return clause.start == 0 and len(self.tokens) > 1 and bool(self.tokens[1].gap)
        if clause.has("entry"):  # "Sell: none"
            return any(":" in token.gap for token in self.tokens[clause.start + 1 : clause.end])
        if clause.has("label"):  # "Step 2: buy 2 oil"
            return clause.end < len(self.tokens) and bool(self.tokens[clause.end].gap)
        if clause.role != ITEM:
            return "?" in self.ending or not clause.has("asked")
        amounts = [int(amount) for amount in clause.all("amount")]
        is_in_words = (
            not clause.get("company") and not self.tokens[clause.end - 1].value and clause.end - clause.start < 2
        )
        return amounts == sorted(amounts, reverse=True) and not is_in_words


@lru_cache(maxsize=512)
def _short_form(tokens: tuple[Token, ...]) -> Clause | None:
    """One order as the manual writes it has no other reading, so the search for a cover is spared."""
    found = Matcher(" ".join(token.text for token in tokens), tokens, Setting({})).clauses_at(0)
    whole = [each for each in found if each.end == len(tokens) and each.role in ORDERS]
    is_plain = len({each.meaning for each in whole}) == 1 and not any(each.get("mark") for each in whole)
    return whole[0] if is_plain else None


@dataclass(slots=True)
class SentenceReader:
    """For one mail. Raises `OverLimit` when it has more words than one mail is worth."""

    setting: Setting
    _effort: int = 0

    def sentence(self, typed: str, line: int = 0, place: Place = "body") -> Sentence:
        source = without_bullet(tidy(typed)) or tidy(typed)
        self._effort += len(_PIECE.findall(source)) + _EFFORT_OF_A_SENTENCE
        if self._effort > _MOST_EFFORT:
            raise OverLimit(Misread.TOO_MUCH_TEXT, _MOST_EFFORT)
        tokens, ending = tokenize(source, self.setting.companies)
        sentence = Sentence(typed, Matcher(source, tokens, self.setting), ending, line=line, place=place)
        sentence.cover()
        return sentence

    def sentences(self, text: str, line: int = 0, place: Place = "body") -> list[Sentence]:
        read = [self.sentence(typed, line, place) for typed in split(text)]
        if any(each.unread for each in read) and INVISIBLE.search(text):  # then they may stand for spaces
            spaced = self.sentences(INVISIBLE.sub(" ", text), line, place)
            return spaced if all(each.is_whole for each in spaced) else read
        return read

    def is_commands(self, text: str) -> bool:
        read = self.sentences(text)
        return any(each.commands for each in read) and not any(each.unread or each.has("weak") for each in read)


def split(text: str) -> list[str]:
    """A full stop after a list number, an initial or a listed abbreviation ends no sentence."""
    text = " ".join(text.split())
    if _NUMBERED.match(text) and len(items := _NEXT_NUMBER.split(text)) > 1:
        return [sentence for item in items for sentence in split(item)]
    sentences, start, bullet = [], 0, len(text) - len(without_bullet(text))
    for end in _END.finditer(text, bullet):
        word = _LAST_WORD.search(text, max(0, end.start() - 7), end.start())
        is_short = word and ((len(word[0]) == 1 and word[0].isupper()) or fold(word[0]) in phrases("abbreviations"))
        if end[0] != ". " or not is_short:
            sentences.append(text[start : end.end() - 1])
            start = end.end()
    return [*sentences, text[start:]] if text[start:] else sentences
