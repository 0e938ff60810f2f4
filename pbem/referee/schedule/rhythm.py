"""A game's rhythm: its period, its fixed hour and its weekends, and what they mean for the present wait."""

from datetime import UTC, timedelta, tzinfo

from pbem.reading.language.times import parse_quiet
from pbem.referee.changes import Told, note
from pbem.referee.game import Table
from pbem.referee.schedule.due import FixedHour, Resting, Wait
from pbem.referee.schedule.quiet_hours import DEFAULT_QUIET, Sleeper
from pbem.referee.transaction import Transaction
from pbem.reports.views import Note
from pbem.statuses import Status
from pbem.store.columns import ORGANISERS, Cause
from pbem.store.tables import Member

LIVE_PLAY = timedelta(hours=1)
"""With less time than this for a decision the players are at their screens, whatever hour their mails show."""
_NO_NIGHT = (0, 0)


def rhythm_notes(table: Table) -> list[Note]:
    """A sentence each for the fixed hour and the weekends, if they are set."""
    minute = table.game.due_minute
    hour = [] if minute is None else [note(Told.FIXED_HOUR, hour=write_hour(minute))]
    return [*hour, *([note(Told.WEEKENDS_OFF)] if table.game.weekends_off else [])]


def write_hour(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def present_wait(tx: Transaction, table: Table) -> Wait:
    """All the facts that bear on the deadline. During a pause, nobody's clock does."""
    game, is_running = table.game, table.game.status == Status.RUNNING
    awaited, opened_at = table.awaited() if is_running else [], game.opened_at or tx.now
    holidays = [each for it in awaited for each in table.delays(Cause.HOLIDAY, of=it) if table.standing(it) is None]
    seats = {None, *(player.seat for player in awaited)}
    delays = [each for each in game.delays if each.seat in seats and each.cause not in (Cause.HOLIDAY, *ORGANISERS)]
    # Notice of less time is for the waits that open after it.
    delays = [each for each in delays if each.cause is not Cause.NOTICE or each.since <= opened_at]
    minute = game.wait_due_minute
    return Wait(
        opened_at,
        table.period,
        sleepers=tuple(who for player in awaited if (who := sleeper(tx, table, player))),
        weekends=weekend_zones(tx, table, awaited),
        absences=tuple((each.since, each.until) for each in holidays),
        hour=None if minute is None else FixedHour(minute, _zone(tx, game.organiser)),
        bought=tuple((each.since, each.until) for each in table.delays(*ORGANISERS)),
        not_before=tuple(each.until for each in delays),
        exact=tuple(each.until for each in table.delays(Cause.EXTENSION, Cause.GRACE)),
    )


def weekend_zones(tx: Transaction, table: Table, players: list[Member]) -> tuple[tzinfo, ...]:
    return tuple(_zone(tx, player.address) for player in players if table.game.weekends_off and player.address)


def sleeper(tx: Transaction, table: Table, member: Member) -> Sleeper | None:
    if member.address is None:
        return None
    person = tx.person(member.address)
    reader = tx.reader(member.address)
    is_stated = person.quiet is not None or reader.zone_source == "set"
    if person.quiet == "OFF" or not (is_stated or (reader.zone_source == "guessed" and table.period >= LIVE_PLAY)):
        return None
    return Sleeper(reader.zone, parse_quiet(person.quiet or "") or DEFAULT_QUIET)


def when_free(tx: Transaction, table: Table, member: Member) -> Sleeper:
    """It is awake at the hours at which this member may be reminded."""
    who = sleeper(tx, table, member)
    if table.game.weekends_off:
        return Resting(_zone(tx, member.address), who.quiet if who else _NO_NIGHT)
    return who or Sleeper(UTC, _NO_NIGHT)


def _zone(tx: Transaction, address: str | None) -> tzinfo:
    return tx.reader(address).zone if address else UTC
