"""Finds what a mail asks about. An answer changes nothing, so it may rest on a guess."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.reading.commands import Question
from pbem.reading.language.guesses.likeliest import kind_of, turn_or_nothing
from pbem.reading.language.guesses.passage import Passage, passage_of
from pbem.reading.language.sentences import Sentence, line_of
from pbem.reading.language.situation import Situation

_TOPICS = ("STATUS ", "RULES ")
_TO_TRY = 0.2


def question_of(kind: str, passage: Passage) -> Question | None:
    """None for a look-up with no topic, such as STATUS alone."""
    names = frozenset(token.text for each in passage.sentences for token in each.tokens) & passage.situation.names
    asking = [each for each in passage.sentences if each.clauses is None] or passage.sentences
    companies = tuple(each for each in passage.mentions if each in passage.named)
    question = Question(kind, line_of(asking), companies, names | {"bot" for _ in passage.tagged("bot")})
    if kind != "TRY":
        return question if kind == "OTHER" or kind.startswith(_TOPICS) else None
    if orders := turn_or_nothing(Passage(passage.sentences, replace(passage.situation, waiting=(), draft=())), _TO_TRY):
        return replace(question, orders=tuple(orders))
    return replace(question, topic="STATUS PRICE" if passage.mentions else "STATUS ORDERS")


def typed_question(matched: Sequence[Sentence], situation: Situation) -> Question | None:
    """The topic of a matched look-up: as its pattern names it, or else as guessed from its words."""
    for sentence in matched:
        for clause in (each for each in sentence.commands if each.role in ("STATUS", "RULES", "HELP")):
            passage = Passage([sentence], situation)
            if clause.get("topic"):
                return question_of(f"{clause.role} {clause.get('topic')}", passage)
            if clause.end - clause.start > 2 and (kind := kind_of(passage)).startswith(_TOPICS):
                return question_of(kind, passage)
    return None


def question_beside(unread: Sequence[Sentence], situation: Situation) -> Question | None:
    """One that stands beside commands."""
    passage = passage_of([each for each in unread if "?" in each.ending], situation)
    return question_of(kind, passage) if passage and (kind := kind_of(passage)).startswith(_TOPICS) else None
