"""The reasons to drop a mail unanswered, in the order in which they are tried. The log names the one that fired."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import bindparam
from sqlmodel import col, select

from pbem.delivery.undelivered import note_bounce
from pbem.reading.mail import Mail
from pbem.referee.inbound.lost_tokens import postpone_if_early
from pbem.referee.transaction import Transaction
from pbem.store.tables import Incoming, Token

_SEEN = select(Incoming.id).where(col(Incoming.fingerprint) == bindparam("fingerprint")).limit(1)


@dataclass(frozen=True, slots=True)
class Arrival:
    tx: Transaction
    row: Incoming
    mail: Mail
    token: Token | None


def waits_for_its_step(arrival: Arrival) -> bool:
    """After a restore. The mail is not dropped: it comes back here when its step is open."""
    tx, mail = arrival.tx, arrival.mail
    is_from_a_person = not (automatic(arrival) or no_single_sender(arrival) or from_ourselves(arrival))
    return is_from_a_person and postpone_if_early(tx, arrival.row, mail, arrival.token)


def not_for_us(arrival: Arrival) -> bool:
    """From the junk folder, or from before our first run, and without a token. Nothing of it is kept."""
    if arrival.row.needs_token and arrival.token is None:
        arrival.row.raw = arrival.row.sender = None
        return True
    return False


def hard_bounce(arrival: Arrival) -> bool:
    """A true bounce carries the token of a mail that we sent to the very address that it gives up on."""
    tx, token = arrival.tx, arrival.token
    for each in arrival.mail.failures:
        if token and each.recipient == token.address:
            said = {"status": each.status, "diagnostic": each.diagnostic}
            note_bounce(tx.session, token=token.token, recipient=each.recipient, now=tx.now, **said)
            return True
    return False


def automatic(arrival: Arrival) -> bool:
    return arrival.mail.automatic is not None


def no_single_sender(arrival: Arrival) -> bool:
    return arrival.mail.sender is None


def from_ourselves(arrival: Arrival) -> bool:
    return arrival.tx.policy.is_ours(arrival.mail.sender or "")


def duplicate(arrival: Arrival) -> bool:
    """A second copy, or a replay. The tokens are left out: a copy may have come to another of our addresses."""
    mail = arrival.mail
    if mail.message_id is None and mail.date is None:
        return False
    about = mail.message_id or mail.tokens
    written = repr((mail.sender, about, mail.date, mail.subject, mail.body.text.split()))
    fingerprint = hashlib.sha256(written.encode()).hexdigest()[:32]
    if arrival.tx.session.connection().execute(_SEEN, {"fingerprint": fingerprint}).first():
        return True
    arrival.row.fingerprint = fingerprint
    return False


CHECKS: tuple[Callable[[Arrival], bool], ...] = (
    waits_for_its_step,
    not_for_us,
    hard_bounce,
    automatic,
    no_single_sender,
    from_ourselves,
    duplicate,
)


def reason_to_drop(arrival: Arrival) -> str | None:
    fired = next((check for check in CHECKS if check(arrival)), None)
    return None if fired is None else arrival.mail.automatic if fired is automatic else fired.__name__
