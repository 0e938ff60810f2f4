"""Makes the many databases that the tests open cheap. A server in a process of its own is untouched."""

import gc
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import event

from pbem.store import database


@cache
def new_database():
    """Its bytes. The migrations take longer than most tests."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "new.sqlite")
        database.Database(path).close()
        return path.read_bytes()


def speed_up():
    """Each statement is compiled once and not once a database, and no commit waits for the disk."""
    connect, dialects, statements = database.connect, [], {}

    def connect_quickly(path):
        engine = connect(path)
        event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=OFF"))
        dialects[:] = dialects or [engine.dialect]
        engine.dialect = dialects[0]
        engine.update_execution_options(compiled_cache=statements)
        return engine

    database.connect = connect_quickly
    gc.freeze()
    gc.set_threshold(20_000)
