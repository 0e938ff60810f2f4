"""Reads what follows the verb of a command. There is one reader for each kind of `Argument`, under its name."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, Literal, get_args, get_origin

from pbem.engine.checking import Settings
from pbem.engine.rules import Rules
from pbem.reading.language import times
from pbem.reading.language.vocabulary import (
    LANGUAGES,
    NUMBER_WORDS,
    classes_of,
    is_known_word,
    meanings,
    phrases,
    written,
)
from pbem.reading.language.zones import find_zones
from pbem.reading.message.addresses import ADDRESS, addresses_in
from pbem.reading.text import any_of, fold, plain
from pbem.verbs import Verb

GAME_NAME = re.compile(r"[^\W_][\w-]{0,31}")


_WRAPPING = "'[]<> " + "".join(written("quotation_marks"))
_LINK = re.compile(r"[<(]mailto:[^\s>)]{0,300}[>)]")
_REMARK = re.compile(r"\([^()]{0,80}\)?")
_BETWEEN_GUESTS = re.compile(rf"[,;&]|(?<!\S)(?:\+|{any_of(written('and'))})(?!\S)", re.IGNORECASE)
_LONGEST_NAME = 4

Readings = list[tuple[str, ...]]


def read_argument(verb: Verb, text: str) -> Readings:
    """The arguments for the verb's handler: none if the text does not fit, several if it has several meanings."""
    reader = _READERS.get(verb.argument.name)
    return reader(text, verb) if reader and text else []


def _game(text: str, verb: Verb) -> Readings:
    words = text.split()
    while len(words) > 1 and plain(words[0]) in phrases("game") | phrases("filler"):
        del words[0]
    if len(words) == 2 and plain(words[1]) in phrases("game"):
        del words[1]
    name = " ".join(words).strip(_WRAPPING)
    return [(name,)] if GAME_NAME.fullmatch(name) else []


def _choice(text: str, verb: Verb) -> Readings:
    return [(choice,) for choice in verb.choices if plain(text) == plain(choice) or _means(text, choice)]


def _means(text: str, choice: str) -> bool:
    return any(meanings("choices", language).get(plain(text)) == choice for language in LANGUAGES)


def _off(text: str) -> Readings:
    return [("OFF",)] if _means(text, "OFF") else []


def _number(text: str, verb: Verb) -> Readings:
    number = NUMBER_WORDS.get(fold(text), text)
    return [(str(int(number)),)] if re.fullmatch("[0-9]{1,3}", number) else []


def _number_and_choice(text: str, verb: Verb) -> Readings:
    first, _, rest = text.replace(",", " ").partition(" ")
    if not rest:
        return _number(first, verb) or _choice(first, verb)
    return [(*n, *c) for a, b in ((first, rest), (rest, first)) for n in _number(a, verb) for c in _choice(b, verb)]


def _duration(text: str, verb: Verb) -> Readings:
    duration = times.parse_duration(text)
    return [(times.write_duration(duration),)] if duration else []


def _duration_or_time(text: str, verb: Verb) -> Readings:
    minutes = times.parse_time(text)
    if minutes is None:
        return _duration(text, verb) or _off(text)
    return [(f"{minutes // 60:02}:{minutes % 60:02}",)]


def _hours(text: str, verb: Verb) -> Readings:
    hours = times.parse_quiet(text)
    return [(times.write_quiet(hours),)] if hours else _off(text)


def _addresses(text: str, verb: Verb) -> Readings:
    found = addresses_in(text)
    is_whole = found and "@" not in ADDRESS.sub("", text) and _are_names(text) and not _goes_on(text)
    return [tuple(found)] if is_whole else []


def _goes_on(text: str) -> bool:
    """Whether a sentence goes on after the last address. Its owner's name may follow, and a remark in brackets."""
    rest = _REMARK.sub("", ADDRESS.split(_LINK.sub("", text))[-1])
    return any(is_known_word(part) for word in rest.split() if not word.istitle() for part in plain(word).split())


def _address(text: str, verb: Verb) -> Readings:
    return [found for found in _addresses(text, verb) if len(found) == 1]


def _are_names(text: str) -> bool:
    """Whether what stands around the addresses may be their owners' names, and is not "but not" or "if"."""
    around = plain(ADDRESS.sub(" ", _LINK.sub("", text))).split()
    return all(classes.isdisjoint(("negation", "condition", "takes_back")) for classes in classes_of(around))


