"""The runs of words that no pattern matched, and where each stands among the commands of its mail."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from pbem.reading.language.estimates.features import ending_of
from pbem.reading.language.estimates.row import Word, words_of
from pbem.reading.language.grammar import LIMIT, NAME, UNREAD, Clause
from pbem.reading.language.layout import Piece, commands_of
from pbem.reading.language.letterheads import may_be_signature
from pbem.reading.language.sentences import Sentence

_TOPICS = frozenset({"#other", "#capital", "small_talk", "banter"})


@dataclass(frozen=True, slots=True)
class Position:
    """Where a sentence stands among the commands."""

    verbs: frozenset[str]
    """Those of the mail's commands."""
    companies: frozenset[str]
    is_after: bool = False
    """Whether a command stands somewhere above it."""
    is_just_before: bool = False
    is_last: bool = False
    is_signed: bool = False
    """Whether a name or a sign-off stands between it and the last command."""


def positions(pieces: Sequence[Piece]) -> dict[int, tuple[Sentence, Position]]:
    """By its place, each sentence that was not matched whole."""
    clauses = commands_of(pieces)
    verbs = frozenset(clause.get("verb") or clause.role for clause in clauses)
    position = Position(verbs, frozenset(company for clause in clauses for company in clause.all("company")))
    found = {}
    for at, (sentence, following) in enumerate(pairwise((*pieces, None))):
        if not isinstance(sentence, Sentence):
            continue
        position = replace(position, is_signed=position.is_signed or sentence.place == "closing")
        if sentence.unread or sentence.has("skips"):
            is_just_before = isinstance(following, Sentence) and bool(following.commands)
            found[at] = sentence, replace(position, is_just_before=is_just_before, is_last=following is None)
        for clause in sentence.clauses:
            if clause.is_command:
                position = replace(position, is_after=True, is_signed=False)
            elif clause.role == NAME or clause.has("signs") or (position.is_after and _is_name(sentence)):
                position = replace(position, is_signed=True)
    return found


def _is_name(sentence: Sentence) -> bool:
    is_short = len(sentence.tokens) <= 3 and not sentence.commands
    return is_short and may_be_signature(sentence, sentence.wording(0, 3), is_signed=False)


class Passage:
    """An unread clause, or an estimated one."""

    def __init__(self, words: list[Word], clause: Clause, position: Position) -> None:
        self.words, self.clause, self.sentence = words, clause, words[0].sentence
        commands, tokens = self.sentence.commands, self.sentence.tokens
        self.position = replace(position, is_after=position.is_after or any(c.end <= clause.start for c in commands))
        self.is_last = clause.end == len(tokens)
        self.ending = ending_of(self.sentence) + "$" if self.is_last else tokens[clause.end].gap[:1]
        """The punctuation after it, and `$` at the end of the sentence."""
        self.classes = [_classes(word, position) for word in words]
        self.held = frozenset().union(*self.classes, ["?"] * ("?" in self.ending))
        self.topics = sum(not _TOPICS.isdisjoint(each) for each in self.classes)
        """How many words have a subject of their own."""
        following = next((each for each in self.sentence.clauses if each.start == clause.end), None)
        self.runs_into = None if self.ending else following
        """The clause that follows with no punctuation between."""
        self.may_word_a_limit = any(each.role == LIMIT for each in commands)
        self.leads_on = any(c.start >= clause.end for c in commands) or (position.is_just_before and self.is_last)

    def has(self, names: str) -> bool:
        """Whether any word is of any of these classes."""
        return not self.held.isdisjoint(names.split())


def passages_of(sentence: Sentence, position: Position) -> Iterator[Passage]:
    clause_at = {at: clause for clause in sentence.clauses for at in range(clause.start, clause.end)}
    for clause, run in groupby(words_of(sentence), lambda word: clause_at[word.at]):
        if clause.role == UNREAD or clause.has("estimated"):
            yield Passage(list(run), clause, position)


def _classes(word: Word, position: Position) -> frozenset[str]:
    if word.company:
        return frozenset({"company", "same_company" if word.company in position.companies else "other_company"})
    return word.classes
