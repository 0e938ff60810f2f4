"""The demo's players, who get the server's mails and reply to them. A copy of every mail is kept."""

import email
import email.policy
import html
import re
import smtplib
import time
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, make_msgid, parseaddr
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from pbem.server import Server
from pbem.store.health import health

_BUTTON = re.compile(r'href="(mailto:[^"]*)"')


@dataclass
class Entry:
    """One mail, in either direction."""

    player: str
    mail: EmailMessage
    typed: str | None = None
    """What the player wrote above the quoted text. None for the server's mails."""
    highlight: str | None = None
    """What it shows off: a key of the list in `templates/html/mailbox.j2`."""


@dataclass
class Postbox:
    server: Server
    names: dict[str, str]
    history: list[Entry] = field(default_factory=list)

    def collect(self) -> list[EmailMessage]:
        """Wait until the server has said all that it has to say, and take that."""
        while self._is_busy():
            time.sleep(0.025)
        taken = take_new(self.server.config.data / "maildir")
        mails = [email.message_from_bytes(raw, policy=email.policy.default) for raw in taken]
        self.history += [Entry(self.names[mail["To"]], mail) for mail in mails]
        return mails

    def reply(self, mail: EmailMessage, text: str, highlight: str | None = None) -> None:
        answer, address = EmailMessage(), str(mail["To"])
        answer["From"], answer["To"] = formataddr((self.names[address], address)), mail["Reply-To"]
        answer["Subject"], answer["In-Reply-To"] = f"Re: {mail['Subject']}", mail["Message-ID"]
        answer["Date"] = format_datetime(self.server.now().astimezone())
        answer["Message-ID"] = make_msgid(domain="example.org")
        quote = "".join(f"> {line}\n" for line in text_of(mail).splitlines())
        answer.set_content(f"{text}\n\nOn {mail['Date']}, {mail['From']} wrote:\n{quote}")
        with smtplib.SMTP("127.0.0.1", self.server.port or 0, "example.org", timeout=30) as smtp:
            smtp.send_message(answer, address, parseaddr(mail["Reply-To"])[1])
        self.history.append(Entry(self.names[address], answer, text, highlight))

    def _is_busy(self) -> bool:
        with self.server.database.reading() as session:
            found = health(session, self.server.now(), running=True, polls=False)
        if found.set_aside or self.server.sender.trouble:
            raise OSError(f"the demo's server is in trouble: {'; '.join(found.problems)}")
        return bool(found.inbox or found.outbox)


def take_new(maildir: Path) -> list[bytes]:
    """Remove the new mails, and return them in the order of writing, which the Q in each file's name counts."""
    mails = []
    for path in sorted(maildir.glob("new/*"), key=lambda path: int(re.findall(r"Q([0-9]+)", path.name)[0])):
        mails.append(path.read_bytes())
        path.unlink()
    return mails


def text_of(mail: EmailMessage) -> str:
    body = mail.get_body(("plain",))
    return str(body.get_content()) if body else ""


def buttons_of(mail: EmailMessage) -> list[str]:
    """The text that each button of a mail would send."""
    body = mail.get_body(("html",))
    links = _BUTTON.findall(body.get_content() if body else "")
    texts = (parse_qs(urlsplit(html.unescape(link)).query)["body"][0] for link in links)
    return [text.partition("\r\n\r\n")[0].replace("\r\n", "\n") for text in texts]
