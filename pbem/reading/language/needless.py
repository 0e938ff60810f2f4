"""Clauses that match a pattern, and are no command in the light of the rest of their mail."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from pbem.reading.commands import Said
from pbem.reading.language.grammar import COURTESY, ITEM, MOVES, ORDERS, TRADES, UNREAD, Clause
from pbem.reading.language.layout import Piece, commands_of, sentences_of
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.vocabulary import phrases
from pbem.verbs import VERBS, Reach, verb_of


def drop_idle_commands(pieces: Sequence[Piece]) -> None:
    """Beside other commands, "ok" agrees to nothing, "New York" is no game and "1952" is no offer."""
    firm = {c.get("verb") or c.role for c in commands_of(pieces) if not c.has("weak") and not _is_bare_amount(c)}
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
    sentences = sentences_of(pieces)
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


def drop_needless_clauses(pieces: Sequence[Piece]) -> None:
    """Those that only lead up to an order, or say it again."""
    commands = commands_of(pieces)
    moved = {c.get("company") for c in commands if c.role in MOVES and not c.has("no_direction")}
    verbs = {clause.role for clause in commands}
    following = {id(one): other for one, other in pairwise(commands)}

    def recast(clause: Clause) -> Clause:
        after = following.get(id(clause))
        names_the_card = clause.has("no_direction") and clause.get("company") in moved  # "my oil card: lower oil"
        plays_only_cards = clause.has("no_trades") and bool(moved) and verbs.isdisjoint((*TRADES, ITEM))
        is_topic = clause is commands[0] and clause.meaning == (ITEM, (("company", clause.get("company")),))
        if names_the_card or plays_only_cards or (is_topic and after and after.has("refers")):  # "Oil: sell the lot"
            return Clause(COURTESY, clause.start, clause.end)
        return clause

    for sentence in sentences_of(pieces):
        if sentence.commands and (clauses := tuple(map(recast, sentence.clauses))) != sentence.clauses:
            sentence.readings = [clauses]


def drop_emphasis(pieces: Sequence[Piece]) -> None:
    """Beside orders in a person's own words, "go ahead" only stresses them, and is left unread.

    A yes still agrees to our question where it has a line to itself, is in capitals, or goes on with "and".
    """
    sentences = sentences_of(pieces)
    clauses = [clause for sentence in sentences for clause in sentence.clauses]
    is_canonical = all(sentence.matcher.keyword_at(c.start) for sentence in sentences for c in sentence.commands)
    is_canonical = is_canonical and all(c.role != UNREAD and (c.role != "YES" or c.has("keyword")) for c in clauses)
    adds = any(one.role == "YES" and other.has("and") for one, other in pairwise(clauses))
    if is_canonical or adds or not any(clause.role in ORDERS for clause in clauses):
        return
    for sentence in (each for each in sentences if not (len(each.tokens) == 1 and each.typed == each.whole_line)):
        if any(clause.role == "YES" and not clause.has("shouted") for clause in sentence.clauses):
            unread = (Clause(UNREAD, c.start, c.end) if c.role == "YES" else c for c in sentence.clauses)
            sentence.readings = [tuple(unread)]
