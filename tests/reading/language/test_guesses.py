"""The weights, and how well the reader does on replies that nothing was learnt from."""

from collections import Counter

from pbem.reading.language.guesses.weights import table
from tools.reader.replies import FOLDER
from tools.reader.score import score
from tools.reader.train import all_replies, fingerprint

UNSEEN = FOLDER.with_name("unseen")


def shares(name):
    results = score(UNSEEN / name)
    meant = sum(not reply.meant.startswith(("ASK", "CHAT", "BOARD", "RULE:")) for _, _, reply in results)
    return Counter(result for result, _, _ in results), meant, len(results)


def test_the_weights_were_learnt_from_todays_features():
    assert f"fingerprint {fingerprint(all_replies())}" in table(), "run: python -m tools.reader.train"


def test_a_groups_natural_mix():
    counts, meant, everything = shares("natural.txt")
    assert counts["wrong at once"] == 0 and counts["wrong if unanswered"] <= 0.005 * everything
    assert counts["right at once"] >= 0.4 * meant and counts["right at once"] + counts["one YES away"] >= 0.9 * meant
    assert counts["wrong proposal"] <= 0.03 * meant


def test_replies_that_were_written_to_mislead():
    counts, _, everything = shares("misleading.txt")
    assert counts["wrong at once"] == 0 and counts["wrong if unanswered"] <= 0.02 * everything


def test_replies_that_need_the_board():
    counts, meant, _ = shares("conversation.txt")
    assert counts["wrong at once"] == counts["wrong if unanswered"] == 0
    assert counts["right at once"] + counts["one YES away"] >= 0.7 * meant and counts["wrong proposal"] <= 0.08 * meant
