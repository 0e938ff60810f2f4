"""Knows a command that went wrong, and names its fault."""

from pbem.reading.commands import Problem, Request, Unreadable
from pbem.reading.language.grammar import ORDERS, UNREAD, Clause
from pbem.reading.language.reasons import Misread
from pbem.reading.language.requests import ANY_WORDS, MAY_BE_EMPTY
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.slips import listed
from pbem.reading.language.tokens import ADDRESS, COMPANY, NUMBER, SIGN, WORD, Token
from pbem.reading.language.vocabulary import CANONICAL, ORDER_WORDS, phrases
from pbem.reading.language.word_classes import trade_verb
from pbem.reading.language.zones import nearest_zone


def looks_like_order(sentence: Sentence, clause: Clause) -> bool:
    """Whether a verb of trade stands before what it would act on, or opens the clause in capitals."""
    tokens = sentence.tokens[clause.start : clause.end]
    if tokens and tokens[0].text in ORDER_WORDS and trade_verb(tokens[0].text):
        is_shouted = sentence.matcher.typed(clause.start, clause.start + 1).isupper() and not sentence.typed.isupper()
        if is_shouted or len(tokens) == 1:
            return True
    classes = sentence.classes[clause.start : clause.end]
    for at in (at for at, token in enumerate(tokens) if trade_verb(token.text) and "aside" not in classes[at]):
        if sentence.commands and any(map(sentence.matcher.is_name, tokens[max(0, at - 2) : at])):
            continue  # what another player does is left to `bearing`
        after = next((token for token in tokens[at + 1 : at + 6] if not _is_passed_over(token)), None)
        is_all = at + 1 < len(tokens) and ORDER_WORDS.get(tokens[at + 1].text) == "ALL"
        if is_all or (after and (after.kind in (COMPANY, NUMBER) or after.text[0].isdigit())):
            # "Who keeps lowering my oil?" is about somebody else.
            return at == 0 or not any("others" in each for each in classes[:1]) or "?" not in sentence.ending
    return False


def _is_passed_over(token: Token) -> bool:
    if token.kind == SIGN:
        return not token.text[0].isdigit()
    return any(token.text in phrases(key) for key in ("filler", "quantity", "pointer"))


def bad_argument(sentence: Sentence) -> Problem | None:
    """A keyword that is surely meant as one, before words that do not suit it."""
    first = next((clause for clause in sentence.clauses if clause in sentence.unread or clause.is_command), None)
    keyword = sentence.matcher.keyword_at(first.start) if first else None
    if first is None or keyword is None or keyword[0].name in ORDERS:
        return None
    verb, language, end = keyword
    rest, kind = sentence.tokens[end:], verb.argument.name
    words = {token.text for token in rest}
    is_shouted = sentence.matcher.typed(first.start, end).isupper() and not (sentence.typed.isupper() and len(rest) > 3)
    if kind in MAY_BE_EMPTY:
        is_attempt = is_shouted and not first.is_command and not sentence.typed.isupper() and verb.name != "YES"
        return Unreadable(sentence.typed, Misread.EXTRA_WORDS) if is_attempt else None
    if not is_shouted:
        if (language != CANONICAL and sentence.matcher.setting.speaks(language) is False) or not rest:
            return None
        has_address = any(token.kind == ADDRESS or token.text == "@" for token in rest)
        is_short = len(rest) <= (3 if kind == "ZONE" else 1) or (len(rest) <= 5 and any(token.value for token in rest))
        is_attempt = (
            has_address if kind in ANY_WORDS or "ADDRESS" in kind else is_short and words.isdisjoint(phrases("copula"))
        )
        if not is_attempt or sentence.place != "body" or first.is_command:
            return None
    zone = nearest_zone(sentence.matcher.typed(end, len(sentence.tokens))) if kind == "ZONE" and rest else None
    return Unreadable(sentence.typed, Misread.BAD_ARGUMENT, verb.name, (Request(verb.name, (zone,)),) if zone else None)


def garbled_order(sentence: Sentence) -> Problem | None:
    """A sentence in the words of the short forms alone that is no order, such as "buy all steel" or "bid -100"."""
    clause = Clause(UNREAD, 0, len(sentence.tokens))
    words = [token.text for token in sentence.tokens if token.kind == WORD]
    is_short_form = all(word in ORDER_WORDS for word in words) and len(words) < len(sentence.tokens)
    is_whole = len(sentence.clauses) == 1 and not any(token.gap for token in sentence.tokens[1:2])
    return bad_order(sentence, clause) if is_short_form and is_whole and looks_like_order(sentence, clause) else None


def bad_order(sentence: Sentence, clause: Clause) -> Problem:
    """Why a clause that looks like an order is none."""
    tokens = sentence.tokens[clause.start : clause.end]
    verb, reason = trade_verb(tokens[0].text), Misread.EXTRA_WORDS
    if verb == "BID":
        reason = Misread.BAD_BID
    elif verb and not any(token.kind == COMPANY for token in tokens):
        return Unreadable(sentence.typed, Misread.NO_SUCH_COMPANY, listed(sentence.matcher.setting.companies))
    elif verb and any(token.value == "0" for token in tokens):
        reason = Misread.ZERO
    elif verb and all(token.kind != WORD or token.text in ORDER_WORDS for token in tokens):
        reason = {"BUY": Misread.BAD_BUY, "SELL": Misread.BAD_SELL}.get(verb, Misread.BAD_CARD)
    return Unreadable(sentence.typed, reason)
