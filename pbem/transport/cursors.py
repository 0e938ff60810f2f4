"""How far each folder has been read, and whether that still holds.

A folder is read again when its UIDVALIDITY changes, and when the provider has put back an older state of it, so that
UIDs which we have passed are given to new mail. Reading again is harmless, as a mail is known by its digest.
"""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta

from sqlmodel import Session

from pbem.delivery import unfetched
from pbem.store import marks
from pbem.store.database import Database
from pbem.transport.folder import Folder, Listed

Listing = Callable[[list[int]], dict[int, Listed]]
_UNKNOWN = ""
"""The identity of a mail that the server would not describe. It is not asked again, as that may hang."""


@dataclass
class Cursor:
    """How far a folder has been read."""

    validity: int
    uid: int
    old_up_to: int
    """Mail up to this UID was there before our first run, and counts only with a token."""
    old_before: float
    """The same line in time, which outlives a change of UIDVALIDITY."""
    arrived: float | None = None
    identity: str | None = None
    """These two tell whether `uid` still names the same mail."""

    def move_to(self, uid: int, listed: Listed) -> None:
        self.uid, self.identity = uid, _UNKNOWN if listed == Listed() else listed.identity
        self.arrived = listed.arrived_at.timestamp() if listed.arrived_at else None

    def was_there_first(self, uid: int, arrived_at: datetime) -> bool:
        return uid <= self.old_up_to and arrived_at.timestamp() <= self.old_before

    def save(self, session: Session, name: str) -> None:
        marks.set_mark(session, name, json.dumps(asdict(self)))


def find_place(
    database: Database, folder: Folder, listing: Listing, name: str, now: datetime
) -> tuple[Cursor, list[int]]:
    """The cursor that is stored under `name`, put right if need be, and the UIDs that lie after it."""
    with database.reading() as session:
        saved = marks.get_mark(session, name)
        first_mail = marks.get_time(session, marks.FIRST_MAIL)
    known = Cursor(**json.loads(saved)) if saved else None
    cursor, went_back, uids = None, False, []
    if known and known.validity == folder.validity:
        uids = folder.uids(max(known.uid, 1))
        cursor = _checked(known, folder, listing, is_there=known.uid in uids)
        gives_uids_again = not uids and 0 < (folder.next_uid or 0) <= known.uid
        went_back = gives_uids_again or (cursor is None and known.uid in uids)
    starts_again = cursor is None or went_back
    if cursor is None or went_back:
        cursor = _from_the_start(folder, known, first_mail, now)
        uids = folder.uids(cursor.uid + 1)
    cursor.old_before = min(cursor.old_before, now.timestamp())
    if starts_again or cursor != known:
        with database.transaction() as session:
            cursor.save(session, name)
            if starts_again:
                unfetched.forget(session, folder.name)
            if went_back:
                text = f"The mail folder {folder.name} went back to an older state, and is being read again."
                marks.alert(session, "mailbox went back", f"{text} The provider may have lost mail.", now)
    return cursor, [uid for uid in uids if uid > cursor.uid]


def _checked(known: Cursor, folder: Folder, listing: Listing, *, is_there: bool) -> Cursor | None:
    """None if there may be new mail behind it. If its mail was deleted, it steps back to the one before."""
    cursor = replace(known)
    if is_there and known.identity == _UNKNOWN:
        return cursor
    uid = known.uid if is_there or not known.uid else max(folder.uids(1, known.uid), default=0)
    listed = listing([uid]).get(uid, Listed()) if uid else Listed()
    cursor.move_to(uid, listed)
    if uid != known.uid:
        is_newer = known.arrived is not None and uid and (cursor.arrived is None or cursor.arrived >= known.arrived)
        return None if is_newer else cursor
    pairs = (known.arrived, cursor.arrived), (known.identity, cursor.identity)
    if any(all(pair) and pair[0] != pair[1] for pair in pairs):
        return None
    return replace(known, arrived=known.arrived or cursor.arrived, identity=known.identity or cursor.identity)


def _from_the_start(folder: Folder, known: Cursor | None, first_mail: datetime | None, now: datetime) -> Cursor:
    """Go back as far as a mail that concerns us could lie."""
    old_before = min(known.old_before, now.timestamp()) if known else now.timestamp()
    since = min(datetime.fromtimestamp(old_before, UTC), first_mail or now) - timedelta(days=1)
    newest = folder.newest()
    recent = folder.since(since.date()) if known or first_mail else []
    return Cursor(folder.validity, min([newest + 1, *recent]) - 1, newest, old_before)
