"""Real processes and real servers. These tests wait on the real clock, and assert nothing about speed."""

import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import Host, reply_to
from tests.support.servers import PASSWORD, eventually, free_port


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


def test_the_guides_cron_line_loads_the_secrets(tmp_path, relay):
    (line,) = re.findall(r"^\*/5 \* \* \* \* (.*)", (Path(__file__).parents[2] / "docs/hosting.md").read_text(), re.M)
    for folder in ("dividends", ".local/bin"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / ".local/bin/pbem").symlink_to(Path(sys.executable).with_name("pbem"))
    relay.password = "a $ecret"
    smtp = {key: value for key, value in relay.settings.items() if key != "password"}
    Host(tmp_path / "dividends", smtp=smtp | {"password_env": "PBEM_PASSWORD"})
    assert subprocess.run(["/bin/sh", "-c", line], env={"HOME": tmp_path}).returncode != 0
    assert "PBEM_PASSWORD" in (tmp_path / "dividends/log.txt").read_text()
    (tmp_path / "dividends/secrets.env").write_text("PBEM_PASSWORD='a $ecret'\n")
    assert subprocess.run(["/bin/sh", "-c", line], env={"HOME": tmp_path}).returncode == 0
