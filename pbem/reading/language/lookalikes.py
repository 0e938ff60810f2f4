"""Lines that are not orders: which of them look like one, and why they are not."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from pbem.reading.commands import Command, Problem, Request, Unreadable
from pbem.reading.language.grammar import clauses, parse
from pbem.reading.language.lexer import TRADE_VERBS, Word, without_bullet
from pbem.reading.language.mending import BREAK, VAGUE, is_harmless, mend, respell, with_order_words
from pbem.reading.language.vocabulary import ORDER_WORDS, phrases

_OBJECTS = ("number", "company", "ALL")
_QUESTIONS = ("STATUS", "HELP", "GAMES", "HISTORY")
_NEVER_SKIPPED = ("CANCEL", "RESIGN", "PAUSE", "RESUME", "ABANDON")
_GAME = phrases("game")
_LONGEST_MENDED = 60


def eager_yes(words: Sequence[Word]) -> Request | None:
    """A line such as "Yes, count me in!"."""
    if words and words[0].value == "YES" and all(map(is_harmless, words[1:])):
        return Request("YES")
    return None


def question(words: Sequence[Word]) -> Request | None:
    """A line such as "Status?", for a command that changes nothing."""
    if len(words) > 1 and words[0].value in _QUESTIONS and all(word.text == "?" for word in words[1:]):
        return Request(words[0].value)
    return None


def wordy_request(line: str, words: Sequence[Word]) -> Problem | None:
    """A line such as "I resign", "cancel my orders" or "pause the game"."""
    verbs = [word for word in words if word.kind == "verb"]
    rest = [word for word in words if word.kind != "verb" and not is_harmless(word) and word.text not in _GAME]
    if len(words) > 6 or not verbs or verbs[0].value not in _NEVER_SKIPPED:
        return None
    if len(verbs) == 1 and not rest:
        return Unreadable(line, "extra_words", fix=(Request(verbs[0].value),))
    is_shouted = without_bullet(line).startswith(verbs[0].text.upper()) and not line.isupper()
    return Unreadable(line, "extra_words") if is_shouted else None


def diagnose(line: str, words: Sequence[Word], companies: dict[str, str]) -> Problem | None:
    """The problem with a line that did not parse, or None if it is only talk."""
    mended = respell(words, companies) if len(words) <= _LONGEST_MENDED else list(words)
    fix = mend(mended) if len(words) <= _LONGEST_MENDED else None
    if fix and len(words) > 1 and not _is_plausible(fix):
        fix = None
    if not (fix or _looks_like_order(line, words, mended)):
        return None
    reason, detail = _reason(words, mended, companies)
    return Unreadable(line, reason, detail, tuple(fix) if fix else None)


def loosely_worded(line: str, words: Sequence[Word]) -> Problem | None:
    """A line such as "I'll take 2 steel". With any other word in it, it is talk."""
    if len(words) > _LONGEST_MENDED or not names_shares(words):
        return None
    meant = with_order_words(words)
    loose = next((word.text for word, other in zip(words, meant, strict=True) if word != other), None)
    fix = mend(meant) if loose else None
    return Unreadable(line, "unknown_word", loose, tuple(fix)) if loose and fix and _is_plausible(fix) else None


def _is_plausible(fix: Sequence[Command]) -> bool:
    """Orders, perhaps with a word that goes with orders. "Stop buying my steel" is not STOP and a purchase."""
    verbs = [command.verb for command in fix if isinstance(command, Request)]
    return len(verbs) < len(fix) and set(verbs) <= {"TRY", "WAIT", "READY"}


def names_shares(words: Sequence[Word]) -> bool:
    """Whether a count stands before a company, as it seldom does outside an order."""
    solid = [word for word in words if word.kind not in ("filler", "times")]
    return any(a.kind in ("number", "ALL") and b.kind == "company" for a, b in pairwise(solid))


def _looks_like_order(line: str, words: Sequence[Word], mended: Sequence[Word]) -> bool:
    solid = _solid(words)
    kinds = [word.kind for word in solid if word.kind != "break"]
    if kinds in (["number", "company"], ["ALL", "company"]) or (kinds == ["company", "number"] and _is_count(solid)):
        return True
    if kinds == ["other", "number", "company"] and len(solid[0].text) == 1:  # "b 2 steel"
        return True
    parts = clauses(words)
    if any(len(part) == 1 and (part[0].value in TRADE_VERBS or part[0].value == "PASS") for part in parts):
        return True
    if solid and solid[0].value in TRADE_VERBS and line.lstrip("-* ")[: len(solid[0].text)].isupper():
        return not line.isupper() or len(solid) <= 3
    for word, following in pairwise(solid):
        if word.value in TRADE_VERBS and (following.kind in (*_OBJECTS, "MAX", "MIN") or following.text.isdigit()):
            return True
        if word.value == "PASS" and (following.text.isdigit() or following.kind == "company"):
            return True
    solid = _solid(mended)
    for at, word in enumerate(solid):
        if word.value in TRADE_VERBS:
            after = solid[at + 1 : at + 3]
            misspelt = word.text not in ORDER_WORDS
            if names_shares(after) or (at == 0 and not misspelt and after and after[0].kind == "company"):
                return True
            if at == 0 and len(solid) == 2 and after[0].kind in _OBJECTS:
                return after[0].kind != "number" or len(after[0].text) <= 4
    return False


def _is_count(words: Sequence[Word]) -> bool:
    """As in "steel x2", and unlike "steel at 300"."""
    return all(int(word.value) <= 10 for word in words if word.kind == "number")


def _solid(words: Iterable[Word]) -> list[Word]:
    """The words without those that may stand between a verb and what it acts on."""
    return [
        word
        for word in words
        if word.kind not in ("filler", "polite", "times", "price")
        and word.text not in VAGUE
        and (word.kind != "other" or word.text.isalnum())
    ]


def _reason(words: Sequence[Word], mended: Sequence[Word], companies: dict[str, str]) -> tuple[str, str]:
    strange = {word.text for word in words if word.kind == "other"}
    listed = ", ".join(dict.fromkeys(companies.values()))
    has_verb = any(word.value in TRADE_VERBS for word in words)
    for before, word in pairwise((BREAK, *mended)):
        if word.text in strange and word.kind == "company":
            return "no_such_company", listed
        if word.text in strange and word.kind == "verb" and (before.kind == "break" or not has_verb):
            return "unknown_word", word.text
    if any(word.text in '"“”«»' for word in words):
        return "in_quotes", ""
    if not any(word.kind == "verb" for word in words):
        return "no_verb", ""
    for clause in clauses(words):
        if parse(clause):
            continue
        verb, kinds = clause[0].value, [word.kind for word in clause if word.kind != "filler"]
        if verb not in TRADE_VERBS:
            break
        if verb == "BID":
            return "bad_bid", ""
        if "company" not in kinds:
            return "no_such_company", listed
        if any(word.kind == "number" and int(word.value) == 0 for word in clause):
            return "zero", ""
        if "other" not in kinds:
            return ("bad_card" if verb in ("RAISE", "LOWER") else f"bad_{verb.lower()}"), ""
    return "extra_words", ""
