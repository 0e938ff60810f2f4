"""Leaves the demo's mails as files, with one page to browse them from."""

import base64
import json
from collections.abc import Sequence
from email.message import EmailMessage
from pathlib import Path

from pbem.demo.players import text_of
from pbem.engine.record import Replay
from pbem.reports.pages import whole_game
from pbem.reports.templating import built_in


def write_archive(out: Path, mails: Sequence[tuple[str, EmailMessage]], game: Replay, language: str) -> None:
    for suffix in ("eml", "txt", "html"):
        for earlier in out.glob(f"mails/[0-9][0-9][0-9][0-9].{suffix}"):
            earlier.unlink()
    listed = []
    for number, (label, mail) in enumerate(mails, 1):
        stem, html = f"mails/{number:04}", html_of(mail)
        (out / f"{stem}.eml").write_bytes(mail.as_bytes())
        (out / f"{stem}.txt").write_text(text_of(mail), encoding="utf-8-sig")  # the mark tells a browser the charset
        if html:
            (out / f"{stem}.html").write_text(html, encoding="utf-8")
        page = f"{stem}.{'html' if html else 'txt'}"
        listed.append({"label": label, "subject": str(mail["Subject"]), "stem": stem, "page": page})
    index = built_in().get("mailbox.j2", "en", "html").render(mails=listed)
    (out / "index.html").write_text(index, encoding="utf-8")
    (out / "game.html").write_text(whole_game(game, "demo", "html", language), encoding="utf-8")
    (out / "demo.json").write_text(json.dumps(game.record.as_json()), encoding="utf-8")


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
