"""Orders in idioms that no pattern knows, found by their telling words: "mark me down for 2 rail".

Each is a clause with the mark `skips`, so that its sentence is listed as unread and the order cools off.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pbem.reading.language.grammar import ITEM, Clause
from pbem.reading.language.patterns import Found
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.tokens import COMPANY, MONEY, NUMBER
from pbem.reading.language.vocabulary import meanings, phrases

SKIPPED_WORD = 9_000
"""What a word costs that a clause passes over: a little less than an unread one."""

_TRADES = {"buy_word": "BUY", "sell_word": "SELL"}
_MOVES = {"up_word": "RAISE", "down_word": "LOWER"}
_IN_THE_WAY = "takes_back condition timing hedge negation elsewhen traded past reports quantity player sign"
_NO_OFFER = "takes_back timing hedge negation elsewhen traded past reports quantity player sign others means"
_FARTHEST = 5
_LEAST_OFFER = 50


def gists(sentence: Sentence) -> Iterator[Clause]:
    yield from _trades(sentence)
    yield from _card(sentence)
    yield from _offer(sentence)


def _notes(skipped: int, is_sure: bool = True) -> Found:
    return ("mark", "skips"), ("cost", str(SKIPPED_WORD * skipped)), *[("mark", "unsure")] * (not is_sure)


def _trades(sentence: Sentence) -> Iterator[Clause]:
    """A word of buying or selling, a few words without weight, and then shares."""
    tokens, classes = sentence.tokens, sentence.classes
    for at in range(len(tokens)):
        verbs = {verb for name, verb in _TRADES.items() if name in classes[at]}
        for start in range(at + 1, min(at + 2 + _FARTHEST, len(tokens))) if len(verbs) == 1 else ():
            between = sentence.wording(at + 1, start)
            is_turned = any(between.has(name) for name, verb in _TRADES.items() if verb not in verbs)
            if is_turned or between.has(f"{_IN_THE_WAY} company number others") or set(tokens[start].gap) - {":"}:
                break
            for item in sentence.matcher.clauses_at(start):
                count = item.get("count")
                if count == "ALL" and not phrases("one").isdisjoint(between.words):
                    continue  # "a part of my rail" is not all of it
                if item.role == ITEM and item.get("company") and (count.isdigit() or (count and "SELL" in verbs)):
                    yield Clause(min(verbs), at, item.end, item.found + _notes(start - at))


def _card(sentence: Sentence) -> Iterator[Clause]:
    """One company, one direction, and a card or a dividend."""
    tokens, classes = sentence.tokens, sentence.classes
    read = [c for c in sentence.commands if not c.has("no_direction")]
    free = [at for at in range(len(tokens)) if not any(clause.start <= at < clause.end for clause in read)]
    companies = {tokens[at].value for at in free if tokens[at].kind == COMPANY}
    verbs = {verb for at in free for name, verb in _MOVES.items() if name in classes[at]}
    telling = [at for at in free if tokens[at].kind == COMPANY or not classes[at].isdisjoint({*_MOVES, "card_word"})]
    if len(companies) != 1 or len(verbs) != 1 or not any("card_word" in classes[at] for at in free):
        return
    start, end = telling[0], telling[-1] + 1
    words, whole = sentence.wording(start, end), sentence.wording(0, len(tokens))
    if not words.has(f"{_IN_THE_WAY} number") and all(at in free for at in range(start, end)):
        is_sure = whole.has("personal requests") or not whole.has("remark")
        while start and start - 1 in free and not tokens[start].gap and classes[start - 1] & {"personal", "trade"}:
            start -= 1
        yield Clause(min(verbs), start, end, (("company", min(companies)), *_notes(end - start, is_sure)))


def _offer(sentence: Sentence) -> Iterator[Clause]:
    """Falling amounts in a sentence that names no company. Only a word of the auction makes them sure."""
    tokens = sentence.tokens
    places = [at for at, t in enumerate(tokens) if t.kind in (NUMBER, MONEY) and int(t.value or 0) >= _LEAST_OFFER]
    amounts = [int(tokens[at].value) for at in places]
    if not places or any(token.kind == COMPANY for token in tokens) or any(a < b for a, b in pairwise(amounts)):
        return
    start = max((at for at in range(1, places[0]) if set(tokens[at].gap) - {":"}), default=0)
    end = next((at for at in range(places[-1] + 1, len(tokens)) if _ends_offer(sentence, at)), len(tokens))
    words, whole = sentence.wording(start, end), sentence.wording(0, len(tokens))
    is_counted = any(_counts_things(sentence, at) for at in places)
    is_remark = words.has("remark") and not words.has("personal bid_word")
    is_remark = is_remark or words.opens_with("condition", within=places[0] - start + 1)
    if is_counted or is_remark or words.has(_NO_OFFER) or not _are_in_order(words.words, len(amounts)):
        return
    if whole.has("bid_word") or len(amounts) > 1 or words.has("personal") or len(words.words) < 5:
        is_sure = whole.has("bid_word") or (len(amounts) > 1 and words.has("personal"))
        notes = (*_notes(end - start, is_sure), *[("mark", "weak")] * (not whole.has("bid_word")))
        yield Clause("BID", start, end, (*(("amount", str(each)) for each in amounts), *notes))


def _ends_offer(sentence: Sentence, at: int) -> bool:
    return bool(sentence.tokens[at].gap) or sentence.tokens[at].text in phrases("opens_clause")


def _counts_things(sentence: Sentence, at: int) -> bool:
    """As in "200 miles"."""
    following = sentence.tokens[at + 1 : at + 2]
    return bool(following) and not following[0].gap and sentence.wording(at + 1, at + 2).topics > 0


def _are_in_order(words: Sequence[str], amounts: int) -> bool:
    """Whether the places that are named, if any, can be those of so many amounts."""
    places = [int(meanings("ordinals")[word]) for word in words if word in meanings("ordinals")]
    return places == sorted(places) and all(place <= amounts for place in places)
