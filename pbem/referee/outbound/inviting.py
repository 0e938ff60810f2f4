"""The mail that offers a seat."""

from typing import Any

from pbem.engine.rules import MAX_PLAYERS
from pbem.reading.language.vocabulary import LANGUAGES
from pbem.referee.changes import Send, Told, note
from pbem.referee.game import Table
from pbem.referee.league.people import companions
from pbem.referee.names import shown
from pbem.referee.offers import INVITATION
from pbem.referee.schedule.rhythm import rhythm_notes
from pbem.referee.transaction import Transaction
from pbem.reports.views import Note
from pbem.statuses import Role


def invitation(tx: Transaction, table: Table, address: str, *notes: Note) -> Send:
    """To a free seat in a lobby, or to the seat that this address was asked to take over."""
    seat = next((player for player in table.players if player.successor == address), None)
    facts = {"question": "seat", "old": shown(seat.name)} if seat else _about_the_lobby(tx, table, address)
    own = tx.reader(address).language
    others = [_offer_of(tx, code) for code in LANGUAGES if code != own]
    notes = (*notes, *rhythm_notes(table), *others)
    return Send(address, "confirm", "confirm", table.game.id, facts, notes, INVITATION)


def _about_the_lobby(tx: Transaction, table: Table, reader: str) -> dict[str, Any]:
    """A guest is named only as the organiser knows them from a game, and never by their address."""
    game, organiser = table.game, table.member(table.game.organiser or "") or table.players[0]
    people = [member for member in table.members if member.role in (Role.PLAYER, Role.INVITED)]
    known = companions(tx, organiser.address or "")
    others = (member for member in people if member is not organiser and member.address != reader)
    names = [member.name or known.get(member.address or "") for member in others]
    in_a_year = 1 + (min(len(people), game.seats or MAX_PLAYERS) if game.pace == "turn" else 1)
    return {
        "question": "invitation",
        "inviter": shown(organiser.name),
        "others": [shown(name) for name in names if name],
        "unnamed": names.count(None),
        "waits": table.rules.years * in_a_year + 1,
    }


def _offer_of(tx: Transaction, code: str) -> Note:
    """It is written in the language that it offers."""
    templates = tx.composer.templates
    sentence_for: Any = templates.environment(code, "text").globals["sentence_for"]
    command = templates.language(code).command(f"LANGUAGE {code}")
    return note(Told.OTHER_LANGUAGE, words=str(sentence_for("offer", "language")()), command=command)
