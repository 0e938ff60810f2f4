"""Gettext catalogues, read straight from their .po files, and the formats that go with a language."""

import io
import re
from collections.abc import Sequence
from datetime import datetime, tzinfo
from functools import lru_cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel import Locale
from babel.dates import format_datetime
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal

from pbem.verbs import OWN_WORDS, VERBS

_ENGLISH_DAY = re.compile(r"\bthe ([0-9]+)(?:st|nd|rd|th)\b")


class Language:
    def __init__(self, code: str, folders: Sequence[Path]) -> None:
        """An earlier folder's catalogue goes before a later one's, string by string."""
        self.code, self.locale = code, Locale.parse(code)
        self.catalogue = NullTranslations()
        for path in (folder / "languages" / f"{code}.po" for folder in folders):
            if path.exists():
                compiled = io.BytesIO()
                write_mo(compiled, read_po(io.StringIO(path.read_text(encoding="utf-8-sig")), abort_invalid=True))
                self.catalogue.add_fallback(GNUTranslations(io.BytesIO(compiled.getvalue())))
        opening, _, closing = self.catalogue.pgettext("quotation marks", "“…”").partition("…")
        self._marks = opening, closing
        self._inner_marks = dict.fromkeys(map(ord, f"“”{opening.strip()}{closing.strip()}"), '"')
        self.number = lru_cache(maxsize=1024)(self._number)
        self.money = lru_cache(maxsize=1024)(self._money)
        self._written = lru_cache(maxsize=256)(self._write)
        self.gettext = lru_cache(maxsize=2048)(self.catalogue.gettext)
        self.command = lru_cache(maxsize=1024, typed=True)(self._command)
        self.keyword = lru_cache(maxsize=1024)(self._keyword)

    def _number(self, number: int) -> str:
        return format_decimal(number, locale=self.locale)

    def _money(self, amount: int) -> str:
        return self.gettext("$%(amount)s") % {"amount": self.number(amount)}

    def change(self, amount: int) -> str:
        """Money with its sign."""
        return ("+" if amount > 0 else "−" if amount < 0 else "") + self.money(abs(amount))

    def _keyword(self, word: str) -> str:
        """An order word, command or company as this language types it."""
        return self.catalogue.pgettext("keyword", word)

    def quoted(self, text: str) -> str:
        """In this language's quotation marks, which nothing in the text can close.

        A plan's later trade is tied to its ELSE, so that no wrapping leaves it on a line of its own.
        """
        otherwise = f" {self.keyword('ELSE')}"
        return text.translate(self._inner_marks).replace(f"{otherwise} ", f"{otherwise}\xa0").join(self._marks)

    def _command(self, command: object) -> str:
        verb, _, rest = str(command).partition(" ")
        if verb not in VERBS or VERBS[verb].argument not in OWN_WORDS:
            rest = rest if self.locale.language == "en" else _ENGLISH_DAY.sub(r"\1", rest)
            rest = " ".join(map(self.keyword, rest.split()))
        return f"{self.keyword(verb)} {rest}".strip()

    def moment(self, moment: datetime, pattern: str, zone: tzinfo) -> str:
        return self._written(moment.astimezone(zone).replace(tzinfo=None), pattern)

    def _write(self, moment: datetime, pattern: str) -> str:
        return format_datetime(moment, pattern, locale=self.locale)

    def place(self, zone: tzinfo) -> str:
        key = str(zone)
        return str(self.locale.time_zones.get(key, {}).get("city") or key.rpartition("/")[2].replace("_", " "))

    def listing(self, items: Sequence[str]) -> str:
        return format_list(items, locale=self.locale)
