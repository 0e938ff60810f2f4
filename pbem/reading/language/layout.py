"""Turns the lines of a mail into sentences and talk, minding what spans lines: wrapping and quotation marks."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.reading.commands import Ambiguous, Entry, Request, Said, Unreadable
from pbem.reading.language.faults import looks_like_order
from pbem.reading.language.grammar import ITEM, LONGEST, NAME, NAME_PEOPLE, ORDERS, Clause
from pbem.reading.language.letterheads import may_correct
from pbem.reading.language.reasons import Misread
from pbem.reading.language.sentences import Sentence, SentenceReader, split
from pbem.reading.language.signatures import Line, unsigned
from pbem.reading.language.slips import respelt
from pbem.reading.language.talk import Talk, find_talk
from pbem.reading.language.tokens import ADDRESS, QUOTES
from pbem.reading.language.vocabulary import phrases, written
from pbem.reading.language.word_classes import is_mere_prose
from pbem.reading.message.tokens import TOKEN
from pbem.reading.text import INVISIBLE

_NARROWEST_WRAP, _WIDEST_WRAP = 60, 80
_LONGEST_FRAGMENT = 10
_LONG_LETTER = 200
_PAIRS = written("quotation_marks")
_ONLY_CLOSING = {pair[1] for pair in _PAIRS} - {pair[0] for pair in _PAIRS}

Piece = Sentence | Entry | str
"""Talk is an entry already, and a text is a line of a long letter that was not worth matching."""


def sentences_of(pieces: Sequence[Piece]) -> list[Sentence]:
    return [piece for piece in pieces if isinstance(piece, Sentence)]


def commands_of(pieces: Sequence[Piece]) -> list[Clause]:
    return [clause for sentence in sentences_of(pieces) for clause in sentence.commands]


def pieces_of(text: Sequence[str], reader: SentenceReader, wrapped: bool, most: int) -> list[Piece] | None:
    """None if there are more than `most` commands. `wrapped` says that the mail program may have broken long lines."""
    lines = list(unsigned(text, reader.is_commands, lambda line: may_correct(line, reader.setting)))
    layout, count = _Layout(lines, reader, wrapped), 0
    while layout.at < len(lines) and count <= most:
        done = len(layout.pieces)
        layout.read_line()
        added = (each for each in layout.pieces[done:] if not isinstance(each, str))
        count += sum(len(each.commands) if isinstance(each, Sentence) else 1 for each in added)
    return layout.pieces if count <= most else None


class _Layout:
    def __init__(self, lines: list[Line], reader: SentenceReader, wrapped: bool) -> None:
        self.lines, self.reader, self.wrapped = lines, reader, wrapped
        self.cited = _cited(lines)
        self.pieces: list[Piece] = []
        self.at = 0
        self.has_orders = False

    def read_line(self) -> None:
        at, (text, place) = self.at, self.lines[self.at]
        self.at += 1
        if not text or TOKEN.search(text.rpartition(" ")[2].lower()):
            text = "" if len(text.split()) < 3 else TOKEN.sub("", text).strip()
        if len(self.lines) > _LONG_LETTER and is_mere_prose(text, self.reader.setting.companies):
            self.pieces.append(text)
            return
        talk = find_talk(text, self.reader.setting) if text else None
        if talk and not talk.is_shouted and (place != "body" or self._continues_prose(at)):
            talk = None
        for sentence in self.reader.sentences(talk.before if talk else text, at, place):
            if place == "doubt" and not sentence.is_whole:
                continue
            if place == "doubt" or at in self.cited:
                sentence.doubt = Misread.MAYBE_QUOTED if place == "doubt" else Misread.IN_QUOTES
            sentence.whole_line = text
            if sentence.tokens:
                self._add(sentence)
            elif "?" in sentence.ending and self.pieces and isinstance(self.pieces[-1], Sentence):
                self.pieces[-1].ending += "?"
        if talk and (place == "doubt" or at in self.cited):
            reason = Misread.MAYBE_QUOTED if place == "doubt" else Misread.IN_QUOTES
            self.pieces.append(Unreadable(text, reason, fix=(talk.request,)))
        elif talk and talk.is_prose and self._holds_a_move(talk):
            self.pieces.append(Ambiguous(text, Misread.TALK_OR_ORDER, fix=(talk.request,)))
        elif talk:
            self._read_talk(text, talk)

    def _holds_a_move(self, talk: Talk) -> bool:
        """As in "Tell Bob I'm lowering oil.", where the verb may be a mere word."""
        sentences = self.reader.sentences(talk.request.args[0])
        found = (c for each in sentences if len(each.tokens) <= LONGEST for c in each.matcher.commands_from())
        return any(
            c.role in (*ORDERS, "YES", "STATUS")
            and (c.end - c.start > 1 or c.role == "STATUS")
            and not (c.has("weak") or (c.has("terse") and c.role in ORDERS))
            for c in found
        )

    def _may_be_wrapped(self, at: int) -> bool:
        """Whether this line's first word would not have fitted on the line before."""
        before, word = len(self.lines[at - 1].text), self.lines[at].text.split()[0]
        return self.wrapped and at > 0 and 0 < before <= _WIDEST_WRAP and before + 1 + len(word) > _NARROWEST_WRAP

    def _continues_prose(self, at: int) -> bool:
        last = self.pieces[-1] if self.pieces else None
        is_open = isinstance(last, Sentence) and bool(last.unread) and not set(last.ending) & set(".!?:")
        return is_open and self._may_be_wrapped(at)

    def _calls_for_more(self, at: int) -> bool:
        """Whether the prose above this line ends in a word such as "should", and not in one such as "weather"."""
        last = self.pieces[-1]
        return (
            self._continues_prose(at)
            and isinstance(last, Sentence)
            and not last.wording(len(last.tokens) - 1, len(last.tokens)).topics
        )

    def _add(self, sentence: Sentence) -> None:
        """Add a sentence, or make one of it and the last where they belong together."""
        last = self.pieces[-1] if self.pieces else None
        self.has_orders = self.has_orders or any(clause.role in ORDERS for clause in sentence.commands)
        joined = self._joined(last, sentence) if isinstance(last, Sentence) else None
        if joined:
            self.pieces[-1] = joined
            return
        is_new_line = isinstance(last, Sentence) and last.line < sentence.line
        if is_new_line and sentence.commands and sentence.typed[0].islower() and self._calls_for_more(sentence.line):
            sentence.doubt = sentence.doubt or Misread.MAYBE_WRAPPED
        self.pieces.append(sentence)

    def _joined(self, last: Sentence, this: Sentence) -> Sentence | None:
        is_next_line = this.line == last.line + 1
        is_wrap = is_next_line and self._may_be_wrapped(this.line) and not set(last.ending) & set(".!?:")
        runs_on = is_wrap and (not this.typed[0].isupper() or last.tokens[-1].text in phrases("dangling"))
        is_fragment = any(each.unread and len(each.tokens) <= _LONGEST_FRAGMENT for each in (last, this))
        is_bare_item = any(clause.role == ITEM for clause in this.commands[:1])
        if last.is_whole and this.is_whole and not is_bare_item:
            return None
        may_complete = is_fragment and bool(last.commands or this.commands or looks_like_order(last, last.clauses[0]))
        lists_people = last.ending == "," and last.clauses[-1].role in NAME_PEOPLE and this.clauses[0].role == NAME
        may_complete = may_complete or (lists_people and is_next_line)
        if not (runs_on or may_complete or (is_wrap and (this.unread or is_bare_item))) or len(last.tokens) > 100:
            return None
        joined = self.reader.sentence(f"{last.typed} {this.typed}", this.line, last.place)
        joined.doubt = last.doubt or this.doubt
        joined.whole_line = this.whole_line if this.line == last.line else ""
        if not joined.is_whole or joined.has("weak") or len(joined.readings) > 1:
            return joined if runs_on and not this.is_whole else None
        if not is_wrap and len(joined.commands) > max(1, len(last.commands) + len(this.commands)):
            return None
        if any(clause.has("everyday") for clause in joined.commands) and not is_wrap:
            return None
        meant, before = ([c.meaning for c in each] for each in (joined.commands, last.commands + this.commands))
        is_complete = last.is_whole and not last.has("unsure")
        if meant == before and is_complete and not is_wrap:  # "again" may ask for more
            return None
        if meant != before and this.tokens[0].kind == ADDRESS:
            return joined if is_next_line else None
        if meant != before and not is_wrap and (this.line > last.line or this.tokens[0].value):
            joined.doubt = joined.doubt or Misread.TWO_LINES
        return joined

    def _read_talk(self, line: str, talk: Talk) -> None:
        """Talk runs on to an empty line, or to a line that is a command or seems meant as one."""
        parts, after = [talk.request.args[0]], []
        tail = split(parts[0].rpartition(";")[2])[-1:]
        if tail and tail[0] != parts[0] and self._are_orders(read := self.reader.sentences(tail[0], self.at - 1)):
            parts, after = [parts[0].removesuffix(tail[0]).rstrip("; ")], read
        while not after and self.at < len(self.lines) and (text := self.lines[self.at].text) and not TOKEN.search(text):
            is_wrap, read = self._may_be_wrapped(self.at), self.reader.sentences(text, self.at)
            more = find_talk(text, self.reader.setting)
            if more and not more.before and (more.is_shouted or not is_wrap):
                break
            if is_wrap and self._are_orders(read):
                after = read
            elif self._ends_talk(read, is_wrap):
                break
            else:
                parts.append(text)
            self.at += 1
        verb, words = talk.request.verb, " ".join(INVISIBLE.sub("", " ".join(parts)).split())
        self.pieces.append(
            Said(line, Request(verb, (words,))) if words else Unreadable(line, Misread.BAD_ARGUMENT, verb)
        )
        self.pieces += [replace(each, doubt=Misread.TALK_OR_ORDER) for each in after]

    def _are_orders(self, read: Sequence[Sentence]) -> bool:
        is_whole = not any(each.unread for each in read)
        return is_whole and any(c.role in ORDERS and not c.has("terse") for each in read for c in each.commands)

    def _ends_talk(self, read: Sequence[Sentence], is_wrap: bool) -> bool:
        """A command, a mistyped order or a correction after talk must be neither published nor skipped."""
        if not read or not read[0].tokens:
            return False
        first = read[0]
        is_plain = any(c.has("shouted" if is_wrap else "keyword") and not c.has("everyday") for c in first.commands)
        if (is_plain and first.is_whole) or (len(first.tokens) <= 6 and first.unread and respelt(first)):
            return True
        if is_wrap:
            return False
        holds_order = any(c.role in ORDERS or c.role == ITEM for each in read for c in each.commands)
        opens_as_order = first.matcher.keyword_at(0) is not None and looks_like_order(first, first.clauses[0])
        return holds_order or opens_as_order or (self.has_orders and may_correct(first.typed, self.reader.setting))


def _cited(lines: Sequence[Line]) -> set[int]:
    """The lines that start inside quotation marks, where our own mails put every example and all talk."""
    cited: set[int] = set()
    since: int | None = 0  # a paragraph may begin inside a citation whose start was cut off
    is_open = False
    for at, (text, _) in enumerate(lines):
        if not text:
            since, is_open = at + 1, False
            continue
        if is_open:
            cited.add(at)
        for mark in (character for character in text if character in QUOTES) if not QUOTES.isdisjoint(text) else ():
            if since is not None and mark in _ONLY_CLOSING:
                cited.update(range(since, at + 1))
            since, is_open = None, not is_open and mark not in _ONLY_CLOSING
    return cited
