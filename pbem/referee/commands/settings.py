"""What a person sets for all their games, their address included."""

from functools import partial

from sqlmodel import col, delete, select, update

from pbem.reading.commands import Request
from pbem.referee.caller import Refusal, Visit
from pbem.referee.commands.invitations import may_approach
from pbem.referee.commands.lobby import withdraw
from pbem.referee.offers import LASTS, Offer
from pbem.referee.outbound.bulletins import announce
from pbem.referee.outbound.outbox import post
from pbem.referee.schedule.deadlines import refit
from pbem.reports.views import Note
from pbem.store.tables import Member, Outgoing, Token

_MOST_ALIASES = 5
_MOVES_ALONG = ("name", "language", "zone", "utc_offset", "quiet", "calendar", "only_own_turns")


def set_zone(visit: Visit, zone: str) -> None:
    visit.person.zone = zone
    mind_new_clock(visit)
    visit.note("timezone")


def set_quiet(visit: Visit, hours: str) -> None:
    visit.person.quiet = hours
    mind_new_clock(visit)
    visit.note("quiet_off" if hours == "OFF" else "quiet", hours=hours)


def mind_new_clock(visit: Visit) -> None:
    """Fit the deadlines that still wait for this person once the rest of their mail has run."""

    def refit_all() -> None:
        for table in visit.desk.tables_of(visit.address):
            if any(player.address == visit.address for player in table.awaited()):
                refit(visit.desk, table)

    visit.later.append(refit_all)


def set_calendar(visit: Visit, choice: str) -> None:
    visit.person.calendar = choice == "ON"
    visit.note(f"calendar_{choice.lower()}")


def set_reports(visit: Visit, choice: str) -> None:
    visit.person.only_own_turns = choice == "MINE"
    visit.note(f"reports_{choice.lower()}")


def set_language(visit: Visit, code: str) -> None:
    visit.person.language = code
    visit.note("language")


def add_alias(visit: Visit, address: str) -> None:
    visit.person.aliases = " ".join([*visit.person.aliases.split(), address][-_MOST_ALIASES:])
    visit.note("alias", address=address)


def ask_to_move(visit: Visit, address: str) -> None:
    desk = visit.desk
    if not desk.tables_of(visit.address):
        raise Refusal("no_game")
    _check_free(visit, visit.address, address)
    if not may_approach(visit, address):
        raise Refusal("address_unusable")
    offer = Offer((Request("MOVE", (visit.address,)),), desk.now + LASTS, is_confirmation=True)
    visit.later.append(partial(post, desk, address, "confirm", "confirm", facts={"question": "address"}, offer=offer))
    visit.note("address_asked", address=address)


def move(visit: Visit, old: str) -> None:
    """The new address has said YES. The old one's tokens die: it may be in other hands."""
    desk, new = visit.desk, visit.address
    tables = desk.tables_of(old)
    if not tables:
        raise Refusal("nothing_to_confirm")
    _check_free(visit, old, new)
    for setting in _MOVES_ALONG:
        setattr(visit.person, setting, getattr(desk.person(old), setting))
    visit.person.consented = True
    desk.session.exec(delete(Token).where(col(Token.address) == old))
    changed = Note("address_changed", {"address": new})
    for table in tables:
        if member := table.member(old):
            member.address, member.thread = new, None
        if table.game.organiser == old:
            table.game.organiser = new
    for table in tables[1:]:
        visit.later.append(partial(post, desk, new, "notice", "notice", table=table, notes=[changed]))
    visit.later.append(partial(post, desk, old, "notice", "notice", notes=[changed]))
    visit.game_id = tables[0].game.id
    visit.notes.append(changed)


def stop(visit: Visit) -> None:
    desk = visit.desk
    visit.person.stopped = True
    queued = col(Outgoing.recipient) == visit.address, col(Outgoing.state) == "queued"
    desk.session.exec(update(Outgoing).where(*queued).values(state="dropped", done_at=desk.now))
    waiting = select(Member.game_id).where(Member.address == visit.address, col(Member.role).in_(("invited", "asking")))
    for table in [*desk.tables_of(visit.address), *map(desk.table, desk.session.exec(waiting).all())]:
        member = table.member(visit.address)
        if member and not (member.role == "player" and table.has_begun):
            withdraw(desk, table, member)
        elif member and member.control == "person":
            member.control = "caretaker"
            announce(desk, table, "caretaker", name=member.name)
    visit.wanted.clear()
    visit.notes = [Note("stopped")]


def _check_free(visit: Visit, old: str, new: str) -> None:
    for table in visit.desk.tables_of(old):
        if any(new in (member.address, member.successor) for member in table.members):
            raise Refusal("address_unusable")
