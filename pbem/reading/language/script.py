"""Accounts for every sentence of a mail's new text: as a command, a courtesy, talk, a problem, or unread."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.orders import Bid, Influence, Pass, trades_of
from pbem.engine.rules import Rules
from pbem.reading.commands import Entry, NotAllowed, Problem, Request, Script, Unreadable
from pbem.reading.language.bearing import Bearing, Position, bearing
from pbem.reading.language.checks import canonical, checked
from pbem.reading.language.conflicts import check_together
from pbem.reading.language.grammar import ITEM, NAME, ORDERS, UNREAD, Clause, Setting
from pbem.reading.language.layout import Piece, pieces_of
from pbem.reading.language.letterheads import may_be_signature
from pbem.reading.language.reasons import Misread
from pbem.reading.language.sentences import Sentence, SentenceReader
from pbem.reading.language.settling import settled
from pbem.reading.language.statements import Builder, Statement
from pbem.reading.language.tokens import QUOTES
from pbem.verbs import VERBS, Reach, Verb, verb_of

_MARKS = re.escape("".join(sorted(QUOTES)))
_PASTED = re.compile(rf"[{_MARKS}]([^{_MARKS}]{{1,200}})[{_MARKS}](?: \([^()]{{1,40}}\))?\.?")


def read_script(text: Sequence[str], setting: Setting, rules: Rules, *, wrapped: bool, most: int) -> Script:
    """`wrapped` says that the mail program may have broken long lines; `most` is the limit on commands."""
    entries = canonical(text, rules)
    if entries is not None and len(entries) <= most:
        return Script(checked(entries, rules))
    pieces = pieces_of(text, SentenceReader(setting), wrapped, most)
    script = _Account(settled(_unquoted(pieces, setting)), rules).script() if pieces is not None else None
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


class _Account:
    def __init__(self, pieces: list[Piece], rules: Rules) -> None:
        self.pieces = pieces
        self.statements = _statements(pieces, rules)
        self.doubts: dict[int, Problem] = {}
        self.unread: list[str] = []

    def script(self) -> Script:
        self._weigh_unread()
        clauses = [clause for each in self.pieces if isinstance(each, Sentence) for clause in each.commands]
        if clauses and (self.unread or self.doubts) and all(map(_needs_quiet, clauses)) and not self._assents(clauses):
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
        return Script(entries, self.unread)

    def _weigh_unread(self) -> None:
        commands = [command for statement in self.statements.values() for command in statement.commands]
        matters = any(_lasts(verb_of(command)) for command in commands)
        orders = [command for command in commands if not isinstance(command, Request)]
        companies = {each.company for o in orders for each in ((o,) if isinstance(o, Influence) else trades_of(o))}
        position = Position(bool(orders), frozenset(companies), all(isinstance(each, Pass) for each in orders))
        position = replace(position, only_bids=all(isinstance(each, Bid) for each in orders))
        for at, piece in enumerate(self.pieces):
            if isinstance(piece, str):
                self.unread.append(piece)
            elif isinstance(piece, Sentence):
                position = self._weigh(at, piece, position, matters)

    def _weigh(self, at: int, sentence: Sentence, position: Position, matters: bool) -> Position:
        """Note what the sentence's unread words come to. Returns the position after it."""
        position = replace(position, is_signed=position.is_signed or sentence.place == "closing")
        found: dict[str, Bearing] = {}
        for clause in sentence.clauses:
            if clause.is_command:
                position = replace(position, is_after=True, is_signed=False)
            elif clause.role == NAME or clause.has("signs"):
                position = replace(position, is_signed=True)
            elif clause.role == UNREAD:
                is_last = clause.end == len(sentence.tokens) and at + 1 in self.statements
                is_just_before = is_last or any(each.start >= clause.end for each in sentence.commands)
                here = replace(position, is_just_before=is_just_before)
                text = sentence.matcher.typed(clause.start, clause.end) if sentence.commands else sentence.typed
                this = bearing(sentence, clause, here) if matters else Bearing.NONE
                found[text] = max(this, found.get(text, this))
                if position.is_after and this is Bearing.NONE and not sentence.commands and _is_name(sentence):
                    position = replace(position, is_signed=True)
        worst = max(found.values(), default=Bearing.COURTESY)
        if worst <= Bearing.NONE:
            harmless = [text for text, each in found.items() if each is Bearing.NONE]
            self.unread += [sentence.typed] if sentence.has("skips") else harmless
        elif at in self.statements:
            is_order = any(clause.role in (*ORDERS, ITEM) for clause in sentence.commands)
            reason = Misread.EXTRA_WORDS if is_order else Misread.MAY_CHANGE_ORDERS
            self.statements[at].ask(reason, has_fix=worst is Bearing.UNKNOWN)
        else:
            fix = () if worst is Bearing.UNKNOWN else None
            self.doubts[at] = Unreadable(sentence.typed, Misread.MAY_CHANGE_ORDERS, fix=fix)
        return position

    def _assents(self, commands: Sequence[Clause]) -> bool:
        """Whether words such as "I'll play" show that an "ok" is a yes, or "time zone" that "I'm in Rome" is meant."""
        sentences = (each for each in self.pieces[:3] if isinstance(each, Sentence))
        words = [each.wording(c.start, c.end) for each in sentences for c in each.unread]
        if all(clause.role == "TIMEZONE" for clause in commands):
            return any(each.has("zone_word") for each in words)
        if all(clause.role == "NAME" for clause in commands):
            return any(each.has("name_word") for each in words)
        is_yes = all(clause.role == "YES" and not clause.has("unsure") for clause in commands)
        return is_yes and any(each.has("assent") for each in words) and not any(each.has("company") for each in words)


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


def _is_name(sentence: Sentence) -> bool:
    return len(sentence.tokens) <= 3 and may_be_signature(sentence, sentence.wording(0, 3), is_signed=False)


def _lasts(verb: Verb) -> bool:
    """Whether a wrong one would cost more than one more mail."""
    return verb.is_final or verb.stands_alone or verb.reach not in (Reach.NOTHING, Reach.OWN_SETTINGS)


def _needs_quiet(clause: Clause) -> bool:
    """Whether it is a command only in a mail that says nothing else."""
    return clause.has("weak") and not clause.has("skips") and VERBS[clause.role].reach is not Reach.NOTHING
