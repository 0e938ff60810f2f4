"""Ends every mail, timer and host command. It is the one place that moves games on and writes the mail."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from pbem.referee import postponed
from pbem.referee.caller import Caller
from pbem.referee.changes import Announcement, CatchUp, Change, Changed, LookAgain, Moved, NewClock, Send
from pbem.referee.outbound.bulletins import send_unheard, store_bulletin
from pbem.referee.outbound.nudges import due_nudges
from pbem.referee.outbound.outbox import post
from pbem.referee.outbound.replies import Replier, Response
from pbem.referee.outbound.reports import due_a_report, report_to
from pbem.referee.play.advance import advance
from pbem.referee.schedule.deadlines import close_wait, update_deadline
from pbem.referee.schedule.pauses import end_pause_if_due
from pbem.referee.schedule.timers import set_timer
from pbem.referee.transaction import Transaction
from pbem.statuses import Role, Status

C = TypeVar("C")


def finish(
    tx: Transaction,
    changes: Sequence[Change],
    caller: Caller | None = None,
    response: Response | None = None,
    *,
    may_answer: bool = True,
) -> None:
    """A `caller` is the sender of a mail. They get one answer: the `response`, or else what their commands call for."""
    own_game = [Changed(caller.game_id)] if caller and caller.game_id else []
    changes = _move_games(tx, [*own_game, *changes])
    for each in _only(Announcement, changes):
        store_bulletin(tx, each)
    replier = Replier(caller, changes) if caller else None
    _send_reports(tx, changes, replier)
    for mail in _only(Send, changes):
        post(tx, mail)
    if replier and may_answer:
        replier.answer(response)
    look_again = {each.game_id: each.at for each in _only(LookAgain, changes)}
    for table in map(tx.table, _games(changes)):
        send_unheard(tx, table)
        set_timer(tx, table, look_again.get(table.game.id))


def _move_games(tx: Transaction, changes: list[Change]) -> list[Change]:
    """Returns the changes, with all that followed from them."""
    for address in {each.address for each in _only(NewClock, changes)}:
        changes += [Changed(game_id) for game_id in tx.games_of(address, [Role.PLAYER]).values()]
    for table in map(tx.table, _games(changes)):
        game = table.game
        changes += end_pause_if_due(tx, table)
        changes += advance(tx, table, has_moved=Moved(game.id) in changes)
        if Moved(game.id) in changes:
            close_wait(tx, table)
        if game.restored_at and game.status == Status.RUNNING and game.deadline_at is None:
            postponed.release(tx.session, game)
        update_deadline(tx, table)
        changes += due_nudges(tx, table)
    return changes


def _send_reports(tx: Transaction, changes: Sequence[Change], replier: Replier | None) -> None:
    for table in map(tx.table, _games(changes)):
        due = {each.member_id for each in _only(CatchUp, changes)}
        if Moved(table.game.id) in changes:
            due |= {member.id for member in due_a_report(tx, table)}
        for member in (member for member in table.members if member.id in due):
            if replier and replier.caller.member is member:
                replier.report()
            else:
                report_to(tx, table, member)


def _games(changes: Sequence[Change]) -> list[int]:
    return list(dict.fromkeys(each.game_id for each in _only(Changed, changes)))


def _only(kind: type[C], changes: Sequence[Change]) -> Iterator[C]:
    return (each for each in changes if isinstance(each, kind))
