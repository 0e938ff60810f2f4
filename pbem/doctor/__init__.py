"""Tries a config against the real mail servers, and says what to change."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from email.message import EmailMessage, Message
from email.policy import SMTP
from email.utils import format_datetime

from imapclient import IMAPClient
from sqlmodel import col, select

from pbem.clock import system_time
from pbem.config import Config
from pbem.doctor.connecting import Finding, connect
from pbem.doctor.mailbox import authserv_id, is_personal, latest_heads
from pbem.reading.message import headers, mime
from pbem.store.backups import damage_in
from pbem.store.database import Database
from pbem.store.locks import is_served
from pbem.store.tables import Incoming
from pbem.transport.account import Unavailable
from pbem.transport.carriers import MaildirCarrier, NotSent, Relay
from pbem.transport.folder import Folder
from pbem.transport.imap import IMAP_ERRORS, hang_up, junk_folder, log_in
from pbem.transport.listener import Listener

Search = Callable[[str], tuple[Message, bool] | None]
"""Finds the mail with this subject, and says whether it lay in the junk folder."""


def examine(config: Config, patience: float) -> Iterator[Finding]:
    oauth = config.oauth_client(system_time)
    search = relay = None
    heads: list[Message] = []
    if config.database.exists() and (damage := damage_in(config.database)):
        yield Finding("change", f"the database is damaged ({damage}); put a backup back with `pbem restore`")
        return
    with ExitStack() as cleanup:
        try:
            if config.imap:
                client = yield from connect(config.account(config.imap, oauth), log_in)
                cleanup.callback(hang_up, client)
                junk = junk_folder(client) if config.imap.junk_folder is None else config.imap.junk_folder
                search = _in_mailbox(client, config.imap.folder, junk)
                yield _about_junk(junk)
                heads = latest_heads(client, config.imap.folder)
            else:
                search = _at_listener(config, cleanup)
                yield Finding("ok", "the SMTP listener has its port")
        except Unavailable as error:
            yield Finding("change", str(error))
        except IMAP_ERRORS as error:
            yield Finding("change", str(config.account(config.imap, oauth).failure(error) if config.imap else error))
        yield from is_personal(config, heads)
        try:
            if config.smtp:
                account = config.account(config.smtp, oauth)
                relay = yield from connect(account, lambda tried: Relay(tried, config.address).open())
                cleanup.callback(relay.close)
                yield from _mail_the_host(config, relay)
            else:
                MaildirCarrier(config.data / "maildir").open()
                yield Finding("note", f"without [smtp], mail is only written to {config.data / 'maildir'}")
            if search and relay:
                yield from _round_trip(config, relay, search, patience, heads)
        except (Unavailable, *IMAP_ERRORS) as error:
            yield Finding("change", str(error))
    yield from authserv_id(config, heads)
    if not config.notify:
        yield Finding("note", "set notify to your own address, to hear of trouble by mail")
    if not config.heartbeat_url:
        yield Finding("note", "set heartbeat_url, to hear of trouble also when mail is broken")


def _about_junk(name: str | None) -> Finding:
    if name:
        return Finding("ok", f"the junk folder is {name}, and replies that land there are read")
    why = "no junk folder was found" if name is None else "the junk folder is not read"
    return Finding("note", f"{why}; name it in imap.junk_folder, or replies that land there are lost")


def _mail_the_host(config: Config, relay: Relay) -> Iterator[Finding]:
    """A provider may take mail for its own mailbox and refuse mail for anyone else."""
    if config.notify and config.notify != config.address:
        try:
            relay.send(config.notify, _probe(config, config.notify, f"pbem-doctor-{secrets.token_hex(6)}"))
        except NotSent as error:
            yield Finding("change", f"the SMTP server would not take a mail to {config.notify}: {error}")
        else:
            yield Finding("note", f"a test mail went to {config.notify}; check that it arrives, and not as junk")


def _round_trip(
    config: Config, relay: Relay, search: Search, patience: float, heads: list[Message]
) -> Iterator[Finding]:
    """The mail that arrives is added to `heads`."""
    plain, plus = (f"pbem-doctor-{secrets.token_hex(6)}" for _ in range(2))
    for subject, recipient in ((plain, config.address), (plus, config.address.replace("@", "+doctor@"))):
        try:
            relay.send(recipient, _probe(config, recipient, subject))
        except NotSent as error:
            if subject == plain:
                yield Finding("change", f"the SMTP server would not take a mail to {recipient}: {error}")
                return
    yield Finding("...", f"waiting up to {patience:g} s for two test mails to {config.address}")
    until = time.monotonic() + patience
    found = _await(search, plain, until)
    if found is None:
        yield Finding("change", f"a mail to {config.address} did not arrive in {patience:g} s; is [imap] its mailbox?")
        return
    arrived, in_junk = found
    heads.insert(0, arrived)
    yield Finding("ok", f"a mail to {config.address} arrived")
    if in_junk:
        advice = "add a filter that prevents it"
        yield Finding("note", f"it landed in the junk folder, where only replies are read; {advice}")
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
    folders = [inbox, *filter(None, [junk])]
    for folder in folders:
        if not client.folder_exists(folder):
            raise Unavailable(f"the mailbox has no folder {folder}; check imap.folder and imap.junk_folder")

    def search(subject: str) -> tuple[Message, bool] | None:
        for folder in folders:
            uids = [] if Folder(client, folder).is_empty else client.search(["SUBJECT", subject])
            for fetched in client.fetch(uids, ["BODY.PEEK[HEADER]"]).values():
                head = mime.parse_head(fetched.get(b"BODY[HEADER]") or b"")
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
