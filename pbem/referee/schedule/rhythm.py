"""A game's rhythm: its period, its fixed hour and its weekends, and what they mean for the present wait."""

from datetime import UTC, datetime, tzinfo
from enum import auto

from pbem.referee.changes import note
from pbem.referee.game import Table
from pbem.referee.people import reader_of, sleeper
from pbem.referee.schedule.due import FixedHour, Resting, Wait
from pbem.referee.schedule.quiet_hours import Sleeper
from pbem.referee.transaction import Transaction
from pbem.reports.views import Note, NoteKind
from pbem.store.tables import Game, Member

_EVER = datetime.min.replace(tzinfo=UTC)
_NO_NIGHT = (0, 0)


class Told(NoteKind):
    FIXED_HOUR = auto()
    WEEKENDS_OFF = auto()


def copy_rhythm(old_game: Game, new_game: Game) -> None:
    """The period, the grace, the fixed hour and the weekends."""
    new_game.deadline_seconds = old_game.next_deadline_seconds or old_game.deadline_seconds
    new_game.grace_seconds = old_game.grace_seconds
    new_game.due_minute, new_game.weekends_off = old_game.due_minute, old_game.weekends_off


def rhythm_notes(table: Table) -> list[Note]:
    """A sentence each for the fixed hour and the weekends, if they are set."""
    minute = table.game.due_minute
    hour = [] if minute is None else [note(Told.FIXED_HOUR, hour=write_hour(minute))]
    return [*hour, *([note(Told.WEEKENDS_OFF)] if table.game.weekends_off else [])]


def write_hour(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def present_wait(tx: Transaction, table: Table) -> Wait:
    game, awaited = table.game, table.awaited()
    sleepers = tuple(who for player in awaited if (who := sleeper(tx, table, player)))
    weekends = tuple(_zone(tx, player.address) for player in awaited if game.weekends_off and player.address)
    absences = tuple(each for player in table.owing() for each in _absences(player))
    return Wait(game.opened_at or tx.now, table.period, sleepers, weekends, absences, fixed_hour(tx, table))


def fixed_hour(tx: Transaction, table: Table) -> FixedHour | None:
    minute = table.game.wait_due_minute
    return None if minute is None else FixedHour(minute, _zone(tx, table.game.organiser))


def when_free(tx: Transaction, table: Table, member: Member) -> Sleeper:
    """It is awake at the hours at which this member may be reminded."""
    who = sleeper(tx, table, member)
    if table.game.weekends_off:
        return Resting(_zone(tx, member.address), who.quiet if who else _NO_NIGHT)
    return who or Sleeper(UTC, _NO_NIGHT)


def _absences(player: Member) -> list[tuple[datetime, datetime]]:
    both = (_EVER, player.away_until), (player.booked_from, player.booked_until)
    return [(since, until) for since, until in both if since and until]


def _zone(tx: Transaction, address: str | None) -> tzinfo:
    return reader_of(tx, tx.person(address)).zone if address else UTC
