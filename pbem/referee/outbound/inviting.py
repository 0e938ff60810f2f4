"""The mail that offers a seat."""

from enum import auto
from typing import Any

from pbem.reading.language.vocabulary import LANGUAGES
from pbem.referee.changes import Send, note
from pbem.referee.game import Table
from pbem.referee.names import shown
from pbem.referee.offers import INVITATION
from pbem.referee.people import reader_of
from pbem.referee.schedule.rhythm import rhythm_notes
from pbem.referee.transaction import Transaction
from pbem.reports.views import Note, NoteKind


class Told(NoteKind):
    OTHER_LANGUAGE = auto()
    STILL_INVITED = auto()


def invitation(tx: Transaction, table: Table, address: str, *notes: Note) -> Send:
    """To a free seat in a lobby, or to the seat that this address was asked to take over."""
    seat = next((player for player in table.players if player.successor == address), None)
    organiser = table.member(table.game.organiser or "") or table.players[0]
    facts = (
        {"question": "seat", "old": shown(seat.name)}
        if seat
        else {"question": "invitation", "inviter": shown(organiser.name)}
    )
    own = reader_of(tx, tx.person(address)).language
    others = [_offer_of(tx, code) for code in LANGUAGES if code != own]
    return Send(
        address, "confirm", "confirm", table.game.id, facts, (*notes, *rhythm_notes(table), *others), INVITATION
    )


def _offer_of(tx: Transaction, code: str) -> Note:
    """It is written in the language that it offers."""
    templates = tx.composer.templates
    sentence_for: Any = templates.environment(code, "text").globals["sentence_for"]
    command = templates.language(code).command(f"LANGUAGE {code}")
    return note(Told.OTHER_LANGUAGE, words=str(sentence_for("offer", "language")()), command=command)
