"""Doubts that are certain. Whatever the weights say, each of these makes its mail a question."""

from collections.abc import Callable

from pbem.reading.language.estimates.passages import Passage
from pbem.reading.language.grammar import ORDERS, TAIL, TRADES
from pbem.reading.language.tokens import SIGN
from pbem.reading.language.vocabulary import ORDER_WORDS

_SHORT = 3


def _takes_back(p: Passage) -> bool:
    """As in "scratch that" and "no", set apart below an order."""
    is_apart = bool(p.words[0].gap and p.ending) and p.position.is_after and len(p.words) <= _SHORT
    refuses = p.has("negation") and not p.topics and len(p.words[0].form) > 1 and not p.may_word_a_limit
    return is_apart and (p.has("takes_back") or refuses)


def _sets_a_condition(p: Passage) -> bool:
    """As in "if Bob sells"."""
    is_about_the_order = p.position.is_after and p.has("pointer") and len(p.words) <= _SHORT + 1
    is_about_play = is_about_the_order or p.has("#name company") or (p.has("others") and p.has("trade traded"))
    return "condition" in p.words[0].classes and is_about_play and not p.may_word_a_limit


def _gives_a_bare_value(p: Passage) -> bool:
    """As in "Oil", or "3", under an order."""
    is_bare = all(word.company or (word.number or 0) > 0 for word in p.words) and len(p.words) < _SHORT
    return p.position.is_after and is_bare and not p.position.is_signed


def _blurs_the_order(p: Passage) -> bool:
    """As in "buy 2 or 3 steel", "sell half my oil" and "buy -2 steel", where an estimate took only a part."""
    if not (p.runs_into and p.runs_into.has("estimated")):
        return False
    near = p.words[-_SHORT:]
    is_odd_number = any(word.token.kind == SIGN and word.token.text[0] in "0123456789-~" for word in near)
    is_vague = any(word.classes & {"#few", "part"} for word in near) and p.runs_into.role in (*TRADES, TAIL)
    return is_odd_number or is_vague


def _denies_the_order(p: Passage) -> bool:
    """As in "don't buy 2 steel" and "I might sell 1 oil"."""
    near = p.words[-1:] if p.words[-1].gap else p.words[-2:]
    is_before = p.runs_into is not None and p.runs_into.role in ORDERS - {"PASS"}
    is_thin = p.sentence.has("unspoken") and p.has("takes_back")  # "stop buying my steel"
    return is_before and (is_thin or any(word.classes & {"negation", "hedge"} for word in near))


def _gives_it_to_another(p: Passage) -> bool:
    """As in "Bob will take 2 oil"."""
    is_subject = p.words[0].form == "#name" and len(p.words) <= _SHORT and not any(word.gap for word in p.words[1:])
    return is_subject and not p.has("personal") and p.runs_into is not None and p.runs_into.role in TRADES


def _starts_another_order(p: Passage) -> bool:
    """As in "sell everything" and "and raise"."""
    verbs = {ORDER_WORDS.get(word.token.text) for word in p.words[:2] if "aside" not in word.classes}
    is_bare = not (p.topics or p.has("#name others") or p.may_word_a_limit)
    return p.position.is_after and is_bare and bool((verbs & ORDERS) - p.position.verbs - {"PASS"})


def _limits_the_other_trade(p: Passage) -> bool:
    """As in "at the very most" beside what was taken for a sale."""
    trades = {each.role for each in p.sentence.commands}.intersection(TRADES)
    is_reversed = (trades == {"SELL"} and p.has("top")) or (trades == {"BUY"} and p.has("bottom"))
    return p.may_word_a_limit and is_reversed


def _puts_the_order_off(p: Passage) -> bool:
    """As in "buy 2 steel upon my signal", where the words run on from the order."""
    follows = any(each.end == p.clause.start and each.role in ORDERS - {"PASS"} for each in p.sentence.clauses)
    runs_on = follows and not p.words[0].gap and len(p.words) > 1 and not (p.may_word_a_limit or p.runs_into)
    return runs_on and bool(p.classes[0] & {"condition", "timing"})


def _names_other_shares(p: Passage) -> bool:
    """As in "and two of the rail ones": half an order."""
    counted = (p.words[at : at + _SHORT + 1] for at, word in enumerate(p.words) if "#few" in word.classes)
    named = {word.company for run in counted for word in run} - {""}
    may_be_news = bool(p.position.companies) and p.has("traded past #name others remark")
    return bool(named - p.position.companies) and not may_be_news


def _names_an_amount(p: Passage) -> bool:
    """In an order's own sentence, it may be a limit or another offer."""
    verbs = {each.role for each in p.sentence.commands}
    is_offer = "BID" in verbs and p.position.is_after and p.has("#hundreds #price #thousands") and p.topics < 2
    return is_offer or (p.has("#price") and not verbs.isdisjoint(TRADES))


def _asks_about_the_order(p: Passage) -> bool:
    """As in "is that a good idea?"."""
    return p.position.is_after and p.has("?") and p.has("pointer") and p.topics < 2 and p.has("asks")


def _hedges_the_order(p: Passage) -> bool:
    """As in "maybe I will put 300 in the auction", where the hedge opens the order's own phrase."""
    opening = next((word for word in reversed(p.words) if word.gap), None)
    return bool(opening and "hedge" in opening.classes and p.runs_into and p.runs_into.role in (*ORDERS, TAIL))


def _qualifies_an_answer(p: Passage) -> bool:
    """As in "that's not what I meant", "probably yes" and "I may pass"."""
    verbs = {each.role for each in p.sentence.commands}
    return ("YES" in verbs and p.has("negation hedge condition")) or ("PASS" in verbs and p.has("hedge condition"))


def _is_unknown(p: Passage) -> bool:
    """A few words under the orders, in no list and not written as a name is."""
    is_below = p.position.is_after and not (p.sentence.commands or p.position.is_signed)
    return is_below and len(p.words) <= _SHORT and all(word.classes == {"#other"} for word in p.words)


def has_reserves(p: Passage) -> bool:
    """In place of the weights, beside a command such as `NEW`."""
    is_doubt = p.has("hedge negation elsewhen timing") and not p.has("small_talk aside banter ?")
    is_order = p.has("company") and p.has("#few trade")
    return is_doubt or is_order or p.has("takes_back condition") or (p.has("contrast") and p.position.is_after)


Guards = tuple[Callable[[Passage], bool], ...]
WITHOUT_A_FIX: Guards = (
    _takes_back,
    _sets_a_condition,
    _gives_a_bare_value,
    _blurs_the_order,
    _denies_the_order,
    _gives_it_to_another,
    _starts_another_order,
    _limits_the_other_trade,
)
WITH_A_FIX: Guards = (
    _puts_the_order_off,
    _names_other_shares,
    _names_an_amount,
    _asks_about_the_order,
    _hedges_the_order,
    _qualifies_an_answer,
    _is_unknown,
)
