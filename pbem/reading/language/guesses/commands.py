"""The commands that a whole mail most likely means. They are only ever proposed."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.orders import Order, Pass
from pbem.reading.commands import Command, Request
from pbem.reading.language.amending import picked
from pbem.reading.language.guesses.likeliest import kind_of, likeliest_option, likeliest_turn, turn_or_nothing
from pbem.reading.language.guesses.passage import Passage, passage_of
from pbem.reading.language.guesses.requests import request_with_argument
from pbem.reading.language.sentences import Sentence, under_name
from pbem.reading.language.situation import Situation
from pbem.reading.language.turn import is_part_of, merged, wishes_of
from pbem.reading.language.typed import as_commands
from pbem.verbs import VERBS, Reach, verb_of

_AMENDING = "takes_back swaps drop_word keep_word card limit quantity double turns_around afresh"


def guessed_commands(kind: str, passage: Passage, requests: Sequence[Command]) -> Sequence[Command]:
    """What a mail of this kind asks for besides the requests that were found in it. Raises `Unclear`."""
    situation = passage.situation
    if kind == "OPTION" and situation.suggestions and (named := likeliest_option(passage)):
        option = picked(situation.suggestions, named)
        changed = Passage(passage.sentences, replace(situation, draft=tuple(option)))
        return (passage.mentions and likeliest_turn(changed)) or option
    if kind == "ORDERS" and not any(verb_of(each).reach is Reach.ENTRY for each in requests):
        turn = likeliest_turn(passage)
        return [] if turn is None or turn == list(situation.waiting) else as_commands(turn, situation.waiting)
    if kind == "PASS" and not requests:
        return [Pass()]
    verb, *arguments = kind.split()
    answers_nothing = kind in ("YES", "NO") and situation.view and not situation.is_asked
    if verb not in VERBS or verb == "PASS" or requests or answers_nothing:
        return []
    if arguments:
        return [Request(verb, tuple(arguments))]
    request = request_with_argument(kind, [each for each in passage.sentences if each.clauses is None])
    return [request] if request else []


def corrected(orders: Sequence[Order], sentences: Sequence[Sentence], situation: Situation) -> list[Order] | None:
    """The turn that typed orders and the words beside them seem to mean. Words under the orders amend them."""
    closing = under_name(sentences)
    own = [each for each in sentences if each not in closing]
    unread = [each for each in own if each.clauses is None]
    last = max((at for at, each in enumerate(own) if each.commands), default=0)
    may_order = situation.view or situation.status is None
    if not may_order or not any(each.speaks_of_orders or each.has(_AMENDING) for each in unread):
        return list(orders)
    takes_back = any(each.has("takes_back") for each in unread)
    is_below = (wishes_of(orders) or (orders and takes_back)) and all(each in own[last:] for each in unread)
    passage = passage_of(unread, replace(situation, draft=tuple(orders))) if is_below else passage_of(own, situation)
    if passage is None or kind_of(passage) != "ORDERS":
        return None
    turn = turn_or_nothing(passage)
    may_drop = is_below or situation.turn or takes_back
    return turn if not turn or may_drop or is_part_of(orders, turn) else merged(orders, turn, adds=False)
