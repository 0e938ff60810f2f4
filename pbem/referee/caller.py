"""One mail's business with the referee, or one command of the host."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pbem.referee.game import LIVE, Table
from pbem.referee.transaction import Desk
from pbem.reports.views import Note
from pbem.store.tables import Member, Person


class Refusal(Exception):
    """A command that is not allowed. The reason is a key of templates/parts/problems.j2."""

    def __init__(self, reason: str, detail: str | int = "") -> None:
        super().__init__(reason)
        self.reason, self.detail = reason, detail


@dataclass
class Visit:
    desk: Desk
    address: str
    """The registered address that is acted for. Empty for the host."""
    written_at: datetime
    game_id: int | None = None
    name: str = ""
    message_id: str | None = None
    notes: list[Note] = field(default_factory=list)
    wanted: list[str] = field(default_factory=list)
    """The mails asked for, such as "status"."""
    later: list[Callable[[], object]] = field(default_factory=list)
    """What to do once every command has passed, such as writing to others."""

    @property
    def is_host(self) -> bool:
        return not self.address

    @property
    def person(self) -> Person:
        return self.desk.person(self.address)

    @property
    def table(self) -> Table | None:
        return None if self.game_id is None else self.desk.table(self.game_id)

    @property
    def member(self) -> Member | None:
        """The visitor's place in the game, if they play or watch."""
        table = self.table
        member = table.member(self.address) if table else None
        return member if member and member.role in ("player", "watcher") else None

    def note(self, kind: str, **facts: Any) -> None:
        self.notes.append(Note(kind, facts))

    def in_game(self) -> Table:
        table = self.table
        if table is None or not (self.is_host or self.member):
            raise Refusal("no_game")
        return table

    def seated(self) -> tuple[Table, Member]:
        table, member = self.in_game(), self.member
        if member is None or member.role != "player":
            raise Refusal("not_seated")
        return table, member

    def playing(self) -> tuple[Table, Member]:
        table, member = self.seated()
        if table.game.status not in LIVE:
            raise Refusal("not_running")
        table.needs_settling = True
        return table, member

    def organising(self, *statuses: str) -> Table:
        table = self.in_game()
        if not self.is_host and table.game.organiser != self.address:
            raise Refusal("not_organiser")
        if table.game.status not in statuses:
            raise Refusal("already_started" if statuses == ("lobby",) and table.has_begun else "not_running")
        table.needs_settling = True
        return table
