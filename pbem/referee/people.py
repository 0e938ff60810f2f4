"""A person's language and clock, as they set them or as their mails show them."""

from datetime import UTC, timedelta

from pbem.reading.language.times import parse_quiet
from pbem.reading.language.zones import offset_key, zone_of
from pbem.referee.game import Table
from pbem.referee.schedule.quiet_hours import DEFAULT_QUIET, Sleeper
from pbem.referee.transaction import Transaction
from pbem.reports.views import Reader
from pbem.store.tables import Member, Person

_LIVE_PLAY = timedelta(hours=1)
"""With less time than this for a decision the players are at their screens, whatever hour their mails show."""


def reader_of(tx: Transaction, person: Person) -> Reader:
    key = person.zone or (None if person.utc_offset is None else offset_key(person.utc_offset))
    return Reader(
        address=person.address,
        language=person.language or tx.policy.language,
        zone=zone_of(key) if key else UTC,
        zone_source="set" if person.zone else "guessed" if key else "none",
        reports=person.reports,
        only_own_turns=person.only_own_turns,
    )


def sleeper(tx: Transaction, table: Table, member: Member) -> Sleeper | None:
    if member.address is None:
        return None
    person = tx.person(member.address)
    reader = reader_of(tx, person)
    is_stated = person.quiet is not None or reader.zone_source == "set"
    if person.quiet == "OFF" or not (is_stated or (reader.zone_source == "guessed" and table.period >= _LIVE_PLAY)):
        return None
    return Sleeper(reader.zone, parse_quiet(person.quiet or "") or DEFAULT_QUIET)
