"""Time zones as people name them: a city, a country, an IANA name, an abbreviation or an offset."""

import difflib
import re
from datetime import timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale, localedata
from babel.core import get_global

from pbem.reading.language.vocabulary import FILES, LANGUAGES, phrases
from pbem.reading.text import fold, plain

_OFFSET = re.compile(r"(?:utc|gmt)?([-+−–])([0-9]{1,2})(?:[:h]?([0-9]{2})|[.,](5|75)|h)?")


def find_zones(text: str) -> list[str]:
    """The zones that a name may mean, each as a key for `zone_of`."""
    if found := _OFFSET.fullmatch("".join(fold(text).split())):
        minutes = int(found[2]) * 60 + int(found[3] or {"5": 30, "75": 45, None: 0}[found[4]])
        valid = minutes <= 14 * 60 and minutes % 15 == 0 and int(found[3] or 0) < 60
        return [offset_key(minutes if found[1] == "+" else -minutes)] if valid else []
    name = " ".join(word for word in plain(text).split() if word not in phrases("around_a_zone"))
    return list(_names().get(plain(text)) or _names().get(name, []))


def nearest_zone(text: str) -> str | None:
    close = difflib.get_close_matches(plain(text)[:40], _names(), n=1, cutoff=0.78)
    return _names()[close[0]][0] if close and len(_names()[close[0]]) == 1 else None


def offset_key(minutes: int) -> str:
    hours, rest = divmod(abs(minutes), 60)
    return f"UTC{'-' if minutes < 0 else '+'}{hours}:{rest:02}".removesuffix(":00") if minutes else "UTC"


def zone_of(key: str) -> tzinfo:
    if found := re.fullmatch(r"UTC([-+])([0-9]+)(?::([0-9]+))?", key):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(offset if found[1] == "+" else -offset, key)
    return ZoneInfo(key)


@cache
def _names() -> dict[str, list[str]]:
    keys = sorted(key for key in available_timezones() if "/" in key and not key.startswith("Etc/"))
    names: dict[str, list[str]] = {}
    for language in filter(localedata.exists, LANGUAGES):
        locale = Locale.parse(language)
        for code, zones in get_global("territory_zones").items():
            if code in locale.territories and (known := [zone for zone in zones if zone in keys]):
                names[plain(locale.territories[code])] = known
        cities = {key: data["city"] for key, data in locale.time_zones.items() if "city" in data}
        names |= {plain(city): [key] for key, city in cities.items() if key in keys}
    placed = {zone for zones in get_global("territory_zones").values() for zone in zones}
    by_city = {plain(key.rpartition("/")[2]): [key] for key in sorted(keys, key=placed.__contains__)}
    names |= by_city | {plain(key): [key] for key in keys}
    others: dict[str, list[str]] = {}
    for language in LANGUAGES:
        for key, listed in FILES[language].get("zones", {}).items():
            for name in map(plain, listed.split()):
                others.setdefault(name, []).append(key)
    return names | others
