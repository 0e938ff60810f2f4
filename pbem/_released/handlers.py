"""The handlers, as functions that leave what they changed on a `Visit`."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from pbem._released.visit import Visit
from pbem.engine.orders import Order
from pbem.reading.commands import Problem, Request, Said
from pbem.referee.caller import Refused
from pbem.referee.changes import NewClock
from pbem.referee.commands import invitations, lobby, orders
from pbem.referee.commands.clock import seconds_in
from pbem.referee.commands.run import handlers, run_commands
from pbem.referee.finish import finish
from pbem.referee.game import Table
from pbem.referee.play import seats
from pbem.referee.play.creating import new_table
from pbem.referee.play.seats import give_seat, named_player, revoke_tokens, vacate
from pbem.referee.transaction import Transaction
from pbem.store.tables import Member
from pbem.verbs import VERBS, Reach

__all__ = ["Refused", "give_seat", "named_player", "new_table", "revoke_tokens", "seconds_in", "vacate"]


def _handler(verb: str) -> Callable[..., None]:
    handler = handlers()[verb]

    def handle(visit: Visit, *args: str, **named: str) -> None:
        visit.caller.check_allowed(VERBS[verb])
        visit.collect(handler(visit.caller, *args, **named))

    first, *rest = inspect.signature(handler).parameters.values()
    handle.__signature__ = inspect.Signature([first.replace(name="visit"), *rest])  # type: ignore[attr-defined]
    return handle


HANDLERS = {verb: _handler(verb) for verb in handlers() if verb not in ("YES", "TRY")}
INTERNAL = tuple(name for name, verb in VERBS.items() if verb.topic is None)
READ_ONLY, PERSONAL, ENTRANCES = (
    frozenset(name for name, verb in VERBS.items() if verb.reach is reach)
    for reach in (Reach.NOTHING, Reach.OWN_SETTINGS, Reach.ENTRY)
)

create = HANDLERS["NEW"]
join = HANDLERS["JOIN"]
leave = HANDLERS["LEAVE"]
invite = HANDLERS["INVITE"]
set_pace = HANDLERS["PACE"]
set_deadline = HANDLERS["DEADLINE"]
set_grace = HANDLERS["GRACE"]
set_seats = HANDLERS["SEATS"]
set_bots = HANDLERS["BOTS"]
start = HANDLERS["START"]
ask_to_watch = HANDLERS["WATCH"]
admit = HANDLERS["ADMIT"]
pause = HANDLERS["PAUSE"]
resume = HANDLERS["RESUME"]
extend = HANDLERS["EXTEND"]
replace = HANDLERS["REPLACE"]
abandon = HANDLERS["ABANDON"]
take_over = HANDLERS["TAKE_SEAT"]
resign = HANDLERS["RESIGN"]
away = HANDLERS["AWAY"]
rename = HANDLERS["NAME"]
cancel = HANDLERS["CANCEL"]
hold = HANDLERS["WAIT"]
release = HANDLERS["READY"]
say = HANDLERS["SAY"]
tell = HANDLERS["TELL"]
set_zone = HANDLERS["TIMEZONE"]
set_quiet = HANDLERS["QUIET"]
set_calendar = HANDLERS["CALENDAR"]
set_reports = HANDLERS["REPORTS"]
set_language = HANDLERS["LANGUAGE"]
ask_to_move = HANDLERS["ADDRESS"]
move = HANDLERS["MOVE"]
add_alias = HANDLERS["ALIAS"]
stop = HANDLERS["STOP"]


def verb_of(said: Said) -> str | None:
    return said.command.verb if isinstance(said.command, Request) else None


def carry_out(visit: Visit, said: Sequence[Said]) -> None:
    visit.collect(run_commands(visit.caller, said))


def may_approach(visit: Visit, address: str) -> bool:
    return invitations.may_write_to(visit.caller, address)


def own_name(visit: Visit) -> str:
    return visit.caller.own_name


def take_free_seat(visit: Visit, table: Table) -> None:
    visit.collect(lobby.sit_down(visit.caller, table))


def start_if_full(visit: Visit) -> None:
    visit.collect(lobby.begin_if_full(visit.caller))


def open_game(visit: Visit, name: str) -> Table:
    return lobby.open_table(visit.caller, name)


def withdraw(desk: Transaction, table: Table, member: Member) -> None:
    finish(desk, seats.withdraw(desk, table, member))


def hand_to_bot(desk: Transaction, table: Table, player: Member) -> None:
    finish(desk, seats.hand_to_bot(desk, table, player))


def welcome_back(visit: Visit) -> None:
    visit.collect(seats.welcome_back(visit.desk, visit.table, visit.member))


def mind_new_clock(visit: Visit) -> None:
    visit.collect([NewClock(visit.address)])


def objections(visit: Visit, said: Sequence[Said]) -> list[Problem]:
    visit.playing()
    return orders.problems_with(visit.caller, said)


_keep, _trial_facts = orders.keep, orders.trial_facts


def place(visit: Visit, orders: Sequence[Order]) -> None:
    visit.playing()
    visit.collect(_keep(visit.caller, orders))


def trial(visit: Visit, orders: Sequence[Order]) -> dict[str, Any]:
    visit.playing()
    return _trial_facts(visit.caller, orders)
