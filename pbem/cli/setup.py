"""`pbem init`, `login` and `doctor`."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli import common
from pbem.cli.common import ConfigOption, UsageError


def init(
    address: Annotated[str | None, typer.Option(help="The mailbox that the server will use.")] = None,
    ca_file: Annotated[Path | None, typer.Option(metavar="FILE", help="A private certificate authority.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a config that is there.")] = False,
    config: ConfigOption = None,
) -> None:
    """Ask a few questions and write a config."""
    from pbem.providers import OWN_MAILBOX, provider_for

    path = config or Path("config.toml")
    if path.exists() and not force:
        raise UsageError(f"{path} is already there; add --force to replace it")
    print(OWN_MAILBOX)
    address = common.address(address) if address else _ask_address("The server's mail address", required=True)
    if "+" in address:
        raise UsageError("the address must have no + part, as the tokens go there")
    provider = provider_for(address)
    if provider.advice:
        print(f"About this provider: {provider.advice}")
    imap = _ask_server("IMAP", provider.imap, 993)
    smtp = _ask_server("SMTP", provider.smtp, provider.smtp_port)
    login = {"user": typer.prompt("User name", default=address), "ca_file": ca_file and str(ca_file.resolve())}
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
    _write_private(path, _toml({"": top, "imap": imap | login, "smtp": smtp | login | rates, "oauth": oauth}))
    print(f"Wrote {path}, which only you can read. Next: {'pbem login, then ' if oauth else ''}pbem doctor")


def _ask_address(question: str, *, required: bool) -> str:
    while True:
        answer = typer.prompt(question, default=None if required else "", show_default=False).strip()
        try:
            return common.address(answer) if answer or required else ""
        except UsageError as error:
            print(error)


def _ask_server(protocol: str, host: str, port: int) -> dict[str, object]:
    while True:
        answer = typer.prompt(f"{protocol} server", default=f"{host}:{port}").strip()
        name, _, number = answer.partition(":")
        if name and (not number or (number.isdecimal() and 0 < int(number) < 65536)):
            chosen = int(number or port)
            starts_plain = chosen in (143, 1143) if protocol == "IMAP" else chosen != 465
            return {"host": name, "port": chosen, "security": "starttls" if starts_plain else "tls"}
        print(f"Write it as host:port, such as {host}:{port}")


def _toml(sections: Mapping[str, Mapping[str, object]]) -> str:
    """Strings, numbers and lists are written the same in TOML as in JSON."""
    lines = ["# config.example.toml explains every key."]
    for name, keys in sections.items():
        lines += ["", f"[{name}]"] if name and keys else []
        lines += [
            f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items() if value is not None
        ]
    return "\n".join(lines) + "\n"


def _write_private(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(os.open(path, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600), "w", encoding="utf-8") as file:
        os.fchmod(file.fileno(), 0o600)
        file.write(text)


def login(config: ConfigOption = None) -> None:
    """Give the server access to a mailbox by OAuth2."""
    from pbem.clock import system_time
    from pbem.config import load_config

    settings = load_config(config)
    client = settings.oauth_client(system_time)
    if client is None or settings.oauth is None or settings.oauth.authorize_url is None:
        raise UsageError("the config needs an [oauth] section with authorize_url; see docs/providers.md")
    page, verifier = client.consent_page(settings.oauth.authorize_url)
    print(f"Open this page on any device, and agree:\n\n{page}\n\nThe browser then lands on a page that does not load.")
    client.redeem(typer.prompt("Paste the address of that page"), verifier)
    print("Logged in. Next: pbem doctor")


def doctor(
    wait: Annotated[float, typer.Option(min=0, help="Seconds to wait for the test mail.")] = 45,
    config: ConfigOption = None,
) -> None:
    """Try the config against the real servers."""
    from pbem.config import load_config
    from pbem.doctor import examine

    settings = load_config(config)
    settings.policy()
    changes = 0
    for finding in examine(settings, wait):
        print(f"{finding.verdict:<7}{finding.text}", flush=True)
        changes += finding.verdict == "change"
    print("Change what is marked above, and run this again." if changes else "All is well. Next: pbem serve")
    raise typer.Exit(1 if changes else 0)
