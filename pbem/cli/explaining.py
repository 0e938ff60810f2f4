"""Says how a received mail is read, for a host who may be playing too: no order, token or typed line is shown."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sqlmodel import Session

from pbem.reading.commands import Request, Script
from pbem.reading.mail import Body, Mail, open_mail, read_commands
from pbem.referee.game import Table
from pbem.referee.policy import Policy
from pbem.store.tables import Game, Incoming, Token


def explain(session: Session, row: Incoming, policy: Policy) -> Iterator[tuple[str, str]]:
    mail = open_mail(row.raw or b"", policy.limits, too_large=row.too_large)
    token = next(filter(None, (session.get(Token, each) for each in mail.tokens)), None)
    game = session.get(Game, token.game_id) if token and token.game_id else None
    rules = Table(game, []).rules if game else policy.rules
    in_subject = read_commands(_of_subject(mail), rules, policy.limits).script
    guessed = [each for problem in in_subject.problems for each in problem.fix or () if not isinstance(each, Request)]
    is_unclear = in_subject.problems or in_subject.unread
    holds_orders = _orders(in_subject) or guessed or (is_unclear and not (mail.is_reply and token))
    yield "subject", "(not shown, as it may hold orders)" if holds_orders else mail.subject
    if token:
        yield "token", f"of a mail to {token.address}" + (f", for {token.step} of {game.name}" if game else "")
    else:
        yield "token", "not one of ours" if mail.tokens else "none"
    reading = read_commands(mail, rules, policy.limits)
    if reading.automatic:
        yield "read as", f"not from a person ({reading.automatic})"
        return
    script = reading.script
    yield "new text", _count(sum(bool(line.strip()) for line in mail.body.text.splitlines()), "line")
    read = [f"{_count(_orders(script), 'order')} (sealed)"] if _orders(script) else []
    read += [said.command.verb for said in script.said if isinstance(said.command, Request)]
    yield "read as", ", ".join(read) or "no command"
    if script.problems:
        yield "problems", ", ".join(str(problem.reason) for problem in script.problems)
    if script.unread:
        yield "not understood", _count(len(script.unread), "sentence")


def without_words(traceback: str) -> str:
    """The places of a fault. Its own words may quote an order."""
    return "".join(re.findall(r'^  File ".*", line \d+.*\n', traceback, re.MULTILINE))


def _of_subject(mail: Mail) -> Mail:
    bare = re.sub(r"\[[^\[\]]*\]|^(?:\w{1,4} ?: ?)+", "", mail.subject)
    return replace(mail, body=Body((bare,)), automatic=None, refusal=None, is_recall=False)


def _orders(script: Script) -> int:
    return sum(not isinstance(said.command, Request) for said in script.said)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
