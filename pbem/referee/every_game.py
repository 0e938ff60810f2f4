"""Does one job in many games, so that a fault in one of them holds up no other."""

import traceback
from collections.abc import Callable

from sqlalchemy.exc import OperationalError
from sqlmodel import col, select

from pbem.referee.changes import Changes
from pbem.referee.finish import finish
from pbem.referee.game import Table
from pbem.referee.transaction import Transaction
from pbem.statuses import OPEN
from pbem.store.marks import alert
from pbem.store.tables import Game


def in_open_games(tx: Transaction, job: Callable[[Table], Changes], *conditions: object) -> None:
    """Where it fails it is undone, and the host is told. The error's own words may quote a sealed order."""
    tx.session.flush()
    chosen = select(Game.id, Game.name).where(col(Game.status).in_(OPEN), *conditions)  # type: ignore[arg-type]
    for game_id, name in tx.session.exec(chosen.order_by(col(Game.id))).all():
        try:
            with tx.undoable(keep=True):
                finish(tx, job(tx.table(game_id)))
        except OperationalError:
            raise
        except Exception as error:
            fault = f"{type(error).__name__} in {traceback.extract_tb(error.__traceback__)[-1].name}"
            text = f"The upkeep of {name} failed ({fault}). Check its deadline with `pbem game show`."
            alert(tx.session, f"upkeep {game_id}", text, tx.now)
        tx.tables.pop(game_id, None)
