"""Ends every mail, timer and host command. It is the one place that moves games on and writes the mail."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from pbem.referee.caller import Caller
from pbem.referee.changes import Announcement, CatchUp, Change, Changed, Moved, NewClock, Send
from pbem.referee.outbound.bulletins import are_due, send_unheard, store_bulletin
from pbem.referee.outbound.outbox import post
from pbem.referee.outbound.replies import Replier, Verdict
from pbem.referee.outbound.reports import due_a_report, report_to
from pbem.referee.play.advance import advance
from pbem.referee.schedule.deadlines import refit, set_alarm
from pbem.referee.transaction import Transaction

C = TypeVar("C")


def finish(
    tx: Transaction,
    changes: Sequence[Change],
    caller: Caller | None = None,
    verdict: Verdict | None = None,
    *,
    may_answer: bool = True,
) -> None:
    """A `caller` is the sender of a mail. They get one answer: the `verdict`, or else what their commands call for."""
    own_game = [Changed(caller.game_id)] if caller and caller.game_id else []
    changes = _move_games(tx, [*own_game, *changes])
    for each in _only(Announcement, changes):
        store_bulletin(tx, each)
    replier = Replier(caller, changes) if caller else None
    _send_reports(tx, changes, replier)
    for mail in _only(Send, changes):
        _send(tx, mail)
    if replier and may_answer:
        replier.answer(verdict)
    for table in map(tx.table, _games(changes)):
        if are_due(tx, table):
            send_unheard(tx, table)
        set_alarm(table)


def _move_games(tx: Transaction, changes: list[Change]) -> list[Change]:
    """Returns the changes, with all that followed from them."""
    for game_id in _games(changes):
        changes += advance(tx, tx.table(game_id), has_moved=Moved(game_id) in changes)
    for address in {each.address for each in _only(NewClock, changes)}:
        for table in tx.tables_of(address):
            if any(player.address == address for player in table.awaited()):
                refit(tx, table)
                changes.append(Changed(table.game.id))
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


def _send(tx: Transaction, mail: Send) -> None:
    post(
        tx,
        mail.address,
        mail.kind,
        mail.template,
        table=None if mail.game_id is None else tx.table(mail.game_id),
        facts=mail.facts,
        notes=mail.notes,
        offer=mail.offer,
        is_news=mail.is_news,
    )


def _games(changes: Sequence[Change]) -> list[int]:
    return list(dict.fromkeys(each.game_id for each in _only(Changed, changes)))


def _only(kind: type[C], changes: Sequence[Change]) -> Iterator[C]:
    return (each for each in changes if isinstance(each, kind))
