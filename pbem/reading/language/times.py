"""Durations, quiet hours and absences, as people write them."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache
from itertools import product

from babel import localedata
from babel.dates import get_day_names, get_month_names

from pbem.reading.language.vocabulary import LANGUAGES, NUMBER_WORDS, meanings, phrases
from pbem.reading.text import any_of, fold, plain

LONGEST = timedelta(days=60)
_UNITS = meanings("units")
_SECONDS = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1}
_PART = re.compile(r"([0-9]{1,7}(?:[.,][0-9]{1,2})?) ?([a-z]+) ?")
_UNTIL = re.compile(rf"^{any_of(phrases('until'))} ")
_HOUR = r"([0-9]{1,2})(?: ?[:h.] ?([0-9]{2})| ?h)? ?(am|pm)?"
_HOURS = re.compile(rf"(?:[a-z]+ )?{_HOUR} ?(?:[-–—]|[a-z']+) ?{_HOUR}")
_TIME = re.compile(rf"(?P<at>{any_of(phrases('at_time'))} )?{_HOUR}")
_ORDINAL = re.compile(rf"(?<=[0-9]){any_of(phrases('ordinal_endings'))}\b")
_FROM_UNTIL = re.compile(rf"(?:{any_of(phrases('from'))} )?(.+?) {any_of(phrases('until'))} (.+)")
_DASH_BETWEEN_DAYS = re.compile(r" [-–—] |(?<![0-9/-])([0-9]{1,2})[-–—](?=[0-9]{1,2} ?[^\W\d])")


def parse_duration(text: str) -> timedelta | None:
    """`30s`, `90m`, `48h`, `2d`, `1d 12h` or `two days`. None unless it is from a second to `LONGEST`."""
    words = [NUMBER_WORDS.get(word, "1" if word in phrases("one") else word) for word in fold(text).split()]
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


def _minutes(hour: str, minute: str | None, half: str | None) -> int | None:
    if int(hour) > (12 if half else 24) or int(minute or 0) > 59:
        return None
    hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour) % 24
    return hours * 60 + int(minute or 0)


def _with_digits(text: str) -> str:
    """With `12:00` for "noon"."""
    return " ".join(meanings("times_of_day").get(word, word) for word in fold(text).split())


def parse_time(text: str) -> int | None:
    """`20:00`, `8pm` or `à 20h`, as minutes after midnight. A bare `20h` is a duration, and `at 8` has two meanings."""
    text = _with_digits(text)
    found = _TIME.fullmatch(text)
    if not found or not (":" in text or found[4] or (found["at"] and ("h" in text or int(found[2]) > 12))):
        return None
    return _minutes(*found.group(2, 3, 4))


def parse_quiet(text: str) -> tuple[int, int] | None:
    """`22-8`, `10pm to 7:30am` or `22h-8h`, as minutes after midnight: on quarter hours, at most 14 hours apart."""
    found = _HOURS.fullmatch(_with_digits(text))
    start, end = (_minutes(*found.group(1, 2, 3)), _minutes(*found.group(4, 5, 6))) if found else (None, None)
    if start is None or end is None or start % 15 or end % 15:
        return None
    return (start, end) if 0 < (end - start) % 1440 <= 14 * 60 else None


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
    any_month: bool = False
    """Only the day of the month was given."""
    first: "Absence | None" = None
    """The first day away, where that is not today."""

    def begin(self, now: datetime, zone: tzinfo) -> datetime:
        if self.first is None:
            return now
        return max(now, _midnight(self.first._day(now.astimezone(zone).date()), zone))

    def end(self, now: datetime, zone: tzinfo) -> datetime:
        if self.length:
            return self.begin(now, zone) + self.length
        since = now.astimezone(zone).date()
        return _midnight(self._day(self.first._day(since) if self.first else since) + timedelta(days=1), zone)

    def _day(self, since: date) -> date:
        """Without a year, the next such date; but one of the past month is taken as past, not as next year's."""
        if self.any_month:
            return next(day for days in range(63) if (day := since + timedelta(days=days)).day == self.day)
        if not self.month:
            return since + timedelta(days=1 if self.weekday is None else (self.weekday - since.weekday() - 1) % 7 + 1)
        years = [self.year] if self.year else range(since.year - 1, since.year + 2)
        dates = [date(year, self.month, 1) + timedelta(days=self.day - 1) for year in years]
        return next((each for each in dates if each >= since - timedelta(days=31)), dates[-1])

    def _written_day(self) -> str:
        """In the canonical form, which is English."""
        if self.any_month:
            endings = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
            return f"the {self.day}{endings.get(self.day, 'th')}"
        if self.month:
            return f"{self.day} {get_month_names('wide', locale='en')[self.month]} {self.year or ''}".strip()
        return "tomorrow" if self.weekday is None else str(get_day_names("wide", locale="en")[self.weekday])

    def __str__(self) -> str:
        if self.first is None:
            return write_duration(self.length) if self.length else f"until {self._written_day()}"
        rest = f"for {write_duration(self.length)}" if self.length else f"until {self._written_day()}"
        return f"from {self.first._written_day()} {rest}"


def _midnight(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)


def parse_absence(text: str) -> list[Absence]:
    """Every reading: none, one, or the two of `3/1`."""
    if lasts := _length_or_day(text):
        return lasts
    found = _FROM_UNTIL.fullmatch(plain(_DASH_BETWEEN_DAYS.sub(r"\1 until ", text[:200])))
    if not found:
        return []
    absences = []
    for first, last in product(_days(found[1], is_sure=True), _length_or_day(found[2], is_sure=True)):
        if first.any_month and last.month and first.day <= last.day:  # "from 10 to 15 January"
            first = replace(last, day=first.day)
        elif last.any_month and first.month and first.day <= last.day and _exists(2000, first.month, last.day):
            last = replace(first, day=last.day)
        absences.append(replace(last, first=first))
    return absences


def _length_or_day(text: str, is_sure: bool = False) -> list[Absence]:
    length = parse_duration(text)
    if length:
        return [Absence(length=length)]
    until = _UNTIL.match(plain(text))
    return _days(
        plain(text)[until.end() if until else 0 :],
        is_sure or bool(until and until[0].strip() not in phrases("lasting")),
    )


def _days(text: str, is_sure: bool) -> list[Absence]:
    """`is_sure` says that a bare number is a day of the month."""
    typed = text.split()
    if typed and typed[-1] in phrases("filler"):  # "the 20th of" was cut off
        return []
    words = [meanings("ordinals").get(word) or NUMBER_WORDS.get(word) or _ORDINAL.sub("", word) for word in typed]
    words = [word for word in words if word not in phrases("filler") and word not in phrases("around_a_day")]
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
    if len(words) == len(small) == 1 and (is_sure or not text.isdigit()):
        return [Absence(day=small[0], any_month=True)]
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
    for language in filter(localedata.exists, LANGUAGES):
        for width in ("wide", "abbreviated"):
            months |= {plain(name): number for number, name in get_month_names(width, locale=language).items()}
            weekdays |= {plain(name): number for number, name in get_day_names(width, locale=language).items()}
    return months, weekdays
