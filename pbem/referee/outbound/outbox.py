"""Puts one mail into the outbox, with a fresh token."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import bindparam, delete, insert, update
from sqlmodel import col, select

from pbem.delivery.shares import STRANGERS
from pbem.referee.changes import Send, Told
from pbem.referee.game import Table
from pbem.referee.names import shown
from pbem.referee.offers import Offer, open_question
from pbem.referee.play.undoing import reason_against
from pbem.referee.schedule.prompts import note_owed
from pbem.referee.schedule.rhythm import sleeper
from pbem.referee.signed_tokens import new_token
from pbem.referee.transaction import Transaction
from pbem.reports.buttons import Buttons
from pbem.reports.calendar import calendar_entry
from pbem.reports.figures import place_prices
from pbem.reports.views import Attachment, GameView, Letter, Reader
from pbem.statuses import Role, Status
from pbem.store.marks import unreachable
from pbem.store.tables import Member, Outgoing, Token

SHARE_OF_ANSWER = "share of the answer"
"""A key of `session.info`, set while a mail without proof is handled."""
_NEW_TOKEN, _NEW_MAIL = insert(Token).prefix_with("OR IGNORE"), insert(Outgoing)
_REPEATING = ("reminder", "report", "status", "receipt")
"""The kinds of mail that repeat an open question."""
_ONLY_ASKED_FOR = ("status", "history", "games", "rules", "scores", "help", "trial")
_MOST_UNSENT_ANSWERS, _LONG_UNSENT = 10, timedelta(minutes=10)

_UNTRIED = (
    col(Outgoing.recipient) == bindparam("reader"),
    col(Outgoing.state) == "queued",
    col(Outgoing.attempts) == 0,
    col(Outgoing.game_id).is_not_distinct_from(bindparam("game")),
)
_TAKE_BACK_REPORT = (
    delete(Outgoing).where(*_UNTRIED, col(Outgoing.news_from).is_not(None)).returning(col(Outgoing.news_from))
)
_ALIKE = select(Outgoing.id).where(*_UNTRIED, col(Outgoing.kind) == bindparam("kind")).order_by(col(Outgoing.id).desc())
_DROP_SURPLUS = delete(Outgoing).where(
    col(Outgoing.id).in_(_ALIKE.offset(_MOST_UNSENT_ANSWERS)), col(Outgoing.created_at) < bindparam("before")
)


def post(tx: Transaction, mail: Send) -> int | None:
    """Returns the mail's number in the outbox, or None if this address is to get no such mail."""
    address, kind, notes, answers = mail.address, mail.kind, mail.notes, mail.answers
    person, table = tx.person(address), None if mail.game_id is None else tx.table(mail.game_id)
    member = table.member(address) if table else None
    view = _view_for(tx, table, member) if table else None
    if view and view.may_undo and kind == "error":  # it may be the answer to a refused UNDO
        view = replace(view, may_undo=False)
    is_needed = not mail.is_news or (view is not None and view.is_awaited and kind == "report")
    is_farewell = any(note.kind == Told.STOPPED for note in notes)
    out_of_reach = unreachable(tx.session, address)
    if (person.stopped and not is_farewell and kind != "alert") or (out_of_reach and not is_needed):
        return None
    if out_of_reach and table:
        is_new_here = member.unreachable_since != out_of_reach.since if member else mail.offer is not None
        out_of_reach.organiser_told = out_of_reach.organiser_told and not is_new_here
    owed_since = note_owed(tx, kind, member, view, is_answer=answers is not None)
    repeated = open_question(table, member) if table and member and not mail.offer and kind in _REPEATING else None
    offer = mail.offer or repeated
    token = _store_token(tx, address, table, member, offer, owed_since)
    reader, attachments = tx.reader(address), mail.attachments
    if person.calendar and table and member and view and view.is_awaited and not view.is_practice:
        attachments = [*attachments, _deadline_entry(tx, table, member, reader)]
    common: dict[str, Any] = {"offered": offer.shown if offer else [], "repeats_question": repeated is not None}
    buttons = common["buttons"] = Buttons(view) if view else None
    if table and table.has_begun:
        common["place_prices"] = place_prices(table.position.happenings)
    letter = Letter(
        kind=kind,
        template=mail.template,
        reader=reader,
        token=token,
        now=tx.now,
        game=view,
        facts={**common, **mail.facts},
        notes=tuple(notes),
        years=mail.years,
        thread=member.thread if member else None,
        answers=answers,
        attachments=tuple(attachments),
    )
    if member and member.thread is None:
        member.thread = tx.composer.message_id(token)
    is_prompt = view and view.is_awaited and not view.is_practice and kind in ("report", "reminder")
    share = f"prompts {address}" if is_prompt else tx.session.info.get(SHARE_OF_ANSWER)
    is_urgent = owed_since is not None or ((is_needed or answers is not None) and kind not in _ONLY_ASKED_FOR)
    is_plain_report = kind == "report" and not (notes or answers)
    row = {
        "recipient": address,
        "kind": kind,
        "urgent": is_urgent and share != STRANGERS,
        "share": share,
        "news_from": [member.seen, member.seen_turn] if member and is_plain_report else None,
        "token": token,
        "game_id": mail.game_id,
    }
    raw = tx.composer.write(letter)
    if buttons and buttons.were_shown:
        shown = [{"orders": list(map(str, turn.orders)), "purpose": turn.purpose} for turn in buttons.turns]
        tx.session.connection().execute(update(Token).where(col(Token.token) == token).values(suggestions=shown))
    return _queue(tx, {**row, "raw": raw, "created_at": tx.now, "next_try_at": tx.now})


