"""Finds the orders in sentences that no pattern matches whole: "two of the shiny steel ones for this old fool".

Each company may be bought, sold, raised or lowered, and each amount may be an offer or a trade's limit.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pbem.reading.language.estimates.features import amounts, clauses_over, counts, mentions
from pbem.reading.language.estimates.row import Word, row_of
from pbem.reading.language.estimates.weights import Features, chance
from pbem.reading.language.grammar import HEADING, ITEM, LEAD, LIMIT, MOVES, TAIL, TRADES, UNREAD, Clause
from pbem.reading.language.sentences import Sentence

_LIKELY, _CERTAIN = 0.45, 0.9
_POSSIBLE, _POSSIBLE_ALONE = 0.3, 0.18
"""From here an order is asked about: beside another, and as the likeliest in a mail that has no other."""
_LEAST_PRICE, _LIMIT_REACH = 100, 30
_INTENT = frozenset({"buy_word", "sell_word", "bid_word", "trade", "personal", "requests", "announces"})
_MAY_SELL = frozenset({"personal", "#other", "#capital"})
_MOST_WEIGHED = 60
"""Further companies and amounts stay unread."""


def place_likely_orders(sentences: Sequence[Sentence]) -> None:
    """Give each sentence that was not matched whole the reading that holds its likely orders."""
    finder = _Finder(row_of(sentences))
    finder.find()
    for sentence in sentences if finder.roles else ():
        firm, found = finder.firm[id(sentence)], finder.found[id(sentence)]
        if found or any(clause.role == HEADING and clause not in firm for clause in sentence.clauses):
            sentence.readings = [_reading(sentence, firm, found)]


def ordered(row: Sequence[Word]) -> set[tuple[str, bool]]:
    """The company of each firm order, and whether that plays a card. "It" is the company that was named last."""
    found, company, verb = set(), "", ""
    for word in row:
        company = word.company or company
        if word.firm:
            verb = word.firm.get("verb") or (verb if word.read_as == ITEM else word.read_as)
            if word.company or word.firm.has("refers"):
                found.add((company, verb in MOVES))
    return found


class _Option(NamedTuple):
    likelihood: float
    verb: str
    at: int
    """The place in the row of its company or amount."""
    features: Features


def _options(at: int, features: Features) -> Iterator[_Option]:
    """The likelier of buying and selling, and that of raising and lowering. Its rival's chance counts against each."""
    for rivals in (TRADES, MOVES):
        (less, _), (more, verb) = sorted((chance(each, features), each) for each in rivals)
        yield _Option(more * (1 - less / 2), verb, at, features)


