"""Opens the SQLite file, brings its schema up to date, and hands out transactions."""

import fcntl
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Engine, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session

from pbem.errors import HostError
from pbem.store import withdrawals

MIGRATIONS = Path(__file__).parent / "migrations"
REVISIONS = tuple(sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py")))


class StoreError(HostError):
    """A database that cannot be used."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            if not path.exists():
                _create(path)
            revision = stored_revision(path)
            self.engine = connect(path)
            if revision != REVISIONS[-1]:
                migrate(self.engine, REVISIONS[-1])
        except (OSError, sqlite3.Error, DBAPIError) as error:
            raise StoreError(f"cannot open the database {path}: {cause(error)}") from None
        self._writing = threading.Lock()

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """Commits durably at the end, or rolls back. Writers take turns, also across processes."""
        with self._writing, Session(self.engine, expire_on_commit=False, autoflush=False) as session:
            session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session
            if session.info.get(withdrawals.HAVE_CHANGED):
                session.flush()
                withdrawals.write_file(session, self.path.parent)
            session.commit()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """For a single statement, which commits by itself. That is cheaper than a session."""
        with self._writing, self.engine.connect() as connection:
            yield connection

    def reading(self) -> Session:
        return Session(self.engine)

    def give_back_space(self) -> None:
        """Shrink the file if a tenth of it is unused. Writers wait meanwhile."""
        with self._writing, self.engine.connect() as connection:
            run = connection.exec_driver_sql
            unused, pages = (run(f"PRAGMA {name}").one()[0] for name in ("freelist_count", "page_count"))
            if unused > max(pages // 10, 16):
                run("VACUUM")
                run("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()


def _create(path: Path) -> None:
    """It is built under another name and then moved, so an empty database file always means that data was lost."""
    if daily_backups(path):
        raise _lost(path, "is missing")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (path.parent / "creating.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            with TemporaryDirectory(dir=path.parent) as folder:
                new = Path(folder) / path.name
                new.touch(0o600)
                engine = connect(new)
                migrate(engine, REVISIONS[-1])
                engine.dispose()
                for suffix in ("-wal", "-shm"):  # of a database that was deleted
                    Path(f"{path}{suffix}").unlink(missing_ok=True)
                new.replace(path)
        Path(lock.name).unlink(missing_ok=True)


def stored_revision(path: Path) -> str:
    """Returns the schema's revision. An empty file is not opened, as SQLite would delete the log beside it."""
    revision = revision_of(path) if path.stat().st_size else None
    if revision is None:
        raise _lost(path, "is empty")
    return revision


def _lost(path: Path, how: str) -> StoreError:
    if backups := daily_backups(path):
        remedy = f"run `pbem restore {backups[-1]}`, or move {path.parent} away to begin with no games"
    else:
        remedy = "put a backup in its place with `pbem restore`, or delete it to begin with no games"
    return StoreError(f"the database {path} {how}; {remedy}")


def daily_backups(path: Path) -> list[Path]:
    """Oldest first."""
    return sorted((path.parent / "backups").glob(f"{path.stem}-????-??-??.sqlite"))


def read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=30)


def connect(path: Path) -> Engine:
    def open_file() -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "journal_size_limit=16777216"):
            connection.execute(f"PRAGMA {pragma}")
        connection.execute("PRAGMA secure_delete=ON")
        return connection

    # Parameters hold tokens and sealed orders, and errors get logged.
    return create_engine("sqlite://", creator=open_file, poolclass=QueuePool, hide_parameters=True)


def migrate(engine: Engine, revision: str) -> None:
    """All steps run in one transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with engine.connect() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        command.upgrade(config, revision)
        connection.commit()


def revision_of(path: Path) -> str | None:
    """None for a file that is missing or empty. Refuses, without writing, one that this release does not know."""
    if not path.exists():
        return None
    with closing(read_only(path)) as connection:
        tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        if not tables:
            return None
        rows = connection.execute("SELECT * FROM alembic_version").fetchall() if "alembic_version" in tables else []
    if not rows:
        raise StoreError(f"{path} is not a pbem database")
    if rows[0][0] not in REVISIONS:
        raise StoreError(f"{path} is from a newer release of pbem (schema {rows[0][0]}); upgrade pbem to open it")
    return str(rows[0][0])


def cause(error: BaseException) -> str:
    """An error in a few words, without the SQL around it."""
    error = getattr(error, "orig", None) or error
    return " ".join(str(getattr(error, "strerror", None) or error or type(error).__name__).split())
