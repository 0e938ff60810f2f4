"""Makes a new game, without players."""

import secrets
from datetime import timedelta
from enum import auto

from pbem.engine.chance import SEED_BYTES
from pbem.engine.reasons import Reason
from pbem.engine.rules import Rules
from pbem.reading.text import fold
from pbem.referee.caller import Refusal
from pbem.referee.game import Table
from pbem.referee.transaction import Transaction
from pbem.statuses import Status
from pbem.store import marks
from pbem.store.tables import Game


class Why(Reason):
    NAME_TAKEN = auto()


def new_table(tx: Transaction, name: str, organiser: str, rules: Rules, period: timedelta, seed: bytes | None) -> Table:
    if tx.table_named(name):
        raise Refusal(Why.NAME_TAKEN, name)
    game = Game(
        key=fold(name),
        name=name,
        status=Status.LOBBY,
        pace="turn",
        deadline_seconds=int(period.total_seconds()),
        seed=(seed or secrets.token_bytes(SEED_BYTES)).hex(),
        seed_chosen=seed is not None,
        rules=rules.model_dump_json(),
        created_at=tx.now,
        organiser=organiser,
    )
    tx.session.add(game)
    if marks.get_mark(tx.session, marks.FIRST_MAIL) is None:
        marks.set_mark(tx.session, marks.FIRST_MAIL, tx.now)
    tx.session.flush()
    tx.tables[game.id] = Table(game, [])
    return tx.tables[game.id]
