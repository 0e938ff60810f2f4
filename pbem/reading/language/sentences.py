"""Cuts the new text of a mail into sentences, and matches each. Talk is one sentence, however long it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import takewhile

from pbem.reading.language import footers
from pbem.reading.language.matching import ORDERS, TALK, Clause, Matcher
from pbem.reading.language.situation import Situation
from pbem.reading.language.tokens import QUOTES, Token, tidy
from pbem.reading.language.vocabulary import KEYWORDS, classes_of, is_common_word, keywords_of, phrases
from pbem.reading.message.marks import DOUBT, QUOTE
from pbem.reading.message.tokens import TOKEN
from pbem.reading.text import any_of, fold, plain

_BULLET = re.compile(
    r"[\s*_]*(?:[-=]>|[-–—•·・◦▪■‣⁃∙●○→►▶➢➤✓✔\uf0a7\uf0b7]+|\+ |o |[(#]?0?[12]?[0-9] ?[.):/°-](?![0-9.])|"
    r"\(?(?:[a-zA-Z]|[ivx]{2,4})\)|(?:[a-dA-D]|[ivx]{1,4})\. )[\s*_]*(?=\S)"
)
_END = re.compile(r"(?<=[.!?]) (?![.!?])")
_SHORTENED, _NUMBERED = any_of(phrases("abbreviations")), any_of(phrases("before_a_number"))
_ABBREVIATED = re.compile(rf"(?:^| )(?:(?:{_SHORTENED}|[a-z]|p\.s)\. .?|{_NUMBERED}\. [0-9])$")
_TALK = re.compile(r"(?:^[*_]*|(?<=[;.!]) ?)([^\W\d_]+(?: (?i:à|a|to)(?= (?!$)))?)[*_]*(?: ?[:=] ?| |$)")
_ONE_WORD = re.compile(r"([^\W\d_]+) ")
_ORDER_IN_TALK = re.compile(r"(?<=[;.!?]) ?(?=[^\W\d_])")
_REFERENCE = re.compile(rf"(?:\S+ ?: ?)?{TOKEN.pattern}", re.IGNORECASE)
_QUOTED = re.compile(rf"[{''.join(QUOTES)}] ?([^{''.join(QUOTES)}]{{1,200}}?) ?[{''.join(QUOTES)}](?: \([^()]*\))?\.?")
ORDER_CLASSES = "buy_word sell_word up_word down_word"
_NARROWEST_WRAP, _WIDEST_WRAP = 60, 80


class Region(Enum):
    BODY = auto()
    SIGNATURE = auto()
    """Under the line of two dashes."""
    DOUBT = auto()
    """It may be new text or a quote."""


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    matcher: Matcher
    clauses: tuple[Clause, ...] | None
    """None if it did not match whole."""
    is_footer: bool = False
    may_be_quoted: bool = False
    in_small_print: bool = False
    """Whether it shares its line, as that was before wrapping, with the words of a legal notice."""

    @property
    def tokens(self) -> Sequence[Token]:
        return self.matcher.tokens

    @property
    def ending(self) -> str:
        return self.matcher.ending

    @property
    def commands(self) -> list[Clause]:
        return [clause for clause in self.clauses or () if clause.is_command]

    @property
    def has_orders(self) -> bool:
        return any(clause.role in ORDERS for clause in self.commands)

    @property
    def speaks_of_orders(self) -> bool:
        return any(token.value for token in self.tokens) or self.has(ORDER_CLASSES)

    @property
    def is_question(self) -> bool:
        """People often leave out the question mark."""
        opens_as_one = any("asks" in each for each in classes_of([it.text for it in self.tokens[:2]])[:1])
        return "?" in self.ending or opens_as_one or self.has("asks_anywhere")

    def has(self, classes: str) -> bool:
        """Whether it holds a word of any of these classes."""
        return not frozenset[str]().union(*self.matcher.classes).isdisjoint(classes.split())

    def as_unsure(self) -> "Sentence":
        clauses = (clause._replace(found=(*clause.found, ("mark", "unsure"))) for clause in self.clauses or ())
        return replace(self, clauses=tuple(clauses) or None)

    def without_soft_answers(self) -> "Sentence":
        """Where nothing was asked, a soft yes or no such as "ok" is a mere courtesy."""
        soft = [clause for clause in self.commands if clause.has("soft")]
        if not soft:
            return self
        clauses = (each._replace(role="courtesy") if each in soft else each for each in self.clauses or ())
        return replace(self, clauses=tuple(clauses) if soft == self.commands else None)


def line_of(sentences: Sequence[Sentence]) -> str:
    return " ".join(each.text for each in sentences)


def sentences_of(lines: Sequence[str], situation: Situation, wrapped: bool) -> list[Sentence]:
    """`wrapped` says that the mail program may have broken long lines."""
    cutter = _Cutter(situation, wrapped)
    sentences = [each for region, paragraph in cutter.paragraphs(lines) for each in cutter.read(region, paragraph)]
    own = [each for each in sentences if not each.is_footer]
    is_bare = len(own) == 1 and any(tidy(line).startswith(own[0].text[0]) for line in lines)
    if is_bare and (pasted := _QUOTED.fullmatch(own[0].text)) and cutter.sentence(pasted[1]).commands:
        return [cutter.sentence(pasted[1])]  # one of our examples, with its quotation marks
    return sentences


def under_name(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Those under the name that ends the writer's own words, but for retractions and postscripts."""
    for at, each in enumerate(sentences[1:], 1):
        is_name = each.clauses and not each.commands and each.clauses[-1].role == "name"
        if is_name and not any(later.commands for later in sentences[at:]):
            return [it for it in sentences[at + 1 :] if not footers.may_correct(it.text, (), is_short=False)]
    return []


