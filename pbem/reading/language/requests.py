"""Commands that take an argument. Their verbs are everyday words, so what follows decides between command and talk."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from babel import Locale

from pbem.reading.commands import Ambiguous, Problem, Request, Unreadable
from pbem.reading.language.lexer import without_bullet
from pbem.reading.language.times import parse_absence, parse_duration, parse_quiet, write_duration, write_quiet
from pbem.reading.language.vocabulary import (
    COMMAND_WORDS,
    LANGUAGES,
    NUMBER_WORDS,
    meanings,
    one_slip_apart,
    phrases,
    written,
)
from pbem.reading.language.zones import find_zones, nearest_zone
from pbem.reading.message.addresses import ADDRESS, addresses_in
from pbem.reading.text import INVISIBLE, any_of, fold, plain

GAME_NAME = re.compile(r"[^\W_][\w-]{0,31}")
TAKES_A_GAME = frozenset({"START", "LEAVE", "STATUS", "HISTORY", "PAUSE", "RESUME", "ABANDON", "RESIGN"})
TALK = ("SAY", "TELL")

_CHOICES = meanings("choices")
_PRONOUNS = phrases("pronoun")
_COPULAS = phrases("copula")
_GAME_WORDS = phrases("game") | phrases("filler")
_EVERYONE = re.compile(rf"{any_of(written('everyone'))}\b[\s:,]*", re.IGNORECASE)
_COURTESY = any_of(written("polite"))
_BEFORE = re.compile(rf"{_COURTESY}[\s,]+", re.IGNORECASE)
_AFTER = re.compile(rf"[ ,.]{_COURTESY}$", re.IGNORECASE)
_HEAD = re.compile(r"([^\W\d_]+)(?:\s+([^\W\d_]+)(?=[\s:*]|$))?")
_LINK = re.compile(r"[<(]mailto:[^\s>)]{0,300}[>)]")

Readings = list[tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Phrase:
    """A line that starts with the verb of a command."""

    verb: str
    rest: str
    shouted: bool
    """The verb is in capitals, so it is surely meant as a command."""
    labelled: bool
    """A colon follows the verb, as in a signature's "Name: Ann"."""


def split_verb(line: str) -> Phrase | None:
    text = without_bullet(" ".join(INVISIBLE.sub("", line).split()))
    if courtesy := _BEFORE.match(text):
        text = text[courtesy.end() :]
    head = _HEAD.match(text)
    if not head:
        return None
    end = head.end() if head[2] and fold(head[0]) in COMMAND_WORDS else head.end(1)
    verb, rest = COMMAND_WORDS.get(fold(text[:end])), text[end:].lstrip("*_")
    if verb is None or (rest and rest[0] not in " :=" and not rest[0].isdigit()):
        return None
    return Phrase(verb, rest.lstrip(" :="), head[1].isupper(), rest.lstrip().startswith(":"))


def read_talk(phrase: Phrase) -> Request | None:
    if phrase.verb == "TELL" and (everyone := _EVERYONE.match(phrase.rest)):
        return Request("SAY", (phrase.rest[everyone.end() :],))
    if phrase.verb == "TELL" and not phrase.shouted and plain(phrase.rest).partition(" ")[0] in _PRONOUNS:
        return None
    return Request(phrase.verb, (phrase.rest,))


def read_request(line: str, phrase: Phrase, is_game: Callable[[str], bool]) -> Request | Problem | None:
    """None if the line is talk, or a command without an argument."""
    verb = phrase.verb
    text = _AFTER.sub("", phrase.rest[:2000].rstrip(" .!*_")).strip(" .,!*_")
    if verb in TAKES_A_GAME:
        named = _game(text)
        return Request(verb, named[0]) if named and (phrase.shouted or is_game(named[0][0])) else None
    if verb not in _ARGUMENTS or (phrase.labelled and not phrase.shouted and verb in ("NAME", "ADDRESS", "NEW")):
        return None
    if not phrase.shouted and verb in ("NAME", "NEW", "JOIN", "WATCH") and _is_chat(verb, text):
        return None
    readings = _ARGUMENTS[verb](text)
    if len(readings) == 1:
        return Request(verb, readings[0])
    if readings:
        return Ambiguous(line, "choose", choices=tuple(Request(verb, args) for args in readings[:12]))
    if not (phrase.shouted or _is_attempt(verb, text)):
        return None
    zone = nearest_zone(text) if verb == "TIMEZONE" else None
    return Unreadable(line, "bad_argument", verb, (Request(verb, (zone,)),) if zone else None)


