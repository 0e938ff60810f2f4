"""Puts spelling slips right. The result is only ever offered, never run."""

from collections.abc import Mapping
from functools import cache, lru_cache

from pbem.reading.language.grammar import HEADING, ITEM, ORDERS
from pbem.reading.language.reasons import Misread
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.tokens import COMPANY, NUMBER, WORD, Token
from pbem.reading.language.vocabulary import KEYWORDS, NUMBER_WORDS, ORDER_WORDS, meanings, one_slip_apart, phrases
from pbem.reading.language.word_classes import hints, is_known_word, trade_verb

_LONGEST_RESPELT, _LONGEST_PROSE = 25, 10


def respelt(sentence: Sentence) -> Sentence | None:
    """The sentence with its slips put right, if that makes it whole."""
    is_prose = all(token.kind == WORD and token.text not in ORDER_WORDS for token in sentence.tokens)
    if len(sentence.tokens) > (_LONGEST_PROSE if is_prose else _LONGEST_RESPELT):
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
            mended = sentence.with_tokens(tokens, Misread.NO_SUCH_COMPANY, listed(companies))
        else:
            mended = sentence.with_tokens(tokens, Misread.UNKNOWN_WORD, sentence.matcher.typed(first, first + 1))
        if not mended.matcher.may_be_whole():
            continue
        mended.cover(lambda clause: not clause.has("everyday") and not clause.has("weak"))
        is_at_keyword = first == 0 or all(clause.role in (*ORDERS, ITEM) for clause in mended.commands)
        if (
            mended.is_whole
            and is_at_keyword
            and any(c.role not in (ITEM, HEADING) or c.get("count") for c in mended.commands)
        ):
            return mended
    return None


def listed(companies: Mapping[str, str]) -> str:
    return ", ".join(dict.fromkeys(companies.values()))


def _near(token: Token, companies: Mapping[str, str], is_alone: bool) -> list[list[Token]]:
    """What a word may be a slip for. Two words that ran together give two tokens."""
    text = token.text
    if token.kind != WORD or len(text) > 30:
        return []
    words = [meanings("slips")[text]] if text in meanings("slips") else []
    if not is_known_word(text) and text not in phrases("given_names"):
        words += _near_companies(text, tuple(companies))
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


@lru_cache(maxsize=4096)
def _near_companies(text: str, words: tuple[str, ...]) -> list[str]:
    return [w for w in words if len(text) > 2 and (one_slip_apart(text, w) or w.startswith(text) or text.startswith(w))]


@cache
def _spellings() -> dict[str, list[str]]:
    """From a word, and from each way to drop one of its letters, to the word. A slip has one of these in common."""
    found: dict[str, list[str]] = {}
    trades = [word for word in hints() if trade_verb(word)]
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
