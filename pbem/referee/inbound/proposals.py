"""What waits for a YES because a mail was not matched whole, and what becomes of the words that were not understood."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.reading.commands import Problem, Proposal, Request, Which
from pbem.reading.language.footers import digest
from pbem.reading.language.reasons import Misread
from pbem.referee.caller import Why
from pbem.referee.changes import Changes, Told, note
from pbem.referee.commands import orders
from pbem.referee.commands.steering import written_in
from pbem.referee.inbound.case import Case
from pbem.referee.inbound.confirmations import NO, YES, as_said, open_offer
from pbem.referee.inbound.outcomes import (
    Outcome,
    offer_of,
    open_proposal,
    refuse,
    refuse_with_fix,
    try_out,
    with_problems,
)
from pbem.referee.offers import Offer, open_question
from pbem.referee.outbound.replies import Response
from pbem.referee.schedule.cooling import cool_off
from pbem.referee.standing_orders import both_kinds
from pbem.statuses import Role, Status

_MOST_NAMED = 5
_WAIT = Request("WAIT")


def propose(case: Case) -> Outcome:
    """For a script whose problems are all proposals. One that would be refused is not offered."""
    script, commands = case.script, case.script.corrected() or []
    if isinstance(which := script.problems[0], Which):
        return Outcome("asked which order", response=Response("confirm", {"problem": which}, template="proposal"))
    if YES in commands or NO in commands:
        return _ask_again(case)
    if case.is_stale(commands) or len(case.candidates) > 1 or not case.is_proven:
        return refuse_with_fix(case, script)
    if problems := try_out(case, as_said(commands)):
        return refuse(case, [*(each for each in script.problems if script.unread), *problems])
    return _proposal(case, offer_of(case, commands), script.problems[0])


def _ask_again(case: Case) -> Outcome:
    """Only a plain yes agrees, and only a plain no declines."""
    offer = open_offer(case)
    if offer is None or offer.games or not case.is_proven:
        return refuse(case, [replace(case.script.problems[0], reason=Misread.NOT_SURE, fix=None)], offer)
    return _proposal(case, offer, Proposal(case.script.problems[0].line, Why.YES_OR_NO))


def wait_for_a_yes(case: Case) -> Outcome:
    """For typed commands beside unread text. Orders are kept meanwhile, so that they are not forfeited."""
    if problems := try_out(case, case.script.said):
        return refuse_with_fix(case, with_problems(case.script.said, problems))
    changes = _keep_unconfirmed(case)
    outcome = _proposal(case, offer_of(case, case.commands), None)
    return replace(outcome, changes=[*changes, *outcome.changes])


def _keep_unconfirmed(case: Case) -> Changes:
    """They stand in for a pass, so they never replace orders that stand."""
    caller, table, player = case.caller, case.caller.table, case.caller.member
    typed = orders.only_orders(case.script.said)
    if not (table and player and typed) or Request("TRY") in case.commands:
        return []
    kinds = zip(both_kinds(player), orders.by_kind(typed, table.board.phase), strict=True)
    if any(new and kept.text and not kept.is_unconfirmed for kept, new in kinds):
        return []
    changes = orders.keep(caller, typed)
    for kept in written_in(caller, player):
        kept.is_unconfirmed = True
        if _WAIT not in case.commands:
            cool_off(caller.tx, table, kept)
    return changes


def _proposal(case: Case, offer: Offer, problem: Problem | None) -> Outcome:
    script = case.script
    offer = replace(offer, unread=tuple(map(digest, script.repeatable)), signature=tuple(map(digest, script.signature)))
    unread = [each for each in script.unread if not (script.question and each in script.question.line)]
    facts = {"problem": problem, "unread": unread[:_MOST_NAMED], "talk": talk_of(case)}
    return Outcome("proposed", response=Response("confirm", facts, offer, "proposal"))


def answer_chat(case: Case) -> Outcome:
    """A mail with words and no command. A YES passes them on, unless an earlier question is still open."""
    table, player, talk = case.caller.table, case.caller.member, talk_of(case)
    if question := open_proposal(case):
        return _proposal(case, question, Proposal("", Why.YES_OR_NO))
    is_asked = table and player and open_question(table, player)
    offer: Sequence[Offer] = [offer_of(case, [Request("SAY", (talk,))])] if talk and not is_asked else []
    is_awaited = bool(table and player and table.is_owing(player))
    return Outcome("only chat", [*([note(Told.NO_ORDERS)] if is_awaited or not talk else []), *offer])


def talk_of(case: Case) -> str | None:
    """The words that a button may pass on to the table."""
    talk = " ".join(case.script.talk)
    return talk if may_talk(case, talk) and not case.script.problems else None


def may_talk(case: Case, text: str) -> bool:
    table, player = case.caller.table, case.caller.member
    is_seated = table and player and player.role == Role.PLAYER and table.game.status != Status.ABANDONED
    return bool(case.is_proven and is_seated and 0 < len(text) <= case.caller.tx.policy.limits.talk_characters)


def with_other_text(case: Case, outcome: Outcome) -> Outcome:
    """No words vanish: the answer offers talk to the table, and names the rest that was not understood."""
    if outcome.response and outcome.response.template == "proposal":
        return outcome
    script, talk = case.script, talk_of(replace(case, caller=case.caller.after(outcome.changes)))
    quoted = " ".join(each.line for each in (*script.problems, script.question) if each)
    unread = [each for each in script.unread if each not in quoted and not (talk and each in talk)]
    notes: Changes = [note(Told.UNREAD, lines=unread[:_MOST_NAMED])] if unread else []
    return replace(outcome, changes=[*outcome.changes, *([note(Told.TALK, text=talk)] if talk else []), *notes])
