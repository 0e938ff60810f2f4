"""Accounts for every sentence of a mail's new text: as a command, a courtesy, talk, a problem, or unread."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.orders import Influence, trades_of
from pbem.engine.rules import Rules
from pbem.reading.commands import Command, Entry, NotAllowed, Problem, Request, Said, Script, Unreadable
from pbem.reading.language import guesses
from pbem.reading.language.bearing import Bearing, Position, bearing, is_letterhead
from pbem.reading.language.checks import canonical, checked
from pbem.reading.language.conflicts import check_together
from pbem.reading.language.grammar import COURTESY, NAME, ORDERS, UNREAD, Clause, Setting
from pbem.reading.language.layout import Piece, pieces_of
from pbem.reading.language.reasons import Misread
from pbem.reading.language.sentences import Sentence, SentenceReader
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
    script = _Account(_in_company(_unquoted(pieces, setting)), rules).script() if pieces is not None else None
    if script is None or len(script.entries) > most:
        return Script([NotAllowed("", Misread.TOO_MANY_ORDERS, most)])
    return replace(script, entries=checked(script.entries, rules))


def _unquoted(pieces: list[Piece], setting: Setting) -> list[Piece]:
    """An example of ours that was pasted with its quotation marks is meant, if the mail holds nothing else."""
    only = pieces[0] if len(pieces) == 1 else None
    pasted = _PASTED.fullmatch(only.typed) if isinstance(only, Sentence) and not only.doubt else None
    inner = SentenceReader(setting).sentence(pasted[1].strip()) if pasted else None
    return [inner] if inner and inner.is_whole and inner.commands[0].role in ORDERS else pieces


def _in_company(pieces: list[Piece]) -> list[Piece]:
    """Beside other commands, "ok" agrees to nothing, "I'm lost" asks for no manual and "New York" is no game."""
    sentences = [piece for piece in pieces if isinstance(piece, Sentence)]
    firm = {clause.role for each in sentences for clause in each.commands if not clause.has("weak")}
    firm |= {verb_of(piece.command).name for piece in pieces if isinstance(piece, Said)}
    is_play = not firm.isdisjoint({*ORDERS, "YES", "STATUS"})

    def allows(clause: Clause, sentence: Sentence) -> bool:
        if clause.has("everyday"):
            return sentence.place == "body" and not (is_play and VERBS[clause.role].reach is Reach.ENTRY)
        return not (clause.has("weak") and firm)

    for sentence in sentences:
        if not all(allows(clause, sentence) for clause in sentence.commands):
            sentence.cover(lambda clause, sentence=sentence: allows(clause, sentence))  # type: ignore[misc]
    return pieces


class _Account:
    def __init__(self, pieces: list[Piece], rules: Rules) -> None:
        self.builder = Builder(rules)
        self.has_commands = any(isinstance(each, Sentence) and each.commands for each in pieces)
        self.pieces = [self._mended(each) if isinstance(each, Sentence) and each.unread else each for each in pieces]
        self.statements: dict[int, Statement] = {}

    def _mended(self, sentence: Sentence) -> Piece:
        """With the likely meaning of its unread words, or as a problem if they are a command gone wrong."""
        if is_letterhead(sentence):
            sentence.cover(lambda clause: not clause.is_command)
            return sentence
        if mended := guesses.respelt(sentence):
            return mended
        if problem := guesses.bad_argument(sentence):
            return problem
        broken = next((clause for clause in sentence.unread if guesses.looks_like_order(sentence, clause)), None)
        if (broken or not sentence.commands) and (mended := guesses.order_within(sentence)):
            return mended
        if broken:
            return guesses.bad_order(sentence, broken)
        if not self.has_commands and (mended := guesses.request_within(sentence)):
            self.has_commands = True
            return mended
        return sentence

    def script(self) -> Script:
        for at, piece in enumerate(self.pieces):
            if isinstance(piece, Sentence) and piece.commands:
                self.statements[at] = self.builder.add(piece)
            elif not isinstance(piece, Sentence) or piece.unread:
                self.builder.interrupt()
        self.builder.interrupt()
        check_together(list(self.statements.values()))
        commands = [command for statement in self.statements.values() for command in statement.commands]
        doubts, unread = self._weigh_unread(commands)
        entries: list[Entry] = []
        for at, piece in enumerate(self.pieces):
            if at in self.statements:
                entries += self.statements[at].entries()
            elif not isinstance(piece, Sentence | str):
                entries.append(piece)
            entries += [doubts[at]] if at in doubts else []
        return Script(entries, unread)

    def _weigh_unread(self, commands: Sequence[Command]) -> tuple[dict[int, Problem], list[str]]:
        """A problem for each sentence that may bear on the commands, and the text of those that do not."""
        matters = any(verb_of(command).reach is not Reach.NOTHING for command in commands)
        orders = [command for command in commands if not isinstance(command, Request)]
        companies = {each.company for o in orders for each in ((o,) if isinstance(o, Influence) else trades_of(o))}
        position = Position(False, False, False, bool(orders), frozenset(companies))
        doubts: dict[int, Problem] = {}
        unread: list[str] = []
        for at, sentence in enumerate(self.pieces):
            if isinstance(sentence, str):
                unread.append(sentence)
            if not isinstance(sentence, Sentence):
                continue
            for clause in sentence.clauses:
                if clause.is_command:
                    position = replace(position, is_after=True, is_signed=False)
                elif clause.role == NAME or (
                    clause.role == COURTESY and (clause.has("signs") or sentence.place == "closing")
                ):
                    position = replace(position, is_signed=True)
                elif clause.role == UNREAD:
                    here = replace(
                        position,
                        is_just_before=any(each.start >= clause.end for each in sentence.commands)
                        or (at + 1 in self.statements and clause.end == len(sentence.tokens)),
                        is_signed=position.is_signed or sentence.place == "closing",
                    )
                    found = bearing(sentence, clause, here) if matters else Bearing.NONE
                    text = sentence.matcher.typed(clause.start, clause.end) if sentence.commands else sentence.typed
                    if found is Bearing.NONE and unread[-1:] != [text]:
                        unread.append(text)
                    elif found is Bearing.LIKELY or (found is Bearing.UNKNOWN and at not in doubts):
                        fix = () if found is Bearing.UNKNOWN else None
                        doubts[at] = Unreadable(text, Misread.MAY_CHANGE_ORDERS, fix=fix)
        if unread or doubts:
            for at, statement in self.statements.items():
                sentence = self.pieces[at]
                if isinstance(sentence, Sentence) and any(_needs_quiet(clause) for clause in sentence.commands):
                    statement.ask(Misread.NOT_SURE)
        return doubts, unread


def _needs_quiet(clause: Clause) -> bool:
    """Whether it is a command only in a mail that says nothing else."""
    return clause.has("weak") and VERBS[clause.role].reach is not Reach.NOTHING
