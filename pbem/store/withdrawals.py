"""What a restore must not undo: who asked for no mail, left a seat, gave up an address or was erased.

The list is also copied to a file beside the database, so that it outlasts damage to that. It names people by a digest.
"""

import hashlib
import json
from contextlib import suppress
from datetime import datetime
from enum import StrEnum, auto
from pathlib import Path

from sqlmodel import Session, col, delete, select, update

from pbem.private_files import write_private
from pbem.store.tables import Game, Incoming, Outgoing, Withdrawal

HAVE_CHANGED = "withdrawals have changed"
FILE = "withdrawals.json"


class Kind(StrEnum):
    STOPPED = auto()
    LEFT = auto()
    MOVED = auto()
    SPENT_TOKEN = auto()
    FORGOTTEN = auto()


def digest(address: str) -> str:
    return hashlib.sha256(address.encode()).hexdigest()[:32]


def record(
    session: Session, kind: Kind, address: str, now: datetime, detail: str = "", *, is_due: bool = False
) -> None:
    """`detail` is the name of the game that was left, the new address, or the token."""
    session.add(Withdrawal(kind=kind, who=digest(address), detail=detail, at=now, is_due=is_due))
    session.info[HAVE_CHANGED] = True
    if kind != Kind.SPENT_TOKEN:
        drop_waiting_mail(session, address, now, game=detail if kind == Kind.LEFT else None)


def cancel_stop(session: Session, address: str) -> None:
    theirs = col(Withdrawal.who) == digest(address), col(Withdrawal.kind) == Kind.STOPPED
    session.exec(delete(Withdrawal).where(*theirs, ~col(Withdrawal.is_due)))
    session.info[HAVE_CHANGED] = True


def drop_waiting_mail(session: Session, address: str, now: datetime, game: str | None = None) -> None:
    """Our unsent mail to this address, and its postponed mail to us: in one game, or in all."""
    unsent = [col(Outgoing.recipient) == address, col(Outgoing.state) == "queued", col(Outgoing.kind) != "alert"]
    postponed = [col(Incoming.sender) == address, col(Incoming.state) == "postponed"]
    if game:
        unsent.append(col(Outgoing.game_id).in_(select(Game.id).where(Game.name == game)))
        postponed.append(col(Incoming.game) == game)
    session.exec(update(Outgoing).where(*unsent).values(state="dropped", done_at=now))
    session.exec(update(Incoming).where(*postponed).values(state="done", outcome="dropped: its sender has withdrawn"))


def write_file(session: Session, folder: Path) -> None:
    rows = session.exec(select(Withdrawal.kind, Withdrawal.who, Withdrawal.detail, Withdrawal.at)).all()
    with suppress(OSError):  # a full disk must not keep the database from noting it
        write_private(folder / FILE, json.dumps([[*row, at.isoformat()] for *row, at in rows]))


def carry_over(session: Session, folder: Path) -> None:
    """Into a restored database: those in the file that it lacks, for the referee to carry out again."""
    known = {(each.kind, each.who, each.detail, each.at) for each in session.exec(select(Withdrawal))}
    for kind, who, detail, time in json.loads((folder / FILE).read_text()) if (folder / FILE).exists() else ():
        if (kind, who, detail, at := datetime.fromisoformat(time)) not in known:
            session.add(Withdrawal(kind=kind, who=who, detail=detail, at=at, is_due=True))
