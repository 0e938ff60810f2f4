"""Turns a labelled reply into lessons: each is a choice that a guess would face, with its right answers."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from pbem.engine.orders import Bid, Order
from pbem.reading.language.guesses import choices
from pbem.reading.language.guesses.likeliest import new_slots, place_of, replaced_by
from pbem.reading.language.guesses.passage import LARGEST_COUNT, Passage
from pbem.reading.language.guesses.weights import Option
from pbem.reading.language.meaning import Clash
from pbem.reading.language.reasons import Unclear
from pbem.reading.language.sentences import Sentence, sentences_of
from pbem.reading.language.situation import Situation
from pbem.reading.language.turn import CARDS, TRADES, Wish, merged, orders_of, wishes_of
from pbem.reading.language.typed import read_typed
from tools.reader.replies import SITUATION, VIEW, Reply

_UNCLEAR_WEIGHT = 0.3
"""An unclear mail often holds an order that is taken back elsewhere, so it says little about the words beside it."""


class Lesson(NamedTuple):
    question: str
    options: Sequence[Option[Any]]
    right: Collection[Hashable]
    weight: float = 1


def kind_of_label(reply: Reply) -> str:
    first = reply.meant.split("; ")[0]
    if first != "TRY" and (reply.wishes or reply.bid):
        return "ORDERS"
    return first if first.startswith(("STATUS", "RULES", "AWAY OFF", "BOTS EASY", "BOTS HARD")) else first.split()[0]


def with_waiting_orders(reply: Reply, turns: Sequence[tuple[Order, ...]], random: Random) -> Reply:
    """Most replies were labelled without waiting orders. Some are given a few, which they leave as they are."""
    kind, waiting = kind_of_label(reply), random.choice(turns)
    if reply.waiting or kind in ("ASK", "OPTION") or any(isinstance(order, Bid) for order in waiting):
        return reply
    if kind != "ORDERS":
        return reply._replace(waiting=waiting) if random.random() < (0.1 if kind in ("CHAT", "YES") else 0.4) else reply
    is_apart = {each.company for each in wishes_of(waiting)}.isdisjoint(each.company for each in reply.wishes)
    if random.random() < 0.04 and is_apart and not reply.bid and all(each.size == "exactly" for each in reply.wishes):
        return Reply(reply.typed, "; ".join(map(str, merged(waiting, orders_of(reply.wishes, None), True))), waiting)
    return reply


def lessons_of(reply: Reply, kinds: Sequence[str]) -> Iterator[Lesson]:
    situation = replace(SITUATION, waiting=reply.waiting, is_asked=True)
    sentences = [each for each in sentences_of(reply.lines, situation, wrapped=False) if not each.is_footer]
    if not any(each.tokens for each in sentences):
        return
    if all(each.clauses is not None for each in sentences):  # nothing would be guessed, but its words still teach
        sentences = [replace(each, clauses=None) for each in sentences]
    yield from _bearing(reply, sentences, situation)
    passage, kind = Passage(sentences, situation), kind_of_label(reply)
    yield Lesson("kind", choices.kind_options(passage, kinds), _right_kinds(reply, kind, kinds))
    if kind == "TRY":
        passage = Passage(sentences, replace(situation, waiting=()))
    if kind == "OPTION":
        yield Lesson("pick", choices.pick_options(passage), [int(reply.meant[-1])])
    elif kind in ("ORDERS", "TRY", "CHAT", "PASS") or (kind == "ASK" and "?" not in reply.typed and not reply.waiting):
        wishes = reply.wishes if kind in ("ORDERS", "TRY") else wishes_of(reply.waiting)
        weight = _UNCLEAR_WEIGHT if kind == "ASK" else 1
        yield from (each._replace(weight=weight) for each in (*_wishes(passage, wishes), *_bid(passage, reply.bid)))


def _right_kinds(reply: Reply, kind: str, kinds: Sequence[str]) -> list[str]:
    """A coarse label admits the finer ones."""
    if kind in ("ASK", "CHAT") and "?" in reply.typed:
        return [kind, *(each for each in kinds if " " in each or each in ("TRY", "OTHER"))]
    if kind in ("STATUS", "RULES ANY"):
        return [kind, *(each for each in kinds if each.startswith(kind.split()[0] + " "))]
    return [kind]


def _bearing(reply: Reply, sentences: Sequence[Sentence], situation: Situation) -> Iterator[Lesson]:
    matched = [each for each in sentences if each.clauses is not None]
    if any(clause.changes_something for each in matched for clause in each.commands) and not reply.waiting:
        with suppress(Clash, Unclear):
            typed = read_typed(matched, replace(situation, view=None), has_other_text=True)
            bears = "; ".join(map(str, typed.commands)) != reply.meant
            yield Lesson("bearing", choices.bearing_options(Passage(sentences, situation)), [bears])


def _wishes(passage: Passage, meant: list[Wish]) -> Iterator[Lesson]:
    waiting = wishes_of(passage.situation.turn)
    wanted = {wish.subject: wish for wish in meant}
    for subject, wish in wanted.items():
        if wish.verb in CARDS:
            wanted[subject] = replace(wish, number=sum(each.subject == subject for each in meant))
    dropped = [each for each in waiting if each.subject not in wanted]
    added = wanted.keys() - {each.subject for each in waiting}
    for old in waiting:
        yield Lesson("stay", choices.stay_options(passage, old, added), [old not in dropped])
        if old not in dropped and sum(each.subject == old.subject for each in waiting) == 1:
            yield from _size_and_limit(passage, wanted[old.subject], place_of(passage, old), old, None)
    placed = []
    for verb, company in new_slots(passage):
        options, new = choices.deed_options(passage, verb, company), wanted.get((verb, company))
        places = [option.value for option in options if option.value is not None]
        if places:
            yield Lesson("deed", options, places if new else [None])
        if new and len(places) == 1:
            placed.append((places[0], new))
        named = [at for at in places if passage.words[at].tags & {f"within {verb}", f"typed {verb}"}]
        for at in (named or places)[-1:] if new else ():
            yield from _size_and_limit(passage, wanted[verb, company], at, None, replaced_by(verb, company, dropped))
    first, has_trade = choices.UNNAMED, any(each.verb in TRADES and each not in dropped for each in waiting)
    for second, wish in sorted(placed, key=lambda each: each[0]):
        if has_trade and wish.verb in TRADES and first != second:
            gone = replaced_by(wish.verb, wish.company, dropped)
            yield Lesson("fallback", choices.fallback_options(passage, first, second, gone), [wish.is_fallback])
        first, has_trade = second, has_trade or wish.verb in TRADES


def _size_and_limit(passage: Passage, wish: Wish, at: int, old: Wish | None, gone: Wish | None) -> Iterator[Lesson]:
    options = choices.size_options(passage, wish.verb, at, old, gone)
    right = [(wish.size, wish.number)]
    if old and wish.verb == "SELL":  # such labels give the count, however it was put
        right += [size for size, _, _ in options if _count(replace(wish, size=size[0], number=size[1])) == _count(wish)]
    yield Lesson("size", options, right)
    if wish.verb in TRADES:
        yield Lesson("limit", choices.limit_options(passage, wish.verb, at, old or gone), [wish.limit])


def _count(sale: Wish) -> int:
    owned = VIEW.holding(sale.company)
    return {"exactly": sale.number, "all": owned, "half": owned // 2, "but": owned - sale.number}.get(sale.size, -1)


def _bid(passage: Passage, meant: Bid | None) -> Iterator[Lesson]:
    old = next((order for order in passage.situation.turn if isinstance(order, Bid)), None)
    amounts = list(meant.amounts if meant else ())
    if old:
        spoken = [number for _, number in passage.numbers if number in amounts]
        yield Lesson("rebid", choices.rebid_options(passage, old, spoken), [meant or old])
        return
    for at, number in reversed(passage.numbers):
        if number > LARGEST_COUNT:
            yield Lesson("bid", choices.amount_options(passage, at), [number in amounts])
            if number in amounts:
                amounts.remove(number)
