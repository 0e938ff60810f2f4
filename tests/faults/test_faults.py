import sys

import pytest

from tests.faults.harness import Round

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="the full disk needs prlimit")]


FAULTS = {"kill -9", "outage", "full disk", "connection drop", "connection hang", "duplicated mail", "reordered mail"}


@pytest.mark.parametrize(
    ("way_in", "faults"), [("imap", FAULTS | {"new UIDVALIDITY"}), ("listen", FAULTS)], ids=["imap", "listen"]
)
def test_games_end_under_faults_as_they_do_without(way_in, faults):
    to_come = set(faults)
    for years in (3, 5, 9):  # longer games, if these end before every fault has had its turn
        played = Round("short", way_in, years)
        assert played.play() == [], "".join(played.host.log)
        to_come -= set(played.injected)
        if not to_come:
            break
    assert not to_come


def test_the_harness_sees_a_broken_transaction():
    """The lost order shows as a missed deadline, or as another game if its first try ran in its place."""
    differences = Round("short", "imap", years=3, module="tests.faults.sabotaged").play()
    assert differences and ("a turn was forfeited" in differences[0] or "times, not" in differences[0])
