"""What the mail in the mailbox says about it: whether it is someone's own, and how its provider signs its checks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from email.message import Message

from imapclient import IMAPClient

from pbem.config import Config
from pbem.doctor.connecting import Finding
from pbem.providers import OWN_MAILBOX, PROVIDERS, registered_domain
from pbem.reading.message import headers, mime
from pbem.reading.message.tokens import tokens_in
from pbem.transport.folder import Folder

_SAMPLE = 30
_MANY_OTHERS = 3
"""A new mailbox has a welcome or two."""
_HOST = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)*")


def latest_heads(client: IMAPClient, folder: str) -> list[Message]:
    """Newest first."""
    uids = Folder(client, folder).uids()[-_SAMPLE:]
    fetched = client.fetch(uids, ["BODY.PEEK[HEADER]"])
    return [mime.parse_head(fetched.get(uid, {}).get(b"BODY[HEADER]") or b"") for uid in reversed(uids)]


def is_personal(config: Config, heads: Sequence[Message]) -> Iterator[Finding]:
    if config.address in (config.notify, *config.organisers):
        yield Finding("change", f"organisers or notify names {config.address}, the server's own address. {OWN_MAILBOX}")
    others = [
        head
        for head in heads
        if "X-PBEM-Kind" not in head and not tokens_in(headers.text(head, "To"), headers.text(head, "In-Reply-To"))
    ]
    if len(others) >= _MANY_OTHERS:
        question = f"{len(others)} recent mails are no reply to ours: is this a personal mailbox?"
        yield Finding("note", f"{question} {OWN_MAILBOX}")


def authserv_id(config: Config, heads: Sequence[Message]) -> Iterator[Finding]:
    """A provider may name another host from mail to mail, and put its verdict under a third. So advise its domain."""
    results = [headers.raw_values(head, "Authentication-Results") for head in heads]
    on_top = Counter(registered_domain(_host(each[0])) for each in results if each)
    domain = on_top.most_common(1)[0][0] if on_top else ""
    trusted = (config.trusted_authserv_id or "").lower().strip(".")
    if not domain:
        if on_top:
            advice = "leave trusted_authserv_id out"
            yield Finding("note", f"the provider does not name itself in Authentication-Results: {advice}")
        return
    known = {registered_domain(each.authserv_id): each.authserv_id for each in PROVIDERS if each.authserv_id}
    theirs = [value for each in results for value in each if registered_domain(_host(value)) == domain]
    needed = {_host(value) for value in theirs if "dmarc=" in value.lower().replace(" ", "")} or {_host(theirs[0])}
    needed |= {known[domain]} if domain in known else set()
    advice = f'set trusted_authserv_id = "{known.get(domain, domain)}"'
    if not trusted:
        yield Finding("note", f"to hold back forged mail, {advice}")
    elif all(f".{host}".endswith(f".{trusted}") for host in needed):
        yield Finding("ok", "trusted_authserv_id covers the provider's Authentication-Results")
    else:
        yield Finding("change", f"forged mail can pass, as the provider also signs under other names: {advice}")


def _host(result: str) -> str:
    first = "".join(result.partition(";")[0].lower().split()[:1]).rstrip(".")
    return first if _HOST.fullmatch(first) else ""
