"""A command that a sentence holds or hints at, among other words. It is only ever offered."""

from pbem.reading.language.estimates.requests import PLAIN
from pbem.reading.language.grammar import ORDERS, Clause
from pbem.reading.language.reasons import Misread
from pbem.reading.language.requests import MAY_BE_EMPTY, TALK
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.tokens import QUOTES
from pbem.reading.language.word_classes import hinted_verbs
from pbem.verbs import VERBS

_LONGEST_REQUEST = 30
_OFFERED = frozenset(VERBS) - {*ORDERS, *TALK, *PLAIN}
"""The others are estimated, or need no guess."""


def request_within(sentence: Sentence) -> Sentence | None:
    """For a mail that has no other command."""
    tokens = sentence.tokens
    if len(tokens) > _LONGEST_REQUEST or sentence.doubt or not QUOTES.isdisjoint(sentence.punctuation):
        return None
    matched = [each for each in sentence.matcher.commands_from() if _stands_out(each, sentence)]
    found = sorted(matched, key=lambda each: each.start - each.end)
    if not sentence.wording(0, len(tokens)).has("negation condition aside"):
        hinted = (verb for verb in hinted_verbs(tokens) if VERBS[verb].argument.name in MAY_BE_EMPTY)
        found += [Clause(verb, 0, len(tokens)) for verb in hinted]
    clause = next((each for each in found if each.role in _OFFERED), None)
    if clause is None:
        return None
    mended = sentence.with_tokens(tokens, Misread.NOT_SURE)
    mended.readings = [(clause,)]
    return mended


def _stands_out(clause: Clause, sentence: Sentence) -> bool:
    is_denied = sentence.wording(max(0, clause.start - 3), clause.start).has("negation condition")
    return clause.end - clause.start > 2 and not (is_denied or any(map(clause.has, ("everyday", "terse", "weak"))))
