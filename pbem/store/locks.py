"""The lock that lets one server run on a data folder."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from pbem.store.database import StoreError


@contextmanager
def sole_use(data_dir: Path) -> Iterator[None]:
    """Only one server may run on a data folder. The system frees it when the process dies."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (data_dir / "server.lock").open("a") as lock:
        if not _try_lock(lock, fcntl.LOCK_EX):
            time.sleep(0.2)  # `is_served` takes it for an instant
            if not _try_lock(lock, fcntl.LOCK_EX):
                raise StoreError(f"another pbem server is already running on {data_dir}")
        yield


def is_served(data_dir: Path) -> bool:
    if not (data_dir / "server.lock").exists():
        return False
    with (data_dir / "server.lock").open() as lock:
        return not _try_lock(lock, fcntl.LOCK_SH)


def _try_lock(file: TextIO, kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
