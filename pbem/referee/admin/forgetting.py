"""Erases what is stored about a person."""

from sqlalchemy import func, or_
from sqlmodel import Session, col, delete, select, update

from pbem.referee.admin.hosting import HostError, as_host
from pbem.referee.commands.lobby import withdraw
from pbem.referee.commands.seat import hand_to_bot
from pbem.referee.game import LIVE, OPEN, Table
from pbem.referee.transaction import Desk
from pbem.store.tables import Alert, Bulletin, Game, Incoming, Mark, Member, Outgoing, Person, Tally, Token


def forget(desk: Desk, address: str) -> None:
    """Erase an address, its settings, its talk and its mail. Its seats go to bots, under the names that they had."""
    session, person = desk.session, desk.known(address)
    involved = select(Member).where(or_(col(Member.address) == address, col(Member.successor) == address))
    members = session.exec(involved).all()
    addresses = [address, *(person.aliases.split() if person else [])]
    with as_host(desk):
        for member in members:
            _unseat(desk, desk.table(member.game_id), member, address)
    session.flush()
    erased = sum(_erase_mail(session, each) for each in addresses)
    for each in addresses:
        _erase_mentions(session, each)
    for other in session.exec(select(Person).where(func.instr(col(Person.aliases), address) > 0)):
        other.aliases = " ".join(alias for alias in other.aliases.split() if alias != address)
    session.exec(update(Game).where(col(Game.organiser) == address).values(organiser=None))
    if person:
        session.delete(person)
    elif not erased and not members:
        raise HostError(f"nothing is stored about {address}")


def _erase_mail(session: Session, address: str) -> int:
    """Returns how many mails there were. The rows of those received stay, so that none is fetched again."""
    blank = {"sender": None, "raw": None, "traceback": None, "state": "done"}
    received = session.exec(update(Incoming).where(col(Incoming.sender) == address).values(blank)).rowcount
    session.exec(delete(Token).where(col(Token.address) == address))
    return received + session.exec(delete(Outgoing).where(col(Outgoing.recipient) == address)).rowcount


def _erase_mentions(session: Session, address: str) -> None:
    """Other people's mail may name it too, as an INVITE line or a bounce does."""
    for mails, unfinished in ((Incoming, "new"), (Outgoing, "queued")):
        names_it = func.instr(func.lower(func.replace(col(mails.raw), "=\r\n", "")), address) > 0
        session.exec(update(mails).where(names_it, col(mails.state) != unfinished).values(raw=None))
    session.exec(update(Token).where(func.instr(col(Token.offer), address) > 0).values(offer=None))
    session.exec(delete(Tally).where(func.instr(col(Tally.key), address) > 0))
    session.exec(delete(Alert).where(func.instr(col(Alert.text), address) > 0))
    session.exec(update(Mark).where(func.instr(col(Mark.value), address) > 0).values(value=""))


def _unseat(desk: Desk, table: Table, member: Member, address: str) -> None:
    if member.successor == address:
        member.successor = None
        return
    desk.session.exec(
        delete(Bulletin).where(col(Bulletin.game_id) == member.game_id, col(Bulletin.author_id) == member.id)
    )
    if member.role == "player" and table.game.status in LIVE:
        hand_to_bot(desk, table, member)
    elif table.game.status in OPEN:
        withdraw(desk, table, member)
    else:
        member.address = member.thread = None
