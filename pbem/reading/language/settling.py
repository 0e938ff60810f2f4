"""Settles what each sentence is, in the light of the others and with every aid for its unread words."""

from collections.abc import Sequence

from pbem.reading.language import faults, guesses
from pbem.reading.language.estimates.orders import place_likely_orders
from pbem.reading.language.estimates.requests import place_likely_request
from pbem.reading.language.grammar import Clause
from pbem.reading.language.layout import Piece, commands_of, sentences_of
from pbem.reading.language.letterheads import is_letterhead
from pbem.reading.language.needless import drop_emphasis, drop_idle_commands, drop_needless_clauses
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.slips import respelt
from pbem.reading.language.tokens import WORD
from pbem.reading.language.vocabulary import ORDER_VERBS

_MOST_SEARCHED = 8


def settled(pieces: list[Piece]) -> list[Piece]:
    pieces = mended(pieces)
    place_likely_orders(sentences_of(pieces))
    if is_undecided(pieces) and not place_likely_request(sentences_of(pieces)):
        _offer_request(pieces)
    commands = commands_of(pieces)
    is_estimated = any(clause.has("estimated") for clause in commands)
    pieces = [
        _with_fault(each, bool(commands), is_estimated) if isinstance(each, Sentence) else each for each in pieces
    ]
    drop_idle_commands(pieces)
    drop_needless_clauses(pieces)
    drop_emphasis(pieces)
    return pieces


def mended(pieces: list[Piece]) -> list[Piece]:
    """As far as it goes without estimates: slips are put right, and a command that went wrong is a problem."""
    drop_idle_commands(pieces)
    return [_mended(each) if isinstance(each, Sentence) and each.unread else each for each in pieces]


def is_undecided(pieces: Sequence[Piece]) -> bool:
    """Whether there are unread words, and no command but such as "ok", which may be mere talk."""
    has_unread = any(each.unread for each in sentences_of(pieces))
    is_said = any(not isinstance(piece, Sentence | str) for piece in pieces)
    is_open = all(clause.has("weak") or _is_offered(clause) for clause in commands_of(pieces))
    return has_unread and is_open and not is_said


def _is_offered(clause: Clause) -> bool:
    return clause.has("unsure") and (clause.has("estimated") or clause.role == "PASS")


def _mended(sentence: Sentence) -> Piece:
    if is_letterhead(sentence):
        sentence.cover(lambda clause: not clause.is_command)
        sentence.is_letterhead = True
        return sentence
    return respelt(sentence) or faults.bad_argument(sentence) or faults.garbled_order(sentence) or sentence


def _with_fault(sentence: Sentence, has_commands: bool, is_estimated: bool) -> Piece:
    """Beside commands, only what opens like an order is taken for a broken one. The rest is weighed."""
    for clause in () if sentence.is_letterhead or sentence.has("estimated") else sentence.unread:
        tokens = sentence.tokens[clause.start : clause.end]
        words_an_estimate = is_estimated and all(token.kind == WORD for token in tokens)  # "Oil is dead. Sell all."
        is_suspect = not has_commands or (tokens[0].text in ORDER_VERBS and not words_an_estimate)
        if is_suspect and faults.looks_like_order(sentence, clause):
            return faults.bad_order(sentence, clause)
    return sentence


def _offer_request(pieces: list[Piece]) -> None:
    for at, piece in enumerate(pieces[:_MOST_SEARCHED]):
        if isinstance(piece, Sentence) and piece.unread and (found := guesses.request_within(piece)):
            pieces[at] = found
            return
