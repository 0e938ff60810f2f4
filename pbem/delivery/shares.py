"""Chooses the mail that may leave under the provider's caps, so that nobody can use them up for everyone else.

A reader gets a mail only while they have had fewer in the last 24 hours than the daily cap has left. So one reader
takes half of the cap at most. The last fifth is kept for urgent mail.

Anyone can forge a mail without a token, so the answers use no person's share. There is one for all answers to
strangers, and one for all other unproven mail. A player's prompts have a share of their own too, or they could hold
up their game by using up the other.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, func
from sqlmodel import col, select

from pbem.store.tables import Outgoing

STRANGERS, UNPROVEN = "strangers", "unproven"
READER: Any = func.coalesce(Outgoing.share, Outgoing.recipient).label("reader")
_FOR_ANY_MAIL = 0.8


def within_caps(
    connection: Connection, due: Sequence[Any], now: datetime, per_minute: int | None, per_day: int | None
) -> list[int]:
    """The ids of those `due` that may go now. Urgent mail is first, and readers take turns."""
    room = per_minute - _sent_since(connection, now, timedelta(minutes=1)).total() if per_minute else len(due)
    had = _sent_since(connection, now, timedelta(days=1)) if per_day else Counter()
    turns, turn_of = had.copy(), {}
    for mail in due:
        turns[mail.reader] += 1
        turn_of[mail.id] = turns[mail.reader]
    chosen: list[int] = []
    sent = had.total()
    for mail in sorted(due, key=lambda each: (not each.urgent, each.attempts, turn_of[each.id])):
        cap = per_day and (per_day if mail.urgent else max(1, int(per_day * _FOR_ANY_MAIL)))
        if len(chosen) < room and (not cap or had[mail.reader] < cap - sent - len(chosen)):
            chosen.append(mail.id)
            had[mail.reader] += 1
    return chosen


def _sent_since(connection: Connection, now: datetime, period: timedelta) -> Counter[str]:
    recent = col(Outgoing.state) == "sent", col(Outgoing.done_at) > now - period, col(Outgoing.done_at) <= now
    counts = connection.execute(select(READER, func.count().label("mails")).where(*recent).group_by(READER))
    return Counter({row.reader: row.mails for row in counts})
