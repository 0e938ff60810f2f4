"""A person's second address, and moving to a new one."""

from sqlmodel import col, delete, select, update

from pbem.reading.commands import Request
from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Entered, Told, note, notice, own_question, question
from pbem.referee.commands.invitations import may_write_to
from pbem.referee.league.scores import move_score
from pbem.referee.offers import LASTS, Offer
from pbem.referee.play.seats import sits_at
from pbem.referee.transaction import Transaction
from pbem.statuses import OPEN
from pbem.store import withdrawals
from pbem.store.tables import Bulletin, Game, Member, Person, Token

_MOST_ALIASES = 5
_MOVES_ALONG = ("name", "language", "zone", "utc_offset", "quiet", "calendar", "reports_wanted")


def add_alias(person: Person, address: str) -> None:
    person.aliases = " ".join([*person.aliases.split(), address][-_MOST_ALIASES:])


def on_alias(caller: Caller, address: str) -> Changes:
    add_alias(caller.person, address)
    return [note(Told.ALIAS, address=address)]


def on_address(caller: Caller, address: str) -> Changes:
    """A move reaches every game, so no token is proof enough. It takes a YES here, and then one at the new address."""
    _check_free(caller.tx, caller.address, address)
    offer = Offer((Request("ASK_NEW_ADDRESS", (address,)),), caller.tx.now + LASTS, is_confirmation=True)
    return own_question(offer, "move", address=address)


def on_ask_new_address(caller: Caller, address: str) -> Changes:
    _check_free(caller.tx, caller.address, address)
    if not may_write_to(caller, address):
        raise Refusal(Why.ADDRESS_UNUSABLE)
    offer = Offer((Request("MOVE", (caller.address,)),), caller.tx.now + LASTS, is_confirmation=True)
    return [question(address, offer, None, "address"), note(Told.ADDRESS_ASKED, address=address)]


def on_move(caller: Caller, old: str) -> Changes:
    """The new address has said YES."""
    tx, new = caller.tx, caller.address
    tables = tx.tables_of(old)
    if not tables:
        raise Refusal(Why.NOTHING_TO_CONFIRM)
    _check_free(tx, old, new)
    move(tx, old, new)
    changed = note(Told.ADDRESS_CHANGED, address=new)
    in_other_games = [notice(new, changed, table=table) for table in tables[1:]]
    return [Entered(tables[0].game.id), changed, *in_other_games, notice(old, changed)]


def move(tx: Transaction, old: str, new: str) -> None:
    """The old address's tokens die: it may be in other hands."""
    person = tx.person(new)
    for setting in _MOVES_ALONG:
        setattr(person, setting, getattr(tx.person(old), setting))
    person.consented = True
    withdrawals.record(tx.session, withdrawals.Kind.MOVED, old, tx.now, new)
    tx.session.exec(delete(Token).where(col(Token.address) == old))
    tx.session.exec(update(Member).where(col(Member.counts_for) == old).values(counts_for=new))
    tx.session.exec(update(Bulletin).where(col(Bulletin.author) == old).values(author=new))
    for table in tx.tables_of(old):
        if member := table.member(old):
            member.address, member.thread = new, None
        if table.game.organiser == old:
            table.game.organiser = new
    tx.session.flush()
    finished = (
        select(Game.id)
        .where(col(Game.status).not_in(OPEN))
        .except_(select(Member.game_id).where(Member.address == new))
    )
    old_seats = col(Member.address) == old, col(Member.game_id).in_(finished)
    tx.session.exec(update(Member).where(*old_seats).values(address=new))
    move_score(tx, old, new)


def _check_free(tx: Transaction, old: str, new: str) -> None:
    tables = tx.tables_of(old)
    if not tables:
        raise Refusal(Why.NO_GAME)
    for table in tables:
        if table.member(new) or sits_at(tx, table, new, besides=table.member(old)):
            raise Refusal(Why.ADDRESS_UNUSABLE)
