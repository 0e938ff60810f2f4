"""The long run: `python -m tests.faults [--kills 200] [--minutes 120] [--seed 1]`."""

import argparse
import sys
import time
from collections import Counter
from itertools import count

from tests.faults.faults import FAULTS
from tests.faults.harness import Round
from tests.faults.script import PACES

parser = argparse.ArgumentParser(description="Play whole games under faults, until the server has been killed enough.")
parser.add_argument("--kills", type=int, default=200)
parser.add_argument("--minutes", type=float, default=120, help="Begin no round after this long.")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

injected, until = Counter(), time.monotonic() + 60 * options.minutes
for number in count(1):
    way_in = "listen" if number % 3 == 0 else "imap"
    faults = [name for name in FAULTS if name != "restore" or number % 2 == 0]  # a restore loosens the comparison
    played = Round(f"{options.seed}/{number}", way_in, years=7, faults=faults)
    differences = played.play()
    injected += played.injected
    print(
        f"round {number}, by {way_in}: {played.injected['kill -9']} kills, {len(differences)} differences", flush=True
    )
    if differences:
        sys.exit("".join(played.host.log) + "\n".join(differences))
    if injected["kill -9"] >= options.kills or time.monotonic() > until:
        break
print(f"{number * len(PACES)} games ended as they do without faults, after:")
print("\n".join(f"{times:>6}  {fault}" for fault, times in sorted(injected.items())))
