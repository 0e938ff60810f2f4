"""What a sentence that was not understood most likely meant. The result is only ever offered, never run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from pbem.reading.commands import Problem, Request, Unreadable
from pbem.reading.language.grammar import ITEM, LEAD, LONGEST, ORDERS, Clause, Matcher
from pbem.reading.language.reasons import Misread
from pbem.reading.language.requests import ANY_WORDS, MAY_BE_EMPTY, TALK
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.tokens import ADDRESS, COMPANY, MONEY, NUMBER, SIGN, WORD, Token
from pbem.reading.language.vocabulary import (
    CANONICAL,
    KEYWORDS,
    LANGUAGES,
    NUMBER_WORDS,
    ORDER_WORDS,
    meanings,
    one_slip_apart,
    phrases,
    verb_words,
)
from pbem.reading.language.word_classes import classes_of, is_known_word
from pbem.reading.language.zones import nearest_zone
from pbem.verbs import VERBS

_TRADES = ORDERS - {"PASS"}
_IN_THE_WAY = frozenset({"takes_back", "condition", "hedge", "negation", "elsewhen", "traded", "quantity", "others"})
_LONGEST_RESPELT = 25


@cache
def _hints() -> dict[str, str]:
    return {phrase: verb for language in LANGUAGES for phrase, verb in verb_words("hints", language).items()}


def _trade_verb(token: Token) -> str | None:
    verb = ORDER_WORDS.get(token.text) or _hints().get(token.text)
    return verb if verb in _TRADES else None


def _with_tokens(sentence: Sentence, tokens: Sequence[Token], doubt: Misread, detail: str = "") -> Sentence:
    matcher = sentence.matcher
    matcher = matcher if tokens is matcher.tokens else Matcher(matcher.source, tokens, matcher.setting)
    return replace(sentence, matcher=matcher, doubt=doubt, detail=detail)


def respelt(sentence: Sentence) -> Sentence | None:
    """The sentence with its slips put right, if that makes it whole."""
    if len(sentence.tokens) > _LONGEST_RESPELT:
        return None
    companies = sentence.matcher.setting.companies
    unread = {at for clause in sentence.unread for at in range(clause.start, clause.end)}
    slips = {at: near for at in sorted(unread) if (near := _near(sentence.tokens[at], companies, len(unread) == 1))}
    singly = [{at: option} for at, options in slips.items() for option in options]
    together = {at: options[0] for at, options in slips.items()}
    unknown = {at: option for at, option in together.items() if not is_known_word(sentence.tokens[at].text)}
    for changes in (*singly[:6], *(each for each in (unknown, together) if len(each) > 1)):
        tokens = [each for at, token in enumerate(sentence.tokens) for each in changes.get(at, [token])]
        first = min(changes)
        if changes[first][0].kind == COMPANY:
            mended = _with_tokens(sentence, tokens, Misread.NO_SUCH_COMPANY, _listed(companies))
        else:
            mended = _with_tokens(sentence, tokens, Misread.UNKNOWN_WORD, sentence.matcher.typed(first, first + 1))
        mended.cover(lambda clause: not clause.has("everyday") and not clause.has("weak"))
        if mended.is_whole and any(clause.role != ITEM or clause.get("count") for clause in mended.commands):
            return mended
    return None


def _listed(companies: Mapping[str, str]) -> str:
    return ", ".join(dict.fromkeys(companies.values()))


def _near(token: Token, companies: Mapping[str, str], is_alone: bool) -> list[list[Token]]:
    """What a word may be a slip for. Two words that ran together give two tokens."""
    text = token.text
    if token.kind != WORD or len(text) > 30:
        return []
    words = [meanings("slips")[text]] if text in meanings("slips") else []
    if not is_known_word(text) and text not in phrases("given_names"):
        words += [
            w
            for w in companies
            if len(text) > 2 and (one_slip_apart(text, w) or w.startswith(text) or text.startswith(w))
        ]
        # A word alone has no changed letter: "Bass" and "Aida" are people.
        words += [word for word in _near_keywords(text) if not is_alone or set(word) == set(text)]
        words += [
            f"{text[:cut]} {text[cut:]}" for cut in range(3, 9) if text[:cut] in ORDER_WORDS and text[cut:] in companies
        ]
    return [
        [
            token._replace(
                text=part,
                kind=COMPANY if part in companies else NUMBER if part in NUMBER_WORDS else WORD,
                value=companies.get(part, ""),
            )
            for part in word.split()
        ]
        for word in dict.fromkeys(words)
    ]


@cache
def _spellings() -> dict[str, list[str]]:
    """From a word, and from each way to drop one of its letters, to the word. A slip has one of these in common."""
    found: dict[str, list[str]] = {}
    trades = [word for word, verb in _hints().items() if verb in _TRADES]
    for word in dict.fromkeys((*ORDER_WORDS, *KEYWORDS, *NUMBER_WORDS, *sorted(phrases("core")), *trades)):
        for short in _shortenings(word) if len(word) > 2 and " " not in word else ():
            found.setdefault(short, []).append(word)
    return found


def _shortenings(word: str) -> list[str]:
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]


@lru_cache(maxsize=4096)
def _near_keywords(text: str) -> list[str]:
    near = dict.fromkeys(word for short in _shortenings(text) for word in _spellings().get(short, ()))
    return sorted((word for word in near if one_slip_apart(text, word)), key=lambda word: word not in ORDER_WORDS)


def looks_like_order(sentence: Sentence, clause: Clause) -> bool:
    """Whether a verb of trade stands before what it would act on, or opens the clause in capitals."""
    tokens = sentence.tokens[clause.start : clause.end]
    if tokens and tokens[0].text in ORDER_WORDS and _trade_verb(tokens[0]):
        is_shouted = sentence.matcher.typed(clause.start, clause.start + 1).isupper() and not sentence.typed.isupper()
        if is_shouted or len(tokens) == 1:
            return True
    passed = phrases("filler") | phrases("quantity") | phrases("pointer")
    for at, token in enumerate(tokens):
        if _trade_verb(token):
            after = next(
                (
                    t
                    for t in tokens[at + 1 : at + 6]
                    if (t.kind != SIGN or t.text[0].isdigit()) and (t.text not in passed or t.text in ORDER_WORDS)
                ),
                None,
            )
            if after and after.text in phrases("everyone") and after is not tokens[at + 1]:  # "bonne vente à tous"
                continue
            if after and (
                after.kind in (COMPANY, NUMBER, MONEY)
                or after.text[0].isdigit()
                or ORDER_WORDS.get(after.text) == "ALL"
            ):
                return True
    return False


def order_within(sentence: Sentence) -> Sentence | None:
    """The orders in a sentence, if its other words are unknown but none of them is a doubt, a number or a trade."""
    tokens = sentence.tokens
    if len(tokens) > LONGEST or not any(t.kind in (COMPANY, MONEY) or t.value or t.text in ORDER_WORDS for t in tokens):
        return None
    core = [
        token._replace(text=verb.lower(), gap="") if (verb := _trade_verb(token)) else token._replace(gap="")
        for token in tokens
        if token.kind != WORD or token.text in ORDER_WORDS or token.text in phrases("core") or _trade_verb(token)
    ]
    classes = dict(zip((token.start for token in tokens), classes_of(tokens), strict=True))
    for kept in (tokens, core):
        mended = _with_tokens(sentence, kept, Misread.EXTRA_WORDS)
        clauses = _found_within(mended.matcher, ORDERS | {ITEM, LEAD})
        used = {token.start for clause in clauses for token in kept[clause.start : clause.end]}
        named = {company for clause in clauses for company in clause.all("company")}
        rest = [token for token in tokens if token.start not in used]
        if any(
            not _IN_THE_WAY.isdisjoint(classes[token.start]) and token.text not in phrases("core") for token in rest
        ):
            continue
        first = min(used, default=0)
        if any(token.start < first and sentence.matcher.is_name(token) for token in rest[-2:]):  # "Bob will buy 2 oil"
            continue
        if any(
            t.kind == SIGN or (t.value and t.value not in named) or (t.kind == NUMBER and t.text not in phrases("one"))
            for t in rest
        ):
            continue
        solid = [
            c
            for c in clauses
            if c.role in ORDERS and not (c.role == "PASS" and c.end - c.start < 2) and not c.has("terse")
        ]
        if solid and not any(token.text in ORDER_WORDS and _trade_verb(token) for token in rest):
            last = max(at for at, clause in enumerate(clauses) if clause.is_command)
            mended.readings = [tuple(clauses[: last + 1])]
            return mended
    return None


def _found_within(matcher: Matcher, roles: frozenset[str]) -> list[Clause]:
    """From left to right, the longest clause at each place, whatever stands between them."""
    clauses: list[Clause] = []
    at = 0
    while at < len(matcher.tokens):
        found = [
            c for c in matcher.clauses_at(at) if c.role in roles and (c.role != LEAD or c.has("and") or c.has("else"))
        ]
        found = [c for c in found if c.role != ITEM or (c.get("company") and any(each.is_command for each in clauses))]
        longest = max(found, key=lambda clause: (clause.end, not clause.has("unsure")), default=None)
        clauses += [longest] if longest else []
        at = longest.end if longest else at + 1
    return clauses


def request_within(sentence: Sentence) -> Sentence | None:
    """The command that a sentence holds or hints at, for a mail that has no other."""
    tokens = sentence.tokens
    if len(tokens) > _LONGEST_RESPELT:
        return None
    mended = _with_tokens(sentence, tokens, Misread.NOT_SURE)
    found = _found_within(mended.matcher, frozenset(VERBS) - _TRADES - set(TALK))
    found = [c for c in found if c.end - c.start > 2 and not (c.has("weak") or c.has("everyday") or c.has("terse"))]
    words = [token.text for token in tokens]
    for at in range(len(words)):
        for end in range(at + 1, min(at + 4, len(words)) + 1):
            verb = _hints().get(" ".join(words[at:end]))
            if verb and verb not in _TRADES and (verb == "PASS" or VERBS[verb].argument.name in MAY_BE_EMPTY):
                found.append(Clause(verb, at, end))
    classes = classes_of(tokens)
    for clause in found:
        before = frozenset().union(*classes[max(0, clause.start - 3) : clause.start])
        is_free = before.isdisjoint({"negation", "condition"}) or clause.role in ("HELP", "STATUS")
        if is_free and "aside" not in classes[clause.start]:
            mended.readings = [(clause,)]
            return mended
    return None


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


def bad_order(sentence: Sentence, clause: Clause) -> Problem:
    """Why a clause that looks like an order is none."""
    tokens = sentence.tokens[clause.start : clause.end]
    verb, reason = _trade_verb(tokens[0]), Misread.EXTRA_WORDS
    if verb == "BID":
        reason = Misread.BAD_BID
    elif verb and not any(token.kind == COMPANY for token in tokens):
        return Unreadable(sentence.typed, Misread.NO_SUCH_COMPANY, _listed(sentence.matcher.setting.companies))
    elif verb and any(token.value == "0" for token in tokens):
        reason = Misread.ZERO
    elif verb and all(token.kind != WORD or token.text in ORDER_WORDS for token in tokens):
        reason = {"BUY": Misread.BAD_BUY, "SELL": Misread.BAD_SELL}.get(verb, Misread.BAD_CARD)
    return Unreadable(sentence.typed, reason)
