import sys

import pytest

from tests.faults.faults import FAULTS
from tests.faults.harness import Round

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="the full disk needs prlimit")]


OF_THE_WAY_IN = {"kill -9", "outage", "full disk", "mail that kills the server", "clock step"}
ROUNDS = {
    "imap": ("imap", set(FAULTS) - {"restore", "mail that kills the server", "account-wide refusals", "bad mail out"}),
    "listen": ("listen", OF_THE_WAY_IN | {"account-wide refusals", "bad mail out"}),
    "restore": ("imap", {"restore"}),
}


@pytest.mark.parametrize("name", ROUNDS)
def test_games_end_under_faults_as_they_do_without(name):
    way_in, to_come = ROUNDS[name]
    for years in (1 + len(to_come) // 2, 5, 9):  # more games, if these end before every fault has had its turn
        played = Round("short", way_in, years, faults=sorted(to_come), kills_to_the_end=False)
        assert played.play() == [], "".join(played.host.log)
        to_come = to_come - set(+played.injected)
        if not to_come:
            break
    assert not to_come


def test_the_harness_sees_a_broken_transaction():
    """The lost order shows as a missed deadline, or as another game if its first try ran in its place."""
    differences = Round("short", "imap", years=3, module="tests.faults.sabotaged", faults=()).play()
    assert differences and ("a turn was forfeited" in differences[0] or "times, not" in differences[0])
