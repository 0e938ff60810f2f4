"""Our mails as a player sees them, and a plain reply."""

import email
import email.policy
import html
import re
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid, parseaddr
from functools import cache, cached_property, lru_cache
from urllib.parse import parse_qs, unquote, urlsplit

from tests.support.clients import marked

SERVER = "dividends@example.org"


class _Headers(HeaderRegistry):
    """The standard one makes a new class for every header that it reads."""

    @cache  # noqa: B019
    def __getitem__(self, name):
        return super().__getitem__(name)

    @lru_cache(maxsize=256)  # noqa: B019
    def __call__(self, name, value):
        return super().__call__(name, value)


_POLICY = email.policy.default.clone(header_factory=_Headers())


class Sent:
    def __init__(self, raw):
        self.raw = raw
        self._head = email.message_from_bytes(re.split(rb"\r?\n\r?\n", raw, maxsplit=1)[0])
        self.to, self.kind = self._plain("To"), self._plain("X-PBEM-Kind")
        self.game, self.step = self._plain("X-PBEM-Game"), self._plain("X-PBEM-Step")
        self.awaiting = self._plain("X-PBEM-Awaiting") == "yes"
        self.token = self._plain("Message-ID").strip("<>").partition("@")[0]

    def __getitem__(self, header):
        return self.message[header]

    def _plain(self, header):
        """Most mails of a test are never opened, and the full parser is slow."""
        value = self._head[header]
        return str(self[header]) if value and "=?" in value else value

    @cached_property
    def message(self):
        return email.message_from_bytes(self.raw, policy=_POLICY)

    def __repr__(self):
        return f"<{self.kind} to {self.to}: {self.words[42:400]}>"

    @cached_property
    def text(self):
        return self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")

    @cached_property
    def html(self):
        return self.message.get_body(("html",)).get_content()

    @cached_property
    def words(self):
        return " ".join(self.text.split())

    @property
    def buttons(self):
        """The address, subject and body that each mailto: link opens."""
        links = [urlsplit(html.unescape(link)) for link in re.findall(r'href="(mailto:[^"]*)"', self.html)]
        return [(unquote(link.path), *(parse_qs(link.query)[key][0] for key in ("subject", "body"))) for link in links]

    @property
    def examples(self):
        return [body.partition("\r\n\r\n")[0].replace("\r\n", "\n") for _, _, body in self.buttons]

    def file(self, content_type):
        return next((part for part in self.message.walk() if part.get_content_type() == content_type), None)


def compose(sender, text, date, to=None, subject="Hello", headers=()):
    """A mail that quotes `to` with > marks, or a fresh one. A header given as None is left out."""
    fields = {"From": sender, "To": SERVER, "Subject": subject, "Date": format_datetime(date)}
    fields["Message-ID"] = make_msgid(domain="example.com")
    if to:
        fields |= {
            "To": parseaddr(to["Reply-To"] or to["From"])[1],
            "Subject": f"Re: {to['Subject']}",
            "In-Reply-To": to["Message-ID"],
        }
        text += f"\n\nOn Tue, Mar 3, 2026 at 9:14 AM Dividends <{SERVER}> wrote:\n{marked(to.text)}"
    mail = EmailMessage(policy=_POLICY.clone(linesep="\r\n"))
    for name, value in (fields | dict(headers)).items():
        if value is not None:
            mail[name] = value
    mail.set_content(text)
    return mail.as_bytes()


def league(mail):
    """The answer to SCORES, as each name's games, wins and rating."""
    return {name: tuple(map(int, row)) for name, *row in re.findall(r"^(\w+) +(\d+) +(\d+) +(\d+) ", mail.text, re.M)}
