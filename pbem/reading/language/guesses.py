"""What a sentence that does not match whole most likely meant."""

from collections.abc import Sequence

from pbem.reading.language.grammar import ITEM, LEAD, LONGEST, ORDERS, UNREAD, Clause, Matcher
from pbem.reading.language.reasons import Misread
from pbem.reading.language.requests import MAY_BE_EMPTY, TALK
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.tokens import COMPANY, MONEY, NUMBER, QUOTES, SIGN, WORD, Token
from pbem.reading.language.vocabulary import COMMAND_WORDS, ORDER_VERBS, ORDER_WORDS, phrases
from pbem.reading.language.word_classes import hints, trade_verb
from pbem.reading.language.wording import DOUBT, Wording
from pbem.reading.language.zones import find_zones
from pbem.verbs import VERBS, Reach

_IN_THE_WAY = frozenset({"takes_back", "condition", "elsewhen", "quantity"})
_IN_THE_WAY_OF_THE_VERB = frozenset({"hedge", "negation", "traded", "others", "asks"})
_LONGEST_REQUEST = 30
_GUESSED = (("mark", "skips"),)
"""For a clause that spans words which no pattern matched, so that they are listed as unread."""


def order_within(sentence: Sentence) -> Sentence | None:
    """The orders in a sentence, if none of its other words is a doubt, a number or a trade. They are only offered."""
    tokens = sentence.tokens
    if len(tokens) > LONGEST or not any(token.value or token.text in ORDER_VERBS for token in tokens):
        return None
    for kept in (tokens, _core(tokens)):
        mended = sentence.with_tokens(kept, Misread.EXTRA_WORDS)
        clauses = _found_within(mended.matcher, ORDERS | {ITEM, LEAD})
        while clauses and not clauses[-1].is_command:
            clauses.pop()
        if any(map(_is_solid, clauses)) and _leaves_nothing_of_weight(sentence, kept, clauses):
            mended.readings = [tuple(clauses)]
            return mended
    return None


def _core(tokens: Sequence[Token]) -> list[Token]:
    """Only the words that orders are made of, with each verb of trade as its keyword."""
    kept = (
        t for t in tokens if t.kind != WORD or t.text in ORDER_WORDS or t.text in phrases("core") or trade_verb(t.text)
    )
    return [token._replace(text=(trade_verb(token.text) or token.text).lower(), gap="") for token in kept]


def _is_solid(clause: Clause) -> bool:
    if clause.role == ITEM:
        return clause.get("count").isdigit()
    return clause.is_command and not clause.has("terse") and clause.end - clause.start > 1


def _leaves_nothing_of_weight(sentence: Sentence, kept: Sequence[Token], clauses: Sequence[Clause]) -> bool:
    used = {token.start for clause in clauses for token in kept[clause.start : clause.end]}
    named = {company for clause in clauses for company in clause.all("company")}
    first = next(at for at, token in enumerate(sentence.tokens) if token.start in used)
    has_verb = any(clause.role in ORDERS for clause in clauses)
    for at, (token, classes) in enumerate(zip(sentence.tokens, sentence.classes, strict=True)):
        if token.start in used or "aside" in classes:
            continue
        is_by_the_verb = first - 3 <= at < first and not any(t.gap for t in sentence.tokens[at + 1 : first + 1])
        if (is_by_the_verb or not has_verb) and (classes & _IN_THE_WAY_OF_THE_VERB or sentence.matcher.is_name(token)):
            return False
        is_amount = token.kind in (SIGN, MONEY) or (token.kind == NUMBER and token.text not in phrases("one"))
        is_trade = trade_verb(token.text) and (token.text in ORDER_WORDS or not has_verb)
        is_doubt = classes & _IN_THE_WAY and token.text not in phrases("core")
        if is_amount or is_trade or is_doubt or (token.kind == COMPANY and token.value not in named and at > first):
            return False
    return True


def _found_within(matcher: Matcher, roles: frozenset[str]) -> list[Clause]:
    """From left to right, the longest clause at each place, whatever stands between them."""
    clauses: list[Clause] = []
    at = 0
    while at < len(matcher.tokens):
        found = [clause for clause in matcher.clauses_at(at) if clause.role in roles and _fits(clause, clauses)]
        longest = max(found, key=lambda clause: (clause.end, not clause.has("unsure")), default=None)
        clauses += [longest] if longest else []
        at = longest.end if longest else at + 1
    return clauses


def _fits(clause: Clause, before: Sequence[Clause]) -> bool:
    if clause.role == LEAD:
        return bool(before) and (clause.has("and") or clause.has("else"))
    if clause.role == ITEM:
        return bool(clause.get("company")) and (_is_solid(clause) or bool(before and before[-1].role == LEAD))
    return not clause.has("refers")


