"""How to reach a mail server, and the ways in which that fails."""

import re
import ssl
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal, Protocol

from pbem.delivery.refusals import fit_to_show
from pbem.errors import HostError

Security = Literal["tls", "starttls", "none"]
Now = Callable[[], datetime]

_BASIC_AUTH_OFF = re.compile(r"basic ?auth\w* (?:is )?(?:disabled|blocked)", re.IGNORECASE)
_SMTP_LOGIN_OFF = re.compile(r"SmtpClientAuthentication is disabled", re.IGNORECASE)


class Unavailable(HostError):
    """The server cannot be used for now."""


class NeedsHost(Unavailable):
    """Waiting alone may not cure it: the host should be told."""


class Misconfigured(NeedsHost):
    """A setting is wrong."""


class RefusedLogin(Misconfigured):
    """The server or its OAuth2 provider would not let us in."""


class Untrusted(Misconfigured):
    """A certificate that does not check out, or cannot be checked."""


class AccessTokens(Protocol):
    def access_token(self) -> str: ...

    def discard(self) -> None: ...


@dataclass(frozen=True)
class Account:
    protocol: Literal["IMAP", "SMTP"]
    host: str
    port: int
    security: Security
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    oauth: AccessTokens | None = None
    ca_file: Path | None = None
    timeout: float = 60
    helo_name: str | None = None

    def __str__(self) -> str:
        return f"the {self.protocol} server {self.host}:{self.port}"

    def words(self, said: object) -> str:
        """What a server said, on one line, and without anything secret that it may have echoed."""
        text = said.decode("utf-8", "replace") if isinstance(said, bytes) else str(said) or type(said).__name__
        text = re.sub(r"^b['\"](.*)['\"]$", r"\1", " ".join(text.split()))
        return fit_to_show(text.replace(self.password, "…") if self.password else text)

    def refused_login(self, said: object) -> Misconfigured:
        words = self.words(said)
        if _SMTP_LOGIN_OFF.search(words):
            advice = (
                "the provider has switched SMTP off for this mailbox, so no password or new login helps: "
                "have it allow authenticated SMTP, or send through another relay"
            )
        elif _BASIC_AUTH_OFF.search(words):
            advice = "this provider takes no passwords, not even app passwords: set up OAuth2 under [oauth]"
        else:
            advice = "run `pbem login` again" if self.oauth else "check the user and the password"
        return RefusedLogin(f"{self} refused the login of {self.user} ({words}); {advice}")

    def failure(self, error: Exception) -> Unavailable:
        if isinstance(error, ssl.SSLCertVerificationError):
            advice = "check the host name and this machine's clock, " + (
                f"and that {self.ca_file} holds the authority that signed it"
                if self.ca_file
                else "or name a private authority in ca_file"
            )
            return Untrusted(f"the TLS certificate of {self} is not trusted ({error.verify_message}); {advice}")
        if isinstance(error, ssl.SSLError) and error.reason == "WRONG_VERSION_NUMBER":
            return Misconfigured(f'{self} does not speak TLS from the start; try security = "starttls"')
        words = self.words(error)
        if self.oauth and "authenticated but not connected" in words:
            words += f"; if this lasts, the token is for another account: run `pbem login` and sign in as {self.user}"
        return Unavailable(f"cannot reach {self}: {words}")


def tls_context(ca_file: Path | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise Untrusted(f"cannot use ca_file {ca_file}: {error}") from None
    if ca_file:  # from Python 3.13, strict checks refuse a home-made authority that has no keyUsage
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
