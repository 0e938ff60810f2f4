"""The processor time that writing one mail takes, with its buttons and its share of the chart."""

import tempfile
import time
from collections import defaultdict
from email.message import EmailMessage
from pathlib import Path
from random import Random
from statistics import mean, median
from unittest.mock import patch

from pbem.bots import BOTS
from tests.support.world import World

GAMES = 6
FIRST_RELEASE = {(5, "prompt"): 4.0, (5, "receipt"): 0.95, (12, "prompt"): 4.25, (12, "receipt"): 0.92}
"""What this benchmark measures for the first release, in plain mails: the median of three runs."""
ALLOWED = {"prompt": 1.5, "receipt": 1.2}
"""Unlike the first release's, a prompt holds suggested turns, and a receipt a trial of the orders."""


def _plain_mail():
    """The yardstick, which makes the figures of different machines comparable."""
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "dividends@example.org", "ann@example.com", "Year 2 of 5"
    mail.set_content("Ann bought 2 “STEEL” for $2,200.\n" * 60)
    mail.add_alternative("<p>Ann bought 2 “STEEL” for $2,200.</p>\n" * 300, subtype="html")
    return mail.as_bytes()


def _play(world, seats, number):
    name = f"game{number}"
    players = world.start(
        [world.player(f"{name}{seat}") for seat in range(seats)], name, seed=bytes([number]) * 32, pace="together"
    )
    while (table := world.table(name)).step != "over":
        player = world.awaited(players, name)[0]
        orders = BOTS["tuned"](table.position.state.view(players.index(player)), Random(1))
        assert player.replies("\n".join(map(str, orders)) or "pass").kind != "error"


def _times(seats):
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, World(Path(folder)) as world:
        composer = world.server.referee.composer
        write = composer.write

        def timed(letter):
            began = time.process_time()
            raw = write(letter)
            written = time.process_time()
            _plain_mail()
            times["plain"].append(time.process_time() - written)
            times["prompt" if letter.game.is_awaited else letter.kind].append(written - began)
            return raw

        _play(world, seats, 0)  # compiles the templates
        with patch.object(composer, "write", timed):
            for number in range(1, GAMES + 1):
                _play(world, seats, number)
    return times


def writing_mail():
    for seats in (5, 12):
        times = _times(seats)
        for kind, allowed in ALLOWED.items():
            taken = mean(times[kind])
            yield f"a {kind} in a game for {seats}, mean", 1000 * taken, "ms", None
            yield (
                "  against a plain mail",
                taken / median(times["plain"]),
                "times",
                allowed * FIRST_RELEASE[seats, kind],
            )


BENCHMARKS = [writing_mail]
