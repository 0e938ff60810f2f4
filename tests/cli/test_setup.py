"""`pbem init`, `pbem login` and `pbem --version`."""

import io
import tomllib
from pathlib import Path
from urllib.parse import urlencode

import pytest

from pbem import discovery
from pbem.config import load_config
from pbem.providers import OWN_MAILBOX
from tests.support.internet import Internet
from tests.support.mails import SERVER
from tests.support.servers import PASSWORD, Dovecot, SmtpRelay, TokenServer

GAME = "game@club.example"
OWN_PAGE = "https://autoconfig.club.example/mail/config-v1.1.xml"
DATABASE = "https://autoconfig.thunderbird.net/v1.1/"
GUESS = [("imap.club.example", 993, "tls", GAME), ("smtp.club.example", 587, "starttls", GAME)]
FOUND = [("in.host.example", 993, "tls", GAME), ("out.host.example", 587, "starttls", GAME)]


def entry(kind, host, port, socket, user="%EMAILADDRESS%"):
    tag = "outgoingServer" if kind == "smtp" else "incomingServer"
    keys = f"<hostname>{host}</hostname><port>{port}</port><socketType>{socket}</socketType><username>{user}</username>"
    return f'<{tag} type="{kind}">{keys}</{tag}>'


def page(*entries):
    return f'<clientConfig version="1.1"><emailProvider id="x">{"".join(entries)}</emailProvider></clientConfig>'


IMAP, SMTP = entry("imap", "in.host.example", 993, "SSL"), entry("smtp", "out.host.example", 587, "STARTTLS")


@pytest.fixture
def internet(tmp_path, monkeypatch):
    with Internet(tmp_path, monkeypatch) as internet:
        yield internet


@pytest.fixture
def init(pbem, internet, monkeypatch):
    """Takes every proposal that `answers` leaves open."""

    def run(address=GAME, *options, answers=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([address, *answers]) + "\n" * 6))
        return pbem("init", "--force", "--ca-file", internet.ca_file, *options), load_config(None)

    return run


def servers(config):
    return [(each.host, each.port, each.security, each.user) for each in (config.imap, config.smtp)]


@pytest.mark.parametrize(
    "url", [OWN_PAGE, "https://club.example/.well-known/autoconfig/mail/config-v1.1.xml", DATABASE + "club.example"]
)
def test_init_finds_a_page_and_shows_it_before_it_asks_for_the_password(init, internet, url):
    internet.pages[url] = page(IMAP, SMTP)
    said, config = init()
    assert servers(config) == FOUND and "forged" not in said
    assert said.index(url) < said.index("out.host.example:587, starttls") < said.index("Password (")


@pytest.mark.parametrize(
    "url", [DATABASE + "host.co.uk", DATABASE + "eu.host.co.uk", "https://autoconfig.host.co.uk/mail/config-v1.1.xml"]
)
def test_init_finds_the_company_that_takes_a_domains_mail(init, internet, url):
    internet.records["club.example MX"] = ["20 mx.spare.example.", "10 MX1.eu.host.co.uk."]
    internet.pages[url] = page(IMAP, SMTP)
    said, config = init()
    assert servers(config) == FOUND and "DNS, which can be forged" in said


@pytest.mark.parametrize("exchange", ["host.co.uk.", "mx.club.example.", "."])
def test_init_never_asks_a_public_ending_for_a_page(init, internet, exchange):
    internet.records["club.example MX"] = [f"0 {exchange}"]
    assert servers(init()[1]) == GUESS
    assert all("club.example/" in url or "host.co.uk" in url or DATABASE + "club" in url for url in internet.asked)


def test_init_reads_srv_records(init, internet):
    internet.records = {
        "_imaps._tcp.club.example SRV": ["9 1 993 spare.host.example.", "0 1 993 in.host.example."],
        "_submissions._tcp.club.example SRV": ["0 0 0 ."],
        "_submission._tcp.club.example SRV": ["0 1 587 out.host.example."],
    }
    said, config = init()
    assert servers(config) == FOUND and "SRV" in said and "forged" in said


def test_init_takes_each_servers_own_user_and_security(init, internet):
    internet.pages[OWN_PAGE] = "https://pages.example/club"
    internet.pages["https://pages.example/club"] = page(
        entry("pop3", "pop.host.example", 995, "SSL"),
        entry("imap", "old.host.example", 143, "plain"),
        entry("imap", "mail.%EMAILDOMAIN%", 9143, "STARTTLS", "%EMAILLOCALPART%"),
        entry("smtp", "out.host.example", 2465, "SSL"),
    )
    assert servers(init()[1]) == [
        ("mail.club.example", 9143, "starttls", "game"),
        ("out.host.example", 2465, "tls", GAME),
    ]
    _, config = init(answers=["a.example:993", "b.example:x", "b.example:587", "me"])
    assert servers(config) == [("a.example", 993, "tls", "me"), ("b.example", 587, "starttls", "me")]


