"""What kind of word each token of an unread sentence is, by the lists of its language."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

from pbem.reading.language.tokens import Token
from pbem.reading.language.vocabulary import KEYWORDS, LANGUAGES, ORDER_WORDS, phrases, verb_words
from pbem.reading.text import plain
from pbem.verbs import VERBS, Argument

CLASSES = (
    "aside",
    "takes_back",
    "apology",
    "condition",
    "timing",
    "hedge",
    "negation",
    "forbids",
    "contrast",
    "elsewhen",
    "pointer",
    "trade",
    "traded",
    "order_noun",
    "quantity",
    "part",
    "top",
    "bottom",
    "below",
    "above",
    "limit",
    "funds",
    "assent",
    "zone_word",
    "name_word",
    "buy_word",
    "sell_word",
    "up_word",
    "down_word",
    "card_word",
    "bid_word",
    "means",
    "remark",
    "past",
    "reports",
    "small_talk",
    "banter",
    "thanks",
    "announces",
    "dangling",
    "others",
    "personal",
    "asks",
    "requests",
    "job",
    "common",
)
"""The keys of the lists. `words/en.toml` explains each."""

_NONE: frozenset[str] = frozenset()


@cache
def _table(language: str) -> dict[str, list[tuple[list[str], frozenset[str]]]]:
    """From a first word to the phrases that it opens, the longest first, each with its classes."""
    classes: dict[str, set[str]] = {}
    for key in CLASSES:
        for phrase in phrases(key, language):
            classes.setdefault(phrase, set()).add(key)
    table: dict[str, list[tuple[list[str], frozenset[str]]]] = {}
    for phrase in sorted(filter(None, classes), key=len, reverse=True):
        table.setdefault(phrase.split()[0], []).append((phrase.split(), frozenset(classes[phrase])))
    return table


@cache
def own_words(language: str) -> frozenset[str]:
    listed = (phrase for key in CLASSES if key != "job" for phrase in phrases(key, language))
    return frozenset(phrase for phrase in listed if " " not in phrase and len(phrase) > 1)


def likely_languages(words: Sequence[str]) -> list[str]:
    """Those whose lists hold most of these folded words. All, if there is no telling."""
    scores = {code: sum(word in own_words(code) for word in words) for code in LANGUAGES}
    return [code for code, score in scores.items() if score == max(scores.values())]


def classes_of(tokens: Sequence[Token], languages: Sequence[str] = ()) -> list[frozenset[str]]:
    """For each token, the classes of the longest listed phrase that holds it. An `aside` is nothing else."""
    words = [token.text for token in tokens]
    languages = languages or likely_languages(words)
    classes = [_NONE] * len(words)
    for table in map(_table, languages):
        at = 0
        while at < len(words):
            phrase, found = next(
                (each for each in table.get(words[at], ()) if words[at : at + len(each[0])] == each[0]), ([""], _NONE)
            )
            for each in range(at, at + len(phrase)):
                classes[each] |= found
            at += len(phrase)
    return [frozenset({"aside"}) if "aside" in found else found for found in classes]


@cache
def hints() -> dict[str, str]:
    """From each phrase that hints at a verb to that verb."""
    return {phrase: verb for language in LANGUAGES for phrase, verb in verb_words("hints", language).items()}


def hinted_verbs(tokens: Sequence[Token]) -> list[str]:
    """Those that any run of up to four of these words hints at."""
    words = [token.text for token in tokens]
    runs = (" ".join(words[at:end]) for at in range(len(words)) for end in range(at + 1, min(at + 4, len(words)) + 1))
    return [hints()[run] for run in runs if run in hints()]


def trade_verb(word: str) -> str | None:
    """The order that a keyword or a hint stands for, if that order acts on shares, cards or money."""
    verb = ORDER_WORDS.get(word) or hints().get(word)
    return verb if verb in VERBS and VERBS[verb].argument is Argument.ORDER and verb != "PASS" else None


@cache
def _known_words() -> frozenset[str]:
    listed = (phrase for key in CLASSES if key != "job" for phrase in phrases(key))
    return frozenset(phrase for phrase in (*listed, *hints(), *KEYWORDS, *ORDER_WORDS) if " " not in phrase)


def is_known_word(word: str) -> bool:
    return word in _known_words()


@cache
def _telling_words() -> frozenset[str]:
    keys = ("takes_back", "condition", "hedge", "negation", "trade", "order_noun")
    return frozenset(phrase for each in (KEYWORDS, *map(phrases, keys)) for phrase in each)


def is_mere_prose(line: str, companies: Mapping[str, str]) -> bool:
    """A quick look, for a very long mail: whether a line is a run of words with no command, company or doubt."""
    words = plain(line).split()
    runs = (*words, *map(" ".join, pairwise(words)))
    return len(words) > 5 and _telling_words().isdisjoint(runs) and companies.keys().isdisjoint(words)
