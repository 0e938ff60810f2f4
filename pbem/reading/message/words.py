"""The words that mail programs write, from `words.toml`."""

import tomllib
from importlib.resources import files

from pbem.reading.text import any_of, plain

_WORDS: dict[str, dict[str, list[str]]] = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))


def listed(section: str, key: str) -> list[str]:
    return _WORDS[section][key]


def pattern(section: str, key: str) -> str:
    """Matches any of these phrases as it is written."""
    return any_of(listed(section, key))


def plain_pattern(section: str, key: str) -> str:
    """Matches any of these phrases in a text that went through `plain`."""
    return any_of(map(plain, listed(section, key)))
