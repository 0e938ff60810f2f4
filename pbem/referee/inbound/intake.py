"""One mail, from its bytes to its outcome."""

from datetime import timedelta
from enum import auto

from pbem.engine.reasons import Reason
from pbem.engine.rules import Rules
from pbem.reading.commands import NotAllowed, Request, Script
from pbem.reading.mail import Reading, open_mail, read_commands
from pbem.reading.message.addresses import same_mailbox
from pbem.referee.caller import Caller
from pbem.referee.changes import Changes, note
from pbem.referee.finish import finish
from pbem.referee.game import Table
from pbem.referee.inbound.case import Case
from pbem.referee.inbound.confirmations import NO, YES, as_answer
from pbem.referee.inbound.decide import decide
from pbem.referee.inbound.identity import Proof, find_token, game_in_commands, identify, likely_games, others_in_subject
from pbem.referee.inbound.in_hand import hold_for_mail_in_hand
from pbem.referee.inbound.presence import note_presence
from pbem.referee.inbound.rate_limits import answers_left, is_repeating, may_answer_unproven
from pbem.referee.inbound.screening import Arrival, reason_to_drop
from pbem.referee.outbound.outbox import LastNote
from pbem.referee.transaction import Transaction
from pbem.statuses import Status
from pbem.store.tables import Incoming
from pbem.verbs import Reach, verb_of


class Why(Reason):
    OTHERS_INVITATION = auto()


def take_in(tx: Transaction, row: Incoming) -> str:
    """Returns the outcome in a few words that give away no order."""
    limits = tx.policy.limits
    mail = open_mail(row.raw or b"", limits, too_large=row.too_large)
    token, sender = find_token(tx, mail), mail.sender or ""
    row.sender = mail.sender
    if reason := reason_to_drop(Arrival(tx, row, mail, token)):
        return f"dropped: {reason}"

    def read(rules: Rules) -> Reading:
        return read_commands(mail, rules, limits, lambda name: _plays_in(tx, sender, name))

    keyed = tx.table(token.game_id) if token and token.game_id else None
    candidates = [keyed] if keyed else likely_games(tx, mail, sender)
    all_rules = (
        dict.fromkeys(table.rules for table in candidates) if len(candidates) > 1 else [c.rules for c in candidates]
    )
    readings = [read(rules) for rules in all_rules or [tx.policy.rules]]
    reading = min(readings, key=lambda each: len(each.script.problems))
    if reading.automatic:
        return f"dropped: {reading.automatic}"
    script = reading.script

    # A list's or a rule's marks need a token beside them. A subject about an absence may be a person's own.
    if mail.doubt and not (script.entries if token else script.said and mail.doubt == "automatic_subject"):
        return f"dropped: {mail.doubt}"

    says_yes = any(each.command == YES for each in script.said)
    identity = identify(tx, mail, sender, token, says_yes)
    if keyed and identity.token is None:  # the token is of no use to this sender
        if (
            token
            and Caller(tx, token.address, tx.now, keyed.game.id).is_invited
            and not _plays_in(tx, sender, keyed.game.name)
        ):
            script = _as_forwarded_invitation(script, keyed)
        keyed, candidates = None, likely_games(tx, mail, sender)
    elif keyed and identity.proof is Proof.PROVEN and not (says_yes and identity.offer):
        candidates = [keyed, *others_in_subject(tx, mail, identity.address, keyed)]
    if identity.proof is not Proof.SECOND_ADDRESS and (named := game_in_commands(tx, identity.address, script.said)):
        candidates = [named]
    if identity.proof is not Proof.PROVEN:
        known = tx.known(identity.address)
        if known and known.stopped:
            return "dropped: asked_for_no_mail"
        if identity.proof is not Proof.UNPROVEN and not script.entries:
            return "dropped: nothing_from_another_address"
        if not may_answer_unproven(tx, identity.address, mail, script):
            return "dropped: no_answer_for_unproven_mail"

    table: Table | None = candidates[0] if len(candidates) == 1 else None
    written_at = min(mail.date or row.arrived_at, row.arrived_at)
    if identity.token and identity.token.orders_date:  # whatever the clock of the sender's device says
        written_at = max(written_at, identity.token.orders_date + timedelta.resolution)
    own_name = mail.sender_name if same_mailbox(sender, identity.address) else ""
    caller = Caller(tx, identity.address, written_at, table.game.id if table else None, own_name, mail.message_id)
    caller, outcome = handle(
        Case(caller, mail, identity, script, candidates, table is not None and table is keyed), row.id
    )
    row.game = caller.table.game.name if caller.table else None
    return outcome


def handle(case: Case, mail_id: int | None = None) -> tuple[Caller, str]:
    """Returns the caller in the game that the mail turned out to be about, and the outcome."""
    is_echo = case.is_proven and is_repeating(case.caller, case.mail, case.script)
    case = as_answer(case)
    if case.identity.token and (case.agreed or (case.is_proven and case.commands == (NO,))):
        case.identity.token.offer = None  # a question is answered once
    changes: Changes = []
    may_answer = True
    if case.is_proven:
        changes += note_presence(case, is_echo=is_echo)
        left = -1 if case.caller.person.stopped else answers_left(case.caller)
        may_answer = left >= 0
        if left == 0:
            changes.append(note(LastNote.TOO_MANY, count=case.caller.tx.policy.limits.mails_per_hour))
    outcome = decide(case)
    caller = case.caller.after(outcome.changes)
    if caller.table:
        if case.is_proven and caller.table.game.status == Status.LOBBY:
            caller.table.game.touched_at = caller.tx.now
        hold_for_mail_in_hand(caller.tx, caller.table, mail_id)
    finish(caller.tx, [*changes, *outcome.changes], caller, outcome.verdict, may_answer=may_answer)
    return caller, outcome.summary if may_answer else f"{outcome.summary}, not answered"


def _as_forwarded_invitation(script: Script, table: Table) -> Script:
    """An answer from an address other than the invited one cannot accept for it, but may ask for a seat of its own."""
    if any(verb_of(each.command).reach in (Reach.ENTRY, Reach.NOTHING) for each in script.said):
        return script
    return Script([NotAllowed("", Why.OTHERS_INVITATION, "JOIN", fix=(Request("JOIN", (table.game.name,)),))])


def _plays_in(tx: Transaction, address: str, name: str) -> bool:
    table = tx.table_named(name)
    return table is not None and table.member(address) is not None