def _queue(tx: Transaction, mail: dict[str, Any]) -> int:
    """Old unsent answers of the same kind make way, so that nobody builds up days of mail by writing."""
    connection = tx.session.connection()
    if mail["kind"] not in ("report", "notice", "alert"):
        alike = {"reader": mail["recipient"], "game": mail["game_id"], "kind": mail["kind"]}
        connection.execute(_DROP_SURPLUS, {**alike, "before": tx.now - _LONG_UNSENT})
    return connection.execute(_NEW_MAIL, mail).lastrowid


def take_back_report(tx: Transaction, member: Member) -> None:
    """Take this member's unsent report out of the outbox, so that the next one tells its news too."""
    theirs = {"reader": member.address, "game": member.game_id}
    for unsent in tx.session.connection().execute(_TAKE_BACK_REPORT, theirs).all():
        member.seen, member.seen_turn = min(unsent.news_from, [member.seen, member.seen_turn])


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
        if token[-1].isdigit():  # spam filters frown on an address that ends so
            continue
        if tx.session.connection().execute(_NEW_TOKEN, {"token": token, **row}).rowcount:
            return token


def _deadline_entry(tx: Transaction, table: Table, member: Member, reader: Reader) -> Attachment:
    game = table.game
    assert game.deadline_at is not None
    member.calendar_sequence += 1
    say: Any = tx.composer.templates.environment(reader.language, "text").globals["say"]
    uid = f"deadline-{game.created_at:%Y%m%d%H%M%S}-{game.id}-{member.id}@{tx.composer.domain}"
    return calendar_entry(
        uid, member.calendar_sequence, say.calendar_title(game.name), game.deadline_at, tx.now, tx.composer.address
    )


def _view_for(tx: Transaction, table: Table, member: Member | None) -> GameView:
    """The member's view, with what depends on the people in the game."""
    view = table.view(member)
    if member and view.is_organiser and view.status == Status.LOBBY:
        return replace(view, guests=tuple(_guests(tx, table, member)))
    if member and view.is_awaited and view.deadline:
        who = sleeper(tx, table, member)
        if who and not who.is_awake(view.deadline) and (began := who.night_began(view.deadline)) > tx.now:
            return replace(view, awake_until=began)
    if member and view.seat is not None and not view.may_order and reason_against(table, member) is None:
        return replace(view, may_undo=True)
    return view


def _guests(tx: Transaction, table: Table, organiser: Member) -> Iterator[tuple[str, str]]:
    states = {Role.PLAYER: "accepted", Role.INVITED: "waiting", Role.DECLINED: "declined"}
    for member in table.members:
        if member is not organiser and member.address and member.role in states:
            is_lost = member.role == Role.INVITED and unreachable(tx.session, member.address)
            yield shown(member.name) or member.address, "undeliverable" if is_lost else states[Role(member.role)]
