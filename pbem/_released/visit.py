"""A caller that also collects what its commands changed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pbem.referee.caller import Caller
from pbem.referee.changes import Answer, Changes, ShowBoard
from pbem.referee.game import Table
from pbem.referee.transaction import Transaction
from pbem.reports.views import Note
from pbem.statuses import Status
from pbem.store.tables import Member, Person
from pbem.verbs import VERBS, Verb, Who


@dataclass
class Visit:
    desk: Transaction
    address: str
    written_at: datetime
    game_id: int | None = None
    name: str = ""
    message_id: str | None = None
    notes: list[Note] = field(default_factory=list)
    wanted: list[str] = field(default_factory=list)
    later: list[Callable[[], object]] = field(default_factory=list)
    changes: Changes = field(default_factory=list)

    @property
    def caller(self) -> Caller:
        return Caller(self.desk, self.address, self.written_at, self.game_id, self.name, self.message_id)

    @property
    def tx(self) -> Transaction:
        return self.desk

    @property
    def is_host(self) -> bool:
        return self.caller.is_host

    @property
    def person(self) -> Person:
        return self.caller.person

    @property
    def table(self) -> Table | None:
        return self.caller.table

    @property
    def member(self) -> Member | None:
        return self.caller.member

    def note(self, kind: str, **facts: Any) -> None:
        self.notes.append(Note(kind, facts))

    def in_game(self) -> Table:
        return self.caller.in_game()

    def seated(self) -> tuple[Table, Member]:
        return self.caller.seated()

    def playing(self) -> tuple[Table, Member]:
        self.caller.check_allowed(VERBS["PASS"])
        return self.seated()

    def organising(self, *statuses: str) -> Table:
        self.caller.check_allowed(Verb("", None, who=Who.ORGANISER, when=tuple(map(Status, statuses))))
        return self.in_game()

    def collect(self, changes: Changes) -> None:
        self.game_id = self.caller.after(changes).game_id
        for each in changes:
            if isinstance(each, Note):
                self.notes.append(each)
            elif isinstance(each, Answer | ShowBoard):
                self.wanted.append(each.kind)
            else:
                self.changes.append(each)
