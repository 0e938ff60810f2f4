"""The games that the fault harness plays, and what must come of them.

The orders are fixed beforehand. Each order mail also says one numbered word at the table, so that a mail that ran
twice shows as a word heard twice.
"""

import re
from collections import Counter

from pbem.bots import BOTS
from pbem.bots.tournament import play_game
from pbem.engine.rules import Rules
from tests.support.world import World

NAMES = ("Ann", "Bob", "Cy")
PACES = ("turn", "together")
DEADLINE = 8
"""Seconds. The players answer at once, so only a fault of the server's can make them miss it."""


class Script:
    """One game for each pace, named after it."""

    def __init__(self, chance, years):
        self.rules, self.seeds = Rules(years=years), {pace: chance.randbytes(32) for pace in PACES}
        self.orders = {
            (pace, step.name, f"{name.lower()}@example.com"): "\n".join(map(str, own)) or "PASS"
            for pace, seed in self.seeds.items()
            for step in play_game(seed, self.rules, [BOTS["random"]] * len(NAMES))[0].steps
            for name, own in zip(NAMES, step.orders, strict=True)
        }

    def answer_to(self, prompt):
        key = prompt.game, prompt.step, prompt.to
        return f"{self.orders[key]}\nSAY word{list(self.orders).index(key)}"

    def calm_run(self, folder):
        with World(folder) as world:
            players = {}
            for pace, seed in self.seeds.items():
                players |= {
                    each.address: each for each in world.start(" ".join(NAMES), pace, self.rules, seed=seed, pace=pace)
                }
            for mail in world.sent:  # it grows as they answer
                if is_prompt(mail):
                    players[mail.to].writes(self.answer_to(mail), mail)
        return outcome(world.sent)


def is_prompt(mail):
    return mail.kind == "report" and mail.awaiting


def outcome(mails):
    """All that must be the same with faults as without. A mail sent again under its Message-ID counts once."""
    facts = Counter()
    for mail in {mail.token: mail for mail in mails}.values():
        facts.update((mail.to, "heard", word) for word in re.findall(r"says: “(word\d+)”", mail.words))
        if mail.kind == "report":
            facts[mail.to, "report", mail.game, mail.step, mail.awaiting] += 1
        if mail.kind == "report" and mail.step == "over":
            facts[mail.to, "record", mail.file("application/json").get_content()] += 1
    return facts