def request_within(sentence: Sentence) -> Sentence | None:
    """The command that a sentence holds or hints at, for a mail that has no other.

    It is only offered, unless it is plainly asked for and does no lasting harm. The rest stays unread.
    """
    tokens = sentence.tokens
    if len(tokens) > _LONGEST_REQUEST or sentence.doubt or not QUOTES.isdisjoint(sentence.punctuation):
        return None
    mended, classes = sentence.with_tokens(tokens, Misread.NOT_SURE), sentence.classes
    if zone := _zone_within(sentence):
        mended.readings = [(zone,)]
        mended.doubt = None if sentence.wording(0, len(tokens)).has("requests") else Misread.NOT_SURE
        return mended
    found = _found_within(mended.matcher, frozenset(VERBS) - (ORDERS - {"PASS"}) - set(TALK))
    found = [c for c in found if "?" in sentence.ending or not c.has("asked")]
    found = [c for c in found if c.end - c.start > 2 and not c.has("everyday") and not c.has("terse")]
    found = [c for c in found if c.role != "YES" or c.end - c.start > 3 or c.end == len(tokens) or tokens[c.end].gap]
    for clause in sorted((*found, *_hinted(tokens), *_implied(sentence)), key=lambda each: each.role == "YES"):
        verb = VERBS[clause.role]
        changes_nothing = verb.reach is Reach.NOTHING
        before = frozenset[str]().union(*classes[max(0, clause.start - 3) : clause.start])
        is_blocked = clause.has("weak") or not before.isdisjoint({"negation", "condition"})
        if "aside" in classes[clause.start] or (is_blocked and not changes_nothing):
            continue
        mended.readings = [(clause,)]
        words = sentence.wording(0, len(tokens))
        is_asked = ("?" in sentence.ending and not any("?" in token.gap for token in tokens)) or words.has("requests")
        is_harmless = (
            changes_nothing
            or (verb.reach is Reach.OWN_SETTINGS and not (verb.is_final or verb.stands_alone))
            or verb.name == "YES"
        )
        is_meant = clause in found and (is_asked or words.has("personal") or verb.name == "YES")
        is_sure = (
            (is_meant and is_harmless)
            or (changes_nothing and is_asked)
            or (_assents(clause, words) and "?" not in sentence.ending)
        )
        if verb.name == "PASS":
            is_sure = words.has("personal announces") and not words.has(
                "others player question reports condition hedge elsewhen object"
            )
        if is_sure and not words.has("company number traded") and (verb.name != "YES" or not words.has("trade")):
            rest = (Clause(UNREAD, 0, clause.start), clause, Clause(UNREAD, clause.end, len(tokens)))
            mended.doubt, mended.readings = sentence.doubt, [tuple(each for each in rest if each.start < each.end)]
        return mended
    return None


def _zone_within(sentence: Sentence) -> Clause | None:
    """The one place that a sentence names beside a word such as "time zone"."""
    tokens, words = sentence.tokens, sentence.wording(0, len(sentence.tokens))
    if not words.has("zone_word") or words.has("negation condition company elsewhen player past"):
        return None
    starts = (at for at, token in enumerate(tokens) if at and token.has_capital and len(token.text) > 2)
    spans = ((at, end) for at in starts for end in range(at + 1, min(at + 3, len(tokens)) + 1))
    zones = {zone for at, end in spans for zone in find_zones(sentence.matcher.typed(at, end))}
    notes = (("argument", min(zones, default="")), *_GUESSED)
    return Clause("TIMEZONE", 0, len(tokens), notes) if len(zones) == 1 else None


def _assents(hint: Clause, words: Wording) -> bool:
    """Whether a hint at yes opens a short sentence or stands by a word such as "invitation", with no doubt."""
    others = words.solid[: hint.start] + words.solid[hint.end :]
    opens_with_yes = hint.start < 2 and COMMAND_WORDS.get(words.words[hint.start]) == "YES"
    is_plain = opens_with_yes and not words.has("reports past player") and len(words.words) < 5
    is_backed = is_plain or any("assent" in classes for _, classes in others)
    return hint.role == "YES" and is_backed and not words.has(DOUBT)


def _implied(sentence: Sentence) -> list[Clause]:
    """ "I place no order this year" may be a pass, and "that is indeed correct" a yes."""
    words, count = sentence.wording(0, len(sentence.tokens)), len(sentence.tokens)
    if count > 10 or words.has("company number others player condition hedge elsewhen") or "?" in sentence.ending:
        return []
    is_now = any("announces" in each and "order_noun" not in each for _, each in words.solid)
    if words.has("negation") and words.has("trade order_noun") and is_now:
        return [] if words.has("quantity takes_back") else [Clause("PASS", 0, count, _GUESSED)]
    is_assent = words.has("assent") and not words.has(f"{DOUBT} banter small_talk")
    return [Clause("YES", 0, count, _GUESSED)] if is_assent else []


def _hinted(tokens: Sequence[Token]) -> list[Clause]:
    words = [token.text for token in tokens]
    spans = ((at, end) for at in range(len(words)) for end in range(at + 1, min(at + 4, len(words)) + 1))
    hinted = (Clause(hints().get(" ".join(words[at:end]), ""), at, end) for at, end in spans)
    return [c for c in hinted if c.role == "PASS" or (c.role and VERBS[c.role].argument.name in MAY_BE_EMPTY)]
