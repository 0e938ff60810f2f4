"""Mail that the mailbox lists but has not handed over. Each has a row in the inbox, without bytes.

Its state is `unfetched` while deadlines wait for it, and `failed` once it is set aside. The poller keeps
asking for it either way.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import func
from sqlmodel import Session, col, delete, select

from pbem.store import marks
from pbem.store.tables import Incoming

STATE = "unfetched"
PATIENCE = timedelta(minutes=30)
"""Until it is set aside, if the server hands over other mail."""
PATIENCE_ALONE = timedelta(days=1)
"""The same if the mailbox has no other mail to try. If the server hands over no mail at all, none is set aside."""
_QUICK_TRIES = 3

_WANTED = col(Incoming.state).in_((STATE, "failed")), col(Incoming.folder).is_not(None)


def waiting(session: Session, folder: str | None = None) -> Sequence[Incoming]:
    wanted = select(Incoming).where(*_WANTED).order_by(col(Incoming.id))
    return session.exec(wanted if folder is None else wanted.where(Incoming.folder == folder)).all()


def earliest(session: Session, folders: Sequence[str]) -> datetime | None:
    """The arrival of the oldest mail that deadlines wait for."""
    awaited = Incoming.state == STATE, col(Incoming.folder).in_(folders)
    return session.exec(select(func.min(Incoming.arrived_at)).where(*awaited)).one()


def is_due(row: Incoming, now: datetime) -> bool:
    if row.tried_at is None or row.tried_at > now or row.attempts < _QUICK_TRIES:
        return True
    return now - row.tried_at >= timedelta(minutes=5 if row.state == STATE else 60)


def note_failure(row: Incoming, why: str, now: datetime) -> None:
    row.attempts, row.tried_at, row.failing_since = row.attempts + 1, now, min(row.failing_since or now, now)
    row.outcome = f"the mail server does not hand it over: {why}"


def has_failed_for(row: Incoming, length: timedelta, now: datetime) -> bool:
    return row.state == STATE and row.attempts >= _QUICK_TRIES and now - (row.failing_since or now) >= length


def set_aside(session: Session, row: Incoming, now: datetime) -> None:
    row.state = "failed"
    text = (
        f"Mail #{row.id}, which reached {row.folder} at about {row.arrived_at:%Y-%m-%d %H:%M} UTC, was set aside, and "
        f"deadlines run without it: {row.outcome}. Look at it in the mailbox, and delete it if it is no player's. "
        f"`pbem mail retry {row.id}` asks for it again."
    )
    marks.alert(session, f"mail {row.id}", text, now)


def forget(session: Session, folder: str) -> None:
    """For a folder that is read again: its UIDs have lost their meaning."""
    session.exec(delete(Incoming).where(*_WANTED, col(Incoming.folder) == folder))
