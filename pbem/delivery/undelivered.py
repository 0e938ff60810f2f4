"""What becomes of a mail that was refused or that bounced. It is tried again until it is clearly hopeless.

A recipient counts as unreachable in two cases:

- The address does not exist. That is not believed if several get the same answer and no other mail goes through.
- Their mail has bounced for days, or our relay has refused it and nobody else's, while mail to others went through.

If our relay refuses several recipients in the same words, the trouble is with our account, and their games' mail is
kept. An alert to the host is never given up.
"""

import logging
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from sqlalchemy import func, or_
from sqlalchemy.orm import defer
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from pbem.delivery.refusals import BOUNCED, Diagnosis, fit_to_show, judge, wording
from pbem.store import marks
from pbem.store.tables import Outgoing, Person

log = logging.getLogger(__name__)

MAILBOX_PATIENCE = timedelta(days=2)
"""For a mailbox that is full or closed."""
PATIENCE = timedelta(days=7)
"""For any other refusal of one recipient."""
_FEWEST_TRIES = 3
"""So that a clock that jumps ahead does not use up the patience."""
_MOST_BOUNCES_UNLESS_URGENT = 4
_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
_LONGEST_WAIT = 15 * _MINUTE
_WAITS_AFTER_BOUNCES = (5 * _MINUTE, _HOUR / 2, 3 * _HOUR, *[12 * _HOUR] * 7, 3.5 * _DAY)
"""After the first bounce, the second, and so on. The last one repeats."""


def note_refusal(mail: Outgoing, diagnosis: Diagnosis, why: str, now: datetime) -> None:
    """Keep the mail for a later try. Call `weigh` once the other mail that is due has been tried."""
    mail.attempts += 1
    mail.refusal = diagnosis.if_repeated if mail.wording == wording(why) else diagnosis
    mail.error, mail.wording = why, wording(why)
    mail.deferred_since, mail.tried_at = min(mail.deferred_since or now, now), now
    mail.next_try_at = now + min(timedelta(seconds=2 ** min(mail.attempts - 1, 20)), _LONGEST_WAIT)


def note_bounce(
    session: Session, *, token: str, recipient: str, status: str | None, diagnostic: str | None, now: datetime
) -> Diagnosis:
    """Judge a bounce of the mail with this token: the recipient is unreachable, or the mail is queued again.

    The caller has checked that the token is of a mail to this recipient, and that the bounce is no notice of delay.
    """
    status, diagnostic = status or "", diagnostic or ""
    diagnosis = judge(None, status, f"{BOUNCED} {diagnostic}")
    why = fit_to_show(f"{BOUNCED} {'' if status in diagnostic else status} {diagnostic}").removesuffix(":")
    session.flush()
    mail = _with_token(session, token, recipient)
    if mail is None or mail.raw is None:
        if diagnosis is Diagnosis.NO_SUCH_ADDRESS:
            marks.mark_unreachable(session, recipient, why, now)
        else:
            marks.alert(session, f"refused {recipient}", f"An old mail to {recipient} did not arrive: {why}", now)
    elif mail.state == "sent":  # else this is a second copy of the bounce
        mail.deferred_since = mail.deferred_since or mail.done_at
        note_refusal(mail, diagnosis, why, now)
        mail.bounces += 1
        mail.state, mail.done_at = "queued", None
        weigh(session, [mail.id], now)
        if mail.state == "queued" and (person := session.get(Person, recipient)) and person.stopped:
            mail.state, mail.done_at = "dropped", now
        elif mail.state == "queued" and not mail.urgent and mail.bounces >= _MOST_BOUNCES_UNLESS_URGENT:
            mail.state, mail.done_at = "failed", now
        _put_off_bounced_mail(session, recipient, now)
    session.flush()
    return diagnosis


def _put_off_bounced_mail(session: Session, recipient: str, now: datetime) -> None:
    """The oldest is sent again first, and the others only if that one has not bounced again by then."""
    session.flush()
    theirs = _without_bytes().where(Outgoing.recipient == recipient, Outgoing.state == "queued", Outgoing.bounces > 0)
    bounced = session.exec(theirs.order_by(col(Outgoing.urgent).desc(), col(Outgoing.id))).all()
    for mail in bounced:
        wait = _WAITS_AFTER_BOUNCES[min(bounced[0].bounces, len(_WAITS_AFTER_BOUNCES)) - 1]
        mail.next_try_at = now + (wait if mail is bounced[0] else 2 * wait)


