"""`python -m tests.reading.language.training` learns the reader's weights anew from the labelled replies."""

from collections import defaultdict
from pathlib import Path

from pbem.reading.language.estimates import weights
from pbem.reading.language.vocabulary import LANGUAGES
from tests.reading.language.support import training_replies
from tests.reading.language.training.examples import Reply
from tests.reading.language.training.fitting import fit
from tests.reports.letters import paragraphs, wrappings

FOLDS = 3
RESTRAINT, RESTRAINT_OF_BEARING = 0.5, 4.0
ONE_VOICE = 30
"""Replies stand in runs by one writer, and a run stays in one fold."""


def train(rows):
    """`bears` must learn from the mistakes of the other questions, so it sees each reply as read by weights that lack it."""
    replies = [(at // ONE_VOICE % FOLDS, Reply(*row)) for at, row in enumerate(rows)]
    examples, folds = defaultdict(list), defaultdict(list)
    for fold, reply in replies:
        for question, *example in reply.for_finding():
            examples[question].append(example)
            folds[question].append(fold)
    fitted = {
        question: fit(
            each, RESTRAINT, [[fold != left_out for fold in folds[question]] for left_out in range(FOLDS + 1)]
        )
        for question, each in sorted(examples.items())
    }
    weighed = []
    for left_out in range(FOLDS):
        weights.table().update({question: each[left_out] for question, each in fitted.items()})
        weighed += [example for fold, reply in replies if fold == left_out for _, *example in reply.for_weighing()]
    weights.table.cache_clear()
    (bears,) = fit(weighed, RESTRAINT_OF_BEARING, [[True] * len(weighed)])
    return {question: each[FOLDS] for question, each in fitted.items()} | {"bears": bears}


def own_words():
    """A mail program may quote our mail without marking it, so our own sentences must mean nothing."""
    wrapped = (lines for language in LANGUAGES for each in paragraphs(language) for lines in wrappings(each))
    return [("\\n".join(lines), "CHAT") for lines in wrapped if lines]


def write(learnt):
    lines = []
    for question, features in learnt.items():
        lines += [f"# {question}", *(f"{weight:g} {feature}" for feature, weight in features.items())]
    Path(weights.__file__).with_suffix(".txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write(train([*training_replies(), *own_words()]))
