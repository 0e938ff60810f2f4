"""Accounts for every sentence of a mail's new text: as a command, a courtesy, talk, a problem, or unread."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.rules import Rules
from pbem.reading.commands import Entry, NotAllowed, Problem, Script, Unreadable
from pbem.reading.language.checks import canonical, checked
from pbem.reading.language.conflicts import check_together
from pbem.reading.language.estimates.bearing import Bearing, bearing
from pbem.reading.language.estimates.passages import positions
from pbem.reading.language.grammar import ITEM, ORDERS, Clause, Setting
from pbem.reading.language.layout import Piece, commands_of, pieces_of
from pbem.reading.language.reasons import Misread
from pbem.reading.language.sentences import Sentence, SentenceReader
from pbem.reading.language.settling import settled
from pbem.reading.language.statements import Builder, Statement
from pbem.reading.language.tokens import QUOTES
from pbem.verbs import VERBS, Reach, verb_of

_MARKS = re.escape("".join(sorted(QUOTES)))
_PASTED = re.compile(rf"[{_MARKS}]([^{_MARKS}]{{1,200}})[{_MARKS}](?: \([^()]{{1,40}}\))?\.?")


def read_script(text: Sequence[str], setting: Setting, rules: Rules, *, wrapped: bool, most: int) -> Script:
    """`wrapped` says that the mail program may have broken long lines; `most` is the limit on commands."""
    entries = canonical(text, rules)
    if entries is not None and len(entries) <= most:
        return Script(checked(entries, rules))
    pieces = pieces_of(text, SentenceReader(setting), wrapped, most)
    script = Account(settled(_unquoted(pieces, setting)), rules).script() if pieces is not None else None
    if script is None or len(script.said) > most:
        return Script([NotAllowed("", Misread.TOO_MANY_ORDERS, most)])
    if len(script.problems) > most:
        return Script([NotAllowed("", Misread.TOO_MUCH_TEXT)])
    return replace(script, entries=checked(script.entries, rules))


def _unquoted(pieces: list[Piece], setting: Setting) -> list[Piece]:
    """An example of ours that was pasted with its quotation marks is meant, if the mail holds nothing else."""
    only = pieces[0] if len(pieces) == 1 else None
    pasted = _PASTED.fullmatch(only.typed) if isinstance(only, Sentence) and not only.doubt else None
    inner = SentenceReader(setting).sentence(pasted[1].strip()) if pasted else None
    return [inner] if inner and inner.is_whole and inner.commands[0].role in ORDERS else pieces


class Account:
    """What each piece of a mail comes to."""

    def __init__(self, pieces: list[Piece], rules: Rules) -> None:
        self.pieces = pieces
        self.statements = _statements(pieces, rules)
        self.commands = [command for statement in self.statements.values() for command in statement.commands]
        self.matters = any(verb_of(command).reach is not Reach.NOTHING for command in self.commands)
        self.doubts: dict[int, Problem] = {}
        self.unread: list[str] = []
        self.loosely_read: list[str] = []

    def script(self) -> Script:
        weighed = {at: bearing(*each) if self.matters else Bearing.NONE for at, each in positions(self.pieces).items()}
        for at, piece in enumerate(self.pieces):
            if isinstance(piece, str):
                self.unread.append(piece)
            elif isinstance(piece, Sentence) and at in weighed:
                self._note(at, piece, weighed[at])
        clauses = commands_of(self.pieces)
        if clauses and (self.unread or self.doubts) and all(map(_needs_quiet, clauses)):
            for statement in self.statements.values():
                statement.ask(Misread.NOT_SURE)
        entries: list[Entry] = []
        for at, piece in enumerate(self.pieces):
            if at in self.statements:
                entries += self.statements[at].entries()
            elif at in self.doubts:
                entries.append(self.doubts[at])
            elif not isinstance(piece, Sentence | str):
                entries.append(piece)
        return Script(entries, self.unread, self.loosely_read)

    def _note(self, at: int, sentence: Sentence, found: Bearing) -> None:
        """What the sentence's unread words come to."""
        if found is Bearing.NONE:
            is_in_parts = sentence.commands and not sentence.has("skips")
            parts = (sentence.matcher.typed(each.start, each.end) for each in sentence.unread)
            self.unread += dict.fromkeys(parts) if is_in_parts else [sentence.typed]
            self.loosely_read += [sentence.typed] * (bool(sentence.commands) and not is_in_parts)
        elif found > Bearing.NONE and at in self.statements:
            is_order = any(clause.role in (*ORDERS, ITEM) for clause in sentence.commands)
            reason = Misread.EXTRA_WORDS if is_order else Misread.MAY_CHANGE_ORDERS
            self.statements[at].ask(reason, has_fix=found is Bearing.UNKNOWN)
        elif found > Bearing.NONE:
            fix = () if found is Bearing.UNKNOWN else None
            self.doubts[at] = Unreadable(sentence.typed, Misread.MAY_CHANGE_ORDERS, fix=fix)


def _statements(pieces: Sequence[Piece], rules: Rules) -> dict[int, Statement]:
    """For each piece that holds commands."""
    builder, statements = Builder(rules), {}
    for at, piece in enumerate(pieces):
        if isinstance(piece, Sentence) and piece.commands:
            statements[at] = builder.add(piece)
        elif not isinstance(piece, Sentence) or piece.unread:
            builder.interrupt(piece.tokens if isinstance(piece, Sentence) else ())
    builder.interrupt()
    check_together(list(statements.values()))
    return statements


def _needs_quiet(clause: Clause) -> bool:
    """Whether it is a command only in a mail that says nothing else."""
    return clause.has("weak") and not clause.has("skips") and VERBS[clause.role].reach is not Reach.NOTHING
