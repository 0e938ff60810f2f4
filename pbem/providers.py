"""What `discovery` cannot learn about a provider: its cap, its plus addresses and its way of logging in.

The caps are cautious choices of ours.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pbem.transport.account import Security

OWN_MAILBOX = (
    "The game needs a mailbox of its own. In a personal one, your own mail to the game gets no answer, "
    "and your friends' private mail may get one."
)
_APP_PASSWORD = "It needs an app password, made in the account's security settings, not your usual one."
_OAUTH = "It takes no passwords, only OAuth2, and a client id takes an Azure directory: see docs/providers.md."
_ANY_COUNTRY = r"\.(?:com|(?:com?\.)?[a-z]{2})"
_UNDER_A_COUNTRY = re.compile(r"(?:co|com|org|net|ac|edu|gov|ne|or)\.[a-z]{2}")


@dataclass(frozen=True, slots=True)
class Endpoint:
    host: str
    port: int
    security: Security
    user: str


@dataclass(frozen=True, slots=True)
class Provider:
    imap: str = ""
    """The provider is known by this server."""
    smtp: str = ""
    domains: str = ""
    """A pattern. For these domains, the two servers are the guess when nothing is found."""
    per_day: int = 200
    plus_addressing: bool = False
    advice: str = ""
    authserv_id: str | None = None
    oauth: Mapping[str, str] | None = None
    """Set where no password is taken."""


def _microsoft(accounts: str) -> dict[str, str]:
    return {
        "authorize_url": f"https://login.microsoftonline.com/{accounts}/oauth2/v2.0/authorize",
        "token_url": f"https://login.microsoftonline.com/{accounts}/oauth2/v2.0/token",
        "scope": "offline_access https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send",
    }


PROVIDERS = (
    Provider("imap.gmail.com", "smtp.gmail.com", r"g(oogle)?mail\.com", 450, True, _APP_PASSWORD, "mx.google.com"),
    Provider("outlook.office365.com", plus_addressing=True, advice=_OAUTH, oauth=_microsoft("organizations")),
    Provider(
        "outlook.office365.com",
        "smtp-mail.outlook.com",
        rf"(outlook|hotmail|live|msn|windowslive|livemail){_ANY_COUNTRY}",
        per_day=50,
        plus_addressing=True,
        advice=f"{_OAUTH} A new account is reported to send only 10 to 50 mails a day.",
        oauth=_microsoft("consumers"),
    ),
    Provider(
        "imap.mail.yahoo.com", "smtp.mail.yahoo.com", f"yahoo{_ANY_COUNTRY}", 200, False, _APP_PASSWORD, "yahoo.com"
    ),
    Provider("imap.aol.com", advice=_APP_PASSWORD, authserv_id="yahoo.com"),
    Provider("imap.mail.me.com", "smtp.mail.me.com", r"(icloud|me|mac)\.com", 200, True, _APP_PASSWORD, "icloud.com"),
    Provider("imap.fastmail.com", "", "", 1000, True, _APP_PASSWORD, "messagingengine.com"),
    Provider("imap.gmx.com", "mail.gmx.com", r"gmx\.(com|fr)", advice="Allow IMAP in the account's settings first."),
    Provider("imap.gmx.net", "mail.gmx.net", r"gmx\.(net|de)", advice="Allow IMAP in the account's settings first."),
    Provider("imap.mailbox.org", plus_addressing=True),
    Provider("posteo.de", "posteo.de", r"posteo\.(de|net)", plus_addressing=True),
)


def provider_for(address: str, imap_host: str) -> Provider:
    """An unknown one gets no plus addresses, since replies to them could be lost."""
    known = [provider for provider in PROVIDERS if provider.imap == imap_host]
    return _by_domain(address, known) or next(iter(known), Provider())


def guessed_servers(address: str) -> tuple[Endpoint, Endpoint]:
    domain = address.partition("@")[2]
    provider = _by_domain(address, PROVIDERS) or Provider(f"imap.{domain}", f"smtp.{domain}")
    return Endpoint(provider.imap, 993, "tls", address), Endpoint(provider.smtp, 587, "starttls", address)


def _by_domain(address: str, providers: Iterable[Provider]) -> Provider | None:
    return next((each for each in providers if re.fullmatch(each.domains, address.partition("@")[2])), None)


def registered_domain(host: str) -> str:
    """Such as example.co.uk for mx.example.co.uk."""
    labels = host.split(".")
    return ".".join(labels[-3 if _UNDER_A_COUNTRY.fullmatch(".".join(labels[-2:])) else -2 :])
