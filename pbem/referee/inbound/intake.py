"""One mail, from its bytes to its outcome."""

from pbem.engine.rules import Rules
from pbem.reading.commands import Request
from pbem.reading.mail import Reading, open_mail, read_commands
from pbem.referee.caller import Visit
from pbem.referee.game import Table
from pbem.referee.inbound.decide import Hearing
from pbem.referee.inbound.identity import Proof, find_token, game_in_commands, identify, likely_games
from pbem.referee.inbound.rate_limits import may_answer_unproven
from pbem.referee.inbound.screening import Arrival, reason_to_drop
from pbem.referee.transaction import Desk
from pbem.store.tables import Incoming


def take_in(desk: Desk, row: Incoming) -> str:
    """Returns the outcome in a few words that give away no order."""
    limits = desk.policy.limits
    mail = open_mail(row.raw or b"", limits, too_large=row.too_large)
    token, sender = find_token(desk, mail), mail.sender or ""
    row.sender = mail.sender
    if reason := reason_to_drop(Arrival(desk, row, mail, token)):
        return f"dropped: {reason}"

    def read(rules: Rules) -> Reading:
        return read_commands(mail, rules, limits, lambda name: _plays_in(desk, sender, name))

    keyed = desk.table(token.game_id) if token and token.game_id else None
    candidates = [keyed] if keyed else likely_games(desk, mail, sender)
    all_rules = (
        dict.fromkeys(table.rules for table in candidates) if len(candidates) > 1 else [c.rules for c in candidates]
    )
    readings = [read(rules) for rules in all_rules or [desk.policy.rules]]
    reading = min(readings, key=lambda each: len(each.script.problems))
    if reading.automatic:
        return f"dropped: {reading.automatic}"
    script = reading.script

    identity = identify(desk, mail, sender, token, any(each.command == Request("YES") for each in script.said))
    if keyed and identity.token is None:  # the token is of no use to this sender
        keyed, candidates = None, likely_games(desk, mail, sender)
    if identity.proof is not Proof.SECOND_ADDRESS and (named := game_in_commands(desk, identity.address, script.said)):
        candidates = [named]
    if identity.proof is not Proof.PROVEN:
        known = desk.known(identity.address)
        if known and known.stopped:
            return "dropped: asked_for_no_mail"
        if identity.proof is not Proof.UNPROVEN and not script.entries:
            return "dropped: nothing_from_another_address"
        if not may_answer_unproven(desk, identity.address, mail, script):
            return "dropped: no_answer_for_unproven_mail"

    table: Table | None = candidates[0] if len(candidates) == 1 else None
    written_at = min(mail.date or row.arrived_at, row.arrived_at)
    own_name = mail.sender_name if sender == identity.address else ""
    visit = Visit(desk, identity.address, written_at, table.game.id if table else None, own_name, mail.message_id)
    hearing = Hearing(visit, mail, identity, script, candidates, has_key=table is not None and table is keyed)
    outcome = hearing.hear()
    row.game = hearing.visit.table.game.name if hearing.visit.table else None
    return outcome


def _plays_in(desk: Desk, address: str, name: str) -> bool:
    table = desk.table_named(name)
    return table is not None and table.member(address) is not None
