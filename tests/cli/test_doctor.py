"""`pbem doctor` and `pbem mail show`."""

from pathlib import Path

import pytest

from pbem.config import Config
from pbem.doctor import connecting, examine
from pbem.engine.checking import checked
from pbem.reading.message.headers import dmarc_failed
from tests.support.mails import SERVER
from tests.support.servers import free_port

HOST = "host@example.com"
RESULTS = {
    "iCloud": ["bimi.icloud.com; bimi=skipped", "dmarc.icloud.com; dmarc={}", "spf.icloud.com; spf=pass"],
    "Yahoo": ["atlas{number}.free.mail.gq1.yahoo.com; spf=pass; dmarc={}(p=REJECT) header.from=example.com"],
    "Fastmail": ["mx{number}.messagingengine.com; x-csa=none", "mx{number}.messagingengine.com; dmarc={}"],
    "unknown": ["in{number}.mail.example.co.uk 1; dmarc={}"],
}


@pytest.fixture
def doctor(tmp_path, dovecot, relay, monkeypatch):
    monkeypatch.setattr(connecting, "USUAL", {"IMAP": [(dovecot.port, "tls")], "SMTP": [(relay.port, "starttls")]})
    monkeypatch.setattr(connecting, "PATIENCE", 2)
    relay.forward = lambda raw, recipient: recipient == HOST or dovecot.deliver(raw)

    def run(imap=(), smtp=(), **keys):
        servers = {"imap": dovecot.settings | dict(imap), "smtp": relay.settings | dict(smtp)}
        config = checked(Config, {"address": SERVER, "data_dir": str(tmp_path), "notify": HOST} | servers | keys)
        return "\n".join(f"{finding.verdict} {finding.text}" for finding in examine(config, 5))

    return run


def test_the_doctor_shows_progress_names_the_junk_folder_and_mails_the_host(doctor, relay):
    found = doctor()
    assert found.startswith("... trying the IMAP") and "... waiting" in found and "junk folder is Spam" in found
    assert "change" not in found and "personal" not in found and HOST in [mail.to for mail in relay.received]
    relay.replies[HOST] = "554 Message rejected: Email address is not verified."
    assert f"change the SMTP server would not take a mail to {HOST}" in doctor()


def test_the_doctor_finds_the_right_security_and_the_right_port(doctor, dovecot, relay):
    for wrong in (({"security": "starttls"}, {"security": "tls"}), [{"port": free_port()}] * 2):
        found = doctor(*wrong)
        assert f'change under [imap], set port = {dovecot.port} and security = "tls"' in found
        assert f'change under [smtp], set port = {relay.port} and security = "starttls"' in found
        assert "plus addresses work" in found


def test_the_doctor_tries_a_wrong_password_once(doctor, relay):
    assert "refused the login" in doctor(smtp={"password": "wrong"}) and relay.logins == 1


def test_the_doctor_warns_against_a_personal_mailbox(doctor, dovecot):
    assert "change organisers or notify names" in doctor(organisers=[SERVER])
    for friend in ("ann", "bob", "cy"):
        dovecot.deliver(f"From: {friend}@example.com\r\nSubject: Dinner\r\n\r\nAt eight?".encode())
    assert "is this a personal mailbox?" in doctor()


@pytest.mark.parametrize("provider", RESULTS)
def test_the_advised_authserv_id_sees_a_failure_on_any_of_the_providers_hosts(doctor, dovecot, relay, provider):
    def results(verdict, number):
        return tuple(each.format(verdict, number=number) for each in RESULTS[provider])

    stamp = "".join(f"Authentication-Results: {each}\r\n" for each in results("pass", 1)).encode()
    relay.forward = lambda raw, recipient: dovecot.deliver(stamp + raw)
    advised = doctor().partition('trusted_authserv_id = "')[2].partition('"')[0]
    assert dmarc_failed(results("fail", 2), advised) and advised != "co.uk"
    assert "ok trusted_authserv_id" in doctor(trusted_authserv_id=advised)
    assert "change forged mail can pass" in doctor(trusted_authserv_id=f"bimi.{advised}")


def test_mail_show_says_how_a_mail_was_read_and_gives_no_order_away(pbem, make_world):
    world = make_world(data_dir=str(Path("pbem-data").resolve()))
    ann, _ = world.start()
    token = ann.last.token
    ann.replies("bid 777\nstatus")
    ann.replies("bid 777 for the lot, or 7777")
    ann.writes("", subject="[friday] bid 777")
    ann.writes("Ann would like to recall the message", subject="Recall: [friday] bid 777")
    ann.writes("", subject="Re: [friday] I suppose my bid could be 777")
    ann.writes("", subject="[friday] 777 each")
    world.store(ann.draft("bid 777"), state="failed", traceback='  File "a.py", line 1, in f\nValueError: bid 777\n')
    shown = [pbem("mail", "show", number) for number in range(1, 8)]
    assert f"token: of a mail to {ann.address}, for 1-auction of friday" in shown[0] and "send your bid" in shown[0]
    assert "read as: 1 order (sealed), STATUS" in shown[0] and "problems: " in shown[1]
    assert "token: none" in shown[2] and 'File "a.py"' in shown[6]
    assert not any(secret in each for each in shown for secret in ("777", token))
    assert "ValueError: bid 777" in pbem("mail", "show", 7, "--fault")
