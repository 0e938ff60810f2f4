"""What stands around a company or a number, as the features that tell what it is part of."""

from collections.abc import Iterator, Sequence

from pbem.reading.language.estimates.row import Word, is_open
from pbem.reading.language.estimates.weights import Features
from pbem.reading.language.grammar import LONGEST, TRADES, Clause
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.tokens import COMPANY, MONEY

_REACH, _COUNT_REACH = 12, 10
_MOST_SHARES, _LEAST_OFFER = 30, 20
_VERB_CLASSES = frozenset({"buy_word", "sell_word", "up_word", "down_word", "bid_word", "traded"})


def mentions(row: Sequence[Word]) -> Iterator[tuple[int, Features]]:
    """Each open company, by its place in the row. One in a firm trade counts if a card may follow in unread words."""
    ordered = {(word.company, word.read_as) for word in row if word.company and word.firm}
    has_orders = any(word.firm for word in row)
    for at, word in enumerate(row):
        is_followed = word.read_as in TRADES and any(each.start > word.at for each in word.sentence.unread)
        if word.company and (is_open(word) or is_followed):
            others = {f"also in {role} {is_followed}" for company, role in ordered if company == word.company}
            yield at, {*_around(row, at), *_matches(word), *others, f"beside orders {has_orders}"}


def counts(row: Sequence[Word], at: int, verb: str) -> dict[tuple[str, int], Features]:
    """The counts that a trade of this company may have, each with the place of the word that gives it."""
    matched = {clause.get("count") for clause in clauses_over(row[at])} - {""}
    near, unspoken = set(_around(row, at)), ("1", "ALL") if verb == "SELL" else ("1",)
    found = {(count, at): {f"{count}: {feature}" for feature in near} for count in unspoken}
    for place in range(max(0, at - _COUNT_REACH), min(len(row), at + _COUNT_REACH + 1)):
        word = row[place]
        if word.number and word.number <= _MOST_SHARES and is_open(word) and word.token.kind != MONEY:
            between = row[min(place, at) + 1 : max(place, at) + 1]
            way = f"at {'<' if place < at else '>'}{max(each.gap for each in between)}"
            crosses = any(each.company for each in between[:-1])
            features = {f"{way} {min(len(between), 6)}", f"{way} past a company {crosses}", f"{way} {word.form}"}
            found[str(word.number), place] = features.union(_around(row, place, reach=2))
    for count in matched - {count for count, _ in found} - {"ALL"}:  # as in "a couple of steel"
        found[count, at] = set()
    for (count, place), features in found.items():
        kind = count if place == at and count in unspoken else "number"
        features |= {f"{kind} {verb}", f"{kind} matched {count in matched} of {min(len(matched), 2)}"}
    return found


def amounts(row: Sequence[Word]) -> Iterator[tuple[int, Features]]:
    """Each open number that may be money, by its place in the row."""
    has_company, has_bid = any(word.company for word in row), any(word.read_as == "BID" for word in row)
    last = 0
    for at, word in enumerate(row):
        if word.number is None or word.number < _LEAST_OFFER:
            continue
        if is_open(word) and not _is_glued(word):
            trend = (
                "first" if not last else "falls" if word.number < last else "rises" if word.number > last else "same"
            )
            own = (f"{trend} {has_bid}", f"companies {has_company}", f"round {word.number % 5 == 0}", word.token.kind)
            yield at, {*_around(row, at), *_matches(word), *own}
        last = word.number


def _is_glued(word: Word) -> bool:
    """As in "SHA-256"."""
    before = word.sentence.matcher.source[max(0, word.token.start - 2) : word.token.start]
    return before[:1].isalpha() and before[1:] == "-"


def _around(row: Sequence[Word], at: int, reach: int = _REACH) -> Iterator[str]:
    yield from (f"is {row[at].form}", f"ends {ending_of(row[at].sentence)}")
    yield from _one_side(
        "<", [(row[place], row[place + 1].gap) for place in range(at - 1, max(-1, at - reach - 1), -1)]
    )
    yield from _one_side(">", [(word, word.gap) for word in row[at + 1 : at + reach + 1]])


def _one_side(side: str, words: Sequence[tuple[Word, str]]) -> Iterator[str]:
    """A word's zone is the widest gap on the way to it. Another company, or a command, counts like a comma.

    The next sentence counts only if it names no company, as in "Oil is done for. Sell the lot."
    """
    zone = verb = last = ""
    yield f"{side} words {min(len(words), 3)}"
    for distance, (word, gap) in enumerate(words, 1):
        if gap == "." and (zone == "." or any(token.kind == COMPANY for token in word.sentence.tokens[:LONGEST])):
            yield f"{side}{zone} ends"
            return
        zone = max(zone, gap, "," * bool(word.firm))
        if word.firm:
            yield from (f"{side}{zone} read {word.read_as}", f"{side} read {word.read_as} after {bool(verb)}")
            verb = verb or word.read_as
            continue
        names = (word.form, *(f"[{name}]" for name in word.classes))
        yield from (f"{side}{zone} {name}" for name in names)
        if zone != ".":
            yield from (f"{side}{distance}{gap} {name}" for name in names if distance <= 2)
            yield from (f"near {word.form[:4]}~", *(f"near {name}" for name in names))
            yield from [f"{side} {last} {word.form}"] * (not gap and distance > 1)
        if not verb and (verb := " ".join(sorted(word.classes & _VERB_CLASSES))):
            yield from (f"{side}{zone} verb {verb}", f"{side} verb {verb}")
        zone, last = max(zone, "," * bool(word.company)), word.form


def ending_of(sentence: Sentence) -> str:
    return next((mark for mark in "?:!" if mark in sentence.ending), "")


def _matches(word: Word) -> Iterator[str]:
    return (f"matches {kind_of(clause)}" for clause in clauses_over(word))


def clauses_over(word: Word) -> list[Clause]:
    """Every command that a pattern finds around this word, whatever stands beside it."""
    found = word.sentence.matcher.commands_from(range(max(0, word.at - _REACH), word.at + 1))
    return [clause for clause in found if clause.end > word.at and not clause.has("refers")]


def kind_of(clause: Clause) -> str:
    marks = (mark for mark in ("terse", "unsure", "weak", "no_direction") if clause.has(mark))
    return " ".join((clause.role, *marks, *["counted"] * bool(clause.get("count"))))