def weigh(session: Session, just_refused: Collection[int], now: datetime) -> str | None:
    """Give up those of these mails that are hopeless, and tell the host. Returns our account's trouble, if any."""
    session.flush()
    troubled = _troubled(session, now)
    alike: dict[str | None, list[Outgoing]] = {}
    for mail in troubled:
        alike.setdefault(mail.wording, []).append(mail)
    refused = {mail.recipient for mail in troubled}
    trouble = None
    oldest = {(each.recipient, each.wording): each for each in troubled[::-1] if each.id in just_refused}.values()
    for mail, is_shared in [(each, _is_shared(each, alike[each.wording])) for each in oldest]:
        if mail.state != "queued":
            continue
        same = alike[mail.wording]
        if mail.kind != "alert" and _is_hopeless(session, mail, is_shared, refused, now):
            _give_up(session, mail, same, now)
            continue
        if is_shared and _is_stale(session, mail, refused, now):
            mail.state, mail.done_at = "failed", now
            continue
        if is_shared and mail.refusal == Diagnosis.NO_SUCH_ADDRESS:
            _take_back(session, same, now)
        is_ours = is_shared or Diagnosis(mail.refusal or Diagnosis.UNCLEAR).is_ours
        trouble = mail.error if is_ours else trouble
        _tell_host(session, mail, is_ours, now)
    session.flush()
    return trouble


def _without_bytes() -> SelectOfScalar[Outgoing]:
    return select(Outgoing).options(defer(Outgoing.raw))  # type: ignore[arg-type]


def _with_token(session: Session, token: str, recipient: str) -> Outgoing | None:
    """A mail from before the column `token` has it only in its bytes."""
    in_bytes = col(Outgoing.token).is_(None) & (func.instr(col(Outgoing.raw), f"<{token}@".encode()) > 0)
    theirs = select(Outgoing).where(Outgoing.recipient == recipient, or_(col(Outgoing.token) == token, in_bytes))
    return session.exec(theirs.order_by(col(Outgoing.id).desc()).limit(1)).first()


def _troubled(session: Session, now: datetime) -> list[Outgoing]:
    """The mail that is being refused, that was given up lately, or that was sent again and may yet bounce again."""
    state, done_at = col(Outgoing.state), col(Outgoing.done_at)
    kinds = (
        state == "queued",
        (state == "failed") & done_at.between(now - _DAY, now),
        (state == "sent") & done_at.between(now - _HOUR, now) & (col(Outgoing.bounces) > 0),
    )
    refused = _without_bytes().where(col(Outgoing.refusal).is_not(None), or_(*kinds))
    return sorted(session.exec(refused), key=lambda mail: mail.id)


def _is_shared(mail: Outgoing, same: Sequence[Outgoing]) -> bool:
    """Whether other recipients get the same refusal. Two full mailboxes are chance, unless one is the host's."""
    if mail.refusal == Diagnosis.THEIR_MAILBOX:
        return len({each.recipient for each in same}) > 1 and any(each.kind == "alert" for each in same)
    is_unknown = mail.refusal == Diagnosis.NO_SUCH_ADDRESS
    return any(each.recipient != mail.recipient and (is_unknown or each.state != "failed") for each in same)


def _is_hopeless(session: Session, mail: Outgoing, is_shared: bool, refused: set[str], now: datetime) -> bool:
    diagnosis, since = Diagnosis(mail.refusal or Diagnosis.UNCLEAR), mail.deferred_since or now
    known = marks.unreachable(session, mail.recipient)
    if known and wording(known.why) == mail.wording:
        return True
    if diagnosis is Diagnosis.NO_SUCH_ADDRESS:
        return not is_shared or _others_got_mail(session, refused, since - _MINUTE, now, host_counts=False)
    if is_shared and not mail.bounces:
        return False
    patience = MAILBOX_PATIENCE if diagnosis is Diagnosis.THEIR_MAILBOX else PATIENCE
    if now - since < patience or mail.attempts < _FEWEST_TRIES:
        return False
    # A quota can run out between two mails, so if the reply blames our account, only later mail clears it.
    after = since + _HOUR if diagnosis.is_ours else since - _MINUTE
    return _others_got_mail(session, refused, after, now, host_counts=not is_shared)


