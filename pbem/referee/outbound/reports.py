"""Who gets a report, and what goes into it."""

import json
from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.chance import commitment
from pbem.engine.happenings import Happening, seen_by
from pbem.referee.changes import Send, Told
from pbem.referee.game import Table
from pbem.referee.offers import LAPSED
from pbem.referee.outbound.bulletins import audience, take_unheard
from pbem.referee.outbound.outbox import post, take_back_report
from pbem.referee.transaction import Transaction
from pbem.reports.figures import paydays
from pbem.reports.pages import ending
from pbem.reports.views import Attachment, Note
from pbem.statuses import Role, Status
from pbem.store.tables import Member


def due_a_report(tx: Transaction, table: Table) -> list[Member]:
    """After a move: whoever must act, and those who want a report at this point."""
    awaited = {player.id for player in table.awaited()}
    return [member for member, address in audience(table) if member.id in awaited or _wants(tx, table, member, address)]


def _wants(tx: Transaction, table: Table, member: Member, address: str) -> bool:
    seen, wanted = table.seen_by(member), tx.person(address).reports_wanted
    if seen is None or table.game.status != Status.RUNNING:
        return True
    if wanted == "all":
        return seen < table.place
    return seen.step < table.place.step and (wanted == "steps" or member.role == Role.WATCHER)


def report_to(
    tx: Transaction, table: Table, member: Member, *, notes: Sequence[Note] = (), answers: str | None = None
) -> None:
    """All that has happened since this member's last report."""
    notes = [*notes, *take_unheard(tx, table, member)]
    if table.is_final_round_in_turns and table.is_owing(member) and member.seat != table.board.yet_to_play[0]:
        notes.append(Note(Told.MAY_WAIT))
    if member.question == LAPSED:
        member.question, notes = None, [*notes, Note(Told.LAPSED)]
    take_back_report(tx, member)
    mail = Send(member.address or "", "report", "report", table.game.id, notes=notes, is_news=True, answers=answers)
    member.prompt_id = send_news(tx, table, member, table.news_since(table.seen_by(member)), mail)
    member.seen, member.seen_turn = table.place
    tx.person(mail.address).reports += 1


def send_news(tx: Transaction, table: Table, member: Member, news: Sequence[Happening], mail: Send) -> int | None:
    """The mail gets the board, and as much of this news as the member may see."""
    position, game = table.position, table.game
    facts = {
        "news": seen_by(member.seat, news),
        "is_first": mail.kind == "report" and table.seen_by(member) is None,
        "commitment": commitment(position.state.seed),
        "seed_chosen": game.seed_chosen,
    }
    attachments = []
    if position.state.board.phase == "over":
        facts |= ending(position.finished, tx.review(table))
        record = json.dumps(table.record.as_json(), ensure_ascii=False).encode()
        attachments.append(Attachment(f"{game.name}.json", "application/json", record))
    return post(tx, replace(mail, facts=facts, years=paydays(position.finished), attachments=attachments))
