"""A person's language and clock, as they set them or as their mails show them."""

from datetime import UTC

from pbem.reading.language.zones import offset_key, zone_of
from pbem.referee.transaction import Transaction
from pbem.reports.views import Reader
from pbem.store.tables import Person


def reader_of(tx: Transaction, person: Person) -> Reader:
    key = person.zone or (None if person.utc_offset is None else offset_key(person.utc_offset))
    return Reader(
        address=person.address,
        language=person.language or tx.policy.language,
        zone=zone_of(key) if key else UTC,
        zone_source="set" if person.zone else "guessed" if key else "none",
        reports=person.reports,
        only_own_turns=person.reports_wanted == "mine",
    )
