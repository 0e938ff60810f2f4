"""Reads a mail's new text as a script, within the limits on its size."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.orders import parse_order
from pbem.reading.commands import NotAllowed, Said, Script
from pbem.reading.language.mistakes import checked
from pbem.reading.language.outcome import outcome_of
from pbem.reading.language.reasons import Misread
from pbem.reading.language.sentences import sentences_of
from pbem.reading.language.situation import Situation
from pbem.reading.language.vocabulary import ORDER_VERBS, classes_of
from pbem.reading.message.marks import QUOTE
from pbem.reading.text import plain
from pbem.verbs import VERBS

MOST_CHARACTERS = 20_000
"""Of text that may hold a command or a doubt."""


def read_script(lines: Sequence[str], situation: Situation, *, wrapped: bool, most: int) -> Script:
    """`wrapped` says that the mail program may have broken long lines; `most` is the limit on commands."""
    script = _short_forms(lines, situation)
    if script is None:
        lines, prose = _without_long_prose(lines, situation)
        if sum(map(len, lines)) > MOST_CHARACTERS:
            return Script([NotAllowed("", Misread.TOO_MUCH_TEXT)])
        sentences = sentences_of(lines, situation, wrapped)
        if sum(len(each.commands) for each in sentences) > most:
            return Script([NotAllowed("", Misread.TOO_MANY_ORDERS, most)])
        script = outcome_of(sentences, situation)
        script.unread += prose
    if len(script.corrected() or script.said) > most:
        return Script([NotAllowed("", Misread.TOO_MANY_ORDERS, most)])
    return replace(script, entries=checked(script.entries, situation.rules))


def _short_forms(lines: Sequence[str], situation: Situation) -> Script | None:
    """A mail of nothing but orders in their canonical form, as programs send them, needs no patterns."""
    texts = [each.strip() for line in lines if line != QUOTE for each in line.split(";") if each.strip()]
    try:
        script = Script([Said(text, parse_order(text)) for text in texts])
    except ValueError:
        return None
    words = {word for text in texts for word in text.split()}
    known = {*situation.rules.companies, "ELSE", "ALL", "MAX", "MIN", *VERBS}
    least = situation.rules.auction.minimum
    is_grouped = any(text.startswith("BID") and min(map(int, text.split()[1:])) < least for text in texts)  # BID 1 200
    script.why = [(text, "a short form") for text in texts]
    return script if all(word.isdigit() or word in known for word in words) and not is_grouped else None


def _without_long_prose(lines: Sequence[str], situation: Situation) -> tuple[Sequence[str], list[str]]:
    """Of a very long letter, only the lines that may hold a command or a doubt are read. Also gives the first other."""
    if sum(map(len, lines)) <= MOST_CHARACTERS:
        return lines, []
    kept: list[str] = []
    prose: list[str] = []
    for line in lines:
        words = plain(line[:MOST_CHARACTERS]).split()
        is_prose = len(words) > 5 and all(word not in situation.companies and word not in ORDER_VERBS for word in words)
        is_prose = is_prose and all(each.isdisjoint(("takes_back", "condition")) for each in classes_of(words))
        (prose if is_prose else kept).append(line)
        if len(kept) > MOST_CHARACTERS:
            break
    return kept, prose[:1]
