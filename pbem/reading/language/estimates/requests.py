"""Finds what a mail without any firm command asks for: "I shall sit on my hands", "where has everybody got to?"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from pbem.reading.language.estimates.features import ending_of, kind_of
from pbem.reading.language.estimates.row import forms_of, words_of
from pbem.reading.language.estimates.weights import Features, chance
from pbem.reading.language.grammar import LONGEST, Clause
from pbem.reading.language.requests import read_argument
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.tokens import QUOTES
from pbem.reading.language.word_classes import hinted_verbs
from pbem.reading.language.zones import find_zones
from pbem.verbs import VERBS, Reach

PLAIN = ("PASS", "YES", "NO", "STATUS", "HELP")
"""Each has a question of its own."""
SETTINGS = ("TIMEZONE", "LANGUAGE", "NAME", "AWAY")
"""They share the question "setting", which is put for each argument that the sentence may hold."""
_POSSIBLE, _LIKELY = 0.25, 0.5
_LIKELY_FOR = {"NO": 0.7, "NAME": 0.8, "AWAY": 0.8}
"""These take effect without cooling off, and others see it."""
_MOST_SENTENCES, _LONGEST_ARGUMENT, _DENIAL_REACH = 10, 3, 4


def candidates(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Clause, str, Features]]:
    """Each request that a sentence may make, with its question and its features."""
    searched = [each for each in sentences[:_MOST_SENTENCES] if len(each.tokens) <= LONGEST and not each.doubt]
    own = [_features(each) for each in searched]
    for at, sentence in enumerate(searched):
        others = (feature for place, each in enumerate(own) if place != at for feature in each)
        features = own[at] | {f"elsewhere {each}" for each in others if each.startswith(("[", "matches", "hints"))}
        if QUOTES.isdisjoint(sentence.punctuation) or len(sentence.tokens) > 4:
            yield from ((sentence, Clause(verb, 0, len(sentence.tokens)), verb, features) for verb in PLAIN)
            words = {each for each in own[at] if " " not in each}
            for (verb, argument), how in _settings(sentence).items():
                clause = Clause(verb, 0, len(sentence.tokens), (("argument", argument),))
                yield sentence, clause, "setting", how | {f"{verb} {each}" for each in words}


def _features(sentence: Sentence) -> Features:
    words = list(words_of(sentence))
    forms = ["^", *forms_of(words), ending_of(sentence) + "$"]
    features = {*forms, *map(" ".join, pairwise(forms)), f"length {min(len(words), 12) // 2}"}
    features |= {f"[{name}]" for word in words for name in word.classes}
    features |= {f"matches {kind_of(clause)}" for clause in sentence.matcher.commands_from()}
    features |= {f"matches apart {kind_of(clause)}" for clause in sentence.commands}
    return features | {f"hints {verb}" for verb in hinted_verbs(sentence.tokens)}


def _settings(sentence: Sentence) -> dict[tuple[str, str], Features]:
    """Each verb and argument that the sentence may hold, with how it was found."""
    tokens = sentence.tokens
    following = [*(token.gap or token.text for token in tokens), "$"]
    found: dict[tuple[str, str], Features] = defaultdict(set)
    for clause in sentence.matcher.commands_from():
        if clause.role in SETTINGS and _is_wanted(sentence, clause.start, clause.end):
            is_apart = clause.end == len(tokens) or bool(tokens[clause.end].gap)
            found[clause.role, clause.get("argument")].add(f"by pattern {kind_of(clause)} {is_apart}")
    for at in range(1, len(tokens)):
        for end in range(at + 1, min(at + _LONGEST_ARGUMENT, len(tokens)) + 1):
            for verb, argument in _named(sentence, at, end):
                if _is_wanted(sentence, at, end):
                    around = f"{verb} < {tokens[at - 1].text}", f"{verb} > {following[end]}"
                    found[verb, argument] |= {f"{verb} named", *around}
    return found


def _is_wanted(sentence: Sentence, at: int, end: int) -> bool:
    return not (_is_denied(sentence, at) or _is_put_off(sentence, end))


def _is_denied(sentence: Sentence, at: int) -> bool:
    """As "London" is in "Singapore, not London", and "call me Bobby" after "don't"."""
    for before in reversed(range(max(0, at - _DENIAL_REACH), at)):
        if sentence.tokens[before + 1].gap or "contrast" in sentence.classes[before]:
            return False
        if "negation" in sentence.classes[before]:
            return True
    return False


def _is_put_off(sentence: Sentence, end: int) -> bool:
    """As in "Lisbon after the move" and "Sydney time if I get the job"."""
    words = zip(sentence.tokens[end : end + 2], sentence.classes[end : end + 2], strict=True)
    return any(classes & {"condition", "timing"} for _, classes in takewhile(lambda word: not word[0].gap, words))


def _named(sentence: Sentence, at: int, end: int) -> Iterator[tuple[str, str]]:
    """The time zone, the language or the person that these words may name."""
    text, first = sentence.matcher.typed(at, end), sentence.tokens[at]
    is_unlisted = not sentence.classes[at]
    may_be_a_place = text.isupper() if len(text) < 3 else first.has_capital or (is_unlisted and len(text) > 3)
    if may_be_a_place and len(zones := find_zones(text)) == 1:  # "LA" is one, and "La" is none
        yield "TIMEZONE", zones[0]
    if end == at + 1 and len(text) > 2:
        yield from (("LANGUAGE", each[0]) for each in read_argument(VERBS["LANGUAGE"], text))
        yield from [("NAME", text)] * (first.has_capital and is_unlisted)


def place_likely_request(sentences: Sequence[Sentence]) -> bool:
    """Give its reading to the sentence that most likely asks for something. Returns whether there is one."""
    weighed = [(chance(question, each), sentence, clause) for sentence, clause, question, each in candidates(sentences)]
    rivals = [float(c.get("chance")) for sentence in sentences for c in sentence.commands if c.has("estimated")]
    if not weighed:
        return False
    likelihood, sentence, clause = max(weighed, key=lambda each: each[0])
    if likelihood < max((_POSSIBLE, *rivals)):
        return False
    rivals += [each for each, _, other in weighed if other.role != clause.role]
    likelihood *= 1 - max(rivals, default=0) / 2
    zones = {other for each, _, other in weighed if each >= _POSSIBLE and other.role == clause.role == "TIMEZONE"}
    is_sure = likelihood >= _LIKELY_FOR.get(clause.role, _LIKELY) and len(zones) < 2
    if not is_sure and VERBS[clause.role].reach is Reach.NOTHING:  # a mail without commands is answered anyway
        return False
    for each in sentences:
        if each.commands:
            each.cover(lambda clause: not clause.is_command)
    sentence.readings = [(clause.estimated(likelihood, is_sure),)]
    return True
