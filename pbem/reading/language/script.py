"""Reads the new text of a mail line by line, minding what spans lines: talk, wrapping and quotation marks."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.legality import against_rules
from pbem.engine.orders import Bid, Order
from pbem.engine.rules import Rules
from pbem.reading.commands import Ambiguous, Command, Entry, NotAllowed, Problem, Request, Said, Script, Unreadable
from pbem.reading.language.lines import LineReader, is_whole
from pbem.reading.language.lookalikes import names_shares
from pbem.reading.language.requests import TALK, split_verb
from pbem.reading.language.signatures import Line, unsigned
from pbem.reading.language.vocabulary import phrases
from pbem.reading.message.addresses import ADDRESS
from pbem.reading.message.tokens import TOKEN
from pbem.reading.text import INVISIBLE, any_of, plain

_NARROWEST_WRAP, _WIDEST_WRAP = 60, 80
_LONGEST_CONTINUATION = 2000
_WIDEST_GAP = 3
_CONDITION = re.compile(rf"{any_of(phrases('condition'))}\b")
_EVERYDAY_VERBS = ("NEW", "JOIN", "WATCH", "NAME", "ADDRESS", *TALK)


def read_script(text: Sequence[str], reader: LineReader, rules: Rules, *, wrapped: bool, most: int) -> Script:
    """`wrapped` says that the mail program may have broken long lines; `most` is the limit on commands."""
    lines = list(unsigned(text, lambda line: is_whole(reader.read(line))))
    scanner = _Scanner(lines, reader, wrapped)
    entries: list[Entry] = []
    while scanner.at < len(lines):
        entries += scanner.next()
        if len(entries) > most:
            return Script([NotAllowed("", "too_many_orders", most)])
    return Script(_checked(_without_idle_words(entries), rules))


class _Scanner:
    def __init__(self, lines: list[Line], reader: LineReader, wrapped: bool) -> None:
        self.lines, self.reader, self.wrapped = lines, reader, wrapped
        self.cited = _cited(lines)
        self.at = 0
        self.after_prose = False

    def next(self) -> list[Entry]:
        """Read the next line, and those that belong to it."""
        at, (text, place) = self.at, self.lines[self.at]
        self.at += 1
        after_prose, self.after_prose = self.after_prose, False
        if not text or TOKEN.search(text.rpartition(" ")[2].lower()):
            text = "" if not text or len(text.split()) < 3 else TOKEN.sub("", text).strip()
        entries = self.reader.read(text) if text else []
        if place == "doubt":
            return _asked(text, entries, "maybe_quoted") if is_whole(entries) else []
        if place == "closing" and self._is_slogan(text, entries):
            entries = []
        if is_whole(entries) and at in self.cited:
            return _asked(text, entries, "in_quotes")
        if is_whole(entries) and after_prose and self._may_be_wrapped(at) and self.lines[at - 1].text[-1] not in ".!?:":
            is_chat = _is_everyday(entries[0]) or (_is_request(entries[0]) and text.islower())
            self.after_prose = is_chat
            return [] if is_chat else _asked(text, entries, "maybe_wrapped")
        if entries and _verb(entries[-1]) in TALK:
            return [*entries[:-1], *self._talk(entries[-1])]
        self.after_prose = not entries and bool(text)
        return self._with_continuation(text, entries) if entries else []

    def _following(self, skip: int = 0) -> str:
        return self.lines[self.at + skip].text if self.at + skip < len(self.lines) else ""

    def _gap(self) -> int:
        """The empty lines before the next one of the body. Outlook puts them wherever Enter was pressed."""
        ahead = self.lines[self.at : self.at + _WIDEST_GAP + 1]
        return next((at if line.place == "body" else 0 for at, line in enumerate(ahead) if line.text), 0)

    def _may_be_wrapped(self, at: int) -> bool:
        """Whether this line's first word would not have fitted on the line before."""
        before, word = len(self.lines[at - 1].text), self.lines[at].text.split()[0]
        return self.wrapped and before <= _WIDEST_WRAP and before + 1 + len(word) > _NARROWEST_WRAP

    def _is_slogan(self, text: str, entries: list[Entry]) -> bool:
        if is_whole(entries):
            return _is_everyday(entries[0])
        is_postscript = plain(text).startswith(("ps ", "p s "))
        has_fix = any(isinstance(entry, Said) or entry.fix or entry.choices for entry in entries)
        return not (is_postscript or has_fix or self._starts_as_order(text) or names_shares(self.reader.words(text)))

    def _starts_as_order(self, text: str) -> bool:
        words = [word for word in self.reader.words(text) if word.kind != "filler"]
        phrase = split_verb(text)
        shouted = phrase is not None and phrase.shouted
        return shouted or [word.kind for word in words[:2]] in (["verb", "number"], ["verb", "ALL"])

    def _with_continuation(self, text: str, entries: list[Entry]) -> list[Entry]:
        """A next line such as "max 1400" or "if Bob sells" changes the order before it, and is never just talk."""
        for _ in range(20):
            gap = 0 if _is_request(entries[-1]) else self._gap()
            following = self._following(gap)
            if not following or len(following) > _LONGEST_CONTINUATION:
                break
            alone = self.reader.read(following)
            if is_whole(alone) and is_whole(entries):
                break
            joined = f"{text} {following}"
            is_wrap = not gap and self._may_be_wrapped(self.at)
            together = self.reader.read(joined)
            commands = _commands(together) if is_whole(together) else None
            if commands and commands != _commands(entries) and _verb(together[-1]) in (None, "INVITE", "WAIT"):
                if _verb(together[-1]) == "INVITE" and not ADDRESS.search(following):
                    break
                is_sure = is_wrap or _verb(together[-1]) == "INVITE"
                entries = together if is_sure else [Ambiguous(joined, "two_lines", fix=commands)]
            elif not alone and not _is_request(entries[-1]) and self._qualifies(following, bool(gap)):
                entries = [Unreadable(joined, "extra_words")]
            elif not is_whole(entries) and is_wrap and together:
                entries = together
            else:
                break
            text = joined
            self.at += gap + 1
        return entries

    def _qualifies(self, line: str, is_apart: bool) -> bool:
        words = self.reader.words(line)
        kinds = [word.kind for word in words if word.kind not in ("filler", "break")]
        is_limit = kinds[:2] in (["MAX", "number"], ["MIN", "number"], ["price", "number"])
        is_off_topic = is_apart or not {"number", "company", "verb"} & set(kinds)
        is_own_sentence = line[0].isupper() and len(words) > 5 and is_off_topic
        return not is_own_sentence and (is_limit or kinds == ["company"] or bool(_CONDITION.match(plain(line))))

    def _talk(self, first: Entry) -> list[Entry]:
        """Talk runs on to an empty line, or to a line that is a command or seems meant as one."""
        assert isinstance(first, Said) and isinstance(first.command, Request)
        parts = [first.command.args[0]]
        after: list[Entry] = []
        spoken, semicolon, tail = parts[0].rpartition(";")
        if semicolon and is_whole(read := self.reader.read(tail)) and not all(map(_is_request, read)):
            parts, after = [spoken], _asked(first.line, read, "talk_or_order")
        while not after and (text := self._following()) and not TOKEN.search(text):
            read, wrap = self.reader.read(text), self._may_be_wrapped(self.at)
            phrase = split_verb(text)
            if is_whole(read) and not (wrap and _is_everyday(read[0])):
                if not wrap or (_verb(read[0]) in TALK and phrase and phrase.shouted):
                    break
                after = _asked(text, read, "talk_or_order")
            elif read and not is_whole(read) and self._seems_meant(text, read, wrap):
                break
            else:
                parts.append(text)
            self.at += 1
        words = " ".join(INVISIBLE.sub("", " ".join(parts)).split())
        if not words:
            return [Unreadable(first.line, "bad_argument", first.command.verb), *after]
        return [Said(first.line, Request(first.command.verb, (words,))), *after]

    def _seems_meant(self, text: str, entries: list[Entry], wrap: bool) -> bool:
        """A mistyped order after talk must be neither published nor skipped."""
        words = self.reader.words(text)
        is_slip = any(isinstance(entry, Problem) and entry.fix for entry in entries) and len(words) <= 6
        opens = bool(words) and (words[0].kind == "verb" or names_shares(words[1:3]))
        return (is_slip and opens) or (not wrap and (is_slip or self._starts_as_order(text)))