def closing_of(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Those under the writer's name that surely are a mere signature."""
    below = (it for it in under_name(sentences) if not it.has("personal"))
    return [it for it in below if not footers.may_correct(it.text, it.tokens, is_short=len(it.tokens) <= 4)]


class _Cutter:
    def __init__(self, situation: Situation, wrapped: bool) -> None:
        self.situation, self.wrapped = situation, wrapped
        self._matched: dict[str, Sentence] = {}

    def sentence(self, text: str) -> Sentence:
        if text not in self._matched:
            matcher = Matcher(text, self.situation)
            self._matched[text] = Sentence(text, matcher, matcher.whole())
        return self._matched[text]

    def split(self, line: str) -> list[Sentence]:
        texts: list[str] = []
        for piece in _END.split(_BULLET.sub("", line, count=1) if _BULLET.match(line) else line):
            if texts and _ABBREVIATED.search(fold(f"{texts[-1][-12:]} {piece[:1]}")):
                texts[-1] += " " + piece
            else:
                texts.append(piece)
        return list(map(self.sentence, texts))

    def is_matched(self, line: str) -> bool:
        return all(each.clauses is not None for each in self.split(line))

    def is_commands(self, line: str) -> bool:
        return self.is_matched(line) and any(each.commands for each in self.split(line))

    def paragraphs(self, lines: Sequence[str]) -> Iterator[tuple[Region, list[str]]]:
        region, paragraph = Region.BODY, list[str]()
        for at, raw in enumerate((*lines, "")):
            line = "" if raw in (QUOTE, DOUBT) else tidy(_REFERENCE.sub("", raw))
            if line not in ("", "--"):
                paragraph += footers.apart_from_device(line)
                continue
            if paragraph:
                yield region, paragraph
            paragraph = []
            if raw in (QUOTE, DOUBT):
                region = Region.DOUBT if raw == DOUBT else Region.BODY
            elif line == "--" and region is Region.BODY:
                region = self._region_under_dashes(lines, at)

    def _region_under_dashes(self, lines: Sequence[str], at: int) -> Region:
        """Two dashes above a command are a mere rule. With the standard's space after them, that is in doubt."""
        below = list(filter(None, map(tidy, takewhile(lambda it: it not in (QUOTE, DOUBT), lines[at + 1 : at + 9]))))
        if not below or not self.is_commands(below[0]):
            return Region.SIGNATURE
        if lines[at] == "--":
            return Region.BODY
        has_commands_above = any(self.is_commands(tidy(each)) for each in lines[max(0, at - 8) : at])
        return Region.SIGNATURE if has_commands_above and not all(map(self.is_commands, below)) else Region.DOUBT

    def read(self, region: Region, lines: list[str]) -> Iterator[Sentence]:
        near_small_print = footers.is_small_print(" ".join(lines))
        for sentence in self._sentences(lines):
            if region is Region.DOUBT:
                if sentence.commands:
                    yield replace(sentence.as_unsure(), may_be_quoted=True)
            elif sentence.clauses is None or (region is Region.SIGNATURE and sentence.commands):
                is_footer = self._is_footer(sentence, region, near_small_print)
                yield replace(sentence, clauses=None, is_footer=is_footer)
            else:
                yield sentence

    def _is_footer(self, sentence: Sentence, region: Region, near_small_print: bool) -> bool:
        text, tokens = sentence.text, sentence.tokens
        if footers.digest(text) in self.situation.signatures or footers.is_added_line(text, tokens):
            return True
        if region is Region.SIGNATURE:
            is_short = len(tokens) == 1 or (len(tokens) <= 4 and sentence.has("negation condition"))
            return not footers.may_correct(text, tokens, is_short=is_short)
        return near_small_print and footers.is_formal(text, tokens, in_small_print=sentence.in_small_print)

    def _sentences(self, lines: list[str]) -> Iterator[Sentence]:
        rest = list(lines)
        while rest:
            line = last = rest.pop(0)
            if talk := self._talk_in(line):
                yield from self.split(line[: talk.start()].rstrip("; ")) if talk.start() else ()
                yield from self._talk(KEYWORDS[plain(talk[1])], line[talk.end() :], line, rest)
                continue
            if line.endswith(":") and (items := self._list_under(line, rest)):
                line, rest = f"{line} {', '.join(items)}", rest[len(items) :]
            while rest and self._runs_on(line, last, rest[0]):
                last = rest.pop(0)
                line += " " + last
            yield from (replace(each, in_small_print=footers.is_small_print(line)) for each in self.split(line))

    def _list_under(self, heading: str, rest: Sequence[str]) -> list[str]:
        """The most lines that make one sentence with a heading such as "Buy:"."""
        items = [_BULLET.sub("", line, count=1) if _BULLET.match(line) else line for line in rest[:12]]
        while items and not self.is_commands(f"{heading} {', '.join(items)}"):
            items.pop()
        return items

    def _may_be_wrapped(self, line: str, following: str) -> bool:
        """Whether the next line's first word would not have fitted on this one."""
        width = len(line) + 1 + len(following.split()[0])
        return self.wrapped and len(line) <= _WIDEST_WRAP and width > _NARROWEST_WRAP

    def _runs_on(self, text: str, last_line: str, following: str) -> bool:
        if text.endswith(",") and self.is_commands(text) and self.is_commands(f"{text} {following}"):
            return True
        if text.endswith(",") and self.is_matched(text) and not self.is_matched(following):  # "Regards," and a name
            return len(following) < _NARROWEST_WRAP and self.is_matched(f"{text} {following}")
        is_wrap = self._may_be_wrapped(last_line, following) and not text.endswith((".", "!", "?", ":"))
        if self._talk_in(following) or len(text) > 2000 or (self.is_matched(text) and self.is_matched(following)):
            return False
        if "@" in following.split()[0] and "@" in text:
            return self.is_commands(f"{text} {following}")
        if not is_wrap:
            return False
        return not following[0].isupper() or not self.is_commands(following) or self.is_matched(f"{text} {following}")

    def _talk_in(self, line: str) -> re.Match[str] | None:
        """A keyword of talk in capitals, at the start of a sentence, or one that plainly opens a line of talk."""
        for found in _TALK.finditer(line):
            if plain(found[1]) not in KEYWORDS:  # its second word belongs to the talk
                found = _ONE_WORD.match(line, found.start(1)) or found
            verb = KEYWORDS.get(plain(found[1]))
            if verb in TALK and (found[1].isupper() or (found.start() == 0 and self._is_plainly_talk(verb, found))):
                return found
        return None

    def _is_plainly_talk(self, verb: str, keyword: re.Match[str]) -> bool:
        """As in "say hello" and "Tell Bob: hello", and unlike "say I sell 2 oil" and "tell me more"."""
        rest = self.sentence(keyword.string[keyword.end() :])
        if not rest.tokens or is_common_word(rest.tokens[0].text):
            return False
        if verb != "SAY":
            return self.situation.is_name(rest.tokens[0].text) and any(":" in each.gap for each in rest.tokens[:3])
        is_own = plain(keyword[1]) in keywords_of(verb, self.situation.language)
        is_harmless = "?" not in rest.text and not any(token.value for token in rest.tokens)
        return is_own and (":" in keyword[0] or (keyword[1].islower() and is_harmless))

    def _talk(self, verb: str, text: str, line: str, rest: list[str]) -> Iterator[Sentence]:
        """It runs on to an empty line, or to a line that may be an order. That must never be published."""
        after: list[Sentence] = []
        for cut in _ORDER_IN_TALK.finditer(text):
            if self.is_matched(text[cut.end() :]) and any(each.has_orders for each in self.split(text[cut.end() :])):
                text, after = text[: cut.start()].rstrip(";"), self.split(text[cut.end() :])
                break
        while rest and not after and not self._talk_in(rest[0]):
            following = self.split(rest[0])
            if self._may_be_wrapped(line, rest[0]) and not line.endswith((".", "!", "?")):
                if self.is_matched(rest[0]) and any(each.has_orders for each in following):
                    after = self.split(rest.pop(0))
                    break
            elif any(map(_ends_talk, following)):
                break
            line = rest.pop(0)
            text += " " + line
        clauses = (Clause(verb, "{keyword} {argument}", 0, 0, (("argument", text.strip()),)),) if text.strip() else None
        yield replace(self.sentence(verb), text=f"{verb} {text}".strip(), clauses=clauses)
        yield from (each.as_unsure() for each in after)


def _ends_talk(sentence: Sentence) -> bool:
    """Whether it is a command, a footer, or has the makings of an order or a correction."""
    has_figures = any(token.value for token in sentence.tokens)
    is_footer = footers.is_added_line(sentence.text, sentence.tokens) or footers.is_small_print(sentence.text)
    is_command = any(not clause.has("soft") and not clause.has("unsure") for clause in sentence.commands)
    return is_command or has_figures or is_footer or sentence.has("takes_back")
