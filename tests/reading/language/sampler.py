"""Writes sentences from a pattern, at random."""

from pbem.reading.language.patterns import Choice, Exact, Mark, Repeat, Series, Slot
from pbem.verbs import VERBS

_ARGUMENTS = {"TEXT": "splendid weather", "PLAYER_AND_TEXT": "Bob splendid weather", "GAME": "friday", "NAME": "Maggie"}
_ARGUMENTS |= {"OPTIONAL_GAME": "friday", "OPTIONAL_PLAYER": "Bob", "OPTIONAL_CHOICE": "OFF", "BID_OR_OFF": "OFF"}


def sample(node, random):
    """The words, and what a match of them must note."""
    if isinstance(node, Exact):
        return [node.word], []
    if isinstance(node, Mark):
        return [], list(node.found)
    if isinstance(node, Choice):
        return sample(random.choice(node.options), random)
    if isinstance(node, Slot):
        return _filled(node, random)
    assert isinstance(node, Series | Repeat)
    parts = [
        sample(part, random) for part in (node.parts if isinstance(node, Series) else [node.part] * random.randrange(3))
    ]
    return [word for words, _ in parts for word in words], [note for _, notes in parts for note in notes]


def _filled(slot, random):
    if slot.name == "argument":
        verb = VERBS[slot.verb]
        return [_ARGUMENTS.get(verb.argument.name, verb.examples[0])], []
    if slot.name in ("name", "any_name"):
        return ["Harold"], []
    value = random.choice({"company": ["STEEL", "OIL"], "amount": ["1400"]}.get(slot.name, ["2", "3"]))
    return [value], [("argument" if slot.name == "number" else slot.name, value)]