def _guests(text: str, verb: Verb) -> Readings:
    guests: list[str] = []
    text = re.sub(r'"[^"@]{1,80}" ?(?=<)', "", _LINK.sub("", text))  # as in "Doe, Bob" <bob@example.org>
    for part in filter(None, map(str.strip, _BETWEEN_GUESTS.split(re.sub(r"(?<=\S)&(?=\S+@)", "\0", text)))):
        found = _addresses(part.replace("\0", "&"), verb) if "@" in part else _player(part, verb)
        if not found:
            return []
        guests += found[0]
    return [tuple(dict.fromkeys(guests))] if guests else []


def _player(text: str, verb: Verb) -> Readings:
    name = text.strip(_WRAPPING)
    is_name = 0 < len(name.split()) <= _LONGEST_NAME and not set(name) & set("@,;:?") and _are_names(name)
    return [(name,)] if is_name else []


def _player_and_address(text: str, verb: Verb) -> Readings:
    text = _LINK.sub("", text)
    found, words = addresses_in(text), ADDRESS.sub("", text).strip(_WRAPPING + ",:").split()
    if len(words) > 1 and plain(words[-1]) in phrases("with"):
        del words[-1]
    is_inside = all(map(plain, ADDRESS.split(text)))  # the name stands on one side of the address
    return [(" ".join(words), found[0])] if words and len(found) == 1 and not is_inside else []


@cache
def _language_names() -> dict[str, str]:
    from babel import Locale, localedata

    locales = [Locale.parse(code) for code in LANGUAGES if localedata.exists(code)]
    names = {plain(locale.languages.get(code, code)): code for locale in locales for code in LANGUAGES}
    names |= {word: code for word, code in meanings("language_names").items() if code in LANGUAGES}
    return names | {code: code for code in LANGUAGES}


def _single_settings(model: type[Settings], prefix: str = "") -> Iterator[tuple[str, tuple[Any, ...]]]:
    """The key of each rule that is one number or one choice, with its choices."""
    for name, field in model.model_fields.items():
        if isinstance(field.default, Settings):
            yield from _single_settings(type(field.default), f"{prefix}{name}.")
        elif isinstance(field.default, int) or get_origin(field.annotation) is Literal:
            yield prefix + name, get_args(field.annotation)


def _rule(text: str, verb: Verb) -> Readings:
    settings = dict(_single_settings(Rules))
    names = {plain(key): key for key in settings} | meanings("rule_names")
    words = plain(re.sub(r"(?<=[0-9])[ ,.'’](?=[0-9]{3}\b)", "", text)).split()
    if re.search(r"(?<!\w)-[0-9]|[0-9][.,][0-9]{1,2}\b", text):
        return []
    readings: Readings = []
    for cut in range(1, len(words)):
        for name, value in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
            key, typed = names.get(" ".join(name), ""), " ".join(value)
            number = NUMBER_WORDS.get(typed, typed)
            if choices := settings.get(key):
                readings += [(key, each) for each in choices if each in (typed, meanings("rule_values").get(typed))]
            elif key in settings and re.fullmatch("[0-9]{1,9}", number):
                readings.append((key, str(int(number))))
    return list(dict.fromkeys(readings))


_READERS: dict[str, Callable[[str, Verb], Readings]] = {
    "GAME": _game,
    "OPTIONAL_GAME": _game,
    "ADDRESS": _address,
    "GUESTS": _guests,
    "PLAYER": _player,
    "OPTIONAL_PLAYER": _player,
    "BID_OR_OFF": lambda text, verb: _off(text),
    "PLAYER_AND_ADDRESS": _player_and_address,
    "CHOICE": _choice,
    "OPTIONAL_CHOICE": _choice,
    "NUMBER": _number,
    "NUMBER_AND_CHOICE": _number_and_choice,
    "DURATION": _duration,
    "DURATION_OR_TIME": _duration_or_time,
    "HOURS": _hours,
    "ABSENCE": lambda text, verb: _off(text) or [(str(absence),) for absence in times.parse_absence(text)],
    "ZONE": lambda text, verb: [(zone,) for zone in find_zones(text)],
    "LANGUAGE": lambda text, verb: [(code,) for name, code in _language_names().items() if name == plain(text)],
    "RULE": _rule,
    "NAME": lambda text, verb: [(text,)],
    "TEXT": lambda text, verb: [(text,)],
    "PLAYER_AND_TEXT": lambda text, verb: [(text,)],
}
