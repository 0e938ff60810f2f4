"""Puts one mail into the outbox, with a fresh token."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import UTC
from typing import Any

from sqlalchemy import insert

from pbem.engine.state import Board
from pbem.reading.language.zones import offset_key, zone_of
from pbem.reading.message import tokens
from pbem.referee.game import Table
from pbem.referee.offers import Offer
from pbem.referee.transaction import Desk
from pbem.reports.calendar import calendar_entry
from pbem.reports.views import Attachment, Letter, Note, Reader
from pbem.store.tables import Member, Outgoing, Person, Token

_NEW_TOKEN, _NEW_MAIL = insert(Token), insert(Outgoing)


def reader_of(desk: Desk, person: Person) -> Reader:
    language = person.language or desk.policy.language
    if person.zone:
        return Reader(person.address, language, zone_of(person.zone), "set")
    if person.utc_offset is not None:
        return Reader(person.address, language, zone_of(offset_key(person.utc_offset)), "guessed")
    return Reader(person.address, language, UTC, "none")


def post(
    desk: Desk,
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
    person = desk.person(address)
    member = table.member(address) if table else None
    view = table.view(member) if table else None
    urgent = not is_news or (view is not None and view.is_awaited and kind == "report")
    is_farewell = any(note.kind == "stopped" for note in notes)
    if (person.stopped and not is_farewell) or (person.bounced and not urgent):
        return None
    token = tokens.PREFIX + "".join(tokens.ALPHABET[byte % 32] for byte in secrets.token_bytes(tokens.LENGTH))
    reader = reader_of(desk, person)
    if person.calendar and table and member and view and view.is_awaited:
        attachments = [*attachments, _deadline_entry(desk, table, member, reader)]
    letter = Letter(
        kind=kind,
        template=template,
        reader=reader,
        token=token,
        now=desk.now,
        game=view,
        facts={"offered": offer.shown if offer else [], **(facts or {})},
        notes=tuple(notes),
        years=years,
        thread=member.thread if member else None,
        answers=answers,
        attachments=tuple(attachments),
    )
    if member and member.thread is None:
        member.thread = desk.press.message_id(token)
    connection = desk.session.connection()
    about = {"game_id": table.game.id if table else None, "step": view.step if view else ""}
    connection.execute(_NEW_TOKEN, {"token": token, "address": address, "offer": offer and offer.as_json(), **about})
    mail = {"recipient": address, "kind": kind, "game": view and view.name, "urgent": urgent}
    timing = {"created_at": desk.now, "next_try_at": desk.now}
    return connection.execute(_NEW_MAIL, {**mail, **timing, "raw": desk.press.write(letter)}).lastrowid


def _deadline_entry(desk: Desk, table: Table, member: Member, reader: Reader) -> Attachment:
    game = table.game
    assert game.deadline_at is not None
    member.calendar_sequence += 1
    say: Any = desk.press.templates.environment(reader.language, "text").globals["say"]
    uid = f"deadline-{game.created_at:%Y%m%d%H%M%S}-{game.id}-{member.id}@{desk.press.domain}"
    return calendar_entry(uid, member.calendar_sequence, say.calendar_title(game.name), game.deadline_at, desk.now)
