"""Finishes a visit: the games move on, and the visitor gets one answer."""

from collections.abc import Mapping, Sequence
from typing import Any

from pbem.reading.commands import Problem
from pbem.referee.caller import Visit
from pbem.referee.offers import Offer
from pbem.referee.outbound.bulletins import take_unheard
from pbem.referee.outbound.outbox import post
from pbem.referee.outbound.reports import send_board
from pbem.referee.play.advance import advance, wrap_up

_MOST_GAMES_LISTED = 50


def settle(visit: Visit) -> bool:
    """Returns whether the visitor's own game moved."""
    desk, own = visit.desk, visit.table
    before = (own.game.steps, own.game.turns) if own else None
    for table in list(desk.tables.values()):
        if table.needs_settling:
            advance(desk, table, visit if table is own else None)
    for write in visit.later:
        write()
    return own is not None and before != (own.game.steps, own.game.turns)


def close(visit: Visit) -> None:
    for table in list(visit.desk.tables.values()):
        if table.needs_settling:
            wrap_up(visit.desk, table)


def reply(
    visit: Visit, kind: str, template: str, facts: Mapping[str, Any] | None = None, offer: Offer | None = None
) -> None:
    notes, visit.notes = visit.notes, []
    table = visit.table if visit.member or _is_invited(visit, offer) else None
    post(
        visit.desk,
        visit.address,
        kind,
        template,
        table=table,
        facts=facts,
        notes=notes,
        offer=offer,
        answers=visit.message_id,
    )


def reply_error(visit: Visit, problems: Sequence[Problem], offer: Offer | None = None) -> None:
    reply(visit, "error", "error", {"problems": list(problems)}, offer)


def acknowledge(visit: Visit, has_moved: bool) -> None:
    """A report that the mail brought on is answer enough."""
    desk, table, member = visit.desk, visit.table, visit.member
    was_reported = bool(table and member and member.id in table.reported)
    if table and member and table.has_urgent_news:
        visit.notes += take_unheard(desk, table, member)
    if any(note.kind == "too_many" for note in visit.notes):
        reply(visit, "error", "receipt")
        return
    for wanted in dict.fromkeys(visit.wanted or ([] if was_reported else ["receipt"])):
        if wanted == "games":
            tables = desk.tables_of(visit.address)[:_MOST_GAMES_LISTED]
            reply(visit, "games", "games", {"games": [each.view(each.member(visit.address)) for each in tables]})
        elif wanted == "help":
            reply(visit, "help", "help")
        elif table and member and table.has_begun and (wanted != "receipt" or has_moved):
            since = {"history": 0, "receipt": member.seen}.get(wanted, len(table.position.happenings))
            notes, visit.notes = visit.notes, []
            send_board(desk, table, member, wanted, since=since, notes=notes, answers=visit.message_id)
        else:
            reply(visit, wanted, "receipt")


def _is_invited(visit: Visit, offer: Offer | None) -> bool:
    """An invitation that is offered again must stay with its game."""
    return offer is not None and any(str(command) == "TAKE_SEAT" for command in offer.commands)
