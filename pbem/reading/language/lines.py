"""Reads one line on its own: as commands, as a problem, or as talk, which gives nothing."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from pbem.reading.commands import Entry, Problem, Said
from pbem.reading.language.grammar import parse
from pbem.reading.language.lexer import PIECE, Word, lex
from pbem.reading.language.lookalikes import diagnose, eager_yes, loosely_worded, question, wordy_request
from pbem.reading.language.requests import TALK, misspelt_request, read_request, read_talk, split_verb
from pbem.reading.language.sifting import may_matter
from pbem.reading.limits import OverLimit
from pbem.reading.text import INVISIBLE

_MOST_EFFORT = 300_000
_NOT_IDLE = ("other", "number", "company")


@dataclass(slots=True)
class LineReader:
    """For one mail. Raises `OverLimit` when that has cost more than a megabyte of prose would."""

    companies: dict[str, str]
    is_game: Callable[[str], bool]
    _known: dict[str, list[Entry]] = field(default_factory=dict)
    _effort: int = 0

    def words(self, line: str) -> list[Word]:
        self._effort += len(PIECE.findall(line)) + 5
        if self._effort > _MOST_EFFORT:
            raise OverLimit("too_much_text", _MOST_EFFORT)
        return lex(line, self.companies)

    def read(self, line: str) -> list[Entry]:
        if line not in self._known:
            self._known[line] = self.read_closely(line) if may_matter(line, self.companies) else []
        return self._known[line]

    def read_closely(self, line: str) -> list[Entry]:
        entries = self._read(line)
        if not is_whole(entries) and INVISIBLE.search(line):  # then they may stand for spaces
            spaced = self._read(INVISIBLE.sub(" ", line))
            return spaced if is_whole(spaced) or not entries else entries
        return entries

    def _read(self, line: str) -> list[Entry]:
        entries: list[Entry] = []
        pieces = line.split(";")
        has_talk = False
        for at, piece in enumerate(pieces):
            phrase = split_verb(piece)
            if phrase and phrase.verb in TALK:
                whole = split_verb(";".join(pieces[at:]))
                if whole and (talk := read_talk(whole)):
                    entries.append(Said(line, talk))
                    break
            read = self._piece(piece.strip())
            if not (read or has_talk) and len(pieces) > 1:
                has_talk = any(word.kind in _NOT_IDLE for word in self.words(piece))
            entries += read
        if has_talk and is_whole(entries):  # "if Bob sells; buy 2 steel", "bid 300; 200"
            problem = diagnose(line, self.words(line.replace(";", ",")), self.companies)
            return [problem] if problem else []
        return [replace(entry, line=line) for entry in entries]

    def _piece(self, piece: str) -> list[Entry]:
        words = self.words(piece)
        if commands := parse(words):
            return [Said(piece, command) for command in commands]
        if request_alone := eager_yes(words) or question(words):
            return [Said(piece, request_alone)]
        phrase = split_verb(piece)
        request = read_request(piece, phrase, self.is_game) if phrase else None
        if request is not None and not isinstance(request, Problem):
            return [Said(piece, request)]
        problem = request or diagnose(piece, words, self.companies) or misspelt_request(piece)
        problem = problem or wordy_request(piece, words) or loosely_worded(piece, words)
        return [problem] if problem else []


def is_whole(entries: list[Entry]) -> bool:
    """Whether a line was read as commands and nothing else."""
    return bool(entries) and all(isinstance(entry, Said) for entry in entries)
