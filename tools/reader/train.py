"""`python -m tools.reader.train` learns `weights.txt` afresh from the files in `replies/`."""

import gc
import hashlib
from collections import Counter
from pathlib import Path
from random import Random

from pbem.reading.language import guesses
from tools.reader.fitting import fit
from tools.reader.lessons import Lesson, kind_of_label, lessons_of, with_waiting_orders
from tools.reader.replies import FOLDER, Reply, replies_in

WEIGHTS = Path(guesses.__file__).with_name("weights.txt")
_RESTRAINT = 1.5
_WEIGHTS = dict.fromkeys(("amendments", "board", "groups", "other", "picks", "questions", "topics"), 2)
"""These files are small for all that they teach."""
_ONLY_BEARING = "stories"
"""Its orders are quoted, or stand beside advertisements. To learn guesses from it would make them timid."""
_LEAST_EXAMPLES = 10


def all_replies() -> list[Reply]:
    return [reply for path in sorted(FOLDER.glob("*.txt")) for reply in replies_in(path)]


def fingerprint(replies: list[Reply]) -> str:
    """Of the features of every 40th reply. It stands in the weights' first line, and a test compares the two."""
    lessons = (lesson for reply in replies[::40] for lesson in lessons_of(reply, ["ORDERS"]))
    features = sorted({(it.kind, name) for lesson in lessons for it in lesson.options for name in it.features})
    return hashlib.sha256(repr(features).encode()).hexdigest()[:16]


def main() -> None:
    gc.disable()  # millions of small sets, and no cycles
    replies, random = all_replies(), Random(1)
    kinds = sorted(kind for kind, count in Counter(map(kind_of_label, replies)).items() if count >= _LEAST_EXAMPLES)
    kinds.remove("RULES ANY")
    turns = [reply.waiting for reply in replies if reply.waiting]
    questions: dict[str, list[Lesson]] = {}
    for path in sorted(FOLDER.glob("*.txt")):
        weight = _WEIGHTS.get(path.stem, 1)
        for reply in replies_in(path):
            for lesson in lessons_of(with_waiting_orders(reply, turns, random), kinds):
                if path.stem != _ONLY_BEARING or lesson.question == "bearing":
                    questions.setdefault(lesson.question, []).append(lesson._replace(weight=weight * lesson.weight))
    lines = [f"# fingerprint {fingerprint(replies)}"]
    for question, lessons in sorted(questions.items()):
        for kind, weights in fit(lessons, _RESTRAINT).items():
            lines += [f"# {kind}", *(f"{weight:g} {feature}" for feature, weight in weights.items() if weight)]
        print(f"{question}: {len(lessons)} lessons; {len(lines)} weights so far", flush=True)
    WEIGHTS.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
