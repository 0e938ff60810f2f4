"""The sentences of a mail as one row of words, and the features that describe a place in it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from pbem.reading.language.matching import TALK
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.situation import Situation
from pbem.reading.language.tokens import ADDRESS, COMPANY, MONEY, WORD, Token, number_at
from pbem.reading.language.turn import wishes_of
from pbem.reading.language.vocabulary import (
    ORDER_VERBS,
    classes_of,
    is_known_word,
    meanings,
    members_of,
    one_slip_apart,
)

MARKS = (".", "?", ":", ",")
LARGEST_COUNT = 20
_MOST_TOKENS = 400
_CLOCK = re.compile(r"[0-9]:[0-9]{2}\b")
_TELLING = (*ORDER_VERBS, *members_of("everything", "but", "adds", "option"))
_STEM = 6
"""So many letters of a word count, so that its forms share their weights."""


class Word(NamedTuple):
    text: str
    """A stem or a mark. A company, a number or a name is only its kind."""
    tags: frozenset[str] = frozenset()
    company: str = ""
    number: int | None = None
    is_matched: bool = False
    """Whether its sentence matched a pattern."""


class Passage:
    def __init__(self, sentences: Sequence[Sentence], situation: Situation) -> None:
        self.sentences, self.situation = sentences, situation
        self.words = [word for sentence in sentences for word in _words(sentence, situation)]
        self._around: dict[int, frozenset[str]] = {}

    @cached_property
    def mentions(self) -> dict[str, list[int]]:
        """Where each company is named."""
        found: dict[str, list[int]] = {}
        for at, word in enumerate(self.words):
            if word.company:
                found.setdefault(word.company, []).append(at)
        return found

    @property
    def named(self) -> set[str]:
        """The companies that are surely meant. A word of the language, such as "still", may be no slip for one."""
        return {word.company for word in self.words if word.company and not word.text.startswith("#slip ")}

    @cached_property
    def numbers(self) -> list[tuple[int, int]]:
        return [(at, word.number) for at, word in enumerate(self.words) if word.number is not None]

    def tagged(self, *tags: str) -> list[int]:
        """The places of the words that have any of these tags."""
        return [at for at, word in enumerate(self.words) if not word.tags.isdisjoint(tags)]

    def text(self, at: int) -> str:
        return self.words[at].text if 0 <= at < len(self.words) else "|"

    def bag(self, name: str, places: Iterable[int]) -> set[str]:
        """The words at these places, and their tags."""
        words = [self.words[at] for at in places if 0 <= at < len(self.words)]
        return {f"{name}:{each}" for word in words for each in (word.text, *word.tags)}

    def tags(self, name: str, places: Iterable[int]) -> set[str]:
        return {f"{name}:{tag}" for at in places if 0 <= at < len(self.words) for tag in self.words[at].tags}

    def span(self, at: int, step: int, stops: Sequence[str]) -> range:
        """The places from this one on, in one direction, up to a stop or a company."""
        end = at + step
        while 0 <= end < len(self.words) and self.text(end) not in stops and not self.words[end].company:
            end += step
        return range(at + step, end, step)

    def is_denied(self, at: int) -> bool:
        """Whether the company or amount at this place follows words such as "don't buy" or "Bob sells"."""
        before = frozenset[str]().union(*(self.words[each].tags for each in self.span(at, -1, MARKS)[:5]))
        return "denial" in before and before.isdisjoint(("top", "bottom", "but", "condition"))

    @property
    def leaves_the_draft(self) -> bool:
        """Whether it speaks only of other companies than the turn that was proposed or tried, and does not amend it."""
        is_apart = self.mentions and all(each.company not in self.mentions for each in wishes_of(self.situation.draft))
        return bool(is_apart) and not self.tagged("adds", "swaps", "takes_back", "negation", "ditto", "rest_stands")

    @cached_property
    def all_tags(self) -> set[str]:
        return self.tags("any", range(len(self.words)))

    @cached_property
    def all_words(self) -> set[str]:
        return {"bias", *self.bag("any", range(len(self.words)))}

    @cached_property
    def whole(self) -> frozenset[str]:
        """The features of the passage as a whole."""
        places = range(len(self.words))
        texts = ["|", *(word.text for word in self.words), "|"]
        tagged = [min(word.tags - {"common"}, default=word.text) for word in self.words]
        counts = {"words": len(self.words).bit_length(), "companies": len(self.mentions), "numbers": len(self.numbers)}
        return frozenset(
            {
                *self.all_words,
                *self.bag("first", range(2)),
                *self.bag("last", places[-4:]),
                *(f"pair:{a} {b}" for a, b in (*pairwise(texts), *pairwise(tagged))),
                *(f"{name}={min(count, 6)}" for name, count in counts.items()),
                *(f"typed:{clause.role}" for each in self.sentences for clause in each.commands),
            }
        )

    def near(self, at: int) -> set[str]:
        """The words right beside a place."""
        text = self.text
        features = {"bias", f"pair-:{text(at - 2)} {text(at - 1)}", f"pair+:{text(at + 1)} {text(at + 2)}"}
        features |= {f"across:{text(at - 1)} {text(at + 1)}", f"three-:{text(at - 3)} {text(at - 2)} {text(at - 1)}"}
        for offset in (-3, -2, -1, 0, 1, 2, 3):
            features |= self.bag(f"{offset:+}", [at + offset])
        return features

    def close(self, name: str, places: Iterable[int]) -> set[str]:
        """The words in the clauses of these places, and the verbs nearest to them."""
        wanted = ("clause", "verb", "pair", "-1", "+0", "+1")
        return {f"{name} {each}" for at in places for each in self.around(at) if each.startswith(wanted)}

    def around(self, at: int) -> frozenset[str]:
        """All that bears on the company or the amount at this place."""
        if at not in self._around:
            before, after = self.span(at, -1, ()), self.span(at, 1, ())
            features = self.near(at) | self._nearest_verb(at, -1) | self._nearest_verb(at, 1)
            features |= self.bag("clause-", self.span(at, -1, MARKS)) | self.bag("clause+", self.span(at, 1, MARKS))
            features |= self.bag("before", before[:12]) | self.bag("after", after[:12])
            features |= self.tags("earlier", range(before.stop + 1))
            features |= self.tags("later", range(at + 1, len(self.words)))
            others = [each for places in self.mentions.values() for each in places]
            features.add(f"among:{any(each < at for each in others)} {any(each > at for each in others)}")
            if after.stop < len(self.words):
                features |= self.bag("then another", after[:8])
            self._around[at] = frozenset(features)
        return self._around[at]

    def _nearest_verb(self, at: int, step: int) -> set[str]:
        """The nearest word that says what to do, and what stands between."""
        crossed: set[str] = set()
        for place in range(at + step, -1 if step < 0 else len(self.words), step):
            word = self.words[place]
            if verbs := [tag for tag in word.tags if tag.endswith("_word")]:
                way = "".join(sorted(crossed))
                own = {f"verb{step:+}:{each} {way}" for each in (word.text, *verbs)}
                return own | self.bag(f"at verb{step:+}", range(place - 3, place))
            if word.company or word.text in MARKS:
                crossed.add("#" if word.company else word.text)
        return {f"verb{step:+}:none"}


def passage_of(sentences: Sequence[Sentence], situation: Situation) -> Passage | None:
    """Of all but the talk. None if that is nothing, or too long to guess at."""
    own = [each for each in sentences if not any(clause.role in TALK for clause in each.commands)]
    return Passage(own, situation) if 0 < sum(len(each.tokens) or 1 for each in own) <= _MOST_TOKENS else None


def _words(sentence: Sentence, situation: Situation) -> Iterator[Word]:
    tokens, classes, is_matched = sentence.tokens, sentence.matcher.classes, sentence.clauses is not None
    clauses = sentence.commands if is_matched else sentence.matcher.orders_within()
    how = "typed" if is_matched else "within"
    roles = {at: f"{how} {clause.role}" for clause in clauses for at in range(clause.start, clause.end)}
    at = 0
    while at < len(tokens):
        token, tags = tokens[at], {*classes[at], *([roles[at]] if at in roles else [])}
        if token.gap and at:
            yield Word(next((mark for mark in MARKS if mark in token.gap), ","), is_matched=is_matched)
        number, end = number_at(tokens, at) or (2 if "couple" in tags else None, at + 1)
        company = token.value if token.kind == COMPANY else _described(classes[at : at + 2], situation)
        if any("firm" in each for each in classes[max(at - 3, 0) : at + 4]):  # as in "Bob's company"
            company = company or situation.presided.get(token.text, "")
        if number is not None:
            is_minutes = _CLOCK.match(sentence.text, max(token.start - 2, 0))
            is_small = (number <= LARGEST_COUNT or is_minutes) and token.kind != MONEY
            text = "#amount" if not is_small else "#count" if token.value or number > 1 else token.text
            yield Word(text, frozenset({*tags, f"={number}" if number < 4 else "=more"}), "", number, is_matched)
        elif company or (company := slip_for_company(token, situation)):
            text = "#company" if token.kind == COMPANY else "#slip " + token.text * is_known_word(token.text)
            yield Word(text.strip(), frozenset(tags), company, None, is_matched)
        else:
            yield _plain_word(token, tags, situation)._replace(is_matched=is_matched)
        at = end
    yield Word("?" if "?" in sentence.ending else ":" if ":" in sentence.ending else ".", is_matched=is_matched)


def _plain_word(token: Token, tags: set[str], situation: Situation) -> Word:
    if token.kind == ADDRESS:
        return Word("#address")
    if not tags and situation.is_name(token.text):
        return Word("#name")
    if not tags and token.kind == WORD:
        slip = slip_for(token.text, _TELLING)
        tags = {"unlisted", *(classes_of([slip])[0] if slip else ())}
    return Word(token.text[:_STEM], frozenset(tags))


@lru_cache(maxsize=4096)
def slip_for(word: str, among: tuple[str, ...]) -> str | None:
    """The one among these that an unknown word may be a slip for."""
    if len(word) < 3 or is_known_word(word):
        return None
    return next((each for each in among if len(each) > 2 and one_slip_apart(word, each)), None)


def slip_for_company(token: Token, situation: Situation) -> str:
    listed = meanings("slips").get(token.text)
    if listed in situation.rules.companies:
        return listed
    if token.kind != WORD or len(token.text) < 3 or is_known_word(token.text) or situation.is_name(token.text):
        return ""
    return next((name for word, name in situation.companies.items() if one_slip_apart(token.text, word)), "")


def _described(classes: Sequence[frozenset[str]], situation: Situation) -> str:
    """The company meant by a phrase such as "the cheapest" that ends here, if only one fits."""
    if situation.view is None or (len(classes) > 1 and classes[0] == classes[1]):
        return ""
    board = situation.view.board
    prices = {company: sum(shares) for company, shares in board.shares.items()}
    ways = {"cheapest": (min, prices), "dearest": (max, prices), "pays_most": (max, board.dividends)}
    for name, (pick, figures) in (ways | {"pays_least": (min, board.dividends)}).items():
        if name in classes[0]:
            fitting = [company for company, figure in figures.items() if figure == pick(figures.values())]
            return fitting[0] if len(fitting) == 1 else ""
    return ""
