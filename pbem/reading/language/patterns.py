"""The patterns of the language files: how they are written, and how they match tokens.

    word     (one | another)     [optional]     share[s]     (repeated)*
    <rule>   a named pattern of the same file
    {keyword} and {all}: the verb's keywords, and the words for ALL, in any language
    {slot}   words that Python reads, such as a company
    {name=value} and {+mark} match nothing, and are noted for whoever uses the match

A match gives every way to read the tokens from one place on, so that two readings are noticed.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import product
from types import SimpleNamespace
from typing import Protocol

from pbem.reading.language.tokens import COMPANY, MONEY, NUMBER, Token, tokenize
from pbem.reading.language.vocabulary import FILES, KEYWORDS, lines_of, meanings

Found = tuple[tuple[str, str], ...]
Match = tuple[int, Found]
"""Where it ends, and what its slots and marks noted."""

ANY = "#any"
_SLOT_STARTS = {"company": {COMPANY}, "count": {NUMBER}, "number": {NUMBER, MONEY}, "amount": {NUMBER, MONEY}}
_MOST_REPEATS = 12
_PIECE = re.compile(r"\\.|<\w+>|\{[^{}]+\}|(?:[^\s()\[\]|<{*\\]+(?:\[[\w|]+\]|\([\w|]+\))*)+?(?![^\s()\[\]|<{*\\])|\S")
_ENDING = re.compile(r"\[([\w|]+)\]|\(([\w|]+)\)|([^\[(]+)")


class Text(Protocol):
    tokens: list[Token]
    holds: set[str]
    """The texts and kinds of its tokens."""
    memo: dict[tuple[int, int], list[Match]]

    def fill(self, slot: "Slot", at: int) -> list[Match]: ...


class Node:
    starts: frozenset[str] = frozenset()
    """The texts and kinds of token that a match can start with."""
    may_be_empty = False

    def match(self, text: Text, at: int) -> list[Match]:
        raise NotImplementedError

    def may_start(self, token: Token) -> bool:
        return token.text in self.starts or token.kind in self.starts or ANY in self.starts

    @cached_property
    def if_empty(self) -> list[Found]:
        """What it notes where it matches no token."""
        no_text = SimpleNamespace(tokens=[], holds=set(), memo={})
        return [found for _, found in self.match(no_text, 0)]


class Exact(Node):
    def __init__(self, word: str) -> None:
        self.word, self.starts = word, frozenset({word})

    def match(self, text: Text, at: int) -> list[Match]:
        return [(at + 1, ())] if at < len(text.tokens) and text.tokens[at].text == self.word else []


class Mark(Node):
    may_be_empty = True

    def __init__(self, found: Found) -> None:
        self.found = found

    def match(self, text: Text, at: int) -> list[Match]:
        return [(at, self.found)]


class Slot(Node):
    def __init__(self, name: str, language: str, verb: str) -> None:
        self.name, self.language, self.verb = name, language, verb
        self.starts = frozenset(_SLOT_STARTS.get(name, {ANY}))

    def match(self, text: Text, at: int) -> list[Match]:
        return text.fill(self, at) if at < len(text.tokens) else []


class Series(Node):
    def __init__(self, parts: list[Node]) -> None:
        self.parts = parts
        solid = next((at for at, part in enumerate(parts) if not part.may_be_empty), len(parts))
        self.may_be_empty = solid == len(parts)
        self.starts = frozenset().union(*(part.starts for part in parts[: solid + 1]))
        self._needs = [part.starts for part in parts[solid + 1 :] if not part.may_be_empty and ANY not in part.starts]

    def match(self, text: Text, at: int) -> list[Match]:
        if any(map(text.holds.isdisjoint, self._needs)):  # a later part could match nowhere, which is quick to see
            return []
        matches: list[Match] = [(at, ())]
        tokens = text.tokens
        for part in self.parts:
            longer: list[Match] = []
            for start, found in matches:
                if start < len(tokens) and part.may_start(tokens[start]):
                    longer += [(end, found + more) for end, more in part.match(text, start)]
                elif part.may_be_empty:
                    longer += [(start, found + more) for more in part.if_empty]
            if not longer:
                return []
            matches = longer
        return matches


class Repeat(Node):
    may_be_empty = True

    def __init__(self, part: Node) -> None:
        self.part, self.starts = part, part.starts

    def match(self, text: Text, at: int) -> list[Match]:
        last: list[Match] = [(at, ())]
        matches = list(last)
        for _ in range(_MOST_REPEATS):
            steps = ((start, old, match) for start, old in last for match in self.part.match(text, start))
            longer = ((end, old + new) for start, old, (end, new) in steps if end > start)
            if not (last := list(dict.fromkeys(longer))[:_MOST_REPEATS]):
                break
            matches += last
        return matches


class Choice(Node):
    def __init__(self, options: list[Node]) -> None:
        self.options = options
        self.starts = frozenset().union(*(option.starts for option in options))
        self.may_be_empty = any(option.may_be_empty for option in options)
        self._by_start: dict[tuple[str, str], list[Node]] = {}

    def match(self, text: Text, at: int) -> list[Match]:
        word, kind = text.tokens[at][:2] if at < len(text.tokens) else ("", "")
        key = (word if word in self.starts else "", kind)
        options = self._by_start.get(key)
        if options is None:
            options = [each for each in self.options if each.may_be_empty or not each.starts.isdisjoint((*key, ANY))]
            self._by_start[key] = options
        if len(options) < 2:
            return options[0].match(text, at) if options else []
        matches = text.memo.get((id(self), at))
        if matches is None:
            matches = [match for option in options for match in option.match(text, at)]
            matches = list(dict.fromkeys(matches)) if len(matches) > 1 else matches
            text.memo[id(self), at] = matches
        return matches


_NOTHING = Mark(())


def parse(pattern: str, language: str, verb: str = "") -> Node:
    """`verb` is the one whose `{argument}` is meant."""
    try:
        return _choice(iter([*_PIECE.findall(pattern), ""]), "", language, verb)
    except ValueError as error:
        raise ValueError(f"words/{language}.toml: {pattern}: {error}") from None


@cache
def rule(name: str, language: str) -> Node:
    if name not in FILES[language].get("rules", {}):
        raise ValueError(f"there is no <{name}> under [rules]")
    return Choice([parse(line, language) for line in lines_of(FILES[language]["rules"][name])])


def _choice(pieces: Iterator[str], closing: str, language: str, verb: str) -> Node:
    options: list[list[Node]] = [[]]
    for piece in pieces:
        parts = options[-1]
        if piece == closing:
            break
        if piece in ("", ")", "]"):
            raise ValueError("the brackets do not pair")
        if piece == "|":
            options.append([])
        elif piece in ("(", "["):
            parts.append(_choice(pieces, ")" if piece == "(" else "]", language, verb))
        elif piece == "*":
            parts.append(Repeat(parts.pop()))
        elif piece[0] == "<":
            parts.append(rule(piece[1:-1], language))
        elif piece in ("{keyword}", "{all}"):
            table, meant = (KEYWORDS, verb) if piece == "{keyword}" else (meanings("order_words"), "ALL")
            parts.append(Choice([_words(phrase) for phrase in table if table[phrase] == meant]))
        elif piece[0] == "{":
            name, equals, value = piece[1:-1].replace("+", "mark=").partition("=")
            parts.append(Mark(((name, value),)) if equals else Slot(name, language, verb))
        else:
            parts.append(_words(piece.removeprefix("\\")))
    nodes = [parts[0] if len(parts) == 1 else Series(parts) for parts in options] + [_NOTHING] * (closing == "]")
    return nodes[0] if len(nodes) == 1 else Choice(nodes)


@cache
def _words(piece: str) -> Node:
    """A word with all its endings. An apostrophe or a hyphen makes two tokens of it."""
    if piece.isascii() and piece.isalpha():
        return Exact(piece.lower())
    found = _ENDING.findall(piece)
    parts = [["", *maybe.split("|")] if maybe else (one or stem).split("|") for maybe, one, stem in found]
    spellings = [[Exact(token.text) for token in tokenize("".join(each), {})[0]] for each in product(*parts)]
    if not all(spellings):
        raise ValueError(f"{piece} is no word")
    nodes: list[Node] = [words[0] if len(words) == 1 else Series(list(words)) for words in spellings]
    return nodes[0] if len(nodes) == 1 else Choice(nodes)
