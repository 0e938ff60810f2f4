"""One mail, from its bytes to its outcome."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from pbem.reading.commands import NotAllowed, Request, Script
from pbem.reading.language.typed import orders_among
from pbem.reading.mail import Mail, Reading, Situation, open_mail, read_commands
from pbem.reading.message.addresses import same_mailbox
from pbem.referee.caller import Caller, Why
from pbem.referee.changes import Changes, Told, note
from pbem.referee.finish import finish
from pbem.referee.game import Table
from pbem.referee.inbound.case import Case
from pbem.referee.inbound.confirmations import NO, YES, as_answer
from pbem.referee.inbound.decide import decide
from pbem.referee.inbound.identity import Proof, find_token, game_in_commands, identify, likely_games, others_in_subject
from pbem.referee.inbound.in_hand import stop_waiting_for, wait_for_unread_mail
from pbem.referee.inbound.outcomes import Outcome
from pbem.referee.inbound.presence import note_presence
from pbem.referee.inbound.rate_limits import answers_left, is_repeating, may_answer_unproven
from pbem.referee.inbound.screening import Arrival, reason_to_drop
from pbem.referee.inbound.situations import keep_question, remember_signature, situation_of
from pbem.referee.transaction import Transaction
from pbem.statuses import Status
from pbem.store.tables import Incoming, Member, Token
from pbem.verbs import Reach, verb_of

_STRANGERS_LINES, _STRANGERS_COLUMNS = 40, 500
"""So much is read of a mail from someone who has no game here."""


def take_in(tx: Transaction, row: Incoming) -> str:
    """Returns the outcome in a few words that give away no order."""
    mail = open_mail(row.raw or b"", tx.policy.limits, too_large=row.too_large)
    token, row.sender = find_token(tx, mail), mail.sender
    if reason := reason_to_drop(Arrival(tx, row, mail, token)):
        return _drop(tx, row, reason)
    reading = _read(tx, mail, token)
    if reading.automatic:
        return _drop(tx, row, reading.automatic)
    case = _case(tx, mail, token, reading.script, row.arrived_at)
    if reason := _reason_for_silence(case, token):
        return _drop(tx, row, reason)
    caller, outcome = handle(case, row.id)
    row.game = caller.table.game.name if caller.table else None
    return outcome


def _drop(tx: Transaction, row: Incoming, reason: str) -> str:
    stop_waiting_for(tx, row.id)
    return f"dropped: {reason}"


def _read(tx: Transaction, mail: Mail, token: Token | None) -> Reading:
    """Where the game is not known yet, under whichever of the sender's games' rules it reads best."""
    sender = mail.sender or ""
    tables = [tx.table(token.game_id)] if token and token.game_id else likely_games(tx, mail, sender)
    identity = identify(tx, mail, sender, token, says_yes=False)
    person = tx.known(identity.address)
    language = (person and person.language) or tx.policy.language
    names = [*(player.name for table in tables for player in table.players), person.name if person else ""]
    if not (token or tables or (person and person.consented)):
        mail = _opening_of(mail)

    def read(situation: Situation) -> Reading:
        readings = (
            read_commands(mail, rules, tx.policy.limits, partial(_plays_in, tx, sender), language, names, situation)
            for rules in dict.fromkeys(table.rules for table in tables) or [tx.policy.rules]
        )
        return min(readings, key=lambda each: (len(each.script.problems), len(each.script.unread)))

    situation = situation_of(tx, identity, tables[0] if len(tables) == 1 else None)
    reading = read(situation)
    if reading.script.problems and identity.offer and identity.offer.unread:
        # What stood beside the mail that we asked about, and stands beside the YES again, is a signature.
        again = read(replace(situation, signatures=situation.signatures.union(identity.offer.unread)))
        return again if YES in again.script.commands else reading
    return reading


def _opening_of(mail: Mail) -> Mail:
    lines = tuple(line[:_STRANGERS_COLUMNS] for line in mail.body.lines[:_STRANGERS_LINES])
    return replace(mail, body=replace(mail.body, lines=lines))


def _case(tx: Transaction, mail: Mail, token: Token | None, script: Script, arrived_at: datetime) -> Case:
    """Who sent the mail, when they wrote it, and which game it is about."""
    sender, says_yes = mail.sender or "", any(each.command == YES for each in script.said)
    identity = identify(tx, mail, sender, token, says_yes)
    keyed = tx.table(token.game_id) if token and token.game_id else None
    if keyed and token and identity.token is None:  # the token is of no use to this sender
        if keyed.is_invited(token.address) and keyed.member(sender) is None:
            script = _as_forwarded_invitation(script, keyed)
        keyed = None
    candidates = [keyed] if keyed else likely_games(tx, mail, sender)
    if keyed and identity.proof is Proof.PROVEN and not (says_yes and identity.offer):
        candidates += others_in_subject(tx, mail, identity.address, keyed)
    if identity.proof is not Proof.SECOND_ADDRESS and (named := game_in_commands(tx, identity.address, script.said)):
        candidates = [named]
    written_at = min(mail.date or arrived_at, arrived_at)
    if identity.token and identity.token.orders_date:  # whatever the clock of the sender's device says
        written_at = max(written_at, identity.token.orders_date + timedelta.resolution)
    table = candidates[0] if len(candidates) == 1 else None
    own_name = mail.sender_name if same_mailbox(sender, identity.address) else ""
    caller = Caller(tx, identity.address, written_at, table.game.id if table else None, own_name, mail.message_id)
    return Case(caller, mail, identity, script, candidates, has_key=table is not None and table is keyed)


def _reason_for_silence(case: Case, token: Token | None) -> str | None:
    """What can only be judged once the mail has been read."""
    tx, mail, script = case.caller.tx, case.mail, case.script
    # A list's or a rule's marks need a token beside them. A subject about an absence may be a person's own.
    is_about_an_absence = mail.doubt == "automatic_subject"
    if mail.doubt and not (script.entries or is_about_an_absence if token else script.said and is_about_an_absence):
        return mail.doubt
    if mail.reaction and not case.identity.offer:
        return "reaction"
    if case.is_proven:
        return None
    if (known := tx.known(case.caller.address)) and known.stopped:
        return "asked_for_no_mail"
    if case.identity.proof is not Proof.UNPROVEN and not script.entries:
        return "nothing_from_another_address"
    return None if may_answer_unproven(tx, case.caller.address, mail, script) else "no_answer_for_unproven_mail"


def handle(case: Case, mail_id: int | None = None) -> tuple[Caller, str]:
    """Returns the caller in the game that the mail turned out to be about, and the outcome."""
    is_echo = case.is_proven and is_repeating(case.caller, case.mail, case.script)
    case = as_answer(case)
    if case.agreed and case.identity.offer:
        remember_signature(case.caller.person, case.script, case.identity.offer)
    if case.identity.token and (case.agreed or (case.is_proven and case.commands == (NO,))):
        case.identity.token.offer = None  # a question is answered once
    changes: Changes = []
    may_answer = True
    if case.is_proven:
        changes += note_presence(case, is_echo=is_echo)
        left = -1 if case.caller.person.stopped else answers_left(case.caller)
        may_answer = left >= 0
        if left == 0:
            changes.append(note(Told.TOO_MANY, count=case.caller.tx.policy.limits.mails_per_hour))
    outcome = decide(case)
    caller = case.caller.after(outcome.changes)
    if case.is_proven and caller.table and caller.member:
        _note_question(case, caller.table, caller.member, outcome)
    if caller.table:
        if case.is_proven and caller.table.game.status == Status.LOBBY:
            caller.table.game.touched_at = caller.tx.now
        wait_for_unread_mail(caller.tx, caller.table, mail_id)
    finish(caller.tx, [*changes, *outcome.changes], caller, outcome.response, may_answer=may_answer)
    return caller, outcome.summary if may_answer else f"{outcome.summary}, not answered"


def _note_question(case: Case, table: Table, member: Member, outcome: Outcome) -> None:
    """A proposal stays open until a later mail of its reader is carried out, or brings another."""
    response = outcome.response
    if response is None:
        member.question = None if case.reaches - {Reach.NOTHING} else member.question
        return
    draft = orders_among(response.offer.commands if response.offer else case.commands)
    proposal = response.offer if response.template == "proposal" or (response.kind == "error" and draft) else None
    if proposal or draft:
        keep_question(table, member, proposal, draft)


def _as_forwarded_invitation(script: Script, table: Table) -> Script:
    """An answer from an address other than the invited one cannot accept for it, but may ask for a seat of its own."""
    if any(verb_of(each.command).reach in (Reach.ENTRY, Reach.NOTHING) for each in script.said):
        return script
    return Script([NotAllowed("", Why.OTHERS_INVITATION, "JOIN", fix=(Request("JOIN", (table.game.name,)),))])


def _plays_in(tx: Transaction, address: str, name: str) -> bool:
    table = tx.table_named(name)
    return table is not None and table.member(address) is not None
