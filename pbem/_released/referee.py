"""The referee's functions that wrote mail or set flags, where today's return `Changes`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from pbem._released.visit import Visit
from pbem.reading.commands import NotAllowed, Problem, Script
from pbem.reading.mail import Mail
from pbem.referee import game
from pbem.referee.admin.hosting import HostError
from pbem.referee.caller import Refusal, Refused
from pbem.referee.changes import Changed, Changes, Moved, announcement
from pbem.referee.commands.run import handlers
from pbem.referee.finish import finish
from pbem.referee.inbound.case import Case
from pbem.referee.inbound.identity import Identity, Proof
from pbem.referee.inbound.intake import handle
from pbem.referee.inbound.rate_limits import answers_left
from pbem.referee.offers import Offer
from pbem.referee.outbound import reports
from pbem.referee.outbound.bulletins import store_bulletin
from pbem.referee.outbound.replies import Replier, Verdict
from pbem.referee.play import advance as play
from pbem.referee.transaction import Transaction
from pbem.reports.composer import Composer
from pbem.reports.pages import explain
from pbem.reports.views import Note
from pbem.store.tables import Incoming, Member, Token

Desk = Transaction
Press = Composer


@dataclass
class Table(game.Table):
    needs_settling: bool = False
    has_urgent_news: bool = False
    just_started: bool = False
    reported: set[int] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Arrival:
    desk: Desk
    row: Incoming
    mail: Mail
    token: Token | None

    @property
    def tx(self) -> Desk:
        return self.desk


@dataclass
class Hearing:
    visit: Visit
    mail: Mail
    identity: Identity
    script: Script
    candidates: Sequence[game.Table]
    has_key: bool
    may_answer: bool = True
    agreed: bool = False

    @property
    def is_proven(self) -> bool:
        return self.identity.proof is Proof.PROVEN

    def hear(self) -> str:
        about = self.mail, self.identity, self.script, self.candidates, self.has_key, self.agreed
        caller, outcome = handle(Case(self.visit.caller, *about))
        self.visit.game_id = caller.game_id
        return outcome


def may_answer_player(visit: Visit) -> bool:
    left = answers_left(visit.caller)
    if left == 0:
        visit.note("too_many", count=visit.desk.policy.limits.mails_per_hour)
    return left >= 0


def settle(visit: Visit) -> bool:
    own = visit.table
    before = (own.game.steps, own.game.turns) if own else None
    changes, visit.changes = visit.changes, []
    finish(visit.desk, [*changes, *map(Changed, visit.desk.tables)])
    while visit.later:
        visit.later.pop(0)()
    return own is not None and before != (own.game.steps, own.game.turns)


def close(visit: Visit) -> None:
    settle(visit)


def reply(
    visit: Visit, kind: str, template: str, facts: Mapping[str, Any] | None = None, offer: Offer | None = None
) -> None:
    _replier(visit).answer(Verdict(kind, facts or {}, offer, template))


def reply_error(visit: Visit, problems: Sequence[Problem], offer: Offer | None = None) -> None:
    reply(visit, "error", "error", {"problems": list(problems)}, offer)


def acknowledge(visit: Visit, has_moved: bool) -> None:
    changes = [change for wanted in visit.wanted for change in handlers()[wanted.upper()](visit.caller)]
    _replier(visit, [*changes, Moved(visit.game_id)] if has_moved and visit.game_id else changes).answer(None)


def _replier(visit: Visit, changes: Changes | None = None) -> Replier:
    notes, visit.notes = visit.notes, []
    return Replier(visit.caller, [*notes, *(changes or [])])


def announce(
    desk: Desk,
    table: game.Table,
    kind: Any,
    *,
    at_once: bool = False,
    author: Member | None = None,
    only_for: Member | None = None,
    **facts: Any,
) -> None:
    store_bulletin(desk, announcement(table, kind, at_once=at_once, author=author, only_for=only_for, **facts))


def begin(desk: Desk, table: game.Table) -> None:
    finish(desk, play.begin(desk, table))


def advance(desk: Desk, table: game.Table, visit: Visit | None = None, *, has_moved: bool = False) -> None:
    finish(desk, [(Moved if has_moved else Changed)(table.game.id)])


def wrap_up(desk: Desk, table: game.Table) -> None:
    advance(desk, table)


def call_off(desk: Desk, table: game.Table) -> None:
    finish(desk, play.call_off(desk, table))


def report_to_all(desk: Desk, table: game.Table, visit: Visit | None) -> None:
    for member in reports.due_a_report(desk, table):
        report_to(desk, table, member, visit if visit and visit.member is member else None)


def report_to(desk: Desk, table: game.Table, member: Member, visit: Visit | None) -> None:
    if visit:
        _replier(visit).report()
    else:
        reports.report_to(desk, table, member)


def send_board(
    desk: Desk, table: game.Table, member: Member, kind: str, *, since: int, notes: Sequence[Note], answers: str | None
) -> int | None:
    """`since` counts happenings."""
    news, is_first = table.position.happenings[since:], kind == "report" and since == 0
    return reports.send_news(desk, table, member, kind, news, is_first=is_first, notes=notes, answers=answers)


@contextmanager
def as_host(desk: Desk) -> Iterator[Visit]:
    visit = Visit(desk, "", desk.now)
    try:
        yield visit
    except (Refusal, Refused) as error:
        problem = error.problems[0] if isinstance(error, Refused) else NotAllowed("", error.reason, error.detail)
        raise HostError(explain(problem, desk.press.templates)) from None
    settle(visit)
