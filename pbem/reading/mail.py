"""The way into this package: take a mail apart, then read its commands under a game's rules."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.reading.commands import Proposal, Request, Script
from pbem.reading.language.footers import automatic_wording
from pbem.reading.language.reasons import Misread
from pbem.reading.language.script import read_script
from pbem.reading.language.situation import Situation
from pbem.reading.language.vocabulary import COMMAND_WORDS
from pbem.reading.limits import DEFAULT_LIMITS, ReadingLimits
from pbem.reading.message.body import Body
from pbem.reading.message.opening import Mail, open_mail
from pbem.reading.text import plain

__all__ = ["Body", "Kind", "Mail", "Reading", "Situation", "open_mail", "read_commands"]

Kind = Literal["orders", "auto-reply", "bounce"]

_GAME_TAG = re.compile(r"\[([^\[\]]{1,40})\]")


@dataclass(frozen=True, slots=True)
class Reading:
    script: Script
    automatic: str | None = None

    @property
    def kind(self) -> Kind:
        return "orders" if self.automatic is None else "bounce" if self.automatic == "bounce" else "auto-reply"


def read_commands(
    mail: Mail,
    rules: Rules = DEFAULT_RULES,
    limits: ReadingLimits = DEFAULT_LIMITS,
    is_game: Callable[[str], bool] = lambda name: False,
    language: str | None = None,
    names: Iterable[str] = (),
    situation: Situation | None = None,
) -> Reading:
    """`language` is the sender's, and `names` are the sender's and the players'. `situation` tells of their game."""
    if mail.automatic:
        return Reading(Script(), mail.automatic)
    if mail.refusal:
        return Reading(Script([mail.refusal]))
    if mail.is_recall:
        return Reading(Script([Proposal("", Misread.RECALL, fix=(Request("CANCEL"),))]))
    known = frozenset(word for name in (*names, mail.sender_name) for word in plain(name).split())
    situation = replace(situation or Situation(), rules=rules, is_game=is_game, language=language, names=known)
    if mail.reaction:
        situation = replace(situation, is_asked=True)
    script = read_script(mail.body.lines, situation, wrapped=mail.body.wrapped, most=limits.orders_per_mail)
    if not (script.entries or script.unread or script.talk or mail.is_reply):
        subject = read_script([_GAME_TAG.sub("", mail.subject)], situation, wrapped=False, most=limits.orders_per_mail)
        script = script if any(each.reason == Misread.NOT_SURE for each in subject.problems) else subject
    if _may_be_a_notice(script) and situation.companies.keys().isdisjoint(plain(mail.body.text[:2000]).split()):
        if reason := automatic_wording(mail.body.text):
            return Reading(Script(), reason)
        if mail.doubt and script.commands:
            script.entries = [Proposal(script.said[0].line, Misread.GUESSED, fix=tuple(script.commands))]
    return Reading(script)


def _may_be_a_notice(script: Script) -> bool:
    """Whether it holds nothing that a responder would not write. "I am away until Monday" is such a thing."""
    typed = [each for each in script.said if not each.is_estimate]
    guessed = [command for problem in script.problems for command in problem.fix or ()]
    is_mistyped = any(problem.reason.startswith(("bad_", "no_such")) for problem in script.problems)
    has_order = any(not isinstance(command, Request) for command in guessed)
    return not (is_mistyped or has_order) and all(
        str(each.command).startswith("AWAY") and COMMAND_WORDS.get(plain(each.line).partition(" ")[0]) != "AWAY"
        for each in typed
    )
