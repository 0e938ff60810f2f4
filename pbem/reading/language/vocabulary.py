"""The files in `words/`: one for each language, with its word lists and its patterns."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from pbem.reading.text import plain
from pbem.verbs import VERBS, Argument, Verb, typed_verbs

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


def written(key: str, language: str | None = None) -> list[str]:
    """A word list of one language, or of all."""
    return [phrase for code in FILES if language in (None, code) for phrase in _listed(FILES[code].get(key, []))]


@cache
def phrases(key: str, language: str | None = None) -> frozenset[str]:
    return frozenset(map(plain, written(key, language)))


@cache
def meanings(section: str, language: str | None = None) -> dict[str, str]:
    """From each way to write a thing to its canonical name."""
    tables = (FILES[code].get(section, {}) for code in FILES if language in (None, code))
    return {plain(phrase): name for table in tables for name, ways in table.items() for phrase in _listed(ways)}


def section_of(verb: str, language: str) -> dict[str, str]:
    section: dict[str, str] = FILES[language].get("commands", {}).get(verb, {})
    return section


def verb_words(key: str, language: str) -> dict[str, str]:
    """From each phrase under this key in the section of a declared verb to that verb."""
    sections = ((verb.name, section_of(verb.name, language)) for verb in typed_verbs())
    return {plain(phrase): name for name, section in sections for phrase in _listed(section.get(key, ""))}


def lacking(verb: Verb, language: str) -> list[str]:
    """Which of `keywords`, `sentences` and `tests` the language's file does not have for this verb."""
    section = section_of(verb.name, language)
    return [key for key in ("keywords", "sentences", "tests") if not lines_of(section.get(key, ""))]


def _keywords() -> dict[str, tuple[str, str]]:
    found = {word: (verb, code) for code in LANGUAGES for word, verb in verb_words("keywords", code).items()}
    found |= {word: (verb, CANONICAL) for word, verb in verb_words("keywords", CANONICAL).items()}
    return found | {plain(verb.name): (verb.name, CANONICAL) for verb in typed_verbs()}


KEYWORDS = _keywords()
"""From each keyword to its verb and its language."""
COMMAND_WORDS = {word: verb for word, (verb, _) in KEYWORDS.items() if VERBS[verb].argument is not Argument.ORDER}
ORDER_VERBS = tuple(word for word in KEYWORDS if word not in COMMAND_WORDS)
ORDER_WORDS = {word: KEYWORDS[word][0] for word in ORDER_VERBS} | meanings("order_words")
NUMBER_WORDS = meanings("numbers")
RESERVED = frozenset({*ORDER_WORDS, *COMMAND_WORDS, *NUMBER_WORDS, *phrases("reserved"), *phrases("filler")})
"""Words that cannot name a company."""


@lru_cache(maxsize=64)
def company_words(companies: tuple[str, ...]) -> dict[str, str]:
    own = {plain(name): name for name in companies}
    others = meanings("companies") | meanings("company_nicknames")
    return own | {word: name for word, name in others.items() if name in companies and word not in own}


def one_slip_apart(typed: str, word: str) -> bool:
    """Whether one letter was added, dropped, changed, or swapped with its neighbour."""
    if abs(len(typed) - len(word)) > 1 or typed == word:
        return False
    at = next((i for i, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), min(len(typed), len(word)))
    a, b = typed[at:], word[at:]
    return a[1:] in (b[1:], b) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
