"""Sets aside a mail that gets the process killed, which no `except` can do.

Such a mail is still waiting at the next start. So only mail that was waiting at the start is counted, durably, before
it is handled, and the usual mail costs no extra commit.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import func
from sqlmodel import col, select, update

from pbem.store import marks
from pbem.store.database import Database
from pbem.store.tables import Incoming

MOST_ATTEMPTS = 3
_NEW = col(Incoming.state) == "new"


class Attempts:
    def __init__(self, database: Database) -> None:
        self.database = database
        with database.reading() as session:
            self._left_over_up_to: int | None = session.exec(select(func.max(Incoming.id)).where(_NEW)).one()

    @contextmanager
    def counted(self, now: datetime) -> Iterator[None]:
        """Wrap the handling of the next mail in this. The attempt counts only if the process dies inside."""
        mail_id = self._count(now) if self._left_over_up_to else None
        try:
            yield
        finally:
            if mail_id:
                with self.database.transaction() as session:
                    session.exec(update(Incoming).where(col(Incoming.id) == mail_id).values(attempts=0))

    def _count(self, now: datetime) -> int | None:
        left_over = select(Incoming.id, Incoming.attempts).where(_NEW, col(Incoming.id) <= self._left_over_up_to)
        with self.database.transaction() as session:
            for mail_id, attempts in session.exec(left_over.order_by(col(Incoming.arrived_at), col(Incoming.id))).all():
                this = update(Incoming).where(col(Incoming.id) == mail_id)
                if attempts < MOST_ATTEMPTS:
                    session.exec(this.values(attempts=attempts + 1))
                    return mail_id
                why = f"the server died {attempts} times while it handled this mail"
                session.exec(this.values(state="failed", outcome=f"set aside: {why}"))
                text = f"Mail #{mail_id} was set aside, as {why}. See `pbem mail show {mail_id}`."
                marks.alert(session, f"mail {mail_id}", text, now)
        self._left_over_up_to = None
        return None
