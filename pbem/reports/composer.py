"""Turns a `Letter` into the bytes of a mail."""

import logging
import re
from collections.abc import Sequence
from email.utils import format_datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from css_inline import CSSInliner

from pbem.reports.buttons import Buttons
from pbem.reports.history import history_of
from pbem.reports.mime import as_text, write_mail
from pbem.reports.pages import whole_game
from pbem.reports.plaintext import GLUE, squeeze, tidy
from pbem.reports.templating import Templates, built_in
from pbem.reports.views import Attachment, Letter
from pbem.review import Review
from pbem.statuses import Status

log = logging.getLogger(__name__)
_INLINER = CSSInliner(load_remote_stylesheets=False)
_ANSWERS = ("receipt", "error", "status", "help", "trial")


def _is_short(letter: Letter) -> bool:
    """Whether it is a report of others' moves that asks nothing of a player."""
    game = letter.game
    if game is None or letter.template != "report" or letter.kind not in ("report", "receipt"):
        return False
    is_idle = game.status == Status.RUNNING and game.seat is not None and not game.is_awaited
    return is_idle and not letter.facts.get("is_first")


@lru_cache(maxsize=4)
def _page(review: Review, title: str, language: str, templates: Templates) -> str:
    """All readers of a language get the same one."""
    return whole_game(review.game, title, "html", language, review, templates)


class Composer:
    def __init__(
        self, address: str, any_token: re.Pattern[str], plus_addressing: bool = True, own_templates: Path | None = None
    ) -> None:
        self.address, self.any_token, self.plus_addressing = address, any_token, plus_addressing
        self.domain = address.partition("@")[2]
        self.templates = Templates(own_templates) if own_templates else built_in()

    def message_id(self, token: str) -> str:
        return f"<{token}@{self.domain}>"

    def reply_address(self, token: str) -> str:
        return self.address.replace("@", f"+{token}@") if self.plus_addressing else self.address

    def write(self, letter: Letter) -> bytes:
        if self.templates is built_in():
            return self._write(letter, self.templates)
        try:
            return self._write(letter, self.templates)
        except Exception as error:
            log.error("your own templates failed on %s, so the built-in ones are used: %s", letter.template, error)
            return self._write(letter, built_in())

    def _write(self, letter: Letter, templates: Templates) -> bytes:
        game, language = letter.game, letter.reader.language
        history = history_of(templates, language, letter.years, game.names) if game else None
        chart_id = f"chart.{letter.token}@{self.domain}"  # under an id that it knows, iOS shows the old picture
        context: dict[str, Any] = {
            "kind": letter.kind,
            "is_short": _is_short(letter),
            "buttons": Buttons(game) if game else None,
            "reader": letter.reader,
            "game": game,
            "now": letter.now,
            "token": letter.token,
            "notes": letter.notes,
            "chart": {"source": f"cid:{chart_id}", "tables": history.tables} if history else None,
            "mailto": partial(self._mailto, letter),
            **letter.facts,
        }
        name = f"mails/{letter.template}.j2"
        subject, _, text = templates.get(name, language, "text").render(context).partition("\f")
        html = _INLINER.inline(templates.get(name, language, "html").render(context))
        subject = (f"[{game.name}] " if game else "") + squeeze(subject).replace(GLUE, " ")
        subject, text, html = (self._with_one_token(letter, each) for each in (subject, text, html))
        picture = history.png() if history and chart_id in html else None
        attachments = list(letter.attachments)
        if game and (review := letter.facts.get("review")):
            page = self.any_token.sub("…", _page(review, game.name, language, templates))
            attachments.append(Attachment(f"{game.name}.html", "text/html; charset=utf-8", page.encode()))
        return write_mail(self._headers(letter, subject), tidy(text), html, picture, attachments, chart_id)

    def _with_one_token(self, letter: Letter, body: str) -> str:
        """A token in someone's talk or name would be quoted back, and could pass the reply off as theirs."""
        return self.any_token.sub(lambda found: found[0] if found[0] == letter.token else "…", body)

    def _mailto(self, letter: Letter, lines: Sequence[str]) -> str:
        """Line breaks are %0D%0A, as some mail programs drop a bare %0A."""
        subject = f"Re: [{letter.game.name}]" if letter.game else "Re: Dividends"
        body = "\r\n".join((*lines, "", f"Ref: {letter.token}"))
        address = quote(self.reply_address(letter.token), safe="@+")
        return f"mailto:{address}?subject={quote(subject, safe='')}&body={quote(body, safe='')}"

    def _headers(self, letter: Letter, subject: str) -> dict[str, str]:
        game = letter.game
        headers = {
            "From": f"Dividends <{self.address}>",
            "To": letter.reader.address,
            "Subject": as_text(subject),
            "Date": format_datetime(letter.now),
            "Message-ID": self.message_id(letter.token),
            "Content-Language": letter.reader.language,
            "Auto-Submitted": "auto-replied" if letter.kind in _ANSWERS else "auto-generated",
            "X-Auto-Response-Suppress": "DR, RN, NRN, OOF, AutoReply",  # all but bounces, which we need
            "X-PBEM-Kind": letter.kind,
            "X-PBEM-Awaiting": "yes" if game and game.is_awaited else "no",
        }
        if self.plus_addressing:  # spam filters count this header against a free mailbox
            headers["Reply-To"] = f"Dividends <{self.reply_address(letter.token)}>"
        if earlier := list(dict.fromkeys(filter(None, (letter.thread, letter.answers)))):
            headers |= {"In-Reply-To": earlier[-1], "References": " ".join(earlier)}
        if game:
            headers |= {"Thread-Topic": as_text(game.name), "X-PBEM-Game": as_text(game.name), "X-PBEM-Step": game.step}
        if game and game.seat is not None:
            standing = None if game.is_unconfirmed else game.standing
            for name, commands in (("X-PBEM-Orders", standing), ("X-PBEM-Offer", letter.facts.get("offered"))):
                if commands:
                    headers[name] = as_text("; ".join(map(str, commands)))
        return headers
