"""Pruning and erasing."""

import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from sqlmodel import Session, col, delete, update

from pbem.store.tables import Alert, Incoming, Outgoing, Tally


def prune(session: Session, now: datetime, keep: timedelta) -> None:
    """Drop the bytes of old mail. The rows stay: they answer "did it arrive?" and keep a mail from running twice."""
    old = now - keep
    handled = (col(Incoming.state) == "done", col(Incoming.arrived_at) < old, col(Incoming.raw).is_not(None))
    session.exec(update(Incoming).where(*handled).values(raw=None))
    finished = col(Outgoing.state).in_(("sent", "failed", "dropped")), col(Outgoing.done_at) < old
    session.exec(update(Outgoing).where(*finished, col(Outgoing.raw).is_not(None)).values(raw=None))
    session.exec(delete(Alert).where(col(Alert.at) < old, col(Alert.passed_on)))
    session.exec(delete(Tally).where(col(Tally.since) < now - timedelta(days=2)))


def flush_journal(database: Path) -> None:
    """Erased rows live on in the write-ahead log until it is emptied."""
    with closing(sqlite3.connect(database, timeout=30)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def erase_maildir(maildir: Path, address: str) -> None:
    """Delete the mails that were written for this address."""
    for path in maildir.glob("*/*"):
        if f"\nTo: {address}\n".encode() in path.read_bytes().partition(b"\n\n")[0]:
            path.unlink()
