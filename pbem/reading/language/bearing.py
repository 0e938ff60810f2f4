"""Whether unread words may bear on the commands beside them. They do, unless they show that they are about else."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from pbem.reading.language.grammar import Clause, Setting
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.tokens import ADDRESS, COMPANY, MONEY, NUMBER, SIGN, WORD, Token, tidy, tokenize
from pbem.reading.language.vocabulary import phrases
from pbem.reading.language.word_classes import classes_of, is_known_word


class Bearing(Enum):
    SIGNATURE = auto()  # a courtesy
    NONE = auto()
    UNKNOWN = auto()  # the commands likely stand, but the sender is asked
    LIKELY = auto()


@dataclass(frozen=True, slots=True)
class Position:
    """Where unread words stand among the commands."""

    is_after: bool
    """Whether a command stands somewhere above them."""
    is_just_before: bool
    is_signed: bool
    """Whether a name or a sign-off stands between them and the last command."""
    has_orders: bool
    """If not, the commands are such as `YES` or a setting."""
    companies: frozenset[str]
    """Those in the orders."""


class _Words:
    """The unread words, by class. Besides the lists' classes there are `company`, `number`, `sign` and `player`."""

    def __init__(self, tokens: Sequence[Token], setting: Setting) -> None:
        listed = list(zip(tokens, classes_of(tokens), strict=True))
        self.classes = set[str]().union(*(classes for _, classes in listed))
        self.solid = [(token, classes) for token, classes in listed if "aside" not in classes]
        self.topics = 0
        """How many words have a subject of their own."""
        for token, classes in self.solid:
            if token.kind == COMPANY and not classes:
                self.classes.add("company")
            elif token.kind in (NUMBER, MONEY) and not classes:
                self.classes.add("number")
            elif token.kind == SIGN and token.text not in "&#@":
                self.classes.add("sign")
            elif token.text in setting.names or (token.text in phrases("given_names") and not classes):
                self.classes.add("player")
            elif token.kind == WORD and len(token.text) > 2 and classes <= {"small_talk", "banter", "job"}:
                self.topics += 1

    def has(self, names: str) -> bool:
        return not self.classes.isdisjoint(names.split())

    def last_is(self, name: str) -> bool:
        return bool(self.solid) and name in self.solid[-1][1]


_GAME = "company trade order_noun"
_DOUBT = "takes_back condition hedge negation contrast elsewhen"
_LIFE = "small_talk aside"
_CHAT = f"{_LIFE} banter"


def may_correct(text: str, setting: Setting) -> bool:
    """For text that is otherwise left out: in a marked signature, or after "Sent from my phone"."""
    tokens = tokenize(tidy(text[:2000]), setting.companies)[0]
    words = _Words(tokens, setting)
    is_postscript = bool(tokens) and "".join(token.text for token in tokens[:2]).startswith(
        tuple(phrases("postscript"))
    )
    is_postscript = is_postscript and len(tokens[0].text) <= 3
    is_bare = not words.topics and words.has("company negation") and not words.has("trade") and len(tokens) <= 4
    return (
        is_postscript or is_bare or words.has("takes_back") or (words.has("condition") and words.has("player company"))
    )


def is_letterhead(sentence: Sentence) -> bool:
    """Whether a line under a sign-off opens with a name and holds no doubt, as in "Acme Metals: we buy steel"."""
    opening, setting = sentence.tokens[:2], sentence.matcher.setting
    is_name = len(opening) == 2 and all(t.kind == WORD and sentence.matcher.source[t.start].isupper() for t in opening)
    if sentence.place != "closing" or not is_name or all(is_known_word(token.text) for token in opening):
        return False
    words = _Words(sentence.tokens, setting)
    is_order = words.has("company") and words.has("number quantity")
    return not (is_order or words.has(f"{_DOUBT} personal pointer") or "?" in sentence.punctuation)


def bearing(sentence: Sentence, clause: Clause, position: Position) -> Bearing:
    tokens = sentence.tokens[clause.start : clause.end]
    words = _Words(tokens, sentence.matcher.setting)
    if not words.solid:
        return Bearing.NONE
    after = sentence.tokens[clause.end].gap if clause.end < len(sentence.tokens) else sentence.ending
    leads_on = ":" in after or (words.last_is("dangling") and not set(after) & set(".!?"))
    if (
        not sentence.commands
        and "?" not in after
        and not (position.is_just_before and leads_on)
        and (found := _as_signature(sentence, words, position))
    ):
        return found
    if is_letterhead(sentence):
        return Bearing.SIGNATURE if words.has("job") and not words.has(_GAME) else Bearing.NONE
    if "?" in after or ("asks" in words.solid[0][1] and not set(after) & set(".!")):
        words.classes.add("question")
    if not position.has_orders:
        return _beside_requests(words, position)
    if position.is_just_before and leads_on and not words.has("takes_back"):
        is_plain = words.has("announces") or (words.has(_CHAT) and ":" in after)
        if not is_plain or words.has(f"{_DOUBT} traded others player question number"):
            return Bearing.LIKELY if words.has("condition negation elsewhen traded") else Bearing.UNKNOWN
        return Bearing.UNKNOWN if words.has("company") or position.is_after else Bearing.NONE
    is_about_life = words.has(_LIFE) and not words.has(f"{_GAME} pointer player others")
    opens_with_condition = any("condition" in classes for _, classes in words.solid[:3])
    if words.has("takes_back") or (words.has("condition") and (opens_with_condition or not is_about_life)):
        is_aside = is_about_life or (words.has("takes_back") and not position.is_after)
        return Bearing.UNKNOWN if is_aside or (words.topics > 2 and not words.has(_GAME)) else Bearing.LIKELY
    weigh = _after_orders if position.is_after else _before_orders
    return Bearing.NONE if weigh(words, position) else Bearing.LIKELY if _is_half_an_order(words) else Bearing.UNKNOWN


