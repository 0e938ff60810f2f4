"""Finds requests with their arguments in sentences that did not match whole."""

from collections.abc import Iterator, Sequence

from pbem.reading.commands import Command, Request
from pbem.reading.language.arguments import read_argument
from pbem.reading.language.guesses.passage import slip_for, slip_for_company
from pbem.reading.language.matching import LONGEST, MAKE_A_GAME, ORDERS, Clause, Matcher
from pbem.reading.language.meaning import request_of
from pbem.reading.language.sentences import Sentence, line_of
from pbem.reading.language.situation import Situation
from pbem.reading.language.tokens import WORD
from pbem.reading.language.vocabulary import KEYWORDS, is_known_word, phrases
from pbem.reading.message.addresses import addresses_in
from pbem.verbs import OWN_WORDS, VERBS, Argument, Topic

_DOUBTS = ("negation", "condition", "takes_back", "elsewhen")
_LONGEST_ARGUMENT = 7
_LONGEST_RESPELT = 12


def respelt(sentence: Sentence, situation: Situation) -> Sentence:
    """With a slip for a company, or an opening slip for a keyword, put right, if it then is one command."""
    if sentence.clauses is not None or sentence.is_footer or len(sentence.tokens) > _LONGEST_RESPELT:
        return sentence
    for at, token in enumerate(sentence.tokens):
        is_word = token.kind == WORD and not situation.is_name(token.text)
        keyword = slip_for(token.text, tuple(KEYWORDS)) if is_word and at == 0 else None
        if word := keyword or slip_for_company(token, situation):
            matcher = Matcher(sentence.text[: token.start] + word + sentence.text[token.end :], situation)
            mended = Sentence(sentence.text, matcher, matcher.whole())
            takes_any_word = keyword and VERBS[KEYWORDS[keyword]].argument in OWN_WORDS
            if len(mended.commands) == 1 and mended.commands[0].start == 0 and not takes_any_word:
                return mended.as_unsure()
    return sentence


def requests_in(sentences: Sequence[Sentence], situation: Situation, kind: str = "") -> list[Command]:
    """Those that fill a part of a sentence, between commas. None if the words around them hold a doubt.

    In a mail whose `kind` makes a game, that game's settings may stand anywhere.
    """
    requests: list[Request] = []
    is_lobby = kind in MAKE_A_GAME
    for sentence in sentences:
        clauses = sentence.commands if sentence.clauses else list(_parts(sentence.matcher, is_lobby))
        covered = {at for clause in clauses for at in range(clause.start, clause.end)}
        around = (each for at, each in enumerate(sentence.matcher.classes) if at not in covered)
        has_doubt = any(not each.isdisjoint(_DOUBTS) for each in around)
        if clauses and has_doubt and not is_lobby:
            return []
        requests += [request_of(clause, situation) for clause in clauses if _is_request(clause)]
    first = next((each for each in requests if each.verb in MAKE_A_GAME), None)
    if first is None and not is_lobby:
        return list(requests)
    first = first or Request(kind, ("dividends",) if kind == "NEW" else ())
    guests = addresses_in(line_of(sentences)) if first.verb == "NEW" else ()
    rest = [each for each in requests if each.verb not in MAKE_A_GAME and not (guests and each.verb == "INVITE")]
    return [first, *([Request("INVITE", tuple(guests))] if guests else []), *dict.fromkeys(rest)]


def _is_request(clause: Clause) -> bool:
    return clause.role in VERBS and clause.role not in (*ORDERS, "YES", "NO") and clause.changes_something


def _parts(matcher: Matcher, is_lobby: bool) -> Iterator[Clause]:
    tokens = matcher.tokens[:LONGEST]
    joints = {at + step for at, token in enumerate(tokens) if token.text in phrases("and") for step in (0, 1)}
    edges = {0, len(tokens), *joints, *(at for at, token in enumerate(tokens) if token.gap)}
    at = 0
    while at < len(tokens):
        found = [each for each in matcher.clauses_at(at) if _is_request(each)] if at in edges or is_lobby else []
        found = [it for it in found if it.role != "NEW" or not (it.has("keyword") or tokens[it.end - 1].gap == ",")]
        if is_lobby:
            wanted = [each for each in found if VERBS[each.role].topic is Topic.SETUP]
        else:
            whole = [each for each in found if each.end in edges or each.role == "NEW"]
            wanted = [each for each in whole if each.end - at > 1 and not each.has("lobby")]
        if clause := max(wanted, key=lambda each: each.end, default=None):
            is_lobby = is_lobby or clause.role in MAKE_A_GAME
            yield clause
        at = clause.end if clause else at + 1


def request_with_argument(verb: str, sentences: Sequence[Sentence]) -> Request | None:
    """With the longest run of words that reads as this verb's argument, if there is just one such."""
    if VERBS[verb].argument is Argument.NONE or VERBS[verb].argument.name.startswith("OPTIONAL"):
        return Request(verb)
    found: dict[int, set[tuple[str, ...]]] = {}
    for sentence in sentences:
        tokens = sentence.tokens[:LONGEST]
        for start, first in enumerate(tokens):
            for end, last in enumerate(tokens[start : start + _LONGEST_ARGUMENT], start + 1):
                text = sentence.text[first.start : last.end]
                if _may_be_argument(verb, text, first.text, is_first=start == 0):
                    found.setdefault(end - start, set()).update(read_argument(VERBS[verb], text))
    longest = next((found[size] for size in sorted(found, reverse=True) if found[size]), set())
    return Request(verb, longest.pop()) if len(longest) == 1 else None


def _may_be_argument(verb: str, text: str, first_word: str, is_first: bool) -> bool:
    if VERBS[verb].argument in (Argument.NAME, Argument.PLAYER):
        return text.isalpha() and text.istitle() and not is_first and not is_known_word(first_word)
    return len(text) > 3 or text.isupper() or VERBS[verb].argument is Argument.NUMBER_AND_CHOICE
