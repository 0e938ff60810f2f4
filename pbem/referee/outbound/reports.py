"""Who gets a report, and what goes into it."""

import json
from collections.abc import Sequence

from pbem.engine.chance import commitment
from pbem.engine.happenings import seen_by
from pbem.referee.caller import Visit
from pbem.referee.game import Table
from pbem.referee.outbound.bulletins import audience, take_unheard
from pbem.referee.outbound.outbox import post
from pbem.referee.transaction import Desk
from pbem.reports.figures import year_ends
from pbem.reports.pages import ending
from pbem.reports.views import Attachment, Note
from pbem.store.tables import Member


def report_to_all(desk: Desk, table: Table, visit: Visit | None) -> None:
    awaited = {player.id for player in table.awaited()}
    for member, address in audience(table):
        is_due = member.id in awaited or member.seen == 0 or table.game.status != "running"
        if is_due or member.role == "watcher" or not desk.person(address).only_own_turns:
            report_to(desk, table, member, visit if visit and visit.member is member else None)


def report_to(desk: Desk, table: Table, member: Member, visit: Visit | None) -> None:
    """All that has happened since this member's last report. It also answers their mail, if that brought it on."""
    notes = take_unheard(desk, table, member)
    if visit:
        notes, visit.notes = [*visit.notes, *notes], []
    member.prompt_id = send_board(
        desk, table, member, "report", since=member.seen, notes=notes, answers=visit.message_id if visit else None
    )
    member.seen = len(table.position.happenings)
    table.reported.add(member.id)


def send_board(
    desk: Desk, table: Table, member: Member, kind: str, *, since: int, notes: Sequence[Note], answers: str | None
) -> int | None:
    assert member.address is not None
    position, game = table.position, table.game
    facts = {
        "news": seen_by(member.seat, position.happenings[since:]),
        "is_first": kind == "report" and since == 0,
        "commitment": commitment(position.state.seed),
        "seed_chosen": game.seed_chosen,
    }
    attachments = []
    if position.state.board.phase == "over":
        facts |= ending(position.finished)
        record = json.dumps(table.record.as_json(), ensure_ascii=False).encode()
        attachments.append(Attachment(f"{game.name}.json", "application/json", record))
    return post(
        desk,
        member.address,
        kind,
        "report",
        table=table,
        facts=facts,
        notes=notes,
        answers=answers,
        years=year_ends(position.finished),
        attachments=attachments,
        is_news=kind == "report",
    )
