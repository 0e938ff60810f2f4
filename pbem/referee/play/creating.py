"""Makes a new game."""

import re
import secrets
from datetime import timedelta
from itertools import count
from operator import attrgetter

from sqlalchemy import func
from sqlmodel import col, select

from pbem.engine.chance import SEED_BYTES
from pbem.engine.rules import Rules
from pbem.reading.text import fold
from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.game import Table
from pbem.referee.play.seats import give_seat
from pbem.referee.transaction import Transaction
from pbem.statuses import OPEN, Status
from pbem.store import marks
from pbem.store.tables import Game

_MOST = {"years": 20, "cards.at_start": 10, "cards.per_year": 10, "cards.per_presidency": 3, "cards.per_company": 100}
"""For new games, so that no game spends the server. Those that are stored, and records, may be larger."""


def check_size(rules: Rules) -> None:
    for key, most in _MOST.items():
        if attrgetter(key)(rules) > most:
            raise Refusal(Why.GAME_TOO_LARGE, f"{key} = {most}")


def new_table(tx: Transaction, name: str, organiser: str, rules: Rules, period: timedelta, seed: bytes | None) -> Table:
    if tx.table_named(name):
        raise Refusal(Why.NAME_TAKEN, name)
    check_size(rules)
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
        touched_at=tx.now,
        organiser=organiser,
    )
    tx.session.add(game)
    if marks.get_mark(tx.session, marks.FIRST_MAIL) is None:
        marks.set_mark(tx.session, marks.FIRST_MAIL, tx.now)
    tx.session.flush()
    tx.tables[game.id] = Table(game, [])
    return tx.tables[game.id]


def own_table(caller: Caller, name: str, rules: Rules, period: timedelta, own_name: str | None = None) -> Table:
    """A game that the caller organises, with them in its first seat."""
    tx, most = caller.tx, caller.tx.policy.limits.games_per_organiser
    theirs = select(func.count()).where(Game.organiser == caller.address, col(Game.status).in_(OPEN))
    if tx.session.exec(theirs).one() >= most:
        raise Refusal(Why.TOO_MANY_GAMES, most)
    table = new_table(tx, name, caller.address, rules, period, seed=None)
    give_seat(tx, table, caller.address, own_name or caller.own_name)
    return table


def next_name(tx: Transaction, name: str) -> str:
    """The first free one of friday, friday-2, friday-3 and so on."""
    stem = re.sub(r"(?<=.)-[0-9]{1,3}$", "", name)[:26]
    taken = set(tx.session.exec(select(Game.key).where(col(Game.key).startswith(fold(stem), autoescape=True))))
    names = (f"{stem}-{each}" if each > 1 else stem for each in count(1 if stem == name else 2))
    return next(each for each in names if fold(each) not in taken)
