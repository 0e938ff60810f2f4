"""Decides what a mail comes to: done, refused, or waiting for a YES.

`CHECKS` lists the reasons not to carry it out, in the order in which they are tried. If none fires, it runs.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace

from pbem.reading.commands import NotAllowed, Proposal, Request, Script
from pbem.referee.caller import Refused, Why
from pbem.referee.changes import Told, note
from pbem.referee.commands import orders
from pbem.referee.commands.run import run_commands
from pbem.referee.inbound.answers import only_asks, with_answer
from pbem.referee.inbound.case import Case
from pbem.referee.inbound.confirmations import NO, YES, as_said, open_offer
from pbem.referee.inbound.identity import Proof
from pbem.referee.inbound.keys import reaches_other_games
from pbem.referee.inbound.outcomes import Outcome, ask, refuse, refuse_as_stale, refuse_with_fix, with_problems
from pbem.referee.inbound.proposals import answer_chat, propose, wait_for_a_yes, with_other_text
from pbem.referee.offers import LASTS, Offer
from pbem.referee.outbound.inviting import invitation
from pbem.referee.outbound.replies import Response
from pbem.verbs import VERBS, Argument, Reach, Who


def from_another_player(case: Case) -> Outcome | None:
    return refuse(case, [NotAllowed("", Why.OTHERS_MAIL)]) if case.identity.proof is Proof.OTHER_PLAYER else None


def invitation_is_not_answered(case: Case) -> Outcome | None:
    """An invited person who writes neither YES nor a command that needs no seat gets the invitation again."""
    caller, script = case.caller, case.script
    if not caller.is_invited or caller.table is None or VERBS["TAKE_SEAT"] in case.verbs or Reach.ENTRY in case.reaches:
        return None
    if script.said and not script.problems and all(verb.who is Who.ANYONE for verb in case.verbs):
        return None
    if script.question and script.question.topic == "OTHER":
        return None
    mail = invitation(caller.tx, caller.table, caller.address, note(Told.NOT_A_PLAIN_YES))
    return Outcome("asked again about the invitation", [*mail.notes], Response(mail.kind, mail.facts, mail.offer))


def holds_no_command(case: Case) -> Outcome | None:
    if case.script.entries:
        return None
    offer = open_offer(case)
    if case.is_proven and case.caller.member and case.script.why and not (offer and offer.games):
        return answer_chat(case)
    return refuse(case, [NotAllowed("", Why.NO_ORDERS)], offer)


def holds_a_guess(case: Case) -> Outcome | None:
    problems = case.script.problems
    if not problems or not all(isinstance(each, Proposal) for each in problems):
        return None
    meant = replace(case, script=Script(list(as_said(case.script.corrected() or ()))))
    is_plain = meant.commands and {YES, NO}.isdisjoint(meant.commands) and len(case.candidates) < 2
    return (sender_is_unproven(meant) if is_plain else None) or propose(case)


def has_a_wrong_line(case: Case) -> Outcome | None:
    return refuse_with_fix(case, case.script) if case.script.problems else None


def game_is_unclear(case: Case) -> Outcome | None:
    if len(case.candidates) < 2 or Reach.ENTRY in case.reaches or not any(verb.needs_game for verb in case.verbs):
        return None
    games = {table.game.key: table.step for table in case.candidates}
    offer = Offer(case.commands, case.caller.tx.now + LASTS, is_confirmation=True, games=games)
    facts = {"question": "which", "choices": [table.game.name for table in case.candidates]}
    return Outcome("asked which game", response=Response("confirm", facts, offer))


def step_is_over(case: Case) -> Outcome | None:
    return refuse_as_stale(case) if case.is_stale(case.commands) else None


def sender_is_unproven(case: Case) -> Outcome | None:
    if case.is_proven or case.reaches <= {Reach.NOTHING} or _is_harmless_stop(case):
        return None
    if case.identity.proof is Proof.SECOND_ADDRESS and (sender := case.mail.sender):
        return ask(case, "alias", first=(Request("ALIAS", (sender,)),), address=sender)
    return ask(case, "new" if VERBS["NEW"] in case.verbs else "orders")


def always_needs_a_yes(case: Case) -> Outcome | None:
    return ask(case, "new") if not case.agreed and any(verb.needs_yes for verb in case.verbs) else None


def token_reaches_too_far(case: Case) -> Outcome | None:
    return ask(case, "all_games") if reaches_other_games(case) else None


def token_is_for_another_game(case: Case) -> Outcome | None:
    """Any token proves the address, which is all that joining or watching needs."""
    is_fine = case.agreed or case.has_key or Reach.GAME not in case.reaches or Reach.ENTRY in case.reaches
    return None if is_fine else ask(case, "orders")


def has_unread_text(case: Case) -> Outcome | None:
    is_harmless = case.reaches == {Reach.NOTHING} or case.commands == (NO,) or _is_harmless_stop(case)
    return None if case.agreed or is_harmless or not case.script.unread else wait_for_a_yes(case)


def _is_harmless_stop(case: Case) -> bool:
    """Someone who has no game to lose by a STOP is never asked about it."""
    return case.verbs == {VERBS["STOP"]} and not case.caller.tx.tables_of(case.caller.address)


CHECKS: tuple[Callable[[Case], Outcome | None], ...] = (
    from_another_player,
    invitation_is_not_answered,
    holds_no_command,
    holds_a_guess,
    has_a_wrong_line,
    game_is_unclear,
    step_is_over,
    sender_is_unproven,
    always_needs_a_yes,
    token_is_for_another_game,
    token_reaches_too_far,
    has_unread_text,
    only_asks,
)


def decide(case: Case) -> Outcome:
    outcome = next(filter(None, (check(case) for check in CHECKS)), None) or _carry_out(case)
    return with_other_text(case, with_answer(case, outcome))


def _carry_out(case: Case) -> Outcome:
    said, tx = case.script.said, case.caller.tx
    names = sorted({"orders" if verb.argument is Argument.ORDER else verb.name for verb in case.verbs})
    try:
        with nullcontext() if names == ["orders"] else tx.undoable(keep=True):  # a savepoint is slow
            changes = run_commands(case.caller, said)
    except Refused as refused:
        return refuse_with_fix(case, with_problems(said, refused.problems))
    caller = case.caller.after(changes)
    if case.agreed and "STOP" not in names:
        caller.person.consented = True
    tried = orders.only_orders(said) if "TRY" in names else []
    response = Response("trial", orders.trial_facts(caller, tried), Offer(tuple(tried))) if tried else None
    return Outcome("done: " + ", ".join(names), changes, response)
