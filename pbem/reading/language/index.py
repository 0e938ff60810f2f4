"""Finds the few patterns that a sentence can match, so that the others cost nothing. A set of them is a bit mask."""

from collections.abc import Iterable, Iterator, Sequence

from pbem.reading.language.patterns import ANY, Choice, Node
from pbem.reading.language.tokens import Token

_NEEDS_CHECKED = 4


class Index:
    def __init__(self, patterns: Iterable[tuple[str, Node]]) -> None:
        """Each pattern comes after its role."""
        self.patterns = [(role, option) for role, pattern in patterns for option in _options(pattern)]
        self._starts: dict[str, int] = {}
        self._needs: list[dict[str, int]] = [{} for _ in range(_NEEDS_CHECKED)]
        for number, (_, pattern) in enumerate(self.patterns):
            needs = sorted(dict.fromkeys(pattern.needs), key=len) + [frozenset({ANY})] * _NEEDS_CHECKED
            for table, keys in zip((self._starts, *self._needs), (pattern.starts, *needs), strict=False):
                for key in keys:
                    table[key] = table.get(key, 0) | 1 << number

    def fitting(self, tokens: Sequence[Token]) -> int:
        """The patterns whose needs these tokens meet."""
        keys = {ANY, *(token.text for token in tokens), *(token.kind for token in tokens)}
        fitting = -1
        for table in self._needs:
            met = 0
            for key in keys & table.keys():
                met |= table[key]
            fitting &= met
        return fitting

    def starting(self, token: Token, fitting: int) -> Iterator[tuple[str, Node]]:
        left = fitting & (self._starts.get(token.text, 0) | self._starts.get(token.kind, 0) | self._starts.get(ANY, 0))
        while left:
            lowest = left & -left
            yield self.patterns[lowest.bit_length() - 1]
            left ^= lowest


def _options(pattern: Node) -> list[Node]:
    return (
        [each for option in pattern.options for each in _options(option)] if isinstance(pattern, Choice) else [pattern]
    )
