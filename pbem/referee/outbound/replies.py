"""Gives the sender of a mail their one answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pbem.referee.caller import Caller
from pbem.referee.changes import Answer, Change, Moved, Send, ShowBoard, Told, note
from pbem.referee.offers import INVITATION, Offer
from pbem.referee.outbound.bulletins import take_unheard
from pbem.referee.outbound.outbox import post
from pbem.referee.outbound.reports import report_to, send_news
from pbem.referee.schedule.rhythm import rhythm_notes
from pbem.reports.views import Note
from pbem.statuses import Status


@dataclass(frozen=True, slots=True)
class Response:
    """The answer to a mail that was not simply carried out: an error, a question or a trial."""

    kind: str
    facts: Mapping[str, Any] = field(default_factory=dict)
    offer: Offer | None = None
    template: str | None = None
    """If it is not named after the kind."""


class Replier:
    """Holds the caller's notes until a mail to them takes them along."""

    def __init__(self, caller: Caller, changes: Sequence[Change]) -> None:
        self.caller = caller
        notes = [each for each in changes if isinstance(each, Note)]
        self._notes = [each for at, each in enumerate(notes) if each not in notes[:at]]
        self._wanted = list(dict.fromkeys(each for each in changes if isinstance(each, Answer | ShowBoard)))
        self._has_moved = caller.game_id is not None and Moved(caller.game_id) in changes
        self._offer = next((each for each in changes if isinstance(each, Offer)), None)
        self._was_reported = False
        if farewell := [each for each in self._notes if each.kind == Told.STOPPED]:
            self._notes, self._wanted = farewell, []

    def report(self) -> None:
        """A report that the mail brought on is answer enough."""
        caller = self.caller
        assert caller.table is not None and caller.member is not None
        report_to(caller.tx, caller.table, caller.member, notes=self._take_notes(), answers=caller.message_id)
        self._was_reported = True

    def answer(self, response: Response | None) -> None:
        caller = self.caller
        tx, table, member = caller.tx, caller.table, caller.member
        if response:
            self._post(response.kind, response.template or response.kind, response.facts, response.offer)
            return
        if table and member:
            self._notes += take_unheard(tx, table, member)
        if any(each.kind == Told.TOO_MANY for each in self._notes):
            self._post("error", "receipt")
        elif self._wanted:
            for wanted in self._wanted:
                self._send(wanted)
        elif not self._was_reported:
            self._send(ShowBoard("receipt") if self._has_moved else Answer("receipt", "receipt"))

    def _send(self, wanted: Answer | ShowBoard) -> None:
        caller = self.caller
        table, member = caller.table, caller.member
        if isinstance(wanted, Answer):
            self._post(wanted.kind, wanted.template, wanted.facts())
        elif table and member and table.has_begun:
            since = None if wanted.with_history else table.seen_by(member)
            news = table.news_since(since) if wanted.with_history or wanted.kind == "receipt" else ()
            mail = Send(caller.address, wanted.kind, "report", table.game.id, {}, self._take_notes(), self._offer)
            send_news(caller.tx, table, member, news, replace(mail, answers=caller.message_id))
        else:
            self._post(wanted.kind, "receipt")

    def _post(
        self, kind: str, template: str, facts: Mapping[str, Any] | None = None, offer: Offer | None = None
    ) -> None:
        caller = self.caller
        offer = offer or self._offer
        if offer is None and caller.is_invited:  # whatever else they asked, a YES to our answer takes the seat
            offer = INVITATION
            self._notes.append(note(Told.STILL_INVITED))
        table = caller.table if caller.member or caller.is_invited else None
        if table and table.game.status == Status.LOBBY and template == "receipt":
            self._notes += [each for each in rhythm_notes(table) if each not in self._notes]
        game_id, notes = table.game.id if table else None, self._take_notes()
        mail = Send(caller.address, kind, template, game_id, facts or {}, notes, offer, answers=caller.message_id)
        post(caller.tx, mail)

    def _take_notes(self) -> list[Note]:
        notes, self._notes = self._notes, []
        return notes
