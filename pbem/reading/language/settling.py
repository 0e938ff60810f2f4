"""Settles what each sentence is, in the light of the others and with every aid for its unread words."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from pbem.reading.commands import Said
from pbem.reading.language import faults, guesses
from pbem.reading.language.grammar import COURTESY, ITEM, ORDERS, Clause
from pbem.reading.language.layout import Piece
from pbem.reading.language.letterheads import is_letterhead
from pbem.reading.language.loose import loosely_read, with_limits
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.slips import respelt
from pbem.reading.language.tokens import COMPANY, NUMBER
from pbem.reading.language.vocabulary import phrases
from pbem.verbs import VERBS, Reach, verb_of

_MOST_SEARCHED = 8


def settled(pieces: list[Piece]) -> list[Piece]:
    _drop_idle_commands(pieces)
    has_commands = bool(_commands(pieces))
    result: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Sentence) and piece.unread:
            before = result[-1] if result else None
            trade = before.commands[-1] if isinstance(before, Sentence) and before.commands else None
            piece = _mended(piece, trade if trade and trade.role in ("BUY", "SELL", ITEM) else None, has_commands)
        result.append(piece)
    if not _commands(result):
        _find_request(result)
    _drop_idle_commands(result)
    _drop_named_cards(result)
    return result


def _commands(pieces: Sequence[Piece]) -> list[Clause]:
    return [clause for piece in pieces if isinstance(piece, Sentence) for clause in piece.commands]


def _drop_idle_commands(pieces: Sequence[Piece]) -> None:
    """Beside other commands, "ok" agrees to nothing, "New York" is no game and "1952" is no offer."""
    firm = {c.get("verb") or c.role for c in _commands(pieces) if not c.has("weak") and not _is_bare_amount(c)}
    firm |= {verb_of(piece.command).name for piece in pieces if isinstance(piece, Said)}
    is_play = not firm.isdisjoint({*ORDERS, "YES", "STATUS"})

    mid_prose = _mid_prose(pieces)

    def allows(sentence: Sentence, clause: Clause) -> bool:
        if clause.has("everyday"):
            return sentence.place == "body" and not (is_play and VERBS[clause.role].reach is Reach.ENTRY)
        if (
            id(sentence) in mid_prose
            and clause.role in VERBS
            and clause.role not in ORDERS
            and len(sentence.tokens) == 1
        ):
            return False
        if _is_bare_amount(clause):
            return not firm or "BID" in firm
        return not (clause.has("weak") and firm - {clause.role})

    for sentence in pieces:
        if isinstance(sentence, Sentence) and not all(allows(sentence, clause) for clause in sentence.commands):
            sentence.cover(partial(allows, sentence))


def _mid_prose(pieces: Sequence[Piece]) -> set[int]:
    """The `id` of each line such as "rules" that only goes on with unread ones, in text that was wrapped narrowly."""
    sentences = [piece for piece in pieces if isinstance(piece, Sentence)]
    found = set()
    for at, (last, this) in enumerate(pairwise(sentences)):
        if (
            not last.commands
            and set(last.ending) <= set(",;")
            and this.line == last.line + 1
            and this.typed[0].islower()
        ):
            others = (*sentences[max(0, at - 1) : at], *sentences[at + 2 : at + 3])
            is_open = bool(last.unread) and last.tokens[-1].text in phrases("dangling") | phrases("filler")
            if is_open or sum(bool(each.unread) and abs(each.line - this.line) <= 2 for each in (last, *others)) > 1:
                found.add(id(this))
    return found


def _is_bare_amount(clause: Clause) -> bool:
    return clause.role == ITEM and not clause.get("company")


def _drop_named_cards(pieces: Sequence[Piece]) -> None:
    """ "I play my oil card" says nothing more beside "lower oil"."""
    moved = {c.get("company") for c in _commands(pieces) if c.role in ("RAISE", "LOWER") and not c.has("no_direction")}
    for sentence in pieces:
        if isinstance(sentence, Sentence) and sentence.has("no_direction"):
            is_idle = [clause.has("no_direction") and clause.get("company") in moved for clause in sentence.clauses]
            pairs = zip(sentence.clauses, is_idle, strict=True)
            sentence.readings = [tuple(Clause(COURTESY, c.start, c.end) if idle else c for c, idle in pairs)]


def _mended(sentence: Sentence, trade: Clause | None, has_commands: bool) -> Piece:
    """With the likely meaning of its unread words, or as a problem if they are a command gone wrong."""
    if is_letterhead(sentence):
        sentence.cover(lambda clause: not clause.is_command)
        return sentence
    if found := respelt(sentence) or faults.bad_argument(sentence):
        return found
    if not sentence.commands and not (limited := with_limits(sentence, trade)).unread:
        return limited
    sentence = with_limits(loosely_read(sentence) or sentence, trade)
    broken = next((clause for clause in sentence.unread if faults.looks_like_order(sentence, clause)), None)
    is_alone = not sentence.commands and not has_commands
    if (broken or is_alone or _names_shares(sentence)) and (mended := guesses.order_within(sentence)):
        return mended
    return faults.bad_order(sentence, broken) if broken else sentence


def _names_shares(sentence: Sentence) -> bool:
    """Whether unread words hold a count before a company."""
    pairs = (pair for clause in sentence.unread for pair in pairwise(sentence.tokens[clause.start : clause.end]))
    return any(first.kind == NUMBER and second.kind == COMPANY for first, second in pairs)


def _find_request(pieces: list[Piece]) -> None:
    """In a mail with no command, the one that a sentence is surest to ask for."""
    sentences = [(at, piece) for at, piece in enumerate(pieces) if isinstance(piece, Sentence) and piece.unread]
    found = [
        (at, mended) for at, sentence in sentences[:_MOST_SEARCHED] if (mended := guesses.request_within(sentence))
    ]
    if found and not any(isinstance(piece, Said) for piece in pieces):
        at, pieces[at] = min(found, key=lambda each: each[1].doubt is not None)
