"""The demo's players. All that they know of the game comes from their mail, and all that they do is reply."""

import email
import email.policy
import html
import re
import smtplib
import sys
import time
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, make_msgid, parseaddr
from pathlib import Path
from random import Random
from urllib.parse import parse_qs, urlsplit

from pbem.server import Server
from pbem.store.health import health

_BUTTON = re.compile(r'href="(mailto:[^"]*)"')
_STYLES = ("{}", "Hi all,\n\n{}\n\nThanks", "{}\n\nSent from my iPhone")


@dataclass
class Postbox:
    server: Server
    names: dict[str, str]
    history: list[tuple[str, EmailMessage]] = field(default_factory=list)
    """Every mail in either direction, with a label."""

    def collect(self) -> list[EmailMessage]:
        """Wait until the server has said all that it has to say, and take that."""
        while self._is_busy():
            time.sleep(0.025)
        taken = take_new(self.server.config.data / "maildir")
        mails = [email.message_from_bytes(raw, policy=email.policy.default) for raw in taken]
        self.history += [(f"To {self.names[mail['To']]}", mail) for mail in mails]
        return mails

    def reply(self, mail: EmailMessage, text: str) -> None:
        answer, address = EmailMessage(), str(mail["To"])
        answer["From"], answer["To"] = formataddr((self.names[address], address)), mail["Reply-To"]
        answer["Subject"], answer["In-Reply-To"] = f"Re: {mail['Subject']}", mail["Message-ID"]
        answer["Date"] = format_datetime(self.server.now().astimezone())
        answer["Message-ID"] = make_msgid(domain="example.org")
        quote = "".join(f"> {line}\n" for line in text_of(mail).splitlines())
        answer.set_content(f"{text}\n\nOn {mail['Date']}, {mail['From']} wrote:\n{quote}")
        with smtplib.SMTP("127.0.0.1", self.server.port or 0, "example.org", timeout=30) as smtp:
            smtp.send_message(answer, address, parseaddr(mail["Reply-To"])[1])
        self.history.append((f"From {self.names[address]}", answer))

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


def play_scripted(postbox: Postbox, chance: Random) -> None:
    step = None
    while prompts := [mail for mail in postbox.collect() if mail["X-PBEM-Awaiting"] == "yes"]:
        for mail in prompts:
            orders = chance.choice(buttons_of(mail)[:2])
            postbox.reply(mail, chance.choice(_STYLES).format(orders.lower()))
            label = mail["X-PBEM-Step"] if mail["X-PBEM-Step"] != step else ""
            step = mail["X-PBEM-Step"]
            print(f"{label:<11}{postbox.names[mail['To']]:<7}{'; '.join(orders.splitlines())}", flush=True)


def ask_for_rematch(postbox: Postbox) -> None:
    """One player answers the last mail, and the others accept. Then that player asks for the league."""
    last = postbox.history[-1][1]
    asker = postbox.names[last["To"]]
    postbox.reply(last, "REMATCH")
    guests = [mail for mail in postbox.collect() if mail["X-PBEM-Kind"] == "confirm"]
    print(f"\n{asker} replies REMATCH, and the {len(guests)} others are invited to {guests[0]['X-PBEM-Game']}.")
    for invitation in guests:
        postbox.reply(invitation, "Count me in!")
    first = [mail for mail in postbox.collect() if mail["To"] == last["To"]][-1]
    print(f"They accept, and it begins: {first['Subject']}")
    postbox.reply(first, "SCORES")
    paragraphs = text_of(postbox.collect()[-1]).split("\n\n")
    print(f"\n{asker} replies SCORES:\n\n{next(each for each in paragraphs if asker in each)}")


def play_typed(postbox: Postbox) -> None:
    latest = None
    while True:
        for latest in postbox.collect():
            print(f"\n{'=' * 72}\nSubject: {latest['Subject']}\n\n{text_of(latest)}")
        if latest is None or latest["X-PBEM-Step"] == "over":
            return
        print(f"{latest['Subject']}\nType your reply and press Enter. Put ; between orders. Ctrl-D quits.")
        line = ""
        while not line.strip():
            print("> ", end="", flush=True)
            if not (line := sys.stdin.readline()):
                return
        postbox.reply(latest, line.strip())
