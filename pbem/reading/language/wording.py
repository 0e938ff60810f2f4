"""What the words of an unread passage are about, by their classes."""

from collections.abc import Sequence
from itertools import pairwise

from pbem.reading.language.grammar import Setting
from pbem.reading.language.tokens import COMPANY, MONEY, NUMBER, SIGN, WORD, Token
from pbem.reading.language.vocabulary import meanings
from pbem.reading.language.word_classes import classes_of

GAME = "company trade order_noun"
DOUBT = "takes_back condition timing hedge negation contrast elsewhen"
LIFE = "small_talk aside"
CHAT = f"{LIFE} banter"
_TOPIC = frozenset({"small_talk", "banter", "job", "buy_word", "sell_word", "up_word", "down_word"})


class Wording:
    """Besides the classes of the word lists there are `company`, `number`, `sign`, `player` and `object`."""

    def __init__(self, tokens: Sequence[Token], setting: Setting, known: Sequence[frozenset[str]] = ()) -> None:
        """`known` are the tokens' classes, where their whole sentence has told which language they are in."""
        listed = [
            (token, _with_kind(token, each, setting))
            for token, each in zip(tokens, known or classes_of(tokens), strict=True)
        ]
        for (_, this), (token, following) in pairwise(listed):
            if following and following <= _TOPIC and not token.gap:  # "that recession" points at no order
                this.discard("pointer")
            if token.kind == WORD and following <= _TOPIC | {"unit"} and len(token.text) > 3 and not token.gap:
                this.discard("number")  # "24 scones" is no count of shares
            if "pointer" in this and token.gap:
                this.add("object")  # as in "pull that, fat finger"
            if following & {"player", "banter", "job"} or (
                token.has_capital and not following
            ):  # "sorry Bob" corrects nothing
                this.discard("apology")
        if listed and "pointer" in listed[-1][1]:
            listed[-1][1].add("object")
        if len(listed) > 3:  # "I had a calf once" sets no time
            listed[-1][1].discard("timing")
        self.words = [token.text for token in tokens]
        self.classes = set[str]().union(*(classes for _, classes in listed))
        self.solid = [(token, classes) for token, classes in listed if "aside" not in classes]
        self.companies = {token.value for token, classes in listed if "company" in classes}
        self.topics = sum(t.kind == WORD and len(t.text) > 2 and classes <= _TOPIC for t, classes in self.solid)
        """How many words have a subject of their own."""
        named = [t.kind == WORD and t.has_capital and (c <= {"player"} or len(t.text) == 1) for t, c in listed]
        self.is_a_name = all(named) and any(len(token.text) > 1 for token in tokens)
        self.names_someone = any(
            is_named and len(t.text) > 2 for is_named, t in zip(named[1:], tokens[1:], strict=True)
        )
        if self.has("apology") and (self.has("company number") or not (self.has(LIFE) or self.topics > 2)):
            self.classes.add("takes_back")

    def has(self, names: str) -> bool:
        """Whether any word is of any of these classes."""
        return not self.classes.isdisjoint(names.split())

    def opens_with(self, names: str, within: int = 1) -> bool:
        return any(not classes.isdisjoint(names.split()) for _, classes in self.solid[:within])

    def ends_with(self, names: str, within: int = 1) -> bool:
        return any(not classes.isdisjoint(names.split()) for _, classes in self.solid[-within:])


def _with_kind(token: Token, classes: frozenset[str], setting: Setting) -> set[str]:
    if token.kind == WORD and (token.text in setting.names or (setting.is_name(token.text) and not classes)):
        return {"player"}
    if token.text in meanings("units") and len(token.text) > 3:
        return {"unit"}
    if token.kind == SIGN and token.text not in "&#@^":
        return {"sign"}
    return set(classes) or {COMPANY: {"company"}, NUMBER: {"number"}, MONEY: {"number"}}.get(token.kind, set())
