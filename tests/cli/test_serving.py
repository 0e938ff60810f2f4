"""Real processes and real servers. These tests wait on the real clock, and assert nothing about speed."""

import json
import re
import socket
import subprocess
import sys

import pytest
import trustme

from tests.support.mails import SERVER
from tests.support.processes import reply_to
from tests.support.servers import PASSWORD, Dovecot, SmtpRelay, TokenServer, eventually, free_port


def test_a_whole_game_through_dovecot_and_a_relay_with_a_restart_and_a_missed_deadline(host, dovecot, relay):
    host.configure(imap=dovecot.settings, smtp=relay.settings)
    host.serve()
    host.new_game("friday", ["Ann", "Bob"], "--deadline", "6s")
    read = 0
    while (mail := eventually(lambda read=read: relay.received[read:])[0]).step != "over":
        read += 1
        if mail.kind != "report" or not mail.awaiting or (mail.step, mail.to) == ("2-market", "bob@example.com"):
            continue
        restarts = (mail.step, mail.to) == ("3-market", "ann@example.com")
        if restarts:
            assert host.stop() == 0
        dovecot.deliver(reply_to(mail, mail.examples[0]))
        if restarts:
            host.serve()
    missed = [mail.to for mail in relay.received if "did not come by the deadline" in mail.words]
    record = json.loads(host.says("game", "export", "friday"))
    assert missed == ["bob@example.com"] and record == json.loads(mail.file("application/json").get_content())
    assert [step["step"] for step in record["steps"] if not all(step["orders"])] == ["2-market"]
    assert "UNHEALTHY" not in host.says("status")
    assert "already running" in host.fails("serve")
    assert host.stop() == 0 and host.run("status").returncode == 1
    log = "".join(host.log)
    assert len(re.findall(" in #", log)) == 21 and not re.search(f"pbem[a-z2-7]{{18}}|{PASSWORD}|BID|BUY", log)


def test_serve_once_does_what_is_due(host, dovecot, relay):
    host.configure(imap=dovecot.settings, smtp=relay.settings)
    host.new_game("friday", ["Ann", "Bob"])
    host.says("serve", "--once")
    for mail in list(relay.received):
        dovecot.deliver(reply_to(mail, "pass"))
    host.says("serve", "--once")
    assert relay.received[-1].step == "1-market"
    assert json.loads(host.says("status", "--json"))["healthy"]


def test_a_port_in_use_gets_one_line(host):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        host.configure(listen={"port": taken.getsockname()[1]})
        assert "address already in use" in host.fails("serve")


@pytest.mark.parametrize("section", ["imap", "smtp"])
def test_a_wrong_password_gets_one_line(host, dovecot, relay, section):
    config = {"imap": dovecot.settings, "smtp": relay.settings}
    host.configure(**config | {section: config[section] | {"password": "wrong-one"}})
    line = host.fails("serve")
    assert f"{section.upper()} server" in line and "refused the login" in line and "wrong-one" not in line


@pytest.mark.slow
def test_init_writes_a_private_config_that_the_doctor_finds_well(host):
    authority = trustme.CA()
    with Dovecot(authority) as dovecot, SmtpRelay(host.folder, authority) as relay:
        relay.forward = dovecot.deliver
        answers = [SERVER, f"localhost:{dovecot.port}", f"localhost:{relay.port}", "", PASSWORD, "host@example.com"]
        host.says("init", "--ca-file", dovecot.ca_file, typed="\n".join(answers) + "\n")
        assert (host.folder / "config.toml").stat().st_mode & 0o777 == 0o600
        found = host.says("doctor")
    assert "plus addresses work" in found and "Message-ID survives" in found
    assert "already there" in host.fails("init")


def test_the_doctor_says_what_to_change_for_a_provider_that_alters_mail(host, dovecot, relay):
    def meddle(raw, recipient):
        if "+" not in recipient:
            dovecot.deliver(raw.replace(b"Message-ID: <", b"Message-ID: <other"))

    relay.forward = meddle
    host.configure(imap=dovecot.settings, smtp=relay.settings)
    done = host.run("doctor", "--wait", 3)
    assert (
        done.returncode == 1
        and "set plus_addressing = false" in done.stdout
        and "rewrites our Message-ID" in done.stdout
    )


def test_init_proposes_a_known_providers_servers(host):
    assert "app password" in host.says("init", typed="game@gmail.com\n\n\n\n\n\n")
    assert 'host = "imap.gmail.com"' in (host.folder / "config.toml").read_text()


def test_login_trades_the_code_for_a_refresh_token(host):
    with TokenServer() as provider:
        host.configure(oauth={"token_url": f"{provider.url}/token", "authorize_url": provider.url, "client_id": "pbem"})
        assert "code_challenge=" in host.says("login", typed="http://localhost/?code=granted\n")
    assert "refresh-1" in (host.folder / "pbem-data/oauth.json").read_text()


@pytest.mark.slow
def test_a_mail_server_that_is_down_at_the_start_is_waited_for(host):
    host.configure(imap={"host": "127.0.0.1", "port": free_port(), "password": PASSWORD})
    host.serve()
    assert "cannot reach the IMAP server" in host.run("status").stdout


def test_help_loads_none_of_the_heavy_libraries():
    script = (
        "import sys, pbem.cli; print([each for each in ('sqlalchemy', 'pydantic', 'jinja2') if each in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
