"""Logs in, and finds the right port and security if the config has them wrong."""

from collections.abc import Callable, Generator
from dataclasses import replace
from typing import NamedTuple, TypeVar

from pbem.transport.account import Account, RefusedLogin, Security, Unavailable, Untrusted

C = TypeVar("C")

USUAL: dict[str, list[tuple[int, Security]]] = {
    "IMAP": [(993, "tls"), (143, "starttls")],
    "SMTP": [(587, "starttls"), (465, "tls")],
}
PATIENCE = 10
"""Seconds for one answer. A port that wants TLS from the start says nothing to a client that waits for a greeting."""


class Finding(NamedTuple):
    """One line of the doctor's report."""

    verdict: str  # ok, note or change; or ... before a step that may take a while
    text: str


def connect(account: Account, log_in: Callable[[Account], C]) -> Generator[Finding, None, C]:
    """Only the config's own host is tried, and never without TLS unless the config says so."""
    account = replace(account, timeout=min(account.timeout, PATIENCE))
    own, section = (account.port, account.security), account.protocol.lower()
    same_port: list[tuple[int, Security]] = [(account.port, "tls"), (account.port, "starttls")]
    errors: list[Unavailable] = []
    for port, security in dict.fromkeys([own, *same_port, *USUAL[account.protocol]]):
        tried = replace(account, port=port, security=security)
        advice = Finding("change", f'under [{section}], set port = {port} and security = "{security}"')
        yield Finding("...", f"trying {tried} with {security}")
        try:
            connection = log_in(tried)
        except (RefusedLogin, Untrusted):  # so a mail server is there
            yield from [advice] if errors else []
            raise
        except Unavailable as error:
            errors.append(error)
        else:
            yield from [advice] if errors else []
            yield Finding("ok", f"logged in to {tried}")
            return connection
    raise errors[0]
