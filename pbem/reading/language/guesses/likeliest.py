"""Answers the questions of `choices.py`, and makes the likeliest commands of the answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pbem.engine.orders import Bid, Order
from pbem.engine.state import View
from pbem.reading.language.amending import without
from pbem.reading.language.guesses import choices
from pbem.reading.language.guesses.choices import UNNAMED
from pbem.reading.language.guesses.passage import LARGEST_COUNT, Passage
from pbem.reading.language.guesses.weights import Option, T, best, chances, table
from pbem.reading.language.reasons import Unclear
from pbem.reading.language.sentences import closing_of
from pbem.reading.language.turn import CARDS, OPPOSITE, TRADES, Wish, orders_of, sales_first, wishes_of
from pbem.statuses import Status
from pbem.verbs import VERBS

LOOK_UPS = ("STATUS", "RULES", "HELP", "OTHER", "TRY")
_TO_OFFER = 0.5
"""The least chance of an amendment, and of each order of a new turn. Below it, nothing is offered."""
_LEAST_DOUBT = 0.25
_ORDERS_FROM, _OTHERS_FROM, _TOPICS_FROM = 0.15, 0.2, 0.08
MAY_BEAR, SURELY_BEARS = 0.15, 0.7
_DOUBTS = {"takes_back", "condition", "afresh"}
_VERB_CLASSES = {"BUY": "buy_word", "SELL": "sell_word", "RAISE": "up_word", "LOWER": "down_word"}
_LOOSE_END = 0.6
"""What each loose end leaves of a turn's chance."""


def kind_of(passage: Passage, *, or_runner_up: bool = True) -> str:
    """ORDERS, CHAT, ASK (too unclear to act on), OTHER (a question that we cannot answer), or a command."""
    kinds = [name.removeprefix("kind ") for name in table() if name.startswith("kind ")]
    found = chances(choices.kind_options(passage, (it for it in kinds if _fits(it, passage.situation.status))))
    families: dict[str, float] = {}
    for kind, chance in found.items():
        families[kind.split()[0]] = families.get(kind.split()[0], 0) + chance
    family = max(families, key=families.__getitem__)
    if or_runner_up and family in ("ASK", "CHAT"):  # to be asked back costs a player less than to be refused
        other = max(families.keys() - {"ASK", "CHAT", "YES", "NO"}, key=lambda each: (families[each], each))
        is_question = any(each.is_question for each in passage.sentences)
        is_mere_remark = not is_question and (other == "TRY" or (family == "CHAT" and other in LOOK_UPS))
        if families[other] >= (_ORDERS_FROM if other == "ORDERS" else _OTHERS_FROM) and not is_mere_remark:
            family = other
    kind = max((kind for kind in found if kind.split()[0] == family), key=found.__getitem__)
    return "OTHER" if family in ("STATUS", "RULES") and found[kind] < _TOPICS_FROM else kind


def _fits(kind: str, status: Status | None) -> bool:
    verb = VERBS.get("BUY" if kind in ("ORDERS", "OPTION", "TRY") else kind.split()[0])
    if status is None or verb is None:
        return True
    return status == Status.OVER if verb.name in ("NEW", "REMATCH") else status in verb.when


def bearing(passage: Passage) -> float:
    """The chance that the unmatched words change the matched commands.

    Above the signature, a retraction, a condition, a quotation, a company, an amount or a short denial always may.
    """
    closing = closing_of(passage.sentences)
    body = Passage([it for it in passage.sentences if it not in closing], passage.situation) if closing else passage
    unread = [word for word in body.words if not word.is_matched]
    is_plain = any(word.tags & _DOUBTS or word.text in ('"', "#company", "#amount") for word in unread)
    short = (each for each in body.sentences if each.clauses is None and len(each.tokens) <= 4)
    is_plain = is_plain or any(each.has("negation") for each in short)
    return max(chances(choices.bearing_options(passage))[True], MAY_BEAR if is_plain else 0)


def likeliest_option(passage: Passage) -> str | None:
    """The purpose of a suggestion, if a word names one, or else its number."""
    named = [each.purpose for each in passage.situation.suggestions if passage.tagged(each.purpose)]
    number, chance = best(choices.pick_options(passage))
    return named[0] if len(named) == 1 else str(number) if chance >= _TO_OFFER else None


def likeliest_turn(passage: Passage, to_offer: float = _TO_OFFER) -> list[Order] | None:
    """The whole turn after this mail. None if it is too unsure. Raises `Unclear`."""
    guess, view = _Guess(passage), passage.situation.view
    wishes, bid = guess.wishes(), guess.bid()
    chance, waiting = guess.chance, passage.situation.turn
    if wishes == wishes_of(waiting) and all(each in waiting for each in bid) and guess.doubts:
        # The mail is known to hold orders, so "no change" is wrong: turn the least certain answer around.
        second = _Guess(passage, turned=max(range(len(guess.doubts)), key=guess.doubts.__getitem__))
        wishes, bid = second.wishes(), second.bid()
        chance = second.chance / max(1 - guess.chance, _LEAST_DOUBT) if wishes or bid else 0
    least = to_offer if waiting else to_offer ** (len(wishes) + len(bid))
    if chance * _LOOSE_END ** _loose_ends(passage, wishes, bid) < least or (view and _is_absurd(wishes, view)):
        return None
    return sales_first([*bid, *orders_of(wishes, view)], view)