class _Finder:
    def __init__(self, row: list[Word]) -> None:
        self.row = row
        self.firm: dict[int, set[Clause]] = defaultdict(set)
        self.found: dict[int, list[Clause]] = defaultdict(list)
        """Both are kept by the `id` of the sentence."""
        self.roles: dict[int, str] = {}
        """Of what was found, by the place of the word that led to it."""
        self.has_intent = any(word.firm or not _INTENT.isdisjoint(word.classes) for word in row)
        """Without it, shares and amounts may be a mere list, such as one of holdings."""
        for word in row:
            self.firm[id(word.sentence)].update(filter(None, [word.firm]))

    def find(self) -> None:
        orders = [option for each in islice(mentions(self.row), _MOST_WEIGHED) for option in _options(*each)]
        offers = [
            _Option(chance("offer", each), "BID", at, each) for at, each in islice(amounts(self.row), _MOST_WEIGHED)
        ]
        best = max((each.likelihood for each in (*orders, *offers)), default=0)
        least = _POSSIBLE if any(word.firm for word in self.row) else max(min(_POSSIBLE, best), _POSSIBLE_ALONE)
        taken = ordered(self.row)
        for order in sorted(orders, key=lambda each: -each.likelihood):
            subject = (self.row[order.at].company, order.verb in MOVES)
            is_second = order.at in self.roles or self.row[order.at].firm
            if order.likelihood >= (_LIKELY if is_second else least) and subject not in taken:
                taken.add(subject)
                (self._add_card if order.verb in MOVES else self._add_trade)(order)
        bid_at = next((at for at, word in enumerate(self.row) if word.read_as == "BID"), -1)
        left = [each for each in offers if self._is_free(each.at) and not self._add_limit(each)]
        for offer in self._falling([each for each in left if each.likelihood >= least and each.at > bid_at]):
            self._add_offer(offer)

    def _falling(self, offers: list[_Option]) -> list[_Option]:
        """A bid's amounts fall. Of two that do not, as in "I am 84 and bid 100", the less likely is another number."""
        kept: list[_Option] = []
        for offer in offers:
            if kept and (self.row[offer.at].number or 0) >= (self.row[kept[-1].at].number or 0):
                pair = (kept.pop(), offer)
                kept += [each for each in pair if each.likelihood >= min(_CERTAIN, max(one.likelihood for one in pair))]
            else:
                kept.append(offer)
        return kept

    def _add_trade(self, option: _Option) -> None:
        likelihood, verb, at, _ = option
        options = counts(self.row, at, verb).items()
        weighed = ((chance("count", each), key) for key, each in options if key[1] == at or self._is_free(key[1]))
        is_count, (count, place) = max(weighed)
        clause = self._matched(at, (verb, ITEM), count)
        if clause is None and place != at:
            self._add(place, self._word(place, TAIL), 1)
        mark = "unspoken" if place == at else "spoken"
        clause = clause or self._word(at, verb, company=self.row[at].company, count=count, mark=mark)
        self._add(at, clause._replace(role=verb), min(likelihood, is_count))

    def _add_card(self, option: _Option) -> None:
        likelihood, verb, at, features = option
        count = "2" if chance("twice", features) >= _LIKELY else "1"
        clause = self._matched(at, (verb,)) or self._word(at, verb, company=self.row[at].company, count=count)
        self._add(at, clause, likelihood)

    def _add_offer(self, option: _Option) -> None:
        word = self.row[option.at]
        matched = (each for each in clauses_over(word) if each.role == "BID" and not each.has("terse"))
        places = (c.get("place") for c in matched if not any(t.gap for t in word.sentence.tokens[c.start + 1 : c.end]))
        clause = self._word(option.at, "BID", amount=str(word.number), place=max(places, default="") or "next")
        self._add(option.at, clause, option.likelihood)

    def _add_limit(self, option: _Option) -> bool:
        """For the trade before it, or else for the next in its sentence. Returns whether it is a limit."""
        as_offer, _, at, features = option
        word, as_limit = self.row[at], chance("limit", features)
        if as_limit < max(as_offer, _POSSIBLE) or (word.number or 0) < _LEAST_PRICE:
            return False
        ahead = (
            place for place, each in enumerate(self.row[at : at + _LIMIT_REACH], at) if each.sentence is word.sentence
        )
        is_behind = self._is_by_a_trade(range(at, max(-1, at - _LIMIT_REACH), -1))
        if not (is_behind or self._is_by_a_trade(ahead)):
            return False
        is_strict = chance("strict", features)
        kind, mark = "strict" if is_strict >= 0.5 else "price", "behind" if is_behind else "ahead"
        clause = self._word(at, LIMIT, amount=str(word.number), limit=kind, mark=mark)
        self._add(at, clause, min(as_limit, max(is_strict, 1 - is_strict)))
        return True

    def _is_by_a_trade(self, places: Iterable[int]) -> bool:
        """Whether the first command at these places is a trade."""
        roles = (self.roles.get(place) or self.row[place].read_as for place in places)
        return next((role for role in roles if role not in ("", TAIL)), "") in (*TRADES, ITEM)

    def _word(self, at: int, role: str, **notes: str) -> Clause:
        return Clause(role, self.row[at].at, self.row[at].end, tuple(notes.items()))

    def _matched(self, at: int, roles: Sequence[str], count: str | None = None) -> Clause | None:
        """The longest pattern that agrees. It may give a limit too."""
        matched = (each for each in clauses_over(self.row[at]) if each.role in roles and not each.has("unsure"))
        fitting = (each for each in matched if count in (None, each.get("count")) and self._is_free(at, each))
        return max(fitting, key=lambda each: each.end - each.start, default=None)

    def _is_free(self, at: int, clause: Clause | None = None) -> bool:
        key, clause = id(self.row[at].sentence), clause or self._word(at, "")
        return not any(map(clause.overlaps, (*self.firm[key], *self.found[key])))

    def _may_mean_selling(self, sentence: Sentence, trade: Clause) -> bool:
        """In "a pair of oil shares at 1500", no word does."""
        around = (word for word in self.row if word.sentence is not sentence or not trade.start <= word.at < trade.end)
        is_said = any(word.read_as == "SELL" or "sell_word" in word.classes for word in self.row)
        return is_said or any(not _MAY_SELL.isdisjoint(word.classes) for word in around)

    def _add(self, at: int, clause: Clause, likelihood: float) -> None:
        is_sure = likelihood >= _LIKELY and (self.has_intent or clause.role in MOVES)
        is_sure = is_sure and (clause.role != "SELL" or self._may_mean_selling(self.row[at].sentence, clause))
        self.found[id(self.row[at].sentence)].append(clause.estimated(likelihood, is_sure))
        self.roles[at] = clause.role


def _reading(sentence: Sentence, firm: set[Clause], found: list[Clause]) -> tuple[Clause, ...]:
    """Of the old clauses, the firm ones and the courtesies stay, and what led up to a firm one. The rest is unread."""
    kept: list[Clause] = []
    for old in reversed(sentence.clauses):
        leads_to_firm = bool(kept) and kept[-1].start == old.end and (kept[-1] in firm or kept[-1].role == LEAD)
        is_kept = leads_to_firm if old.role == LEAD else not (old.is_command or old.role == UNREAD)
        kept += [old] * (old in firm or (is_kept and not any(map(old.overlaps, found))))
    clauses: list[Clause] = []
    at = 0
    for clause in sorted((*kept, *found), key=lambda each: (each.start, each.role in MOVES)):
        clauses += [Clause(UNREAD, at, clause.start), clause] if at < clause.start else [clause]
        at = max(at, clause.end)
    return (*clauses, *[Clause(UNREAD, at, len(sentence.tokens))] * (at < len(sentence.tokens)))
