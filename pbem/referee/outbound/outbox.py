"""Puts one mail into the outbox, with a fresh token."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from enum import auto
from typing import Any

from sqlalchemy import insert, update
from sqlmodel import col

from pbem.engine.state import Board
from pbem.referee.game import Table
from pbem.referee.offers import Offer, open_question
from pbem.referee.outbound.viewing import view_for
from pbem.referee.people import reader_of
from pbem.referee.schedule.prompts import note_owed
from pbem.referee.signed_tokens import new_token
from pbem.referee.transaction import Transaction
from pbem.reports.buttons import Buttons
from pbem.reports.calendar import calendar_entry
from pbem.reports.figures import place_prices
from pbem.reports.views import Attachment, Letter, Note, NoteKind, Reader
from pbem.store.marks import unreachable
from pbem.store.tables import Member, Outgoing, Token

_NEW_TOKEN, _NEW_MAIL = insert(Token).prefix_with("OR IGNORE"), insert(Outgoing)
_REPEATING = ("reminder", "report", "status", "receipt")
"""The kinds of mail that repeat an open question."""


class LastNote(NoteKind):
    """Each says that no more answers will come."""

    STOPPED = auto()
    TOO_MANY = auto()


def post(
    tx: Transaction,
    address: str,
    kind: str,
    template: str,
    *,
    table: Table | None = None,
    facts: Mapping[str, Any] | None = None,
    notes: Sequence[Note] = (),
    offer: Offer | None = None,
    answers: str | None = None,
    years: tuple[Board, ...] = (),
    attachments: Sequence[Attachment] = (),
    is_news: bool = False,
) -> int | None:
    """Returns the mail's number in the outbox, or None if this address is to get no such mail."""
    person = tx.person(address)
    member = table.member(address) if table else None
    view = view_for(tx, table, member) if table else None
    if view and view.may_undo and kind == "error":  # it may be the answer to a refused UNDO
        view = replace(view, may_undo=False)
    urgent = not is_news or (view is not None and view.is_awaited and kind == "report")
    is_farewell = any(note.kind == LastNote.STOPPED for note in notes)
    if (person.stopped and not is_farewell and kind != "alert") or (person.bounced and not urgent):
        return None
    if person.bounced and table and (known := unreachable(tx.session, address)):
        is_new_here = member.unreachable_since != known.since if member else offer is not None
        known.organiser_told = known.organiser_told and not is_new_here
    owed_since = note_owed(tx, kind, member, view, is_answer=answers is not None)
    repeated = open_question(table, member) if table and member and not offer and kind in _REPEATING else None
    offer = offer or repeated
    token = _store_token(tx, address, table, member, offer, owed_since)
    reader = reader_of(tx, person)
    if person.calendar and table and member and view and view.is_awaited and not view.is_practice:
        attachments = [*attachments, _deadline_entry(tx, table, member, reader)]
    common: dict[str, Any] = {"offered": offer.shown if offer else [], "repeats_question": repeated is not None}
    buttons = common["buttons"] = Buttons(view) if view else None
    if table and table.has_begun:
        common["place_prices"] = place_prices(table.position.happenings)
    letter = Letter(
        kind=kind,
        template=template,
        reader=reader,
        token=token,
        now=tx.now,
        game=view,
        facts={**common, **(facts or {})},
        notes=tuple(notes),
        years=years,
        thread=member.thread if member else None,
        answers=answers,
        attachments=tuple(attachments),
    )
    if member and member.thread is None:
        member.thread = tx.press.message_id(token)
    mail = {
        "recipient": address,
        "kind": kind,
        "game": view and view.name,
        "urgent": urgent or owed_since is not None,
        "token": token,
        "game_id": table.game.id if table else None,
    }
    timing = {"created_at": tx.now, "next_try_at": tx.now}
    raw = tx.press.write(letter)
    if buttons and buttons.were_shown:
        shown = [{"orders": list(map(str, turn.orders)), "purpose": turn.purpose} for turn in buttons.turns]
        tx.session.connection().execute(update(Token).where(col(Token.token) == token).values(suggestions=shown))
    return tx.session.connection().execute(_NEW_MAIL, {**mail, **timing, "raw": raw}).lastrowid


def _store_token(
    tx: Transaction,
    address: str,
    table: Table | None,
    member: Member | None,
    offer: Offer | None,
    owed_since: datetime | None,
) -> str:
    dates = (member.bid_date, member.market_date, member.wait_date, member.ready_date) if member else ()
    row = {
        "address": address,
        "game_id": table.game.id if table else None,
        "step": table.step if table else "",
        "offer": offer and offer.as_json(),
        "orders_date": max(filter(None, dates), default=None),
        "owed_since": owed_since,
    }
    while True:  # until it is one that is not yet in use
        token = new_token(table, address, offer)
        if tx.session.connection().execute(_NEW_TOKEN, {"token": token, **row}).rowcount:
            return token


def _deadline_entry(tx: Transaction, table: Table, member: Member, reader: Reader) -> Attachment:
    game = table.game
    assert game.deadline_at is not None
    member.calendar_sequence += 1
    say: Any = tx.press.templates.environment(reader.language, "text").globals["say"]
    uid = f"deadline-{game.created_at:%Y%m%d%H%M%S}-{game.id}-{member.id}@{tx.press.domain}"
    return calendar_entry(
        uid, member.calendar_sequence, say.calendar_title(game.name), game.deadline_at, tx.now, tx.press.address
    )
