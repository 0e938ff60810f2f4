"""What one labelled reply teaches. Each example is a question, a bag of feature sets, and the answer."""

from collections import Counter, defaultdict
from copy import copy

from pbem.engine.orders import Bid, Buy, Sell, parse_order, trades_of
from pbem.engine.rules import DEFAULT_RULES
from pbem.reading.language import settling
from pbem.reading.language.estimates import bearing, features, orders, requests
from pbem.reading.language.estimates.passages import passages_of, positions
from pbem.reading.language.estimates.row import row_of, words_of
from pbem.reading.language.grammar import ORDERS, Setting
from pbem.reading.language.layout import pieces_of, sentences_of
from pbem.reading.language.script import Account
from pbem.reading.language.sentences import Sentence, SentenceReader
from pbem.reading.language.vocabulary import company_words
from pbem.verbs import verb_of
from tests.reading.language.support import listed


class Reply:
    def __init__(self, typed, meant):
        reader = SentenceReader(Setting(company_words(DEFAULT_RULES.companies)))
        self._pieces, self.meant = pieces_of(typed.split("\\n"), reader, True, 100) or [], meant
        parsed = [parse_order(each) for each in meant.split("; ") if each.split()[0] in ORDERS - {"PASS"}]
        self.orders = [each for order in parsed for each in trades_of(order) or [order]]

    def pieces(self):
        return [copy(piece) for piece in self._pieces]

    def for_finding(self):
        """An ASK may well name a clear order. Whether that is meant is for `bearing`, so it teaches no orders."""
        pieces = settling.mended(self.pieces())
        sentences = sentences_of(pieces)
        if self.meant != "ASK":
            yield from self._of_orders(row_of(sentences))
        if settling.is_undecided(pieces):
            yield from _of_requests(sentences, self.meant)
        if self.meant not in ("ASK", "CHAT") and any(sentence.commands for sentence in sentences):
            for question, bag, label in self._unaided(pieces, sentences):
                yield question, [{f for f in each if "match" not in f} | {"unaided"} for each in bag], label

    def _unaided(self, pieces, sentences):
        """As if no pattern had matched, which teaches the plain ways to say each thing. The small talk asks for nothing."""
        yield from self._of_orders([word for sentence in sentences for word in words_of(sentence)])
        if not self.orders:
            yield from _of_requests(sentences, self.meant)
        elif listed(Account(pieces, DEFAULT_RULES).commands) == self.meant:
            yield from _of_requests([each for each in sentences if each.unread and not each.commands], "CHAT")

    def _of_orders(self, row):
        by_company, ordered = defaultdict(dict), orders.ordered(row)
        for at, each in features.mentions(row):
            by_company[row[at].company][at] = each
        for company, found in by_company.items():
            for verb in orders.TRADES + orders.MOVES:
                these = [each for each in self.orders if verb_of(each).name == verb and each.company == company]
                these = [] if (company, verb in orders.MOVES) in ordered else these
                yield verb, list(found.values()), bool(these)
                if these and verb in orders.MOVES:
                    yield "twice", list(found.values()), len(these) > 1
                elif these and len(found) == 1:
                    yield from _of_counts(features.counts(row, min(found), verb), str(these[0].count or "ALL"))
        yield from self._of_amounts(row)

    def _of_amounts(self, row):
        offers = Counter(amount for each in self.orders if isinstance(each, Bid) for amount in each.amounts)
        offers -= Counter(word.number for word in row if word.firm)
        limits = {each.limit for each in self.orders if isinstance(each, Buy | Sell)}
        for at, each in features.amounts(row):
            number = row[at].number
            yield "offer", [each], offers[number] > 0
            offers[number] -= 1
            is_limit = not limits.isdisjoint({number - 1, number, number + 1})
            yield "limit", [each], is_limit
            if is_limit:
                yield "strict", [each], number not in limits

    def for_weighing(self):
        """Something unread bears on the commands if they are not what was meant, and no other doubt explains that."""
        pieces = settling.settled(self.pieces())
        account = Account(pieces, DEFAULT_RULES)
        weighed = [each for each in positions(pieces).values() if not bearing.signs(*each)]
        bag = [bearing.features_of(*each, list(passages_of(*each))) for each in weighed]
        is_wrong = listed(account.commands) != self.meant
        is_explained = self.meant != "ASK" and any(each.doubt for each in account.statements.values())
        is_plain = all(isinstance(each, Sentence) for each in pieces)
        if bag and account.matters and is_plain and not (is_wrong and is_explained):
            yield "bears", bag, is_wrong


def _of_counts(options, meant):
    bags = defaultdict(list)
    for (count, _), each in options.items():
        bags[count].append(each)
    return [("count", bag, count == meant) for count, bag in bags.items()]


def _of_requests(sentences, meant):
    bags = defaultdict(list)
    for _, clause, question, each in requests.candidates(sentences):
        bags[question, " ".join((clause.role, *clause.all("argument")))].append(each)
    return [(question, bag, command == meant) for (question, command), bag in bags.items()]
