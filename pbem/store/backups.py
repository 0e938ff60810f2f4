"""Backups, and putting one back. No copy takes the place of another before it has been checked."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, col, select, update

from pbem.statuses import OPEN
from pbem.store import marks, withdrawals
from pbem.store.database import Database, StoreError, cause, daily_backups, read_only, revision_of, stored_revision
from pbem.store.locks import sole_use
from pbem.store.replaced import take_over
from pbem.store.tables import Game, Incoming, Outgoing


def back_up(database: Path, target: Path) -> None:
    """A consistent copy in one file, also while the server writes."""
    if target.exists() and any(target.samefile(own) for own in database.parent.glob(f"{database.name}*")):
        raise StoreError(f"{target} is the database itself")
    if target.is_file() and target.stat().st_size and damage_in(target):
        raise StoreError(f"{target} is there already, and is no sound backup; move it away, or choose another name")
    partial = target.with_name(f"{target.name}.partial")
    try:
        stored_revision(database)
        _remove(partial)
        os.close(os.open(partial, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600))
        _copy(database, partial)
        if damage := damage_in(partial):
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
    """Put a backup in the database's place. Returns where the replaced database has been kept.

    The mailbox is then read again from where the backup ends. `referee/admin/restoring.py` does the rest.
    """
    if not backup.is_file() or backup.stat().st_size == 0:
        raise StoreError(f"{backup} is missing or empty, or is no file")
    if database.exists() and backup.samefile(database):
        raise StoreError(f"{backup} is the database itself")
    if damage := damage_in(backup):
        raise StoreError(f"{backup} is not a sound backup: {damage}")
    with sole_use(database.parent):
        incoming = database.with_name("restoring.sqlite")
        _remove(incoming)
        back_up(backup, incoming)
        with closing(Database(incoming)) as restored, restored.transaction() as session:
            alive_at = _last_alive(session) or datetime.fromtimestamp(backup.stat().st_mtime, UTC)
            marks.set_mark(session, marks.RESTORED_TO, min(alive_at, now))
            marks.set_mark(session, marks.CATCHING_UP, now)
            session.exec(update(Game).where(col(Game.status).in_(OPEN)).values(restored_at=now))
            try:
                withdrawals.carry_over(session, database.parent)
            except (ValueError, TypeError):
                file = database.with_name(withdrawals.FILE)
                raise StoreError(f"{file} is damaged; move it away to restore without it") from None
        with suppress(StoreError, OSError, sqlite3.Error), _scratch_copy(database) as replaced:
            take_over(incoming, replaced)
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


def own_copies(database: Path) -> list[Path]:
    """The daily backups, and the databases that restores have replaced."""
    return [*daily_backups(database), *sorted(database.parent.glob("before-restore-*.sqlite"))]


@contextmanager
def editing(backup: Path) -> Iterator[Session]:
    """The changes are made in a copy, which takes the backup's place once it has been checked."""
    try:
        with _scratch_copy(backup) as copy:
            with closing(Database(copy)) as database, database.transaction() as session:
                yield session
            back_up(copy, backup)
    except (OSError, sqlite3.Error, DBAPIError) as error:
        raise StoreError(f"cannot change {backup}: {cause(error)}") from None
    for suffix in ("-wal", "-shm"):
        Path(f"{backup}{suffix}").unlink(missing_ok=True)


def damage_in(path: Path) -> str | None:
    try:
        if revision_of(path) is None:
            return "it holds no tables"
        with closing(read_only(path)) as connection:
            verdict = " ".join(connection.execute("PRAGMA integrity_check(1)").fetchone()[0].split())
    except sqlite3.Error as error:
        verdict = cause(error)
    return None if verdict == "ok" else verdict


def _last_alive(session: Session) -> datetime | None:
    if earlier := marks.get_time(session, marks.RESTORED_TO):  # a restored database that had not been served yet
        return earlier
    newest = (session.exec(select(func.max(each))).one() for each in (Incoming.arrived_at, Outgoing.created_at))
    return max(filter(None, (marks.get_time(session, marks.HEARTBEAT), *newest)), default=None)


@contextmanager
def _scratch_copy(path: Path) -> Iterator[Path]:
    """With today's schema, in a folder of its own."""
    stored_revision(path)
    with TemporaryDirectory(dir=path.parent) as folder:
        _copy(path, copy := Path(folder) / path.name)
        Database(copy).close()
        yield copy


def _copy(path: Path, target: Path) -> None:
    with closing(read_only(path)) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")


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
