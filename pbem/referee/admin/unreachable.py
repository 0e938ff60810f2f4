"""Tells each game's organiser of a player or an invited person whom mail does not reach."""

import re
from functools import partial

from sqlalchemy import or_
from sqlmodel import col, select

from pbem.delivery.refusals import judge
from pbem.reading.mail import open_mail
from pbem.referee.changes import Changed, Changes, Told, note, notice
from pbem.referee.every_game import in_open_games
from pbem.referee.game import Table
from pbem.referee.names import shown
from pbem.referee.offers import LASTS
from pbem.referee.transaction import Transaction
from pbem.reports.views import Note
from pbem.statuses import Control, Role, Status
from pbem.store.tables import Game, Incoming, Member, Unreachable

_MOST_LOOKED_AT = 50


def tell_organisers(tx: Transaction) -> None:
    for known in tx.session.exec(select(Unreachable).where(~col(Unreachable.organiser_told))).all():
        theirs = or_(col(Member.address) == known.address, col(Member.successor) == known.address)
        in_open_games(tx, partial(_tell, tx, known), col(Game.id).in_(select(Member.game_id).where(theirs)))
        known.organiser_told = True


def _tell(tx: Transaction, known: Unreachable, table: Table) -> Changes:
    changes: Changes = [Changed(table.game.id)]
    for member in (each for each in table.members if known.address in (each.address, each.successor)):
        if member.role in (Role.PLAYER, Role.INVITED) and member.unreachable_since != known.since:
            member.unreachable_since = known.since
            if reader := _who_hears(tx, table):
                changes.append(notice(reader, _news(tx, table, member, known, reader), table=table))
    return changes


def _who_hears(tx: Transaction, table: Table) -> str | None:
    organiser = table.game.organiser
    players = sorted(table.players, key=lambda each: (each.address != organiser, each.control != Control.PERSON))
    return next((each.address for each in players if each.address and tx.is_reachable(each.address)), None)


def _news(tx: Transaction, table: Table, member: Member, known: Unreachable, reader: str) -> Note:
    """The server's own words are left out, as they may hold the address."""
    is_invitation = member.role == Role.INVITED or member.successor == known.address
    has_typed_it = is_invitation and _has_written(tx, table, reader, known.address)
    return note(
        Told.INVITATION_UNDELIVERED if is_invitation else Told.UNREACHABLE,
        name=shown(member.name) if member.name else None,
        address=known.address if has_typed_it else None,
        reason=judge(None, None, known.why).if_repeated.value,
        is_lobby=table.game.status == Status.LOBBY,
        to_organiser=reader == table.game.organiser,
    )


def _has_written(tx: Transaction, table: Table, writer: str, address: str) -> bool:
    """Whether one of the writer's own mails to us names the address, so that they learn nothing by seeing it."""
    lately = col(Incoming.state) == "done", col(Incoming.arrived_at) >= table.game.created_at - LASTS
    theirs = select(Incoming.raw).where(*lately, Incoming.sender == writer, col(Incoming.raw).is_not(None))
    mails = tx.session.exec(theirs.order_by(col(Incoming.id).desc()).limit(_MOST_LOOKED_AT)).all()
    whole = re.compile(rf"(?<![\w.+-]){re.escape(address)}(?![\w-]|\.\w)", re.IGNORECASE)
    opened = (open_mail(raw or b"", tx.policy.limits) for raw in mails)
    return any(whole.search(f"{mail.subject} {mail.body.text}") for mail in opened)
