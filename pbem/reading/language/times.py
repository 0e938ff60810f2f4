"""Durations, quiet hours and absences, as people write them."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache

from babel.dates import get_day_names, get_month_names

from pbem.reading.language.vocabulary import LANGUAGES, NUMBER_WORDS, meanings, phrases
from pbem.reading.text import any_of, fold, plain

LONGEST = timedelta(days=60)
_UNITS = meanings("units")
_SECONDS = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1}
_PART = re.compile(r"([0-9]{1,7}(?:[.,][0-9]{1,2})?) ?([a-z]+) ?")
_UNTIL = re.compile(rf"^{any_of(phrases('until'))} ")
_HOUR = r"([0-9]{1,2})(?: ?[:h.] ?([0-9]{2})| ?h)? ?(am|pm)?"
_HOURS = re.compile(rf"(?:[a-z]+ )?{_HOUR} ?(?:[-–—]|[a-z]+) ?{_HOUR}")
_ORDINAL = re.compile(r"(?<=[0-9])(?:st|nd|rd|th|er)\b")


def parse_duration(text: str) -> timedelta | None:
    """`30s`, `90m`, `48h`, `2d`, `1d 12h` or `two days`. None unless it is from a second to `LONGEST`."""
    words = [NUMBER_WORDS.get(word, "1" if word in ("a", "an") else word) for word in fold(text).split()]
    text = _UNTIL.sub("", " ".join(words))
    parts = _PART.findall(text)
    if not parts or _PART.sub("", text) or any(unit not in _UNITS for _, unit in parts):
        return None
    seconds = round(sum(float(amount.replace(",", ".")) * _SECONDS[_UNITS[unit]] for amount, unit in parts))
    return timedelta(seconds=seconds) if 0 < seconds <= LONGEST.total_seconds() else None


def write_duration(duration: timedelta) -> str:
    seconds = int(duration.total_seconds())
    unit = next(unit for unit in "hms" if seconds % _SECONDS[unit] == 0)
    return f"{seconds // _SECONDS[unit]}{unit}"


def parse_quiet(text: str) -> tuple[int, int] | None:
    """`22-8`, `10pm to 7:30am` or `22h-8h`, as minutes after midnight: on quarter hours, at most 14 hours apart."""
    found = _HOURS.fullmatch(" ".join(fold(text).split()))
    if not found:
        return None
    ends = []
    for hour, minute, half in (found.group(1, 2, 3), found.group(4, 5, 6)):
        if int(hour) > (12 if half else 24) or int(minute or 0) not in (0, 15, 30, 45):
            return None
        hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour) % 24
        ends.append(hours * 60 + int(minute or 0))
    return (ends[0], ends[1]) if 0 < (ends[1] - ends[0]) % 1440 <= 14 * 60 else None


def write_quiet(hours: tuple[int, int]) -> str:
    return "-".join(f"{end // 60}:{end % 60:02}".removesuffix(":00") for end in hours)


@dataclass(frozen=True, slots=True)
class Absence:
    """A length of time, or a last day away. Which day that is depends on when and where it is said."""

    length: timedelta | None = None
    weekday: int | None = None
    month: int | None = None
    day: int = 1
    year: int | None = None

    def end(self, now: datetime, zone: tzinfo) -> datetime:
        if self.length:
            return now + self.length
        today = now.astimezone(zone).date()
        if self.month:
            last = self._date(self.month, today)
        else:
            last = today + timedelta(days=1 if self.weekday is None else (self.weekday - today.weekday() - 1) % 7 + 1)
        return datetime.combine(last + timedelta(days=1), time(), zone).astimezone(UTC)

    def _date(self, month: int, today: date) -> date:
        """Without a year, the next such date; but one of the past month is taken as past, not as next year's."""
        years = [self.year] if self.year else range(today.year - 1, today.year + 2)
        dates = [date(year, month, 1) + timedelta(days=self.day - 1) for year in years]
        return next((each for each in dates if each >= today - timedelta(days=31)), dates[-1])

    def __str__(self) -> str:
        if self.length:
            return write_duration(self.length)
        if self.month:
            return f"until {self.day} {get_month_names('wide', locale='en')[self.month]} {self.year or ''}".strip()
        return "until " + ("tomorrow" if self.weekday is None else get_day_names("wide", locale="en")[self.weekday])


def parse_absence(text: str) -> list[Absence]:
    """Every reading: none, one, or the two of `3/1`."""
    if length := parse_duration(text):
        return [Absence(length=length)]
    words = [word for word in _ORDINAL.sub("", _UNTIL.sub("", plain(text))).split() if word not in phrases("filler")]
    months, weekdays = _calendar_words()
    if len(words) == 1 and words[0] in phrases("tomorrow"):
        return [Absence()]
    if len(words) == 1 and words[0] in weekdays:
        return [Absence(weekday=weekdays[words[0]])]
    if words and words[0] in weekdays and (words[0] not in months or any(word in months for word in words[1:])):
        del words[0]
    numbers = [int(word) for word in words if word.isascii() and word.isdigit() and len(word) <= 4]
    named = [months[word] for word in words if word in months]
    years, small = [n for n in numbers if 2000 <= n < 2200], [n for n in numbers if 1 <= n <= 31]
    if len(years) > 1 or len(named) > 1 or len(named) + len(small) != 2 or len(words) != 2 + len(years):
        return []
    if named or (years and numbers[0] == years[0]):
        pairs = [(*named, *small)]
    else:
        pairs = sorted({(small[1], small[0]), (small[0], small[1])})
    year = years[0] if years else None
    return [Absence(month=month, day=day, year=year) for month, day in pairs if _exists(year or 2000, month, day)]


def _exists(year: int, month: int, day: int) -> bool:
    return month <= 12 and (date(year, month, 1) + timedelta(days=day - 1)).month == month


@cache
def _calendar_words() -> tuple[dict[str, int], dict[str, int]]:
    months: dict[str, int] = {}
    weekdays: dict[str, int] = {}
    for language in LANGUAGES:
        for width in ("wide", "abbreviated"):
            months |= {plain(name): number for number, name in get_month_names(width, locale=language).items()}
            weekdays |= {plain(name): number for number, name in get_day_names(width, locale=language).items()}
    return months, weekdays
