"""Erases what is stored about a person, and nothing about anyone else."""

import quopri
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import and_, func, or_
from sqlmodel import Session, col, delete, select, update

from pbem.referee.changes import Changed, Changes, Told
from pbem.referee.finish import finish
from pbem.referee.game import Table
from pbem.referee.play.seats import hand_to_bot, withdraw
from pbem.referee.transaction import Transaction
from pbem.statuses import LIVE, OPEN, Role
from pbem.store import marks
from pbem.store.backups import editing
from pbem.store.tables import (
    Alert,
    Bulletin,
    Game,
    Incoming,
    Mark,
    Member,
    Outgoing,
    Person,
    Score,
    Tally,
    Token,
    Withdrawal,
)
from pbem.store.withdrawals import Kind, record

_TALK = col(Bulletin.kind).in_((Told.SAY, Told.TELL))


def forget(tx: Transaction, address: str) -> bool:
    """Erase an address, its settings, its talk and its mail. Bots take its seats. False if nothing was stored."""
    changes = erase(tx, address)
    if changes is not None:
        is_mail_to_come = marks.get_mark(tx.session, marks.CATCHING_UP) is not None
        record(tx.session, Kind.FORGOTTEN, address, tx.now, is_due=is_mail_to_come)
        finish(tx, changes)
    return changes is not None


def forget_in_backup(backup: Path, address: str, like: Transaction) -> bool:
    """Its games do not move on until it is restored."""
    with editing(backup) as session:
        return erase(Transaction(session, like.now, like.policy, like.composer), address) is not None


def erase(tx: Transaction, address: str) -> Changes | None:
    """Returns what that changes in games, or None if nothing was stored."""
    session, person = tx.session, tx.known(address)
    involved = select(Member).where(or_(col(Member.address) == address, col(Member.successor) == address))
    members = session.exec(involved).all()
    addresses = [address, *(person.aliases.split() if person else [])]
    _erase_talk(session, addresses)
    changes = [change for member in members for change in unseat(tx, tx.table(member.game_id), member, address)]
    session.flush()
    erased = sum(_erase_mail(session, each) for each in addresses)
    for each in addresses:
        _erase_mentions(session, each)
    for other in _naming(session, Person, Person.aliases, address):
        other.aliases = " ".join(alias for alias in other.aliases.split() if alias != address)
    moved_here = col(Withdrawal.kind) == Kind.MOVED, col(Withdrawal.detail) == address
    session.exec(update(Withdrawal).where(*moved_here).values(kind=Kind.FORGOTTEN, detail=""))
    session.exec(update(Member).where(col(Member.counts_for) == address).values(counts_for=None, counts_as=None))
    session.exec(update(Game).where(col(Game.organiser) == address).values(organiser=None))
    if not (person or erased or members):
        return None
    session.exec(delete(Score))
    session.exec(delete(Person).where(col(Person.address) == address))
    return changes


def unseat(tx: Transaction, table: Table, member: Member, address: str) -> Changes:
    if member.successor == address:
        member.successor = None
        return [Changed(table.game.id)]
    if member.role == Role.PLAYER and table.game.status in LIVE:
        return hand_to_bot(tx, table, member)
    if table.game.status in OPEN:
        return withdraw(tx, table, member)
    member.address = member.thread = None
    return []


def _erase_talk(session: Session, addresses: Sequence[str]) -> None:
    """Old talk may have no author, if they had left by schema 0003. It goes too, in games where this person talked."""
    spoke = or_(col(Incoming.outcome).like("done:%SAY%"), col(Incoming.outcome).like("done:%TELL%"))
    their_games = select(Incoming.game).where(col(Incoming.sender).in_(addresses), spoke)
    seated = select(Member.game_id).where(col(Member.address).in_(addresses))
    unsigned = and_(_TALK, col(Bulletin.author).is_(None), col(Game.name).in_(their_games), col(Game.id).not_in(seated))
    theirs = select(Bulletin, Game.id).join(Game).where(or_(col(Bulletin.author).in_(addresses), unsigned))
    spoken: dict[int, list[str]] = {}
    for bulletin, game in session.exec(theirs).all():
        if text := bulletin.facts.get("text"):
            spoken.setdefault(game, []).append(_letters(f"“{text}”"))
        session.delete(bulletin)
    for game, texts in spoken.items():
        sent = select(Outgoing).where(Outgoing.game_id == game, Outgoing.state != "queued")
        for mail in session.exec(sent):
            letters = _letters(_decoded(mail.raw))
            mail.raw = None if any(text in letters for text in texts) else mail.raw


def _erase_mail(session: Session, address: str) -> int:
    """Returns how many mails there were. The rows of those received stay, so that none is fetched again."""
    blank = {"sender": None, "raw": None, "traceback": None, "state": "done"}
    received = session.exec(update(Incoming).where(col(Incoming.sender) == address).values(blank)).rowcount
    session.exec(delete(Token).where(col(Token.address) == address))
    return received + session.exec(delete(Outgoing).where(col(Outgoing.recipient) == address)).rowcount


def _erase_mentions(session: Session, address: str) -> None:
    """Other people's mail may name it too, as an INVITE line or a bounce does."""
    for mails, unfinished in ((Incoming, ("new", "postponed")), (Outgoing, ("queued",))):
        for mail in _naming(session, mails, mails.raw, address):
            mail.raw = mail.raw if mail.state in unfinished else None
    for bulletin in _naming(session, Bulletin, Bulletin.facts, address):
        session.delete(bulletin)
    for token in _naming(session, Token, Token.offer, address):
        token.offer = None
    for member in _naming(session, Member, Member.question, address):
        member.question = None
    for mark in _naming(session, Mark, Mark.value, address):
        mark.value = ""
    for row in (*_naming(session, Tally, Tally.key, address), *_naming(session, Alert, Alert.text, address)):
        session.delete(row)


def _naming(session: Session, table: Any, column: Any, address: str) -> list[Any]:
    """The rows in which the column holds the whole address: joann@example.com does not name ann@example.com."""
    holds_it = func.instr(func.lower(func.replace(column, "=\r\n", "")), address) > 0
    names_it = _whole(address)
    values = ((row, getattr(row, column.key)) for row in session.exec(select(table).where(holds_it)))
    return [row for row, value in values if names_it(_decoded(value) if isinstance(value, bytes) else repr(value))]


def _whole(address: str) -> Callable[[str], object]:
    return re.compile(rf"(?<![\w+&-])(?<!\w[.'%]){re.escape(address)}(?![\w-]|\.\w)", re.IGNORECASE).search


def _decoded(raw: bytes | None) -> str:
    """Good enough to search in, whether or not a part is quoted-printable."""
    return quopri.decodestring(raw or b"").decode("utf-8", "replace")


def _letters(text: str) -> str:
    """Without the spaces and quotation marks that laying a text out may change."""
    return re.sub(r"\s+", "", re.sub("[“”«»]", '"', text))
