"""What any proven mail tells us, whatever it says: its sender is there, and what their clock shows."""

from pbem.reading.commands import Request
from pbem.reading.message.addresses import same_mailbox
from pbem.referee.changes import Changes, NewClock
from pbem.referee.commands.addresses import add_alias
from pbem.referee.commands.steering import note_dates
from pbem.referee.inbound.case import Case
from pbem.referee.inbound.keys import may_change_settings, spend_copied_tokens
from pbem.referee.play.seats import welcome_back
from pbem.store import withdrawals
from pbem.store.marks import mark_reachable
from pbem.verbs import VERBS


def note_presence(case: Case, *, is_echo: bool) -> Changes:
    """`is_echo` says that the mail repeats the last one, as an auto-responder does."""
    caller, person = case.caller, case.caller.person
    changes = spend_copied_tokens(case)
    if case.mail.utc_offset not in (None, person.utc_offset) and may_change_settings(case):
        person.utc_offset = case.mail.utc_offset
        changes.append(NewClock(caller.address))
    mark_reachable(caller.tx.session, caller.address)
    if person.stopped and case.commands:
        person.stopped = False
        withdrawals.cancel_stop(caller.tx.session, caller.address)
    sender = case.mail.sender or caller.address
    if sender not in (caller.address, *person.aliases.split()) and same_mailbox(sender, caller.address):
        add_alias(person, sender)
    leaves = bool(case.verbs & {VERBS["STOP"], VERBS["RESIGN"]}) or Request("AUTO") in case.commands
    if caller.member and caller.member.is_silent and not is_echo:
        caller.member.is_silent = False
    # Stale orders change nothing yet, so they leave the caretaker in place too.
    if case.has_key and not (is_echo or leaves or person.stopped or case.is_stale(case.commands)):
        changes += welcome_back(caller.table, caller.member)
    if case.has_key and caller.member and not (case.script.problems or case.is_stale(case.commands)):
        names = set(map(str, case.commands))
        note_dates(caller, caller.member, () if "TRY" in names else names)
    return changes
