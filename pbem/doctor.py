"""Tries a config against the real mail servers, and says what to change."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from email.message import EmailMessage, Message
from email.policy import SMTP
from email.utils import format_datetime

from imapclient import IMAPClient
from sqlmodel import col, select

from pbem.clock import system_time
from pbem.config import Config
from pbem.reading.message import headers, mime
from pbem.store.database import Database
from pbem.store.tables import Incoming
from pbem.store.upkeep import is_served
from pbem.transport.account import Unavailable
from pbem.transport.carriers import Deferred, MaildirCarrier, Refused, Relay
from pbem.transport.imap import IMAP_ERRORS, hang_up, junk_folder, log_in
from pbem.transport.listener import Listener

Search = Callable[[str], tuple[Message, bool] | None]
"""Finds the mail with this subject, and says whether it lay in the junk folder."""


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: str
    """ok, note or change"""
    text: str


def examine(config: Config, patience: float) -> Iterator[Finding]:
    oauth = config.oauth_client(system_time)
    search = relay = None
    with ExitStack() as cleanup:
        try:
            if config.imap:
                account = config.account(config.imap, oauth)
                client = log_in(account)
                cleanup.callback(hang_up, client)
                search = _in_mailbox(client, config.imap.folder, config.imap.junk_folder)
                yield Finding("ok", f"logged in to {account}")
            else:
                search = _at_listener(config, cleanup)
                yield Finding("ok", "the SMTP listener has its port")
        except (Unavailable, *IMAP_ERRORS) as error:
            yield Finding("change", str(error))
        try:
            if config.smtp:
                untried = Relay(config.account(config.smtp, oauth), config.address)
                untried.open()
                relay = untried
                cleanup.callback(relay.close)
                yield Finding("ok", f"logged in to {relay.account}")
            else:
                MaildirCarrier(config.data / "maildir").open()
                yield Finding("note", f"without [smtp], mail is only written to {config.data / 'maildir'}")
            if search and relay:
                yield from _round_trip(config, relay, search, patience)
        except (Unavailable, *IMAP_ERRORS) as error:
            yield Finding("change", str(error))
    if not config.notify:
        yield Finding("note", "set notify to your own address, to hear of trouble by mail")


def _round_trip(config: Config, relay: Relay, search: Search, patience: float) -> Iterator[Finding]:
    plain, plus = (f"pbem-doctor-{secrets.token_hex(6)}" for _ in range(2))
    for subject, recipient in ((plain, config.address), (plus, config.address.replace("@", "+doctor@"))):
        try:
            relay.send(recipient, _probe(config, recipient, subject))
        except (Deferred, Refused) as error:
            if subject == plain:
                yield Finding("change", f"the SMTP server would not take a mail to {recipient}: {error}")
                return
    until = time.monotonic() + patience
    found = _await(search, plain, until)
    if found is None:
        yield Finding("change", f"a mail to {config.address} did not arrive in {patience:g} s; is [imap] its mailbox?")
        return
    arrived, in_junk = found
    yield Finding("ok", f"a mail to {config.address} arrived")
    if in_junk:
        yield Finding(
            "note", "it landed in the junk folder, where only replies are read; add a filter that prevents it"
        )
    if _await(search, plus, min(until, time.monotonic() + patience / 3)):
        advice = "" if config.plus_addressing else "; you can set plus_addressing = true"
        yield Finding("ok", f"plus addresses work{advice}")
    elif config.plus_addressing:
        yield Finding("change", "mail to a plus address did not arrive: set plus_addressing = false")
    else:
        yield Finding("ok", "plus addresses do not work, and plus_addressing is false")
    if headers.message_id(arrived) == _message_id(config, plain):
        yield Finding("ok", "our Message-ID survives")
    else:
        yield Finding("note", "the provider rewrites our Message-ID; the token still travels in the mail's last line")
    provider = headers.text(arrived, "Authentication-Results").partition(";")[0].strip()
    if provider and " " not in provider and provider != config.trusted_authserv_id:
        yield Finding("note", f'to hold back forged mail, set trusted_authserv_id = "{provider}"')


def _await(search: Search, subject: str, until: float) -> tuple[Message, bool] | None:
    while (found := search(subject)) is None and time.monotonic() < until:
        time.sleep(0.5)
    return found


def _message_id(config: Config, subject: str) -> str:
    return f"<{subject}@{config.address.partition('@')[2]}>"


def _probe(config: Config, recipient: str, subject: str) -> bytes:
    mail = EmailMessage(policy=SMTP)
    mail["From"], mail["To"], mail["Subject"] = config.address, recipient, subject
    mail["Date"], mail["Message-ID"] = format_datetime(system_time()), _message_id(config, subject)
    mail["Auto-Submitted"], mail["X-PBEM-Kind"] = "auto-generated", "doctor"
    mail.set_content("A test from pbem doctor. You can delete it.")
    return mail.as_bytes()


def _in_mailbox(client: IMAPClient, inbox: str, junk: str | None) -> Search:
    folders = [inbox, *filter(None, [junk_folder(client) if junk is None else junk])]
    for folder in folders:
        client.select_folder(folder, readonly=True)

    def search(subject: str) -> tuple[Message, bool] | None:
        for folder in folders:
            client.select_folder(folder, readonly=True)
            for fetched in client.fetch(client.search(["SUBJECT", subject]), ["BODY.PEEK[HEADER]"]).values():
                head = mime.parse_head(fetched[b"BODY[HEADER]"])
                if headers.text(head, "X-PBEM-Kind") == "doctor":  # and not a bounce that quotes the subject
                    return head, folder != inbox
        return None

    return search


def _at_listener(config: Config, cleanup: ExitStack) -> Search:
    database, listen = Database(config.database), config.listener
    cleanup.callback(database.close)
    if listen and not is_served(config.data):
        listener = Listener(database, config.address, config.policy().limits.mail_bytes, system_time, lambda: None)
        listener.start(listen.host, listen.port)
        cleanup.callback(listener.stop)

    def search(subject: str) -> tuple[Message, bool] | None:
        with database.reading() as session:
            latest = session.exec(select(Incoming.raw).order_by(col(Incoming.id).desc()).limit(20)).all()
        heads = (mime.parse_head(raw or b"") for raw in latest)
        return next(((head, False) for head in heads if headers.text(head, "Subject") == subject), None)

    return search