def _is_stale(session: Session, mail: Outgoing, refused: set[str], now: datetime) -> bool:
    """Answers to forged senders may well be refused alike. No game waits on them, so they need not wait for ever."""
    is_old = now - (mail.deferred_since or now) >= PATIENCE
    is_of_no_game = mail.game_id is None and mail.kind != "alert"
    return is_old and is_of_no_game and _others_got_mail(session, refused, now - _DAY, now, host_counts=True)


def _others_got_mail(session: Session, refused: set[str], after: datetime, now: datetime, *, host_counts: bool) -> bool:
    sent = select(Outgoing.recipient).where(Outgoing.state == "sent", col(Outgoing.done_at).between(after, now))
    reached = session.exec((sent if host_counts else sent.where(Outgoing.kind != "alert")).distinct())
    return not refused.issuperset(reached)


def _give_up(session: Session, mail: Outgoing, same: Sequence[Outgoing], now: datetime) -> None:
    """If later mail did reach this recipient, only this mail is given up. Otherwise they are unreachable."""
    why = mail.error or ""
    theirs = [each for each in same if (each.recipient, each.state) == (mail.recipient, "queued")]
    later = select(Outgoing.id).where(col(Outgoing.id) > theirs[-1].id, Outgoing.recipient == mail.recipient)
    later = later.where(Outgoing.state == "sent", Outgoing.bounces == 0)
    if mail.bounces:  # the bounce of a recent mail may be on its way
        later = later.where(col(Outgoing.done_at) < now - _HOUR)
    if mail.refusal != Diagnosis.NO_SUCH_ADDRESS and session.exec(later.limit(1)).first():
        ended = [mail]
        text = f"Mail out-{mail.id} to {mail.recipient} was given up, though other mail reaches them: {why}"
        marks.alert(session, f"given up {mail.id}", text, now)
    else:
        ended = theirs
        marks.mark_unreachable(session, mail.recipient, why, now)
    for each in ended:
        if each.kind != "alert":
            each.state, each.done_at = "failed", now
            log.warning("out #%d to %s: %s failed: %s", each.id, each.recipient, each.kind, why)


def _take_back(session: Session, same: Sequence[Outgoing], now: datetime) -> None:
    """Several recipients are now said not to exist, so stop believing it of the first, unless other mail has left."""
    refused = {mail.recipient for mail in same}
    for address in refused:
        known = marks.unreachable(session, address)
        if known and not _others_got_mail(session, refused, known.since - _MINUTE, now, host_counts=False):
            marks.mark_reachable(session, address)
            for mail in same:
                if (mail.recipient, mail.state) == (address, "failed"):
                    mail.state, mail.done_at = "queued", None


def _tell_host(session: Session, mail: Outgoing, is_ours: bool, now: datetime) -> None:
    """Only after an hour for a refusal that may pass, such as greylisting, and after two days for a full mailbox."""
    why = mail.error or ""
    names_a_quota = "quota" in (mail.wording or "") and mail.refusal == Diagnosis.UNCLEAR
    may_pass = mail.refusal == Diagnosis.UNCLEAR and not why.startswith("5") and not mail.bounces
    may_pass = may_pass or mail.refusal == Diagnosis.PERHAPS_NO_SUCH_ADDRESS
    waited = now - (mail.deferred_since or now)
    is_theirs = mail.refusal == Diagnosis.THEIR_MAILBOX and not is_ours
    if (may_pass and waited < _HOUR) or (is_theirs and waited < MAILBOX_PATIENCE):
        return
    if is_ours:
        text = f"Mail is being kept, not sent, and deadlines wait. The trouble is with our account: {why}"
        marks.alert(session, "smtp", text, now)
    else:
        reason = ", as a quota is used up" if names_a_quota else ""
        text = f"Mail is being kept for {mail.recipient}{reason}, and their deadlines wait: {why}"
        marks.alert(session, f"refused {mail.recipient}", text, now)
