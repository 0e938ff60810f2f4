"""The word lists in `words/`, merged."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from pbem.reading.text import plain

_LISTS = {
    entry.name.removesuffix(".toml"): tomllib.loads(entry.read_text(encoding="utf-8"))
    for entry in sorted((files(__package__) / "words").iterdir(), key=lambda entry: entry.name)
    if entry.name.endswith(".toml")
}
LANGUAGES = tuple(_LISTS)


def written(key: str) -> list[str]:
    return [phrase for words in _LISTS.values() for phrase in words.get(key, [])]


@cache
def phrases(key: str) -> frozenset[str]:
    return frozenset(map(plain, written(key)))


def meanings(section: str) -> dict[str, str]:
    """From each way to write a thing to its canonical name."""
    tables = (words.get(section, {}) for words in _LISTS.values())
    return {plain(phrase): name for table in tables for name, ways in table.items() for phrase in ways}


ORDER_WORDS = meanings("orders")
ORDER_VERBS = tuple(word for word, name in ORDER_WORDS.items() if name not in ("ALL", "MAX", "MIN"))
COMMAND_WORDS = meanings("commands")
NUMBER_WORDS = meanings("numbers")
RESERVED = frozenset(
    {*ORDER_WORDS, *COMMAND_WORDS, *NUMBER_WORDS, *phrases("polite"), *phrases("filler"), *phrases("joiner")}
    | phrases("price")
)
"""Words that cannot name a company."""


@lru_cache(maxsize=64)
def company_words(companies: tuple[str, ...]) -> dict[str, str]:
    own = {plain(name): name for name in companies}
    return own | {word: name for word, name in meanings("companies").items() if name in companies and word not in own}


def one_slip_apart(typed: str, word: str) -> bool:
    """Whether one letter was added, dropped, changed, or swapped with its neighbour."""
    if abs(len(typed) - len(word)) > 1 or typed == word:
        return False
    at = next((i for i, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), min(len(typed), len(word)))
    a, b = typed[at:], word[at:]
    return a[1:] in (b[1:], b) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
