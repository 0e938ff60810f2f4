"""Whether a mail gets an answer. Loops and backscatter end here; a player's orders count either way."""

import hashlib
import re
from datetime import timedelta

from pbem.reading.commands import Script
from pbem.reading.mail import Mail
from pbem.referee.caller import Visit
from pbem.referee.transaction import Desk
from pbem.store.marks import spend

ROUNDS = 3
"""How many times in a row we answer what may be an auto-responder."""
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
_PROSE_WORDS = 8
_OPENING_LINES = 6


def is_repeating(visit: Visit, mail: Mail, script: Script) -> bool:
    """Note a proven mail's wording, and say whether it is the same as the last one's."""
    person, text = visit.person, mail.body.text
    wording = re.sub(r"[\W\d_]+", " ", text[:2000]) + "".join(str(each.command) for each in script.said)
    if script.commands and visit.table:  # a person may well pass in the same words, step after step
        wording += f"{visit.game_id} {visit.table.step}"
    echo = hashlib.sha256(wording.encode()).hexdigest()[:16]
    is_same = echo == person.echo and len(text.split()) >= _PROSE_WORDS
    rounds = person.rounds + 1 if is_same or not script.entries else 0
    was_echo, person.echo, person.rounds = echo == person.echo, echo, rounds
    return was_echo and rounds > 0


def may_answer_player(visit: Visit) -> bool:
    person, now, limit = visit.person, visit.desk.now, visit.desk.policy.limits.mails_per_hour
    if person.answers_since and now - person.answers_since >= _DAY:
        person.rounds = min(person.rounds, 1)
    if person.rounds > ROUNDS:
        return False
    if person.answers_since is None or now - person.answers_since >= _HOUR:
        person.answers_since, person.answers = now, 0
    person.answers += 1
    if person.answers == limit + 1:
        visit.note("too_many", count=limit)
    return person.answers <= limit + 1


def may_answer_unproven(desk: Desk, address: str, mail: Mail, script: Script) -> bool:
    """Anyone can forge such mail, so it has allowances of its own."""
    session, now, limits = desk.session, desk.now, desk.policy.limits
    person = desk.known(address)
    if (person and person.consented) or address in desk.policy.organisers:
        if script.said or (script.problems and len(mail.body.text.split()) < _PROSE_WORDS):
            return spend(session, f"unproven {address}", now, limits.unproven_answers_per_hour, _HOUR)
        return spend(session, f"chatter {address}", now, ROUNDS, _DAY)
    return (
        _opens_with_command(mail, script)
        and spend(session, f"stranger {address}", now, limits.stranger_answers_per_day, _DAY)
        and spend(session, "strangers", now, limits.all_stranger_answers_per_day, _DAY)
    )


def _opens_with_command(mail: Mail, script: Script) -> bool:
    """Spam has "Unsubscribe" at its foot and "Buy 2, get 1 free" anywhere."""
    lines = [line.strip() for line in mail.body.text.splitlines() if line.strip()]
    meant = [each.line for each in script.said]
    meant += [problem.line for problem in script.problems if problem.detail in ("NEW", "JOIN", "WATCH")]
    return any(line in lines[:_OPENING_LINES] or line not in lines for line in meant)  # or else in the subject
