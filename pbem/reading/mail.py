"""The way into this package: take a mail apart, then read its commands under a game's rules."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Literal

from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.reading.commands import NotAllowed, Request, Said, Script
from pbem.reading.language.grammar import Setting
from pbem.reading.language.notices import by_wording
from pbem.reading.language.requests import TALK
from pbem.reading.language.script import read_script
from pbem.reading.language.signatures import unsigned
from pbem.reading.language.tokens import COMPANY, tidy, tokenize
from pbem.reading.language.vocabulary import COMMAND_WORDS, ORDER_WORDS, company_words
from pbem.reading.language.word_classes import likely_languages
from pbem.reading.limits import DEFAULT_LIMITS, OverLimit, ReadingLimits
from pbem.reading.message.opening import Body, Mail, html_body, open_mail
from pbem.reading.text import plain

__all__ = ["Body", "Kind", "Mail", "Reading", "open_mail", "read_commands"]

Kind = Literal["orders", "auto-reply", "bounce"]

_GAME_TAG = re.compile(r"\[([^\[\]]{1,40})\]")


@dataclass(frozen=True, slots=True)
class Reading:
    script: Script
    automatic: str | None = None

    @property
    def kind(self) -> Kind:
        return "orders" if self.automatic is None else "bounce" if self.automatic == "bounce" else "auto-reply"


def read_commands(
    mail: Mail,
    rules: Rules = DEFAULT_RULES,
    limits: ReadingLimits = DEFAULT_LIMITS,
    is_game: Callable[[str], bool] = lambda name: False,
    language: str | None = None,
    names: Iterable[str] = (),
) -> Reading:
    """`language` is the sender's, and `names` are the sender's and the players'. Both are only hints."""
    if mail.automatic:
        return Reading(Script(), mail.automatic)
    if mail.refusal:
        return Reading(Script([mail.refusal]))
    known = frozenset(word for name in (*names, mail.sender_name) for word in plain(name).split())
    setting = Setting(company_words(rules.companies), is_game, known, _Speech(mail, language).speaks)

    def read(body: Body, setting: Setting = setting) -> Script:
        try:
            return read_script(body.lines, setting, rules, wrapped=body.wrapped, most=limits.orders_per_mail)
        except OverLimit as over:
            return Script([NotAllowed("", over.key, over.limit)])

    script = read(mail.body)
    if not script.said and _may_be_short_form(mail.body):
        in_any_language = read(mail.body, replace(setting, speaks=lambda language: True))
        if in_any_language.commands and not in_any_language.unread:
            script = in_any_language
    is_stub = not script.entries and len(mail.body.text) < 200 and "html" in mail.body.text.lower()
    if mail.html_version and (is_stub or not mail.body.text):
        script = read(html_body(mail))
    elif mail.html_version and (script.problems or any(said.is_estimate for said in script.said)):
        # The HTML has the sender's own line breaks, where the text may be wrapped or run together.
        rich = html_body(mail)
        if _letters(rich) == _letters(mail.body):
            script = read(rich)
    if not script.entries and not mail.is_reply and not any(line.text for line in unsigned(mail.body.lines, _never)):
        script = read(Body((_GAME_TAG.sub("", mail.subject),)))
    if (
        not any(map(_is_typed, script.said))
        and (reason := by_wording(mail.body.text))
        and not _is_about_play(script, setting)
    ):
        return Reading(Script(), reason)
    return Reading(script)


def _may_be_short_form(body: Body) -> bool:
    """Whether the whole text is one line that opens with a keyword, such as "nom Zoë", and is not written as prose."""
    lines = list(islice((line.text for line in unsigned(body.lines, _never) if line.text), 2))
    verb = COMMAND_WORDS.get(plain(lines[0][:40]).partition(" ")[0]) if len(lines) == 1 else None
    return verb is not None and (lines[0][0].islower() or verb not in TALK) and not lines[0].endswith((".", "!", "?"))


def _never(line: str) -> bool:
    return False


@dataclass
class _Speech:
    """Which language a mail is in. Its own words count for more than the sender's setting."""

    mail: Mail
    setting: str | None

    @cached_property
    def _likely(self) -> list[str]:
        likely = likely_languages(
            [word for word in plain(self.mail.body.text[:2000]).split() if word not in COMMAND_WORDS]
        )
        return [self.setting] if self.setting in likely else likely

    def speaks(self, language: str) -> bool | None:
        return language in self._likely and (len(self._likely) == 1 or None)


def _is_typed(said: Said) -> bool:
    """Unlike "I am away until Monday", which a notice says as well."""
    is_absence = isinstance(said.command, Request) and said.command.verb == "AWAY"
    return not is_absence or COMMAND_WORDS.get(plain(said.line).partition(" ")[0]) == "AWAY"


def _is_about_play(script: Script, setting: Setting) -> bool:
    """A person who mistypes an order while out of the office must hear of it."""
    tokens = (token for each in script.problems for token in tokenize(tidy(each.line[:2000]), setting.companies)[0])
    has_order = any(not isinstance(command, Request) for each in script.problems for command in each.fix or ())
    return has_order or any(token.kind == COMPANY or ORDER_WORDS.get(token.text) == "BID" for token in tokens)


def _letters(body: Body) -> str:
    return plain(body.text).replace(" ", "")
