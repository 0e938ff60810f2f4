"""Finds a mailbox's servers as mail programs do: by autoconfig, Thunderbird's database, and SRV and MX records.

Pages are fetched over verified TLS alone, and a server that takes a password without TLS is never proposed.
"""

import re
import ssl
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

import dns.exception
import dns.resolver
import httpx2

from pbem.providers import Endpoint, registered_domain
from pbem.transport.account import Security

PATIENCE = 4
"""Seconds for one answer."""
_DATABASE = "https://autoconfig.thunderbird.net/v1.1/"
_LONGEST_PAGE = 200_000
_HOST = re.compile(r"[a-z0-9][a-z0-9.-]{0,252}")
_NO_PAGE = (httpx2.HTTPError, httpx2.InvalidURL, ElementTree.ParseError, ValueError, LookupError, ImportError)
"""The last is what a SOCKS proxy in the environment gives."""
_SECURITY: dict[str, Security] = {"SSL": "tls", "STARTTLS": "starttls"}


@dataclass(frozen=True, slots=True)
class Found:
    imap: Endpoint
    smtp: Endpoint
    source: str
    by_dns: bool
    """Then it could be forged on its way, as nothing in DNS is verified."""


def discover(address: str, tls: ssl.SSLContext) -> Found | None:
    domain = address.partition("@")[2]
    own_pages = [_autoconfig(domain, address), f"https://{domain}/.well-known/autoconfig/mail/config-v1.1.xml"]
    return (
        _from_pages([*own_pages, _DATABASE + domain], address, tls, by_dns=False)
        or _from_srv(address)
        or _from_pages(_pages_of_mx(address), address, tls, by_dns=True)
    )


def _autoconfig(domain: str, address: str) -> str:
    return f"https://autoconfig.{domain}/mail/config-v1.1.xml?emailaddress={quote(address)}"


def _pages_of_mx(address: str) -> list[str]:
    """Those of the company that takes the domain's mail."""
    domain = address.partition("@")[2]
    records = sorted(_records(domain, "MX"), key=lambda record: record.preference)
    host = _name(records[0].exchange) if records else ""
    company, parent = registered_domain(host), host.partition(".")[2]
    if not _HOST.fullmatch(host) or host == domain or company == domain:
        return []
    names = dict.fromkeys([parent, company] if parent.endswith(company) else [company])
    return [page for name in names for page in (_autoconfig(name, address), _DATABASE + name)]


def _from_pages(urls: list[str], address: str, tls: ssl.SSLContext, *, by_dns: bool) -> Found | None:
    for url in urls:
        with suppress(*_NO_PAGE):
            page = ElementTree.fromstring(_fetch(url, tls))
            imap = next(_listed(page, "incomingServer[@type='imap']", address), None)
            smtp = next(_listed(page, "outgoingServer[@type='smtp']", address), None)
            if imap and smtp:
                return Found(imap, smtp, url.partition("?")[0], by_dns)
    return None


def _only_tls(request: httpx2.Request) -> None:
    if request.url.scheme != "https":
        raise httpx2.UnsupportedProtocol("a redirect leaves TLS")


def _fetch(url: str, tls: ssl.SSLContext) -> bytes:
    page = b""
    web = httpx2.Client(verify=tls, timeout=PATIENCE, follow_redirects=True, event_hooks={"request": [_only_tls]})
    with web, web.stream("GET", url) as response:
        for piece in response.raise_for_status().iter_bytes():
            page += piece
            if len(page) > _LONGEST_PAGE:
                return b""
    return page


def _listed(page: ElementTree.Element, path: str, address: str) -> Iterator[Endpoint]:
    local, _, domain = address.partition("@")
    for entry in page.iterfind(f"emailProvider/{path}"):
        host, port, socket, user = (
            entry.findtext(key, "")
            .strip()
            .replace("%EMAILADDRESS%", address)
            .replace("%EMAILLOCALPART%", local)
            .replace("%EMAILDOMAIN%", domain)
            for key in ("hostname", "port", "socketType", "username")
        )
        is_sound = _HOST.fullmatch(host.lower()) and port.isdecimal() and 0 < int(port) < 65536 and user.isprintable()
        if is_sound and socket.upper() in _SECURITY:
            yield Endpoint(host.lower(), int(port), _SECURITY[socket.upper()], user or address)


def _from_srv(address: str) -> Found | None:
    """RFC 6186 and RFC 8314."""
    imap = _service("imaps", "tls", address) or _service("imap", "starttls", address)
    smtp = imap and (_service("submissions", "tls", address) or _service("submission", "starttls", address))
    return Found(imap, smtp, "the domain's SRV records", by_dns=True) if imap and smtp else None


def _service(name: str, security: Security, address: str) -> Endpoint | None:
    records = _records(f"_{name}._tcp.{address.partition('@')[2]}", "SRV")
    offered = [record for record in records if record.port and _HOST.fullmatch(_name(record.target))]
    best = min(offered, key=lambda record: (record.priority, -record.weight), default=None)
    return best and Endpoint(_name(best.target), best.port, security, address)


def _records(name: str, kind: str) -> list[Any]:
    try:
        return list(dns.resolver.resolve(name, kind, lifetime=PATIENCE))
    except dns.exception.DNSException:
        return []


def _name(name: object) -> str:
    return str(name).lower().rstrip(".")
