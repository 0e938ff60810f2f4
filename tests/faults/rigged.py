"""pbem with two faults that cannot be caused from outside: a clock that can be set wrong, and a mail that kills it."""

import os
import signal
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pbem import clock

OFFSET = "clock-offset"
"""A link in the server's folder, whose target is the seconds by which its clock is ahead."""
DEADLY = b"X-Deadly: yes"


def set_clock(folder, seconds):
    (folder / "next-offset").symlink_to(str(seconds))
    (folder / "next-offset").replace(folder / OFFSET)


def rig():
    clock.system_time = lambda: datetime.now(UTC) + timedelta(seconds=int(Path(OFFSET).readlink().name))
    from pbem.referee import referee

    take_in = referee.take_in

    def take_in_or_die(tx, row):
        if DEADLY in row.raw:
            os.kill(os.getpid(), signal.SIGKILL)
        return take_in(tx, row)

    referee.take_in = take_in_or_die


if __name__ == "__main__":
    rig()
    from pbem.cli import main

    main()
