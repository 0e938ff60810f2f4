"""How the server is doing, as far as its database tells."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlalchemy import func
from sqlmodel import Session, col, select

from pbem.store import marks
from pbem.store.tables import Alert, Game, Incoming, Outgoing

_LATE = timedelta(minutes=30)
_CRON_LATE = timedelta(hours=2)


@dataclass
class Health:
    running: bool
    last_run: datetime | None
    last_poll: datetime | None
    games: int
    next_deadline: datetime | None
    inbox: int
    set_aside: int
    outbox: int
    undeliverable: int
    alerts: list[str]
    problems: list[str] = field(default_factory=list)


def health(session: Session, now: datetime, *, running: bool, polls: bool) -> Health:
    def count(table: type[Incoming | Outgoing], state: str) -> int:
        return session.exec(select(func.count()).where(table.state == state)).one()

    in_play = select(func.count(), func.min(Game.deadline_at)).where(Game.status == "running")
    games, next_deadline = session.exec(in_play).one()
    recent = select(Alert).where(col(Alert.at) > now - timedelta(days=7)).order_by(col(Alert.id).desc()).limit(10)
    found = Health(
        running=running,
        last_run=marks.get_time(session, marks.HEARTBEAT),
        last_poll=marks.get_time(session, marks.LAST_POLL),
        games=games,
        next_deadline=next_deadline,
        inbox=count(Incoming, "new") + count(Incoming, "unfetched"),
        set_aside=count(Incoming, "failed"),
        outbox=count(Outgoing, "queued"),
        undeliverable=count(Outgoing, "failed"),
        alerts=[f"{alert.at:%Y-%m-%d %H:%M} UTC: {alert.text}" for alert in session.exec(recent)],
    )
    by_cron = marks.get_mark(session, marks.MODE) == "once"
    late = now - (_CRON_LATE if by_cron else _LATE)
    oldest_in = session.exec(select(func.min(Incoming.arrived_at)).where(Incoming.state == "new")).one()
    oldest_out = session.exec(select(func.min(Outgoing.created_at)).where(Outgoing.state == "queued")).one()
    kept = select(Outgoing).where(Outgoing.state == "queued", col(Outgoing.refusal).is_not(None))
    refused = session.exec(kept.order_by(col(Outgoing.id)).limit(1)).first()
    checks = [
        (not running and not by_cron, "the server is not running"),
        (found.last_run and found.last_run < late and (running or by_cron), "the server has done nothing for too long"),
        (polls and (found.last_poll is None or found.last_poll < late), "the mailbox has not been read lately"),
        (polls and (trouble := marks.get_mark(session, marks.IMAP_TROUBLE)), polls and trouble),
        (trouble := marks.get_mark(session, marks.SMTP_TROUBLE), trouble),
        (trouble := marks.get_mark(session, marks.BACKUP_TROUBLE), trouble),
        (refused, refused and f"mail to {refused.recipient} is refused, and is kept: {refused.error}"),
        (count(Incoming, "unfetched"), "the mailbox keeps a mail back, and deadlines wait; see `pbem mail list`"),
        (oldest_in and oldest_in < late, "received mail is waiting to be handled"),
        (oldest_out and oldest_out < late, "mail is waiting to be sent; see `pbem mail list`"),
        (found.set_aside, "mail was set aside after a fault; see `pbem mail list`"),
    ]
    found.problems = [str(text) for is_wrong, text in checks if is_wrong]
    return found
