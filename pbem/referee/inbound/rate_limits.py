"""Whether a mail gets an answer. Loops and backscatter end here; a player's orders count either way."""

import hashlib
import re
from datetime import timedelta

from pbem.delivery.shares import STRANGERS, UNPROVEN
from pbem.reading.commands import Script
from pbem.reading.mail import Mail
from pbem.referee.caller import Caller
from pbem.referee.outbound.outbox import SHARE_OF_ANSWER
from pbem.referee.transaction import Transaction
from pbem.store.marks import spend
from pbem.verbs import VERBS, Reach, verb_of

ROUNDS = 3
"""How many times in a row we answer what may be an auto-responder."""
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
_PROSE_WORDS = 8
_OPENING_LINES = 6
_ENTRIES = {name for name, verb in VERBS.items() if verb.reach is Reach.ENTRY}


def is_repeating(caller: Caller, mail: Mail, script: Script) -> bool:
    """Note a proven mail's wording, and say whether it is the same as the last one's."""
    person, text = caller.person, mail.body.text
    wording = re.sub(r"[\W\d_]+", " ", text[:2000]) + "".join(str(each.command) for each in script.said)
    if script.commands and caller.table:  # a person may well pass in the same words, step after step
        wording += f"{caller.game_id} {caller.table.step}"
    echo = hashlib.sha256(wording.encode()).hexdigest()[:16]
    is_typed = any(not each.is_estimate for each in script.said)
    is_same = echo == person.echo and (len(text.split()) >= _PROSE_WORDS or not is_typed)
    rounds = person.rounds + 1 if is_same or not (script.said if mail.doubt else script.entries) else 0
    was_echo, person.echo, person.rounds = echo == person.echo, echo, rounds
    return was_echo and rounds > 0


def answers_left(caller: Caller) -> int:
    """Counts this answer to a proven sender. At 0 it is the last within the hour, and below that none is given."""
    person, now, limit = caller.person, caller.tx.now, caller.tx.policy.limits.mails_per_hour
    if person.answers_since and now - person.answers_since >= _DAY:
        person.rounds = min(person.rounds, 1)
    if person.rounds > ROUNDS:
        return -1
    if person.answers_since is None or now - person.answers_since >= _HOUR:
        person.answers_since, person.answers = now, 0
    person.answers += 1
    return limit + 1 - person.answers


def may_answer_unproven(tx: Transaction, address: str, mail: Mail, script: Script) -> bool:
    """Anyone can forge such mail, so it has allowances of its own."""
    session, now, limits = tx.session, tx.now, tx.policy.limits
    person = tx.known(address)
    is_known = (person and person.consented) or address in tx.policy.organisers
    session.info[SHARE_OF_ANSWER] = UNPROVEN if is_known else STRANGERS
    if is_known:
        if script.said or (script.problems and len(mail.body.text.split()) < _PROSE_WORDS):
            return spend(session, f"unproven {address}", now, limits.unproven_answers_per_hour, _HOUR)
        return spend(session, f"chatter {address}", now, ROUNDS, _DAY)
    return (
        _opens_with_command(mail, script)
        and spend(session, f"stranger {address}", now, limits.stranger_answers_per_day, _DAY)
        and spend(session, "strangers", now, limits.all_stranger_answers_per_day, _DAY)
    )


def _opens_with_command(mail: Mail, script: Script) -> bool:
    """A command further down does not count, as spam says "Unsubscribe" and "Buy 2, get 1 free" too."""
    lines = [line.strip() for line in mail.body.text.splitlines() if line.strip()]
    meant = [each.line for each in script.said if not each.is_estimate]
    for problem in script.problems:
        if not _ENTRIES.isdisjoint((problem.detail, *(verb_of(each).name for each in problem.fix or ()))):
            meant.append(problem.line)
    return any(line in lines[:_OPENING_LINES] or line not in lines for line in meant)  # or else in the subject
