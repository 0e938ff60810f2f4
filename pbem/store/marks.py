"""Small notes that any part of the server may leave: marks, tallies, and alerts for the host."""

import logging
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbem.store.tables import Alert, Mark, Person, Tally, Unreachable

log = logging.getLogger(__name__)

HEARTBEAT = "heartbeat"
LISTENED = "listened"
"""When the SMTP listener was last known to take mail."""
BACKUP_TROUBLE = "backup_trouble"
MODE = "mode"
SMTP_WORKED = "smtp_worked"
LAST_POLL = "last_poll"
FIRST_MAIL = "first_mail"
IMAP_TROUBLE = "imap_trouble"
JUNK_TROUBLE = "junk_trouble"
SMTP_TROUBLE = "smtp_trouble"
RESTORED_TO = "restored_to"
"""When a restored backup was last at work. `pbem restore` leaves it, for the referee to act on and clear."""
ENDED_SINCE_BACKUP = "ended_since_backup"
"""Left with it, if the replaced database could tell: the names of those games, as JSON."""
CATCHING_UP = "catching_up"
"""The time of a restore, until the mail since its backup has been handled again. Only alerts are sent meanwhile."""

_IS_UNREACHABLE = "SELECT 1 FROM unreachable WHERE address = ?"


def get_mark(session: Session, name: str) -> str | None:
    mark = session.get(Mark, name)
    return mark.value if mark and mark.value else None


def get_time(session: Session, name: str) -> datetime | None:
    value = get_mark(session, name)
    return datetime.fromisoformat(value) if value else None


def set_mark(session: Session, name: str, value: str | datetime) -> None:
    session.merge(Mark(name=name, value=value if isinstance(value, str) else value.isoformat()))


def spend(session: Session, key: str, now: datetime, limit: int, period: timedelta) -> bool:
    """Count against a limit, unless that would break it."""
    tally = session.get(Tally, key) or Tally(key=key, since=now)
    if not tally.since <= now < tally.since + period:
        tally.since, tally.count = now, 0
    if tally.count >= limit:
        return False
    tally.count += 1
    session.add(tally)
    session.flush()
    return True


def alert(session: Session, key: str, text: str, now: datetime) -> None:
    """Tell the host, at most once a day for one key."""
    recent = select(Alert.id).where(Alert.key == key, col(Alert.at) > now - timedelta(days=1), col(Alert.at) <= now)
    if session.exec(recent).first() is None:
        log.warning("%s", text)
        session.add(Alert(key=key, text=text, at=now))
        session.flush()


def mark_unreachable(session: Session, address: str, why: str, now: datetime) -> None:
    """Their deadlines run again, and they get only urgent mail. The host is told, once."""
    if unreachable(session, address):
        return
    if session.get(Person, address):
        session.add(Unreachable(address=address, why=why, since=now))
        session.flush()
    remedy = "If the address is wrong, `pbem game replace` gives the seat to another. A reply from them also ends this."
    alert(session, f"unreachable {address}", f"Mail to {address} cannot be delivered: {why}. {remedy}", now)


def mark_reachable(session: Session, address: str) -> None:
    if known := unreachable(session, address):
        session.delete(known)
        session.flush()


def unreachable(session: Session, address: str) -> Unreachable | None:
    is_listed = session.connection().exec_driver_sql(_IS_UNREACHABLE, (address,)).first()  # quicker, as few are
    return session.get(Unreachable, address) if is_listed else None