def _as_signature(sentence: Sentence, words: _Words, position: Position) -> Bearing | None:
    """Lines such as an unknown name, a job or a phone number. Only a job or a way to be reached is sure."""
    if words.has("takes_back condition hedge negation contrast trade pointer"):
        return None
    tokens, source = sentence.tokens, sentence.matcher.source
    letters = [token for token in tokens if token.kind in (WORD, COMPANY)]
    small = [token for token in letters if not source[token.start].isupper() and token.text not in phrases("filler")]
    digits = sum(character.isdigit() for character in source)
    is_contact = any(token.kind == ADDRESS for token in tokens) or (
        digits >= 7 and (position.is_signed or bool(letters))
    )
    if (is_contact or words.has("job")) and len(small) <= 2 and not words.has("company order_noun personal"):
        is_sure = is_contact or (len(letters) > 1 and not small)
        return Bearing.SIGNATURE if position.is_signed and is_sure else Bearing.NONE
    unknown = [token for token in letters if token.kind == WORD and not is_known_word(token.text)]
    letters = [token for token in letters if token.text not in phrases("and")]
    small = [token for token in small if token in letters]
    if (
        small
        or not unknown
        or (words.has("company number") and not ((position.is_signed and len(unknown) > 1) or words.has("job")))
    ):
        return None
    return Bearing.NONE if position.is_signed or len(unknown) == len(letters) else None


def _beside_requests(words: _Words, position: Position) -> Bearing:
    if words.has("takes_back condition") or words.last_is("negation"):
        return Bearing.LIKELY if position.is_after else Bearing.UNKNOWN
    is_reserved = words.has("hedge negation elsewhen question") and not (words.has(_CHAT) and words.topics > 1)
    is_order = words.has("company") and words.has("number trade")
    return Bearing.UNKNOWN if is_reserved or is_order or (words.has("contrast") and position.is_after) else Bearing.NONE


def _is_half_an_order(words: _Words) -> bool:
    is_fragment = words.topics < 2 and not words.has(f"remark {_CHAT}")
    return (is_fragment and words.has("company number negation")) or (
        words.has("trade") and words.has("company number quantity")
    )


def _before_orders(words: _Words, position: Position) -> bool:
    """Whether they are harmless. Above the orders people give their news and their reasons."""
    if words.has("sign") or (
        words.has("trade") and words.has("company number quantity pointer") and not words.has("others player")
    ):
        return False
    if words.has("hedge question") and (words.has("trade order_noun pointer") or not words.has(_CHAT)):
        return False
    if words.has("negation elsewhen traded") and words.has("order_noun trade") and not words.has("others player"):
        return False
    if words.has("negation elsewhen") and words.has("pointer") and not words.has(f"remark {_CHAT}"):
        return False
    if words.has("company"):
        return words.has(f"remark traded {_CHAT}") and not (
            words.has("number quantity") and not words.has("remark traded")
        )
    if words.has("number"):
        return words.has(f"remark {_CHAT}") or (words.topics > 2 and not words.has("order_noun"))
    return words.has(f"remark announces {_CHAT}") or words.topics > words.has("negation elsewhen")


def _after_orders(words: _Words, position: Position) -> bool:
    """Whether they are harmless. Below the orders people change their minds, so more is asked of these words."""
    if (
        words.has("sign")
        or words.last_is("negation")
        or (words.last_is("dangling") and words.topics < 2 and not words.has(_CHAT))
    ):
        return False
    is_chat = words.has(_CHAT)
    if words.has(f"{_DOUBT} question") and (words.has(f"{_GAME} pointer number quantity") or not words.has(_LIFE)):
        return False
    if words.has("trade order_noun") and (not words.has("others player") or words.has("company number pointer")):
        return False
    if words.has("company"):
        named = {token.value for token, _ in words.solid if token.kind == COMPANY}
        is_opinion = words.has(f"remark {_CHAT}") and not words.has("number quantity")
        return is_opinion and (
            named <= position.companies or (is_chat and words.topics > 1) or words.has("others player")
        )
    if words.has("number quantity pointer"):
        return is_chat and (words.topics > 1 or not words.has("number quantity"))
    return is_chat or words.topics > 1 or (words.topics > 0 and words.has("remark player others"))
