"""Backups, and putting one back. No copy takes the place of another before it has been checked."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import func
from sqlmodel import Session, select

from pbem.store import marks
from pbem.store.database import Database, StoreError, cause, daily_backups, read_only, revision_of, stored_revision
from pbem.store.locks import sole_use
from pbem.store.tables import Incoming, Moment, Outgoing


def back_up(database: Path, target: Path) -> None:
    """A consistent copy in one file, also while the server writes."""
    if target.exists() and any(target.samefile(own) for own in database.parent.glob(f"{database.name}*")):
        raise StoreError(f"{target} is the database itself")
    partial = target.with_name(f"{target.name}.partial")
    try:
        stored_revision(database)
        _remove(partial)
        os.close(os.open(partial, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600))
        with closing(read_only(database)) as source, closing(sqlite3.connect(partial)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
        if damage := _damage(partial):
            raise sqlite3.DatabaseError(damage)
        partial.replace(target)
        _sync(target.parent)
    except (OSError, sqlite3.OperationalError) as error:
        raise StoreError(f"cannot write {target}: {cause(error)}") from None
    except sqlite3.Error as error:
        raise StoreError(f"the database {database} is damaged ({cause(error)}), so {target} was not written") from None
    finally:
        with suppress(OSError):
            _remove(partial)


def back_up_daily(database: Path, now: datetime, keep: int) -> None:
    """Write today's backup if there is none. Only then are the oldest removed, and first any dated ahead."""
    target = database.parent / "backups" / f"{database.stem}-{now:%Y-%m-%d}.sqlite"
    if target.exists():
        return
    try:
        target.parent.mkdir(mode=0o700, exist_ok=True)
        for left_over in target.parent.glob("*.partial*"):
            left_over.unlink()
        if shutil.disk_usage(target.parent).free < 2 * database.stat().st_size:
            raise StoreError(f"cannot write {target}: the disk is nearly full")
        back_up(database, target)
        for old in sorted(daily_backups(database), key=lambda path: (path <= target, path))[:-keep]:
            old.unlink()
    except OSError as error:
        raise StoreError(f"cannot write {target}: {cause(error)}") from None


def restore(backup: Path, database: Path, now: datetime) -> Path | None:
    """Returns where the database that was there has been kept.

    The mailbox cursors go back with the rest, so the poller reads on from where the backup ends.
    """
    if not backup.exists() or backup.stat().st_size == 0:
        raise StoreError(f"{backup} is missing or empty")
    if damage := _damage(backup):
        raise StoreError(f"{backup} is not a sound backup: {damage}")
    with sole_use(database.parent):
        incoming = database.with_name("restoring.sqlite")
        _remove(incoming)
        back_up(backup, incoming)
        with closing(Database(incoming)) as restored, restored.transaction() as session:
            alive_at = _last_alive(session) or datetime.fromtimestamp(backup.stat().st_mtime, UTC)
            marks.set_restored(session, marks.Restore(now, min(alive_at, now)))
            _note_what_was_sent(session, database)
        kept = None
        if database.exists():
            names = (database.with_name(f"before-restore-{now:%Y%m%d-%H%M%S}-{n}.sqlite") for n in range(1, 1000))
            kept = next(name for name in names if not name.exists())
        for suffix in ("", "-wal", "-shm"):
            old = Path(f"{database}{suffix}")
            if old.exists():
                old.replace(f"{kept or incoming.with_name('orphan')}{suffix}")
        incoming.replace(database)
        _sync(database.parent)
    return kept


def _damage(path: Path) -> str | None:
    try:
        if revision_of(path) is None:
            return "it holds no tables"
        with closing(read_only(path)) as connection:
            verdict = " ".join(connection.execute("PRAGMA integrity_check(1)").fetchone()[0].split())
    except sqlite3.Error as error:
        verdict = cause(error)
    return None if verdict == "ok" else verdict


def _last_alive(session: Session) -> datetime | None:
    if earlier := marks.restored(session):  # a copy of a restored database that had not been served yet
        return earlier.alive_at
    newest = (session.exec(select(func.max(each))).one() for each in (Incoming.arrived_at, Outgoing.created_at))
    return max(filter(None, (marks.get_time(session, marks.HEARTBEAT), *newest)), default=None)


def _note_what_was_sent(session: Session, replaced: Path) -> None:
    """Mail that the backup holds as queued may have left since. The old database knows, as far as it can be read."""
    if not replaced.exists() or replaced.stat().st_size == 0:
        return
    moment, dialect = Moment(), session.connection().dialect
    query = "SELECT done_at FROM outgoing WHERE state = 'sent' AND id = ? AND recipient = ? AND created_at = ?"
    with suppress(sqlite3.Error), closing(read_only(replaced)) as old:
        for mail in session.exec(select(Outgoing).where(Outgoing.state == "queued")).all():
            same = mail.id, mail.recipient, moment.process_bind_param(mail.created_at, dialect)
            if sent := old.execute(query, same).fetchone():
                mail.state, mail.done_at = "sent", moment.process_result_value(sent[0], dialect)


def _remove(path: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _sync(folder: Path) -> None:
    """So that a new name survives a power cut, where the file system allows."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
