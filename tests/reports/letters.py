"""A mail about a real game, with any part of the reader's view changed."""

from dataclasses import replace

from pbem.reports.views import Letter, Reader
from tests.support.mails import Sent


def written(world, player, template="receipt", kind=None, facts=(), notes=(), language="en", **changes):
    table = world.table()
    view = replace(table.view(table.member(player.address)), **changes)
    reader = Reader(player.address, language)
    facts = {"offered": [], "news": [], "is_first": False, **dict(facts)}
    letter = Letter(kind or template, template, reader, player.last.token, world.clock(), view, facts, notes)
    return Sent(world.server.referee.press.write(letter))


def reports(player):
    return [mail for mail in player.mails if mail.kind == "report"]


def prompts(player):
    """By step."""
    return {mail.step: mail for mail in reports(player) if mail.awaiting}


def rows_under(mail, head):
    """The words of each row of the plain-text table whose first line opens with these words."""
    table = next(each for each in mail.text.split("\n\n") if " ".join(each.split()).startswith(head))
    return [line.split() for line in table.splitlines()[1:]]
