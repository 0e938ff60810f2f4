"""What a mistyped line most likely meant. The result is only ever offered, never run."""

import difflib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from pbem.reading.commands import Command
from pbem.reading.language.grammar import clauses, parse
from pbem.reading.language.lexer import TRADE_VERBS, Word
from pbem.reading.language.vocabulary import COMMAND_WORDS, ORDER_WORDS, meanings, one_slip_apart, phrases

_HINTS = meanings("hints")
_LOOSE = meanings("loose")
_HARMLESS = phrases("harmless")
VAGUE = phrases("vague")
_EVERYDAY = phrases("everyday")
_WRAPPING = frozenset("\"'‘’“”«»[]<>?€£|")
_TRADE_WORDS = {word: verb for word, verb in ORDER_WORDS.items() if verb in TRADE_VERBS}
_LIMIT_WORDS = {word: name for word, name in ORDER_WORDS.items() if name in ("ALL", "MAX", "MIN")}
_LONE_WORDS = {w: v for w, v in (ORDER_WORDS | COMMAND_WORDS).items() if v in ("PASS", "STATUS", "HELP")}
BREAK = Word("break", "", ";")


def is_harmless(word: Word) -> bool:
    return word.kind in ("filler", "polite", "break", "price") or word.text in _HARMLESS


def respell(words: Sequence[Word], companies: dict[str, str]) -> list[Word]:
    """Put right each word that is a slip away from what its place calls for."""
    mended: list[Word] = []
    verb = ""
    as_meant = _HARMLESS | VAGUE | (frozenset() if any(word.kind == "company" for word in words) else _EVERYDAY)
    for word in words:
        if word.kind == "other" and word.text.isalpha() and word.text not in as_meant:
            mended += _readings(word, verb, companies, alone=len(words) == 1)
        else:
            mended.append(word)
        verb = next((each.value for each in mended[-2:] if each.value in TRADE_VERBS), verb)
    return mended


def with_order_words(words: Sequence[Word]) -> list[Word]:
    """Take each everyday verb that stands before shares, as in "get 2 steel", for the order word that it implies."""
    return [
        Word("verb", _LOOSE[word.text], word.text)
        if word.kind == "other" and word.text in _LOOSE and _company_follows(words[at + 1 : at + 6])
        else word
        for at, word in enumerate(words)
    ]


def _readings(word: Word, verb: str, companies: dict[str, str], alone: bool) -> list[Word]:
    text = word.text
    for spelling, name in _TRADE_WORDS.items():
        if text.startswith(spelling) and text[len(spelling) :] in companies:
            return [Word("verb", name, spelling), Word("company", companies[text[len(spelling) :]], text)]
    if alone:
        # Without a changed letter: "Bass" and "Aida" are people.
        near = {v for w, v in _LONE_WORDS.items() if set(w) == set(text) and one_slip_apart(text, w)}
        return [Word("verb", near.pop(), text)] if near else [word]
    if verb and (company := _nearest_company(text, companies)):
        return [Word("company", company, text)]
    if meant := _nearest_keyword(text, bool(verb)):
        return [Word("verb", meant, text) if meant in TRADE_VERBS else Word(meant, "", text)]
    return [word]


def _nearest_company(text: str, companies: dict[str, str]) -> str | None:
    near = {
        name
        for word, name in companies.items()
        if one_slip_apart(text, word) or (len(text) >= 3 and word.startswith(text)) or text.startswith(word)
    }
    if not near and len(text) >= 5:
        near = {companies[word] for word in difflib.get_close_matches(text, companies, cutoff=0.8)}
    return near.pop() if len(near) == 1 else None


@lru_cache(maxsize=4096)
def _nearest_keyword(text: str, after_verb: bool) -> str | None:
    if text in _HINTS:
        return _HINTS[text]
    spellings = _TRADE_WORDS | _LIMIT_WORDS if after_verb else _TRADE_WORDS
    near = {name for word, name in spellings.items() if one_slip_apart(text, word)}
    if near == {"BID", "BUY"}:
        return "BUY"
    return near.pop() if len(near) == 1 else None


def mend(words: Sequence[Word]) -> list[Command] | None:
    """Parse again, after dropping what is harmless and spelling out what is implied."""
    kept = [word for word in words if word.text not in _WRAPPING]
    if any(a.text == "+" and b.kind == "number" for a, b in pairwise(kept)):  # a sum, or a list?
        return None
    if len(kept) > 3 and kept[0].kind == "polite" and kept[2].kind == "break" and kept[1].kind != "verb":
        del kept[1]  # the name after "hello"
    if len(kept) == 2 and kept[0].kind == "company":
        kept.reverse()
    if len(kept) > 2 and kept[0].kind == "number" and kept[1].kind == "verb":
        del kept[0]
    if len(kept) > 2 and kept[-1].kind == "other" and (kept[-2].kind == "polite" or kept[-3].kind == "polite"):
        kept.pop()  # the name after "thanks"
    plain: list[Word] = []
    verb = None
    for at, word in enumerate(kept):
        if word.kind == "verb":
            verb = word
            plain += [BREAK, word]
        elif word.kind == "price" and verb and verb.value in ("BUY", "SELL") and _amount_follows(kept[at + 1 : at + 5]):
            plain.append(Word("MAX" if verb.value == "BUY" else "MIN", "", word.text))
        elif word.kind == "break" and verb and verb.value != "BID" and _company_follows(kept[at + 1 : at + 4]):
            plain += [BREAK, verb]
        elif not is_harmless(word):
            plain.append(word)
    return parse([word for clause in clauses(plain) for word in _spelt_out(clause)])


def _amount_follows(words: Sequence[Word]) -> bool:
    return [word.kind for word in words if word.kind != "filler"][:1] == ["number"] and not _company_follows(words)


def _company_follows(words: Sequence[Word]) -> bool:
    kinds = [word.kind for word in words if word.kind != "filler"]
    return kinds[:1] == ["company"] or kinds[:2] in (["number", "company"], ["ALL", "company"])


def _spelt_out(clause: list[Word]) -> list[Word]:
    """`raise 2 steel` stands for two cards."""
    counts = [int(word.value) for word in clause if word.kind == "number"]
    if clause[0].value in ("RAISE", "LOWER") and len(counts) == 1 and 0 < counts[0] <= 6:
        return [*(word for word in clause if word.kind not in ("number", "times")), BREAK] * counts[0]
    return [*clause, BREAK]
