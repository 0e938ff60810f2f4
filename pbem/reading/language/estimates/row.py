"""The words of a mail in one row, each in the form under which it has a weight."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from pbem.reading.language.grammar import HEADING, ITEM, LONGEST, NAME, ORDERS, UNREAD, Clause
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.tokens import ADDRESS, COMPANY, MONEY, NUMBER, WORD, Token, number_at
from pbem.reading.language.vocabulary import phrases

_STEM = 6
_SIZES = ((10, "#few"), (40, "#dozens"), (600, "#hundreds"), (3000, "#price"))


class Word(NamedTuple):
    sentence: Sentence
    at: int
    end: int
    """A number may be several tokens."""
    form: str
    classes: frozenset[str]
    gap: str
    """What parts it from the word before: nothing, a comma for any punctuation, or a full stop for a new sentence."""
    number: int | None
    firm: Clause | None
    """The command that holds it, if no estimate may replace that."""

    @property
    def token(self) -> Token:
        return self.sentence.tokens[self.at]

    @property
    def company(self) -> str:
        return self.token.value if self.token.kind == COMPANY else ""

    @property
    def read_as(self) -> str:
        return self.firm.role if self.firm else ""


def row_of(sentences: Sequence[Sentence]) -> list[Word]:
    """Empty if the patterns left nothing to estimate. One shaky command alone, such as "2 steel", is asked about."""
    firm = _firm_commands(sentences)
    shaky = sum(not (c in each or c.has("weak")) for s, each in zip(sentences, firm, strict=True) for c in s.commands)
    if (shaky < 2 and not any(each.unread for each in sentences)) or not any(map(_has_more, sentences, firm)):
        return []
    return [word for sentence, each in zip(sentences, firm, strict=True) for word in words_of(sentence, each)]


def _has_more(sentence: Sentence, firm: list[Clause]) -> bool:
    """Whether it names a company or a number, and is not all firm commands. Most small talk names neither."""
    is_open = bool(sentence.unread) or len(firm) < len(sentence.commands)
    return is_open and any(t.kind in (COMPANY, NUMBER, MONEY) and t.text not in phrases("one") for t in sentence.tokens)


def _firm_commands(sentences: Sequence[Sentence]) -> list[list[Clause]]:
    """For each sentence."""
    clauses = [(at, c) for at, each in enumerate(sentences) for c in each.clauses if c.is_command or c.role == UNREAD]
    firm: list[list[Clause]] = [[] for _ in sentences]
    before = ""
    for place, (at, clause) in enumerate(clauses):
        after = clauses[place + 1][1].role if place + 1 < len(clauses) else ""
        is_firm = _is_firm(clause, sentences[at], before, after)
        firm[at] += [clause] * is_firm
        before = clause.role if is_firm else UNREAD
    return firm


def _is_firm(clause: Clause, sentence: Sentence, before: str, after: str) -> bool:
    """`before` and `after` are the roles of its neighbours. A command before it that is not firm counts as unread."""
    if clause.role == ITEM:
        return before in (*ORDERS, HEADING, ITEM) or (sentence.is_whole and sentence.has("polite") and after != HEADING)
    if clause.role == HEADING:
        return after == ITEM
    if clause.role == "BID" and before == UNREAD and (clause.get("place") not in ("", "1") or sentence.unread):
        is_whole_bid = clause.get("place") in ("", "1") and sentence.tokens[clause.start].kind == WORD
        return is_whole_bid and not clause.has("weak")  # unlike the end of "I give 300, then 200 for the auction"
    return clause.is_command and not clause.has("weak") and not (clause.has("unsure") and clause.role in ORDERS)


def words_of(sentence: Sentence, firm: Collection[Clause] = ()) -> Iterator[Word]:
    held = {at: clause for clause in firm for at in range(clause.start, clause.end)}
    end = 0
    for at, (token, classes) in enumerate(zip(sentence.tokens, sentence.classes, strict=True)):
        if at < end:
            continue
        number, end = _longest_number(sentence, at) if token.kind in (NUMBER, MONEY) else (None, at + 1)
        form = _form(token, number, not classes and sentence.matcher.is_name(token))
        gap = "." if not at else "," if token.gap else ""
        yield Word(sentence, at, end, form, classes or _kind(token, form), gap, number, held.get(at))


def _longest_number(sentence: Sentence, at: int) -> tuple[int | None, int]:
    """Its value and its end, in whichever of the sentence's languages reads furthest."""
    numbers = (number_at(sentence.tokens, at, language) for language in sentence.matcher.languages())
    return max(filter(None, numbers), key=lambda each: each[1], default=(None, at + 1))


def forms_of(words: Sequence[Word]) -> list[str]:
    """With a comma for any punctuation between them."""
    return [form for at, word in enumerate(words) for form in (*[","] * bool(at and word.gap), word.form)]


def is_open(word: Word) -> bool:
    """Whether an estimate may take it."""
    sentence = word.sentence
    return not (word.firm or sentence.is_letterhead) and len(sentence.tokens) <= LONGEST


def _form(token: Token, number: int | None, is_name: bool) -> str:
    if number is not None and token.text not in phrases("one"):
        return next((form for below, form in _SIZES if number < below), "#thousands")
    if token.kind in (COMPANY, ADDRESS):
        return token.kind
    return f"#{NAME}" if is_name else token.text[:_STEM]


def _kind(token: Token, form: str) -> frozenset[str]:
    """The class of a word that no list holds."""
    if token.kind != WORD or form[0] == "#":
        return frozenset({form if form[0] == "#" else token.kind})
    return frozenset({"#capital" if token.has_capital else "#other"})
