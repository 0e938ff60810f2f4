"""CANCEL, WAIT and READY. Like orders, they count in the order in which they were written, not that of arrival."""

from collections.abc import Collection
from enum import auto

from pbem.engine.reasons import Reason
from pbem.referee.caller import Caller, Refusal
from pbem.referee.changes import Changes, note
from pbem.referee.commands.orders import Told as OrdersTold
from pbem.referee.play.cooling import KINDS
from pbem.referee.schedule.deadlines import refit
from pbem.reports.views import NoteKind
from pbem.store.tables import Member


class Why(Reason):
    NO_STANDING_ORDERS = auto()


class Told(NoteKind):
    CANCELLED = auto()


_OLDER = note(OrdersTold.OLDER)


def on_cancel(caller: Caller) -> Changes:
    table, player = caller.seated()
    kinds = _steered(caller, player)
    for kind in kinds:
        withdraw(caller, player, kind)
    refit(caller.tx, table)
    return [note(Told.CANCELLED) if kinds else _OLDER]


def on_wait(caller: Caller) -> Changes:
    """It holds the orders beside it, or else all that stand."""
    _, player = caller.seated()
    kinds = _steered(caller, player)
    if not kinds or caller.wrote_before(player.ready_date):
        return [_OLDER]
    for kind in written_in(caller, player) or kinds:
        setattr(player, f"{kind}_held", True)
        setattr(player, f"{kind}_cools_at", None)
    return []


def on_ready(caller: Caller) -> Changes:
    _, player = caller.seated()
    kinds = _steered(caller, player)
    if not kinds or caller.wrote_before(player.wait_date):
        return [_OLDER]
    for kind in kinds:
        setattr(player, f"{kind}_held", False)
        setattr(player, f"{kind}_cools_at", None)
    return []


def note_dates(caller: Caller, player: Member, verbs: Collection[str]) -> None:
    """Keep when a CANCEL, UNDO, WAIT or READY was written, even if it is refused: its orders may be on their way."""
    withdrawn = KINDS if "CANCEL" in verbs else ("market",) if "UNDO" in verbs else ()
    columns = [f"{kind}_date" for kind in withdrawn if getattr(player, kind) is None]
    for column in (*columns, *(f"{verb.lower()}_date" for verb in ("WAIT", "READY") if verb in verbs)):
        if not caller.wrote_before(getattr(player, column)):
            setattr(player, column, caller.written_at)


def withdraw(caller: Caller, player: Member, kind: str) -> None:
    for column, value in (("", None), ("_date", caller.written_at), ("_held", False), ("_cools_at", None)):
        setattr(player, kind + column, value)


def written_in(caller: Caller, player: Member) -> list[str]:
    """The kinds of standing order that came in this very mail."""
    return [kind for kind in KINDS if getattr(player, kind) and getattr(player, f"{kind}_date") == caller.written_at]


def _steered(caller: Caller, player: Member) -> list[str]:
    """The kinds of standing order that this mail can be about: those not written after it."""
    standing = [kind for kind in KINDS if getattr(player, kind) is not None]
    if not standing:
        raise Refusal(Why.NO_STANDING_ORDERS)
    return [kind for kind in standing if not caller.wrote_before(getattr(player, f"{kind}_date"))]
