"""Names what is wrong with a command that was mistyped, or that no game would take."""

import re
from dataclasses import replace

from pbem.engine.legality import Illegal, against_rules
from pbem.engine.orders import Bid
from pbem.engine.rules import Rules
from pbem.reading.commands import Ambiguous, Entry, NotAllowed, Problem, Proposal, Request, Said, Unreadable
from pbem.reading.language.arguments import read_argument
from pbem.reading.language.matching import ORDERS
from pbem.reading.language.reasons import Misread
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.tokens import COMPANY, NUMBER, WORD
from pbem.reading.language.vocabulary import KEYWORDS, is_known_word
from pbem.reading.language.zones import nearest_zone
from pbem.verbs import VERBS, Argument

_BAD_ORDER = {"BID": Misread.BAD_BID, "BUY": Misread.BAD_BUY, "SELL": Misread.BAD_SELL}
_BAD_ORDER |= dict.fromkeys(("RAISE", "LOWER"), Misread.BAD_CARD)
_LONGEST_SHORT_FORM = 6
_SUM = re.compile(r"[0-9][-+.][0-9]{1,2}\b| -[0-9]|[0-9]{10}|^\S+ [0-9]+ (?:or|ou) [0-9]")


def is_beyond_guessing(sentence: Sentence) -> bool:
    """Whether its mistake is better named than guessed at: a request's argument, or a sum or a range in an order."""
    return KEYWORDS.get(sentence.tokens[0].text) not in ORDERS or bool(_SUM.search(sentence.text))


def mistake_in(sentence: Sentence, rules: Rules) -> Problem | None:
    """For an unmatched sentence that was meant as a short form. None if it is only prose that opens with a keyword."""
    tokens = sentence.tokens
    verb = VERBS.get(KEYWORDS.get(tokens[0].text, "")) if tokens else None
    if verb is None or "?" in sentence.ending:
        return None
    is_shouted = sentence.text[tokens[0].start : tokens[0].end].isupper()
    if verb.name in ORDERS:
        has_value = any(token.value for token in tokens) or _SUM.search(sentence.text)
        has_figure = len(tokens) == 1 or has_value or is_shouted
        if verb.name not in _BAD_ORDER or len(tokens) > _LONGEST_SHORT_FORM or not has_figure:
            return None
        strange = [it for it in tokens[1:] if it.kind == WORD and not is_known_word(it.text)]
        if strange and verb.name != "BID" and all(token.kind != COMPANY for token in tokens):
            return Unreadable(sentence.text, Misread.NO_SUCH_COMPANY, ", ".join(rules.companies))
        return Unreadable(sentence.text, _BAD_ORDER[verb.name])
    rest = sentence.text[tokens[0].end :].strip(" :=.!")
    if len(readings := read_argument(verb, rest)) > 1:
        return Ambiguous(sentence.text, Misread.CHOOSE, choices=tuple(Request(verb.name, each) for each in readings))
    if verb.argument is Argument.ZONE and (zone := nearest_zone(rest)):
        return Proposal(sentence.text, Misread.GUESSED, fix=(Request(verb.name, (zone,)),))
    has_address = "@" in rest and "GAME" not in verb.argument.name
    is_short_form = (is_shouted and not sentence.text.isupper()) or has_address or not rest
    is_short = len(tokens) <= 4 and (is_shouted or any(token.kind == NUMBER and token.value for token in tokens))
    has_argument = verb.argument is not Argument.NONE and not readings
    is_mistake = has_argument and (is_short_form or is_short)
    return Unreadable(sentence.text, Misread.BAD_ARGUMENT, verb.name) if is_mistake else None


def checked(entries: list[Entry], rules: Rules) -> list[Entry]:
    """With a problem in the place of each order that no step of the game would take."""
    orders = {
        at: entry.command
        for at, entry in enumerate(entries)
        if isinstance(entry, Said) and not isinstance(entry.command, Request)
    }
    result, places = list(entries), list(orders)
    for objection in against_rules(list(orders.values()), rules):
        at = places[objection.index]
        detail = ", ".join(rules.companies) if objection.reason == Illegal.NO_SUCH_COMPANY else objection.amount
        order, problem = orders[at], NotAllowed(entries[at].line, objection.reason, detail)
        if isinstance(order, Bid) and objection.reason == Illegal.BID_TOO_LOW:
            problem = replace(problem, fix=(Bid(tuple(max(amount, objection.amount) for amount in order.amounts)),))
        result[at] = problem
    return result