def _loose_ends(passage: Passage, wishes: Sequence[Wish], bid: Sequence[Order]) -> int:
    """The signs that a turn is only a part of what the mail says."""
    waiting = wishes_of(passage.situation.turn)
    known = [*wishes, *waiting]
    figures = {1, *(it for each in known for it in (each.number, each.limit))}
    verbs = {verb for verb, words in _VERB_CLASSES.items() if passage.tagged(words)}
    is_all_meant = not passage.tagged("takes_back", "swaps", "negation", "keep_word", "but")
    lacks_a_company = is_all_meant and not passage.named <= {each.company for each in known}
    lacks_a_number = is_all_meant and not bid and any(number not in figures for _, number in passage.numbers)
    lacks_a_verb = is_all_meant and not bid and not verbs <= {each.verb for each in known}
    replaces_nothing = bool(waiting and passage.tagged("swaps", "afresh")) and set(waiting) <= set(wishes)
    return lacks_a_company + lacks_a_number + lacks_a_verb + replaces_nothing + (not wishes and not bid)


def _is_absurd(wishes: Sequence[Wish], view: View) -> bool:
    subjects, least = {each.subject for each in wishes}, min(view.board.rules.share_prices)
    sells_nothing = any(verb == "SELL" and not view.holding(company) for verb, company in subjects)
    cancels_out = any(verb in CARDS and (OPPOSITE[verb], company) in subjects for verb, company in subjects)
    return sells_nothing or cancels_out or any((each.limit or least) < least for each in wishes)


def turn_or_nothing(passage: Passage, to_offer: float = _TO_OFFER) -> list[Order] | None:
    try:
        return likeliest_turn(passage, to_offer)
    except Unclear:
        return None


def new_slots(passage: Passage) -> Iterator[tuple[str, str]]:
    """Each verb and company that has no waiting order."""
    waiting = {wish.subject for wish in wishes_of(passage.situation.turn)}
    slots = ((verb, company) for verb in (*TRADES, *CARDS) for company in passage.situation.rules.companies)
    return (slot for slot in slots if slot not in waiting)


def place_of(passage: Passage, wish: Wish) -> int:
    return passage.mentions.get(wish.company, [UNNAMED])[-1]


def replaced_by(verb: str, company: str, dropped: Sequence[Wish]) -> Wish | None:
    """The dropped order that a new one most likely stands in for."""
    alike = [each for each in dropped if each.verb in TRADES and (each.verb == verb or each.company == company)]
    return alike[0] if alike else None


@dataclass
class _Guess:
    passage: Passage
    turned: int | None = None
    """The number of a question that gets its second-best answer."""
    chance: float = 1
    """That every answer so far is right."""
    doubts: list[float] = field(default_factory=list)
    """For each question, the odds of its second-best answer."""

    def answer(self, options: Sequence[Option[T]]) -> T:
        return self._take(chances(options))

    def _take(self, found: dict[T, float]) -> T:
        ranked = sorted(found, key=found.__getitem__, reverse=True)
        value = ranked[:2][-1] if len(self.doubts) == self.turned else ranked[0]
        self.doubts.append(found[ranked[1]] / found[ranked[0]] if len(ranked) > 1 else 0)
        self.chance *= found[value]
        return value

    def wishes(self) -> list[Wish]:
        passage = self.passage
        waiting = wishes_of(passage.situation.turn)
        deeds = {slot: at for slot in new_slots(passage) if (at := self._deed(*slot)) is not None}
        dropped = [wish for wish in waiting if not self.answer(choices.stay_options(passage, wish, deeds))]
        turn = [self._sized(old, place_of(passage, old), old, None) for old in without(waiting, dropped)]
        last_place = UNNAMED
        for (verb, company), at in sorted(deeds.items(), key=lambda each: each[1]):
            gone = replaced_by(verb, company, dropped)
            wish = self._sized(Wish(verb, company), at, None, gone)
            trades = [place for place, each in enumerate(turn) if each.verb in TRADES]
            may_follow = verb in TRADES and trades and last_place != at
            if may_follow and self.answer(choices.fallback_options(passage, last_place, at, gone)):
                turn.insert(trades[-1] + 1, replace(wish, is_fallback=True))
            else:
                turn.append(wish)
            last_place = at
        return turn

    def _deed(self, verb: str, company: str) -> int | None:
        """Of a deed and its opposite, at one place, only the likelier is taken. One that is denied never is."""
        options = choices.deed_options(self.passage, verb, company)
        if len(options) == 1:
            return None
        found, opposite = chances(options), chances(choices.deed_options(self.passage, OPPOSITE[verb], company))
        against = found.pop(None)
        at = max(found, key=found.__getitem__) or 0
        if opposite.get(at, 0) > found[at] and (OPPOSITE[verb], company) in new_slots(self.passage):
            return None
        return self._take({None: against, at: 0 if self.passage.is_denied(at) else 1 - against})

    def _sized(self, wish: Wish, at: int, old: Wish | None, gone: Wish | None) -> Wish:
        size, number = self.answer(choices.size_options(self.passage, wish.verb, at, old, gone))
        if wish.verb in CARDS:
            return replace(wish, number=number)
        limit = self.answer(choices.limit_options(self.passage, wish.verb, at, old or gone))
        return replace(wish, size=size, number=number, limit=limit)

    def bid(self) -> list[Order]:
        passage, view = self.passage, self.passage.situation.view
        large = [(at, number) for at, number in passage.numbers if number > LARGEST_COUNT and not passage.is_denied(at)]
        old = next((order for order in passage.situation.turn if isinstance(order, Bid)), None)
        if old:
            amounts = [number for at, number in large if best(choices.amount_options(passage, at))[0]]
            return [self.answer(choices.rebid_options(passage, old, amounts))]
        if view and view.board.phase != "auction" and passage.mentions:
            return []
        amounts = [number for at, number in large if self.answer(choices.amount_options(passage, at))]
        return [Bid(tuple(amounts))] if amounts else []
