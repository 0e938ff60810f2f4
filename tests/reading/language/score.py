"""`python -m tests.reading.language.score FILE…` scores files like those in replies/; with -v it lists each miss."""

import sys
from collections import Counter
from pathlib import Path

from tests.reading.language.support import listed, read, table


def verdict(typed, meant):
    script = read(typed)
    orders = listed(script.commands)
    if orders and orders != meant:
        return "wrong after cooling off" if script.unread else "wrong at once"
    if meant in ("ASK", "CHAT"):
        return "chat that is questioned" if meant == "CHAT" and script.problems else "rightly no orders"
    if orders:
        return "understood"
    return "one YES away" if script.problems and listed(script.corrected()) == meant else "not understood"


def score(path, choose=list):
    rows = table(Path(path).read_text(encoding="utf-8"))
    return [(verdict(typed, meant), typed, meant) for typed, meant in choose(rows)]


if __name__ == "__main__":
    results = [result for path in sys.argv[1:] if path != "-v" for result in score(path)]
    for result, typed, meant in results:
        if "-v" in sys.argv and result not in ("understood", "rightly no orders"):
            print(f"{result}: {typed} => {meant}")
    print(dict(Counter(result for result, _, _ in results)))
