"""What the words of an unread passage are about, by their classes."""

from collections.abc import Sequence
from itertools import pairwise

from pbem.reading.language.grammar import Setting
from pbem.reading.language.tokens import COMPANY, MONEY, NUMBER, WORD, Token
from pbem.reading.language.word_classes import classes_of

GAME = "company trade order_noun"
DOUBT = "takes_back condition timing hedge negation contrast elsewhen"
_TOPIC = frozenset({"small_talk", "banter", "job", "buy_word", "sell_word", "up_word", "down_word"})


class Wording:
    """Besides the classes of the word lists there are `company`, `number` and `player`."""

    def __init__(self, tokens: Sequence[Token], setting: Setting, known: Sequence[frozenset[str]] = ()) -> None:
        """`known` are the tokens' classes, where their whole sentence has told which language they are in."""
        pairs = zip(tokens, known or classes_of(tokens), strict=True)
        listed = [(token, _with_kind(token, each, setting)) for token, each in pairs]
        for (_, this), (token, following) in pairwise(listed):
            if following and following <= _TOPIC and not token.gap:  # "that recession" points at no order
                this.discard("pointer")
            if following & {"player", "banter", "job"} or (token.has_capital and not following):
                this.discard("apology")  # "sorry Bob" corrects nothing
        self.classes = set[str]().union(*(classes for _, classes in listed))
        self.topics = sum(t.kind == WORD and len(t.text) > 2 and classes <= _TOPIC for t, classes in listed)
        """How many words have a subject of their own."""
        if self.has("apology") and (
            self.has("company number") or not (self.has("small_talk aside") or self.topics > 2)
        ):
            self.classes.add("takes_back")

    def has(self, names: str) -> bool:
        """Whether any word is of any of these classes."""
        return not self.classes.isdisjoint(names.split())


def _with_kind(token: Token, classes: frozenset[str], setting: Setting) -> set[str]:
    if token.kind == WORD and (token.text in setting.names or (setting.is_name(token.text) and not classes)):
        return {"player"}
    return set(classes) or {COMPANY: {"company"}, NUMBER: {"number"}, MONEY: {"number"}}.get(token.kind, set())
