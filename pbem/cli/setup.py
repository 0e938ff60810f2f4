"""`pbem init`, `login` and `doctor`."""

import json
import sys
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pbem.cli import common
from pbem.cli.common import ConfigOption, load_config
from pbem.clock import system_time
from pbem.errors import HostError
from pbem.private_files import write_private

if TYPE_CHECKING:
    from pbem.providers import Endpoint


def init(
    address: Annotated[str | None, typer.Option(help="The mailbox that the server will use.")] = None,
    ca_file: Annotated[Path | None, typer.Option(metavar="FILE", help="A private certificate authority.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a config that is there.")] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Do not look the mailbox's servers up.")] = False,
    config: ConfigOption = None,
) -> None:
    """Find a mailbox's servers, ask a few questions and write a config."""
    from pbem.providers import OWN_MAILBOX, guessed_servers, provider_for

    path = config or Path("config.toml")
    if path.exists() and not force:
        raise HostError(f"{path} is already there; add --force to replace it")
    print(OWN_MAILBOX)
    address = common.address(address) if address else _ask_address("The server's mail address", required=True)
    if "+" in address:
        raise HostError("the address must have no + part, as the tokens go there")
    imap, smtp = (None if offline else _look_up(address, ca_file)) or guessed_servers(address)
    imap, smtp = _ask_server("IMAP", imap), _ask_server("SMTP", smtp)
    provider = provider_for(address, imap.host)
    if provider.needs_app_password:
        print("This provider needs an app password, made in the account's security settings, not your usual one.")
    if provider.advice:
        print(f"About this provider: {provider.advice}")
    if (user := typer.prompt("User name", default=imap.user)) != imap.user:
        imap, smtp = replace(imap, user=user), replace(smtp, user=user)
    login = {"ca_file": ca_file and str(ca_file.resolve())}
    oauth = {}
    if provider.oauth:
        oauth = {"client_id": typer.prompt("OAuth2 client id", default="your-client-id"), **provider.oauth}
    else:
        question = "Password (leave it empty to read it from $PBEM_PASSWORD)"
        password = typer.prompt(question, default="", show_default=False, hide_input=sys.stdin.isatty())
        login |= {"password": password} if password else {"password_env": "PBEM_PASSWORD"}
    own = _ask_address("Your own address, to create games and hear of trouble (optional)", required=False)
    if own == address:
        print("Warning: that is the server's address too, so it is left out. Do not use a personal mailbox for this.")
        own = ""
    top = {"address": address, "data_dir": "pbem-data", "plus_addressing": provider.plus_addressing}
    top |= {"organisers": [own] if own else [], "notify": own or None, "trusted_authserv_id": provider.authserv_id}
    rates = {"per_minute": 20, "per_day": provider.per_day}
    sections = {"": top, "imap": asdict(imap) | login, "smtp": asdict(smtp) | login | rates, "oauth": oauth}
    write_private(path, _toml(sections))
    print(f"Wrote {path}, which only you can read. Next: {'pbem login, then ' if oauth else ''}pbem doctor")


def _look_up(address: str, ca_file: Path | None) -> "tuple[Endpoint, Endpoint] | None":
    from pbem.discovery import discover
    from pbem.transport.account import tls_context

    print("Looking for its servers…", flush=True)
    found = discover(address, tls_context(ca_file))
    if found is None:
        print("None were found, so those below are a guess. Your provider's help pages name the right ones.")
        return None
    print(f"Found in {found.source}:")
    for protocol, server in (("IMAP", found.imap), ("SMTP", found.smtp)):
        print(f"  {protocol}  {server.host}:{server.port}, {server.security}, user {server.user}")
    warning = "This came by way of DNS, which can be forged. " if found.by_dns else ""
    print(f"{warning}Your password will go to these servers, so take them only if they are your provider's.")
    return found.imap, found.smtp


def _ask_address(question: str, *, required: bool) -> str:
    while True:
        answer = typer.prompt(question, default=None if required else "", show_default=False).strip()
        try:
            return common.address(answer) if answer or required else ""
        except HostError as error:
            print(error)


def _ask_server(protocol: str, proposed: "Endpoint") -> "Endpoint":
    while True:
        answer = typer.prompt(f"{protocol} server", default=f"{proposed.host}:{proposed.port}")
        host, _, number = answer.strip().lower().partition(":")
        port = int(number) if number.isdecimal() else 0 if number else proposed.port
        host = "" if " " in host else host
        if host and port == proposed.port:
            return replace(proposed, host=host)
        if host and 0 < port < 65536:
            starts_plain = port in (143, 1143) if protocol == "IMAP" else port != 465
            return replace(proposed, host=host, port=port, security="starttls" if starts_plain else "tls")
        print(f"Write it as host:port, such as {proposed.host}:{proposed.port}")


def _toml(sections: Mapping[str, Mapping[str, object]]) -> str:
    """Strings, numbers and lists are written the same in TOML as in JSON."""
    lines = ["# config.example.toml explains every key."]
    for name, keys in sections.items():
        lines += ["", f"[{name}]"] if name and keys else []
        given = {key: value for key, value in keys.items() if value is not None}
        lines += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in given.items()]
    return "\n".join(lines) + "\n"


def login(config: ConfigOption = None) -> None:
    """Give the server access to a mailbox by OAuth2."""
    settings = load_config(config)
    client = settings.oauth_client(system_time)
    if client is None or settings.oauth is None or settings.oauth.authorize_url is None:
        raise HostError("the config needs an [oauth] section with authorize_url; see docs/providers.md")
    user = (settings.imap and settings.imap.user) or settings.address
    page, verifier = client.consent_page(settings.oauth.authorize_url, user)
    print(f"Open this page on any device, sign in as {user} and not as yourself, and agree:\n\n{page}\n")
    client.redeem(typer.prompt("The browser then lands on a page that does not load. Paste its address"), verifier)
    print("The provider gave a token. Next: pbem doctor, which tries it on the mailbox")


def doctor(
    wait: Annotated[float, typer.Option(min=0, help="Seconds to wait for the test mail.")] = 45,
    config: ConfigOption = None,
) -> None:
    """Try the config against the real servers."""
    from pbem.doctor import examine

    settings = load_config(config)
    settings.policy()
    changes = 0
    for finding in examine(settings, wait):
        print(f"{finding.verdict:<7}{finding.text}", flush=True)
        changes += finding.verdict == "change"
    print("Change what is marked above, and run this again." if changes else "All is well. Next: pbem serve")
    raise typer.Exit(1 if changes else 0)