def misspelt_request(line: str) -> Problem | None:
    """`TIMEZOME Paris`: a slip in a long verb, before an argument that suits it."""
    typed, _, rest = without_bullet(line[:200]).partition(" ")
    folded = fold(typed)
    if len(folded) < 4 or not rest:
        return None
    for word, verb in COMMAND_WORDS.items():
        is_safe = typed.isupper() or verb not in ("NAME", "NEW", "JOIN", "WATCH", "ADDRESS")
        if verb in _ARGUMENTS and is_safe and one_slip_apart(folded, word):
            readings = _ARGUMENTS[verb](rest.strip(" ."))
            if len(readings) == 1:
                return Unreadable(line, "unknown_word", typed, (Request(verb, readings[0]),))
    return None


def _is_chat(verb: str, text: str) -> bool:
    words = [word for word in plain(text).split() if word not in phrases("game")]
    if not words or len(words) > 4 or "?" in text:
        return True
    # As in "nom Le Gall", and "join the friday game".
    opens_a_name = len(words) == 2 and (text[0].isupper() if verb == "NAME" else words[0] in _GAME_WORDS)
    return words[-1] in _PRONOUNS or (words[0] in _PRONOUNS and not opens_a_name)


def _is_attempt(verb: str, text: str) -> bool:
    words = plain(text).split()
    if verb in ("INVITE", "REPLACE", "ADDRESS"):
        return "@" in text
    if _COPULAS.intersection(words) and not (verb == "TIMEZONE" and find_zones(words[-1])):  # "Bots are 2 good"
        return False
    if verb in ("TIMEZONE", "LANGUAGE", "CALENDAR", "REPORTS", "PACE"):
        return len(words) <= (3 if verb == "TIMEZONE" else 1)
    if verb == "AWAY" and words and words[0] in ("until", "till", "jusqu"):
        return True
    return verb not in ("NAME", "NEW", "JOIN", "WATCH") and len(words) <= 5 and any(c.isdigit() for c in text)


def _game(text: str) -> Readings:
    words = text.split()
    while len(words) > 1 and plain(words[0]) in _GAME_WORDS:
        del words[0]
    if len(words) == 2 and plain(words[1]) in phrases("game"):
        del words[1]
    name = " ".join(words).strip("\"'“”«»[] ")
    return [(name,)] if GAME_NAME.fullmatch(name) else []


def _choice(*allowed: str) -> Callable[[str], Readings]:
    return lambda text: [(choice,) for choice in allowed if _CHOICES.get(plain(text)) == choice]


def _number(text: str) -> Readings:
    number = NUMBER_WORDS.get(fold(text), text)
    return [(str(int(number)),)] if re.fullmatch("[0-9]{1,3}", number) else []


def _duration(text: str) -> Readings:
    duration = parse_duration(text)
    return [(write_duration(duration),)] if duration else []


def _quiet(text: str) -> Readings:
    hours = parse_quiet(text)
    return [(write_quiet(hours),)] if hours else _choice("OFF")(text)


def _addresses(text: str) -> Readings:
    found = addresses_in(text)
    return [tuple(found)] if found and "@" not in ADDRESS.sub("", text) else []


def _replacement(text: str) -> Readings:
    text = _LINK.sub("", text)
    found = addresses_in(text)
    name = re.sub(r"\s(?:with|by|par)$", "", ADDRESS.sub("", text).strip(' <>,:"“”'), flags=re.IGNORECASE)
    return [(name, found[0])] if name and len(found) == 1 else []


@cache
def _language_names() -> dict[str, str]:
    return {code: code for code in LANGUAGES} | {
        plain(Locale.parse(spoken).languages[code]): code for spoken in LANGUAGES for code in LANGUAGES
    }


_ARGUMENTS: dict[str, Callable[[str], Readings]] = {
    "NEW": _game,
    "JOIN": _game,
    "WATCH": _game,
    "INVITE": _addresses,
    "ADDRESS": lambda text: [found for found in _addresses(text) if len(found) == 1],
    "REPLACE": _replacement,
    "PACE": _choice("TURN", "TOGETHER"),
    "CALENDAR": _choice("ON", "OFF"),
    "REPORTS": _choice("ALL", "MINE"),
    "SEATS": _number,
    "BOTS": _number,
    "DEADLINE": _duration,
    "GRACE": _duration,
    "EXTEND": _duration,
    "QUIET": _quiet,
    "TIMEZONE": lambda text: [(zone,) for zone in find_zones(text)],
    "AWAY": lambda text: _choice("OFF")(text) or [(str(absence),) for absence in parse_absence(text)],
    "NAME": lambda text: [(text,)] if text else [],
    "LANGUAGE": lambda text: [(code,) for name, code in _language_names().items() if name == plain(text)],
}
