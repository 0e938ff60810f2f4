"""What `discovery` cannot learn about a provider: its cap, its plus addresses and its way of logging in."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.resources import files

from pbem.transport.account import Security

OWN_MAILBOX = (
    "The game needs a mailbox of its own. In a personal one, your own mail to the game gets no answer, "
    "and your friends' private mail may get one."
)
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
    needs_app_password: bool = False
    advice: str = ""
    authserv_id: str | None = None
    oauth: Mapping[str, str] | None = None
    """Set where no password is taken."""


_TABLE = tomllib.loads((files("pbem") / "providers.toml").read_text(encoding="utf-8"))
PROVIDERS = [Provider(**row) for row in _TABLE.values()]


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
