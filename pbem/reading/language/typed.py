"""What the matched sentences of a mail come to, beside the orders that wait."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbem.engine.orders import Bid, Influence, Order, Pass
from pbem.reading.commands import Command, Request, Said
from pbem.reading.language.amending import is_mere_remark
from pbem.reading.language.matching import ORDERS, Clause
from pbem.reading.language.meaning import Clash, Meaning
from pbem.reading.language.reasons import Misread
from pbem.reading.language.sentences import Sentence, line_of
from pbem.reading.language.situation import Situation
from pbem.reading.language.turn import drops_something, is_part_of, merged, sales_first, wishes_of, would_fail
from pbem.reading.language.vocabulary import KEYWORDS
from pbem.verbs import VERBS, Topic, verb_of

_TRY = Request("TRY")


@dataclass(frozen=True, slots=True)
class Typed:
    said: list[Said]
    doubt: Misread | None = None
    """Why these commands are only proposed."""
    turns: tuple[tuple[Order, ...], ...] = ()
    """The turns to choose from, where an amendment has more than one meaning."""
    alone: tuple[Order, ...] = ()
    """The new orders without the waiting ones, where the two were merged."""

    @property
    def commands(self) -> list[Command]:
        return [each.command for each in self.said]


def orders_among(commands: Sequence[Command]) -> list[Order]:
    return [each for each in commands if not isinstance(each, Request)]


def as_commands(turn: Sequence[Order], waiting: Sequence[Order]) -> list[Command]:
    """What makes this the whole turn. Orders replace only their own kind, so a kind that goes needs a CANCEL."""
    kinds_kept = {isinstance(each, Bid) for each in turn}
    kinds_lost = {isinstance(each, Bid) for each in waiting if each != Pass()} - kinds_kept
    return [Request("CANCEL"), *turn] if kinds_lost else list(turn)


def read_typed(sentences: Sequence[Sentence], situation: Situation, *, has_other_text: bool) -> Typed:
    """Raises `Clash` or `Unclear`."""
    meaning = Meaning(situation)
    clauses = [clause for sentence in sentences for clause in sentence.clauses or ()]
    for sentence in sentences:
        meaning.add(sentence.text, sentence.clauses or ())
    said = _once_each([Said(line, command) for line, command in meaning.commands()], clauses)
    commands = [each.command for each in said]
    is_short_form = all(map(_is_short_form, sentences))
    _check_together(commands, clauses)
    if len(commands) > 1 and any(_has_a_loose_word(each) for each in sentences):
        raise Clash
    orders, adds = orders_among(commands), any(clause.has("adds") for clause in clauses)
    if not is_short_form and _says_twice(orders, clauses) and (has_other_text or not _is_a_list(sentences)):
        raise Clash
    is_unsure = any(clause.has("unsure") for clause in clauses) or (not is_short_form and _says_twice(orders, clauses))
    may_be_a_no = situation.is_asked and commands == [Pass()] and _is_pass_in_prose(clauses)  # as "I'll pass" may be
    doubt = Misread.GUESSED if is_unsure or may_be_a_no else None
    line = " ".join(sentence.text for sentence in sentences if sentence.commands)

    is_yes = Request("YES") in commands and bool(situation.draft)

    def as_turn(turn: Sequence[Order], why: Misread | None) -> Typed:
        requests = [each for each in said if isinstance(each.command, Request) and each.command.verb != "YES"]
        whole = as_commands(turn, situation.waiting) if meaning.amendments else turn or [Pass()]
        alone = tuple(orders) if why is Misread.KEEPS_WAITING_ORDERS else ()
        return Typed([*requests, *(Said(line, each) for each in whole or [Pass()])], why, alone=alone)

    def added_to(turn: Sequence[Order]) -> Typed:
        return as_turn(sales_first(merged(turn, orders, adds), situation.view), Misread.KEEPS_WAITING_ORDERS)

    known = orders if Pass() in orders else [*situation.turn, *orders]
    if meaning.option or not all(is_mere_remark(each, known) for each in meaning.amendments):
        turns = meaning.amended_turns(orders, adds)
        if len(turns) > 1:
            return Typed([Said(line, _TRY)], Misread.CHOOSE, tuple(map(tuple, turns)))
        is_plain_pick = not (meaning.amendments or orders or situation.waiting)
        return as_turn(turns[0], doubt if is_plain_pick else Misread.GUESSED)
    if situation.waiting and any(clause.has("afresh") for clause in clauses):
        return Typed(said or [Said(line_of(sentences), Request("CANCEL"))], Misread.GUESSED)
    if orders and is_yes:
        return added_to(situation.draft)
    if not orders or _TRY in commands or Request("CANCEL") in commands or (is_short_form and not has_other_text):
        return Typed(said, doubt)
    # A part of an open proposal, said again, does not drop the rest of it unasked.
    proposed = situation.draft if situation.is_asked else ()
    mends = is_part_of(orders, proposed) and drops_something(proposed, orders, False)
    if (adds or mends) and situation.turn and Pass() not in orders and (wishes_of(situation.turn) or situation.draft):
        return added_to(situation.turn)
    is_auction = situation.view is not None and situation.view.board.phase == "auction"
    if drops_something(situation.waiting, orders, is_auction):
        return Typed(said, Misread.GUESSED) if Pass() in orders else added_to(situation.waiting)
    if not is_short_form and (would_fail(orders, situation.view) or sales_first(orders, situation.view) != orders):
        return as_turn(sales_first(orders, situation.view), Misread.WOULD_FAIL)
    return Typed(said, doubt)


def _is_short_form(sentence: Sentence) -> bool:
    """Whether its orders, if it has any, are exact short forms in capitals."""
    if not any(clause.role in (*ORDERS, "item") for clause in sentence.commands):
        return True
    return sentence.text.isupper() and all(
        clause.role == "else" or (sentence.tokens[clause.start].text in KEYWORDS and not clause.has("adds"))
        for clause in sentence.clauses or ()
    )


def _once_each(said: list[Said], clauses: Sequence[Clause]) -> list[Said]:
    """People say yes, ask for a thing or pass twice over."""
    once: dict[object, Said] = {}
    for at, each in enumerate(said):
        if each.command == Pass():
            once.setdefault("" if _is_pass_in_prose(clauses) or len(each.line.split()) > 1 else at, each)
        else:
            once.setdefault(each.command if isinstance(each.command, Request) else at, each)
    return list(once.values())


def _is_pass_in_prose(clauses: Sequence[Clause]) -> bool:
    return any(clause.role == "PASS" and clause.end - clause.start > 1 for clause in clauses)


def _has_a_loose_word(sentence: Sentence) -> bool:
    """Beside other commands, a word such as "wait" or "yeah" may be only a word.

    It is a command in capitals, after "and", or alone on its line. A yes may also be a sentence of its own.
    """
    clauses = sentence.clauses or ()
    for before, clause in zip((None, *clauses), clauses, strict=False):
        if clause.role == "YES":
            return sentence.has_orders
        is_one_word = clause.role in VERBS and clause.end - clause.start == 1
        if not is_one_word or clause.role in (*ORDERS, "TRY", "CANCEL", "UNDO"):
            continue
        token = sentence.tokens[clause.start]
        is_alone = (len(clauses) == 1 and not sentence.ending) or ";" in sentence.text
        is_set_off = is_alone or (before is not None and before.role == "and")
        if clause.changes_something and not (is_set_off or sentence.text[token.start : token.end].isupper()):
            return True
    return False


def _check_together(commands: Sequence[Command], clauses: Sequence[Clause]) -> None:
    """Raises `Clash` if a later command may be meant to take an earlier one back."""
    orders = orders_among(commands)
    first_order = commands.index(orders[0]) if orders else len(commands)
    later = {verb_of(each).name for each in commands[first_order:]}
    verbs = {verb_of(each).name for each in commands}
    has_soft = any(clause.has("soft") for clause in clauses)
    if later & {"TRY", "CANCEL", "UNDO"} or ("NO" in verbs and len(verbs) > 1) or (has_soft and len(verbs) > 1):
        raise Clash
    settings = [each for each in set(commands) if isinstance(each, Request) and verb_of(each).topic is Topic.SETTINGS]
    if len(settings) > len({each.verb for each in settings}):
        raise Clash


def _is_a_list(sentences: Sequence[Sentence]) -> bool:
    return all(len(each.clauses or ()) == 1 and not each.ending for each in sentences if each.commands)


def _says_twice(orders: Sequence[Order], clauses: Sequence[Clause]) -> bool:
    """Whether a later order may be meant in place of an earlier one."""
    trades = [wish.subject for wish in wishes_of([each for each in orders if not isinstance(each, Influence)])]
    cards = {(each.company, each.move) for each in orders if isinstance(each, Influence)}
    says_twice = len(trades) > len(set(trades)) or len(cards) > len({company for company, _ in cards})
    return says_twice or (Pass() in orders and len(set(orders)) > 1 and _is_pass_in_prose(clauses))