@pytest.mark.parametrize(
    "text",
    [
        "<html>Welcome<br></html>",
        page(IMAP),
        page(IMAP, entry("smtp", "out.host.example", 25, "plain")),
        page(IMAP, entry("smtp", "out.host.example", 99999, "SSL")),
        page(IMAP, entry("smtp", "out.host.example\x9b2K", 465, "SSL")),
        page(IMAP, SMTP, " " * 300_000),
        '<?xml version="1.0" encoding="nonsense"?>' + page(IMAP, SMTP),
        OWN_PAGE,
        "http://pages.example/club",
    ],
    ids=range(9),
)
def test_a_page_that_is_broken_or_unsafe_is_passed_over(init, internet, text):
    internet.pages = {OWN_PAGE: text, "http://pages.example/club": page(IMAP, SMTP)}
    said, config = init()
    assert servers(config) == GUESS and "a guess" in said
    assert all(url.startswith("https://") for url in internet.asked)


def test_a_page_with_an_untrusted_certificate_is_passed_over(init, internet):
    internet.pages = {OWN_PAGE: page(IMAP.replace("in.", "evil."), SMTP), DATABASE + "club.example": page(IMAP, SMTP)}
    internet.impostors.add("autoconfig.club.example")
    assert servers(init()[1]) == FOUND


def test_without_a_network_init_asks(init, internet, monkeypatch):
    monkeypatch.setattr(discovery, "PATIENCE", 0.1)
    for server in internet.servers:
        server.shutdown()
    _, config = init()
    assert servers(config) == GUESS and not config.plus_addressing


def test_offline_init_asks_nobody_and_knows_the_large_providers(init, internet):
    said, config = init("game@gmail.com", "--offline")
    assert (config.imap.host, config.plus_addressing) == ("imap.gmail.com", True) and "app password" in said
    said, config = init("game@hotmail.de", "--offline")
    assert (config.imap.host, config.smtp.per_day) == ("outlook.office365.com", 50)
    assert "/consumers/" in config.oauth.token_url and "Azure directory" in said
    said, config = init("me@yahoo.com.br", "--offline", answers=["", "", "", "", "me@yahoo.com.br"])
    assert (config.imap.host, config.trusted_authserv_id) == ("imap.mail.yahoo.com", "yahoo.com")
    assert OWN_MAILBOX in said and "Warning" in said and config.organisers == ()
    assert internet.asked == []


def test_a_domain_of_ones_own_gets_what_we_know_of_its_provider(init, internet):
    internet.pages[OWN_PAGE] = page(entry("imap", "imap.gmail.com", 993, "SSL"), SMTP)
    said, config = init()
    assert (config.trusted_authserv_id, config.smtp.per_day) == ("mx.google.com", 450) and "app password" in said
    internet.pages[OWN_PAGE] = page(entry("imap", "outlook.office365.com", 993, "SSL"), SMTP)
    assert "/organizations/" in init()[1].oauth.token_url


@pytest.mark.slow
def test_init_writes_a_private_config_that_the_doctor_finds_well(init, internet, pbem, tmp_path):
    with Dovecot(internet.authority) as dovecot, SmtpRelay(tmp_path, internet.authority) as relay:
        relay.forward = dovecot.deliver
        internet.pages[DATABASE + SERVER.partition("@")[2]] = page(
            entry("imap", "localhost", dovecot.port, "SSL"), entry("smtp", "localhost", relay.port, "STARTTLS")
        )
        init(SERVER, answers=["", "", "", PASSWORD, "host@example.com"])
        assert relay.logins == 0 and Path("config.toml").stat().st_mode & 0o777 == 0o600
        found = pbem("doctor")
    assert "you can set plus_addressing = true" in found and "Message-ID survives" in found
    assert "already there" in pbem("init", fails=True)


@pytest.fixture
def login(pbem, host, monkeypatch):
    def run(landed_at, fails=False):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{landed_at}\n"))
        return pbem("login", fails=fails)

    with TokenServer() as run.provider:
        url = run.provider.url
        host.configure(oauth={"token_url": f"{url}/token", "authorize_url": url, "client_id": "pbem"})
        yield run


def test_login_names_the_account_and_trades_the_code_for_a_refresh_token(login):
    said = login("http://localhost/?code=granted#")
    assert "code_challenge=" in said and urlencode({"login_hint": SERVER}) in said
    assert "refresh-1" in Path("pbem-data/oauth.json").read_text()


def test_login_passes_on_why_the_provider_refuses(login):
    assert "invalid_scope: No such scope" in login(
        "http://localhost/?error=invalid_scope&error_description=No+such+scope", True
    )
    assert "holds no code" in login("http://[localhost", fails=True)
    login.provider.answer = lambda *_: (401, {"error": "invalid_client", "error_description": "Needs\r\na secret\x1b"})
    said = login("http://localhost/?code=granted", fails=True)
    assert "Needs a secret" in said and "check [oauth]" in said and "pbem login" not in said and "\x1b" not in said


def test_the_version_is_the_projects(pbem):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert pbem("--version") == f"pbem {project['version']}\n"
