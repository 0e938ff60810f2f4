"""Whether the unread words of a sentence may bear on the commands of its mail."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import combinations, pairwise

from pbem.reading.language.estimates import guards
from pbem.reading.language.estimates.features import ending_of
from pbem.reading.language.estimates.passages import Passage, Position, passages_of
from pbem.reading.language.estimates.requests import PLAIN
from pbem.reading.language.estimates.row import forms_of
from pbem.reading.language.estimates.weights import Features, chance
from pbem.reading.language.grammar import ITEM, ORDERS, UNREAD
from pbem.reading.language.letterheads import is_signature, may_be_signature
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.word_classes import hinted_verbs
from pbem.verbs import VERBS, Topic

_DOUBTFUL, _LIKELY = 0.3, 0.88
_LEARNT = frozenset({*ORDERS, ITEM, "YES", "NO"})
"""The commands that the labelled replies have enough of. Of the others, the referee holds back the lasting ones."""
_SETTINGS = frozenset(name for name, verb in VERBS.items() if verb.topic is Topic.SETTINGS and not verb.is_final)
_LENGTHS, _CHANCES = (1, 2, 3, 5, 8, 12), (0.5, 0.7, 0.85, 0.95)
_DOUBTS = ("takes_back", "apology", "condition", "timing", "hedge", "negation", "contrast", "elsewhen", "reports", "?")
_PLAY = ("pointer", "trade", "traded", "order_noun", "quantity", "same_company", "other_company")
_TALK = ("past", "small_talk", "banter", "others", "personal", "remark", "aside")
_PAIRED = frozenset((*_DOUBTS, *_PLAY, *_TALK, "#name", "#few", "#hundreds", "#price"))
"""The classes that are also weighed in pairs."""


class Bearing(IntEnum):
    COURTESY = auto()
    NONE = auto()
    UNKNOWN = auto()  # the commands likely stand, so a YES sends them
    LIKELY = auto()


def bearing(sentence: Sentence, position: Position) -> Bearing:
    if signs(sentence, position):
        return Bearing.COURTESY
    if sentence.is_letterhead:
        return Bearing.NONE
    passages = list(passages_of(sentence, position))
    unmatched = [each for each in passages if each.clause.role in (UNREAD, *PLAIN)]  # a request spans its sentence
    if position.verbs.isdisjoint(_LEARNT):
        if position.verbs <= _SETTINGS:  # what stands before a setting mostly gives its reason
            unmatched = [each for each in unmatched if each.position.is_after]
        likelihood = _DOUBTFUL * any(map(guards.has_reserves, unmatched))
    else:
        likelihood = chance("bears", features_of(sentence, position, passages))
    if likelihood >= _LIKELY or any(guard(each) for guard in guards.WITHOUT_A_FIX for each in unmatched):
        return Bearing.LIKELY
    is_doubtful = likelihood >= _DOUBTFUL or any(guard(each) for guard in guards.WITH_A_FIX for each in unmatched)
    return Bearing.UNKNOWN if is_doubtful else Bearing.NONE


def signs(sentence: Sentence, position: Position) -> bool:
    if not position.is_signed or sentence.commands:
        return False
    return is_signature(sentence, sentence.wording(0, len(sentence.tokens)))


def features_of(sentence: Sentence, position: Position, passages: Sequence[Passage]) -> Features:
    return set(_of_the_sentence(sentence, position)).union(*map(_of_its_words, passages), *map(_of_its_ends, passages))


def _of_the_sentence(sentence: Sentence, position: Position) -> Iterator[str]:
    if not sentence.commands:
        place = "signed" if position.is_signed else "below" if position.is_after else "above"
        whole = sentence.wording(0, len(sentence.tokens))
        yield f"{place} {position.is_just_before} {ending_of(sentence) or sentence.ending[:2]}"
        yield f"{place} signature {may_be_signature(sentence, whole, position.is_signed)}"
        yield f"{place} capital {sentence.tokens[0].has_capital} {sentence.place}"
    for clause in sentence.clauses:
        if clause.has("estimated"):
            yield f"estimated {clause.role} {clause.has('unspoken')}"
            yield f"chance {sum(float(clause.get('chance')) > step for step in _CHANCES)}"
        elif clause.role != UNREAD:
            yield f"holds {clause.role} {clause.has('weak')}"


def _side(p: Passage) -> tuple[str, str]:
    """Where it stands, roughly and exactly. Around an estimate, words of trade are the order's own."""
    if p.clause.role != UNREAD:
        return "in", "in"
    side = "below" if p.position.is_after else "above"
    if p.sentence.has("estimated"):
        around = "around" + "?" * p.sentence.has("unspoken")  # no word gave the count
        return around, f"{around} {side}"
    return side, side + "+" * bool(p.sentence.commands)


def _of_its_words(p: Passage) -> Iterator[str]:
    side, zone = _side(p)
    yield f"{zone} length {sum(len(p.words) > step for step in _LENGTHS)}"
    yield f"{zone} topics {min(p.topics, 4)}"
    yield from (each for word in p.words for each in (word.form, f"{side} {word.form}"))
    yield from map(" ".join, pairwise((f"^{p.words[0].gap}", *forms_of(p.words), p.ending)))
    for name in p.held:
        yield from (f"[{name}]", f"{zone} [{name}]", f"{side} [{name}] topics {min(p.topics, 3)}")
        yield from (f"{verb} {zone.startswith(('in', 'around'))} [{name}]" for verb in p.position.verbs)
    yield from (f"{side} [{a}] [{b}]" for a, b in combinations(sorted(p.held & _PAIRED), 2))
    yield from (f"[{a}][{b}]" for one, two in pairwise(p.classes) for a in one & _PAIRED for b in two & _PAIRED)
    yield from (f"hints {verb in p.position.verbs}" for verb in hinted_verbs([word.token for word in p.words]))


def _of_its_ends(p: Passage) -> Iterator[str]:
    (side, zone), first, last = _side(p), p.words[0].form, p.words[-1].form
    yield from (f"{zone} opens {first}", *(f"{zone} opens [{name}]" for name in p.classes[0]))
    yield from (f"{zone} ends {p.ending}", *(f"{zone} closes [{name}]" for name in p.classes[-1]))
    if p.position.is_last and p.is_last and not p.sentence.ending:  # it may have been cut off
        yield from (f"stops {last}", *(f"stops {zone} [{name}]" for name in p.classes[-1] | (p.held & {"trade"})))
    if p.leads_on:
        leads = f"leads {side * side.startswith('around')} {p.ending}"
        yield from (f"leads {last} {p.ending}", *(f"{leads} by [{name}]" for name in p.classes[-1]))
        yield from (f"{leads} [{name}]" for name in p.held & _PAIRED)
