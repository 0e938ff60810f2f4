"""pbem with its transaction broken on purpose: a mail is marked as handled before its orders are stored."""

import time

from pbem.cli import main
from pbem.referee import referee

take_in = referee.take_in


def take_in_carelessly(tx, row):
    row.state = "done"
    tx.session.commit()
    time.sleep(0.5)
    tx.session.connection().exec_driver_sql("BEGIN IMMEDIATE")
    return take_in(tx, row)


if __name__ == "__main__":
    referee.take_in = take_in_carelessly
    main()
