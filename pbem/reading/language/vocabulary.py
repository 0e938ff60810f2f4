"""The files in `words/`: one for each language, with its word lists and its patterns."""

import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from pbem.reading.text import plain
from pbem.verbs import VERBS, Argument, typed_verbs

FILES: dict[str, dict[str, Any]] = {
    entry.name.removesuffix(".toml"): tomllib.loads(entry.read_text(encoding="utf-8"))
    for entry in sorted((files(__package__) / "words").iterdir(), key=lambda entry: entry.name)
    if entry.name.endswith(".toml")
}
LANGUAGES = tuple(FILES)
CANONICAL = "en"
"""The language whose keywords hold for everyone, in any letter case."""


def _listed(words: str | list[str]) -> list[str]:
    """A list, or a text with spaces between its phrases and `_` between the words of a phrase."""
    return [phrase.replace("_", " ") for phrase in words.split()] if isinstance(words, str) else words


def lines_of(text: str) -> list[str]:
    """Without empty lines and comments."""
    return [line.strip() for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#")]


def written(key: str) -> list[str]:
    """A word list, in all languages."""
    return [phrase for file in FILES.values() for phrase in _listed(file.get(key, []))]


@cache
def phrases(key: str) -> frozenset[str]:
    return frozenset(map(plain, written(key)))


@cache
def meanings(section: str, language: str | None = None) -> dict[str, str]:
    """From each way to write a thing to its canonical name."""
    tables = (FILES[code].get(section, {}) for code in FILES if language in (None, code))
    return {plain(phrase): name for table in tables for name, ways in table.items() for phrase in _listed(ways)}


def section_of(verb: str, language: str) -> dict[str, str]:
    section: dict[str, str] = FILES[language].get("commands", {}).get(verb, {})
    return section


def _keywords() -> dict[str, str]:
    found = {
        plain(word): verb.name
        for code in LANGUAGES
        for verb in typed_verbs()
        for word in _listed(section_of(verb.name, code).get("keywords", ""))
    }
    return found | {plain(verb.name): verb.name for verb in typed_verbs()}


@cache
def keywords_of(verb: str, language: str | None) -> set[str]:
    """In this language and the canonical one, or in all."""
    sections = (section_of(verb, code) for code in LANGUAGES if language is None or code in (language, CANONICAL))
    return {plain(verb), *(plain(word) for section in sections for word in _listed(section.get("keywords", "")))}


KEYWORDS = _keywords()
"""From each keyword, in any language, to its verb."""
COMMAND_WORDS = {word: verb for word, verb in KEYWORDS.items() if VERBS[verb].argument is not Argument.ORDER}
ORDER_VERBS = tuple(word for word in KEYWORDS if word not in COMMAND_WORDS)
ORDER_WORDS = {word: KEYWORDS[word] for word in ORDER_VERBS} | meanings("order_words")
NUMBER_WORDS = meanings("numbers")
RESERVED = frozenset({*ORDER_WORDS, *COMMAND_WORDS, *NUMBER_WORDS, *phrases("reserved"), *phrases("filler")})
"""Words that cannot name a company."""


@lru_cache(maxsize=64)
def company_words(companies: tuple[str, ...]) -> dict[str, str]:
    own = {plain(name): name for name in companies}
    others = meanings("companies") | meanings("company_nicknames")
    return own | {word: name for word, name in others.items() if name in companies and word not in own}


@cache
def _classes() -> dict[str, frozenset[str]]:
    """From each phrase under `[classes]` to the classes that list it."""
    found: dict[str, set[str]] = {}
    for file in FILES.values():
        for name, listed in file.get("classes", {}).items():
            for phrase in _listed(listed):
                found.setdefault(plain(phrase), set()).add(name)
    return {phrase: frozenset(names) for phrase, names in found.items()}


@cache
def _longest_phrases() -> dict[str, int]:
    """For each word, the length of the longest listed phrase that opens with it."""
    return {words[0]: len(words) for words in sorted(map(str.split, _classes()), key=len) if words}


def classes_of(words: Sequence[str]) -> list[frozenset[str]]:
    """For each word, the classes of the longest listed phrase that holds it."""
    classes: list[frozenset[str]] = []
    while (at := len(classes)) < len(words):
        size = min(_longest_phrases().get(words[at], 1), len(words) - at)
        while size > 1 and " ".join(words[at : at + size]) not in _classes():
            size -= 1
        classes += [_classes().get(" ".join(words[at : at + size]), frozenset())] * size
    return classes


def members_of(*names: str) -> list[str]:
    return [phrase for phrase, classes in _classes().items() if not classes.isdisjoint(names)]


def is_known_word(word: str) -> bool:
    """Whether it is a word of a language, and so hardly a name."""
    return word in KEYWORDS or bool(_classes().get(word, frozenset()) - {"job"})


def is_common_word(word: str) -> bool:
    return not _classes().get(word, frozenset()).isdisjoint(("common", "personal", "others"))


def one_slip_apart(typed: str, word: str) -> bool:
    """Whether one letter was added, dropped, changed, or swapped with its neighbour."""
    if abs(len(typed) - len(word)) > 1 or typed == word:
        return False
    at = next((i for i, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), min(len(typed), len(word)))
    a, b = typed[at:], word[at:]
    return a[1:] in (b[1:], b) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
