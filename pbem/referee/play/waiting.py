"""Ends the waits that `alarms.py` lists."""

from datetime import datetime

from pbem.referee.changes import Changes
from pbem.referee.game import Table
from pbem.referee.play.cooling import release_cooled
from pbem.referee.transaction import Transaction


def end_waiting(tx: Transaction, table: Table, read_up_to: datetime) -> Changes:
    """Every mail that arrived by `read_up_to` has been handled."""
    game = table.game
    if game.settle_at and game.settle_at <= read_up_to:
        game.settle_at = None
    release_cooled(tx, table, read_up_to)
    return []
