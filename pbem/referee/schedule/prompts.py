"""The mail that a deadline waits for. A player's clock runs only while we can reach them.

That is the report that asks for orders, any question or error, the first mail to name a new deadline, and the
latest receipt or reminder. While one is in the outbox the deadline waits. If it left late, the player gets time.
"""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import or_
from sqlmodel import col, select

from pbem.delivery.refusals import Diagnosis
from pbem.referee.game import Table
from pbem.referee.transaction import Transaction
from pbem.reports.views import GameView
from pbem.store.columns import Cause
from pbem.store.marks import unreachable
from pbem.store.tables import Member, Outgoing, Token

_QUESTIONS = ("error", "confirm")
_ARRIVAL = "arrival of the mail in hand"
_USUAL_DELAY = timedelta(minutes=10)
_LEAST_TIME = timedelta(minutes=15)
_MOST_DELAYS = 3
"""For one player in one wait, so that nobody stalls a game on a server that is always slow."""


class LateMail(NamedTuple):
    player: Member
    left_at: datetime
    time_owed: timedelta


def note_arrival(tx: Transaction, arrived_at: datetime) -> None:
    """The answer to the mail that this transaction handles has been owed since then."""
    tx.session.info[_ARRIVAL] = min(arrived_at, tx.now)


def note_owed(
    tx: Transaction, kind: str, member: Member | None, view: GameView | None, *, is_answer: bool
) -> datetime | None:
    """For a mail that is being written: since when its reader has needed it. None if they can do without."""
    is_new_deadline = False
    if member and view and view.is_awaited and member.told_deadline != view.deadline:
        member.told_deadline, is_new_deadline = view.deadline, True
    if kind in _QUESTIONS or (is_new_deadline and is_answer):
        since: datetime = tx.session.info.get(_ARRIVAL, tx.now)
        return since
    return tx.now if is_new_deadline else None


def prompt_left_at(tx: Transaction, table: Table, player: Member) -> datetime | None:
    """None while the report that asks for orders is still in the outbox."""
    found = select(Outgoing.state, Outgoing.done_at, Outgoing.refusal).where(Outgoing.id == player.prompt_id)
    state, done_at, refusal = tx.session.exec(found).first() or (None, None, None)
    if state == "queued" and not _is_in_vain(tx, player, refusal):
        return None
    return done_at if done_at and done_at <= tx.now else table.game.opened_at


def asked_at(tx: Transaction, table: Table) -> datetime | None:
    """When the last report left for those who owe orders. None while one has not, so that their time has not begun."""
    left_at = [prompt_left_at(tx, table, player) for player in table.owing()]
    return None if None in left_at else max(filter(None, left_at), default=table.game.opened_at)


def late_mail(tx: Transaction, table: Table) -> list[LateMail] | None:
    """The other mail that left late, and has yet to be made up for. None while some is still in the outbox."""
    deadline, late = table.game.deadline_at, []
    assert deadline is not None
    for player in table.awaited():
        made_up = table.delays(Cause.LATE_MAIL, of=player)
        for mail in _needed_by(tx, table, player):
            if mail.state == "queued" and not _is_in_vain(tx, player, mail.refusal):
                return None
            if mail.state != "sent" or len(made_up) >= _MOST_DELAYS or mail.done_at > tx.now:
                continue
            since = mail.owed_since or mail.created_at
            delay = mail.done_at - since
            is_late = mail.done_at > deadline or (mail.owed_since and delay > _USUAL_DELAY)
            if is_late and all(mail.done_at > each.noted_at for each in made_up):
                time_owed = min(max(deadline - since, delay, _LEAST_TIME), table.period)
                late.append(LateMail(player, mail.done_at, time_owed))
    return late


def _needed_by(tx: Transaction, table: Table, player: Member) -> list[Any]:
    """What this player should have had in this wait, by its deadline. A question may be about no game in particular."""
    game = table.game
    assert game.opened_at is not None and game.deadline_at is not None
    state, token = col(Outgoing.state), col(Token.token)
    columns: Any = Outgoing.id, state, Outgoing.created_at, Outgoing.done_at, Outgoing.refusal, Token.owed_since
    theirs = (
        select(*columns)
        .outerjoin(Token, token == Outgoing.token)
        .where(
            or_(state == "queued", (state == "sent") & (col(Outgoing.done_at) >= game.opened_at)),
            Outgoing.recipient == player.address,
            or_(col(Outgoing.urgent), col(Outgoing.kind) == "reminder"),
            or_(col(Outgoing.game_id) == game.id, col(Outgoing.game_id).is_(None) & (col(Outgoing.kind) == "confirm")),
        )
    )
    found = sorted(tx.session.exec(theirs), key=lambda mail: mail.id)
    in_time = [mail for mail in found if game.opened_at <= (mail.owed_since or mail.created_at) <= game.deadline_at]
    return [mail for mail in in_time if mail.id != player.prompt_id and (mail.owed_since or mail is in_time[-1])]


def _is_in_vain(tx: Transaction, player: Member, refusal: str | None) -> bool:
    """A player who is known to be unreachable holds up no game with one more refusal."""
    is_theirs = refusal is not None and not Diagnosis(refusal).is_ours
    return is_theirs and player.address is not None and unreachable(tx.session, player.address) is not None