def _cited(lines: Sequence[Line]) -> set[int]:
    """The lines that start inside “quotation marks”, where our own mails put every example and all talk."""
    cited: set[int] = set()
    since: int | None = 0  # a paragraph may begin inside a citation whose start was cut off
    is_open = False
    for at, (text, _) in enumerate(lines):
        if not text:
            since, is_open = at + 1, False
            continue
        if is_open:
            cited.add(at)
        opening, closing = text.find("“"), text.find("”")
        if since is not None and closing >= 0 and not 0 <= opening < closing:
            cited.update(range(since, at + 1))
        if max(opening, closing) >= 0:
            since, is_open = None, text.rfind("“") > text.rfind("”")
    return cited


def _commands(entries: list[Entry]) -> tuple[Command, ...]:
    return tuple(entry.command for entry in entries if isinstance(entry, Said))


def _asked(line: str, entries: list[Entry], reason: str) -> list[Entry]:
    return [Ambiguous(line, reason, fix=_commands(entries))]


def _verb(entry: Entry) -> str | None:
    return entry.command.verb if isinstance(entry, Said) and isinstance(entry.command, Request) else None


def _is_request(entry: Entry) -> bool:
    return _verb(entry) is not None


def _is_everyday(entry: Entry) -> bool:
    """A command that an ordinary sentence or a signature could start with, and that is not in capitals."""
    phrase = split_verb(entry.line)
    return _verb(entry) in _EVERYDAY_VERBS and phrase is not None and not phrase.shouted


def _without_idle_words(entries: list[Entry]) -> list[Entry]:
    """Beside orders, "New York" and "Watch Bob" are not about another game."""
    if not any(isinstance(entry, Said) and _verb(entry) in (None, "YES", "STATUS") for entry in entries):
        return entries
    return [entry for entry in entries if not (_verb(entry) in ("NEW", "JOIN", "WATCH") and _is_everyday(entry))]


def _checked(entries: list[Entry], rules: Rules) -> list[Entry]:
    """Turn what is wrong in any game into problems."""
    orders: dict[int, Order] = {
        at: entry.command
        for at, entry in enumerate(entries)
        if isinstance(entry, Said) and not isinstance(entry.command, Request)
    }
    checked = list(entries)
    places = list(orders)
    for objection in against_rules(list(orders.values()), rules):
        at = places[objection.index]
        order, problem = orders[at], NotAllowed(entries[at].line, objection.reason, objection.amount)
        if isinstance(order, Bid) and objection.reason == "bid_too_low":
            problem = replace(problem, fix=(Bid(tuple(max(amount, objection.amount) for amount in order.amounts)),))
        checked[at] = problem
    for at, entry in enumerate(entries):
        if _verb(entry) == "TRY" and places and places[0] < at:
            checked[at] = Ambiguous(entry.line, "try_after_orders")
    return checked
