"""What a move costs in the largest practice game that is allowed: 20 years, 11 hard bots, and all the cards."""

import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from tests.support.world import World

LARGEST = """PRACTICE
BOTS 11 HARD
RULE years 20
RULE starting_cash 100000
RULE cards.at_start 10
RULE cards.per_year 10
RULE cards.per_presidency 3
RULE cards.per_company 100"""


def _play():
    """The processor time of each move, and the most memory that the process held."""
    with tempfile.TemporaryDirectory() as folder, World(Path(folder, "data"), organisers=["*"]) as world:
        ann, costs = world.player("Ann"), []
        ann.writes(LARGEST)
        ann.replies("yes")
        while ann.last.step != "over":
            reply = ann.draft(ann.last.examples[0], ann.last)
            world.sent.clear()
            began = time.process_time()
            world.deliver(reply)
            costs.append(time.process_time() - began)
    return costs, int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def heavy():
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        (*moves, last), megabytes = fresh.submit(_play).result()
    yield "the largest game: the costliest move", max(moves), "s", 1
    yield (
        "the largest game: a late move over an early one",
        median(moves[-12:-2]) / median(moves[2:12]),
        "times",
        1.5,
    )
    yield "the largest game: the last move, with the review that runs when idle", last, "s", None
    yield "the largest game: memory", megabytes, "MB", 150


BENCHMARKS = [heavy]
