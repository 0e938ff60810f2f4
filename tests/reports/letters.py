"""Mails for the tests of this folder, and ways to look into them."""

import tempfile
import textwrap
from dataclasses import replace
from functools import cache
from pathlib import Path

from pbem.engine.rules import Rules
from pbem.reports.views import Letter, Reader
from tests.support.clients import as_text
from tests.support.mails import Sent
from tests.support.samples import samples
from tests.support.world import World


def written(world, player, template="receipt", kind=None, facts=(), notes=(), language="en", **changes):
    """A mail about a real game, with any part of the reader's view changed."""
    table = world.table()
    view = replace(table.view(table.member(player.address)), **changes)
    reader = Reader(player.address, language)
    facts = {"offered": [], "news": [], "is_first": False, **dict(facts)}
    letter = Letter(kind or template, template, reader, player.last.token, world.clock(), view, facts, notes)
    return Sent(world.server.referee.composer.write(letter))


def reports(player):
    return [mail for mail in player.mails if mail.kind == "report"]


def prompts(player):
    """By step."""
    return {mail.step: mail for mail in reports(player) if mail.awaiting}


def rows_under(mail, head):
    """The words of each row of the plain-text table whose first line opens with these words."""
    table = next(each for each in mail.text.split("\n\n") if " ".join(each.split()).startswith(head))
    return [line.split() for line in table.splitlines()[1:]]


@cache
def every_kind(language="en", players=2):
    """The samples, and the mails that only a game with other rules or settings brings."""
    found = dict(samples(language, players))
    with tempfile.TemporaryDirectory() as folder, World(Path(folder), language=language) as world:
        rules = Rules(years=1, auction={"price": "second"}, presidency={"extra_dividends": 1})
        people = ann, *_ = world.start("Ann Bob Cy", rules=rules, hints=False)
        found["house rules"], found["rules"] = ann.last, ann.replies("rules")
        world.play(people, until="1-market")
        last = people[world.table().board.order[-1]]
        found["short report"], found["orders ahead"] = last.last, last.replies("status")
    return found


def paragraphs(language):
    """Of our own mails, from their text and from their HTML."""
    mails = every_kind(language).values()
    texts = (text for mail in mails for text in (mail.text, as_text(mail).replace("\n", "\n\n")))
    return sorted({" ".join(each.split()) for text in texts for each in text.split("\n\n")})


def wrappings(paragraph):
    return sorted({tuple(textwrap.wrap(paragraph, width, break_long_words=False)) for width in (8, 18, 33, 72)})
