"""What a mail comes to when it is not carried out: an error or a question, with what a YES would do."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pbem.reading.commands import Command, NotAllowed, Problem, Said, Script
from pbem.referee.caller import Refused, Why
from pbem.referee.changes import Changes, Entered, Told, note
from pbem.referee.commands.run import run_commands
from pbem.referee.inbound.case import Case
from pbem.referee.inbound.confirmations import YES, as_said, open_offer
from pbem.referee.offers import LASTS, Offer
from pbem.referee.outbound.replies import Response
from pbem.verbs import Reach, verb_of


@dataclass(frozen=True, slots=True)
class Outcome:
    summary: str
    """For the log, so it gives away no order."""
    changes: Changes = field(default_factory=list)
    response: Response | None = None


def ask(case: Case, question: str, first: Sequence[Command] = (), **facts: object) -> Outcome:
    """Ask for a YES, unless the commands would be refused anyway. `first` is what a YES does before them."""
    if problems := try_out(case, case.script.said):
        return refuse_with_fix(case, with_problems(case.script.said, problems))
    changes: Changes = []
    if Reach.ENTRY in case.reaches:  # the question is not about the game that the sender replied to
        case, changes = replace(case, caller=replace(case.caller, game_id=None)), [Entered(None)]
    offer = replace(offer_of(case, (*first, *case.commands)), is_confirmation=True)
    return Outcome("asked to confirm", changes, Response("confirm", {"question": question, **facts}, offer))


def refuse(case: Case, problems: Sequence[Problem], offer: Offer | None = None) -> Outcome:
    changes: Changes = []
    if offer and not case.is_proven:
        changes.append(note(Told.UNPROVEN))
        offer = offer_of(case, offer.shown) if offer.shown else None
    response = Response("error", {"problems": list(problems)}, None if offer and offer.games else offer)
    return Outcome("refused: " + ", ".join(dict.fromkeys(problem.reason for problem in problems)), changes, response)


def open_proposal(case: Case) -> Offer | None:
    """The offer of the mail replied to, unless it was only to pass talk on."""
    offer = open_offer(case)
    return offer if offer and any(verb_of(each).name != "SAY" for each in offer.commands) else None


def refuse_as_stale(case: Case) -> Outcome:
    problems = try_out(case, case.script.said)
    return refuse(case, [NotAllowed("", Why.STALE), *problems], None if problems else offer_of(case, case.commands))


def refuse_with_fix(case: Case, script: Script) -> Outcome:
    """The corrected mail is offered only if it would be accepted."""
    problems, corrected = script.problems, script.corrected()
    if corrected and case.is_stale(corrected):
        problems.insert(0, NotAllowed("", Why.STALE))
    if not corrected or len(case.candidates) > 1:
        return refuse(case, problems, None if case.script.said else open_proposal(case))
    corrected = [command for command in corrected if command != YES]
    further = try_out(case, as_said(corrected))
    return refuse(case, [*problems, *further], None if further or not corrected else offer_of(case, corrected))


def with_problems(said: Sequence[Said], problems: Sequence[Problem]) -> Script:
    """The script with each problem in the place of its command. That is only certain for one command a line."""
    lines = [each.line for each in said]
    if all(lines.count(problem.line) == 1 for problem in problems):
        by_line = {problem.line: problem for problem in problems}
        return Script([by_line.get(each.line, each) for each in said])
    return Script([replace(problem, fix=None) for problem in problems])


def try_out(case: Case, said: Sequence[Said]) -> Sequence[Problem]:
    """What would stop these commands. Whatever they change is undone."""
    try:
        with case.caller.tx.undoable(keep=False):
            run_commands(case.caller, said)
    except Refused as refused:
        return refused.problems
    return []


def offer_of(case: Case, commands: Sequence[Command]) -> Offer:
    return Offer(tuple(commands), None if case.caller.member else case.caller.tx.now + LASTS)
