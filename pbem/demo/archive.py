"""Leaves the demo's mails as files, with a page for each player that shows them as a conversation."""

import base64
import json
from collections.abc import Sequence
from email.message import EmailMessage
from pathlib import Path
from typing import Any

from markupsafe import Markup

from pbem.demo.players import Entry, text_of
from pbem.engine.record import Replay
from pbem.reports.pages import whole_game
from pbem.reports.templating import built_in
from pbem.review import Review

_REPORTS_SHOWN = {("2-market", "yes"): "report", ("over", "no"): "review"}
"""The highlights among the reports, by step and by whether they ask for orders."""
_EARLIER_FILES = ("mails/[0-9][0-9][0-9][0-9].*", "player[0-9].html", "player1[0-9].html")


def write_archive(out: Path, entries: Sequence[Entry], players: Sequence[str], game: Replay, language: str) -> None:
    for earlier in [path for pattern in _EARLIER_FILES for path in out.glob(pattern)]:
        earlier.unlink()
    mails = [_write_mail(out, f"{number:04}", entry) for number, entry in enumerate(entries, 1)]
    pages = {name: f"player{at}.html" if at > 1 else "index.html" for at, name in enumerate(players, 1)}
    for name, page in pages.items():
        own = [mail for mail in mails if mail["player"] == name]
        html = built_in().get("mailbox.j2", language, "html").render(player=name, pages=pages, mails=own)
        (out / page).write_text(html, encoding="utf-8")
    (out / "game.html").write_text(whole_game(game, "demo", "html", language, Review(game).finish()), encoding="utf-8")
    (out / "demo.json").write_text(json.dumps(game.record.as_json()), encoding="utf-8")


def _write_mail(out: Path, number: str, entry: Entry) -> dict[str, Any]:
    """Gives what the page needs to show it."""
    mail, stem, html = entry.mail, f"mails/{number}", html_of(entry.mail) or ""
    (out / f"{stem}.eml").write_bytes(mail.as_bytes())
    (out / f"{stem}.txt").write_text(text_of(mail), encoding="utf-8-sig")  # the mark tells a browser the charset
    if html:
        (out / f"{stem}.html").write_text(html, encoding="utf-8")
    is_report = mail["X-PBEM-Kind"] == "report"
    shown = _REPORTS_SHOWN.get((mail["X-PBEM-Step"], mail["X-PBEM-Awaiting"])) if is_report else None
    return {
        "player": entry.player,
        "stem": stem,
        "subject": str(mail["Subject"]),
        "typed": entry.typed,
        "highlight": entry.highlight or shown,
        "body": Markup(html.partition("<body")[2].partition(">")[2].rpartition("</body>")[0]),
    }


def html_of(mail: EmailMessage) -> str | None:
    body = mail.get_body(("html",))
    if body is None:
        return None
    html: str = body.get_content()
    for part in mail.walk():
        if part.get_content_type() == "image/png":
            picture = base64.b64encode(part.get_content()).decode()
            html = html.replace(f"cid:{part['Content-ID'].strip('<>')}", f"data:image/png;base64,{picture}")
    return html
