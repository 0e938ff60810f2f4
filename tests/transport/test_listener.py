import smtplib
from datetime import timedelta

import pytest

from pbem.store.tables import Incoming
from tests.support.mails import SERVER
from tests.support.servers import eventually


@pytest.fixture
def world(make_world):
    return make_world(listen={"port": 0}, limits={"mail_bytes": 20_000})


@pytest.fixture
def smtp(world):
    port = world.server.listener.start("127.0.0.1", 0)
    with smtplib.SMTP("127.0.0.1", port, "example.com") as connection:
        yield connection
    world.server.listener.stop()


def test_a_mail_is_stored_before_it_is_acknowledged_and_the_envelope_can_carry_the_token(world, smtp):
    ann, _ = world.start()
    smtp.sendmail(
        ann.address,
        [SERVER.replace("@", f"+{ann.last.token}@").upper()],
        b"X-Long: " + b"x" * 5000 + b"\r\n" + ann.draft("bid 100"),
    )
    assert len(world.rows(Incoming)) == 1
    assert [mail.kind for mail in world.run()] == ["receipt"]


@pytest.mark.parametrize("recipient", ["other@example.org", "dividends@example.net", "dividendsx@example.org"])
def test_mail_for_anyone_else_is_refused(smtp, recipient):
    with pytest.raises(smtplib.SMTPRecipientsRefused):
        smtp.sendmail("ann@example.com", [recipient], b"Subject: x\r\n\r\nhelp")


def test_a_mail_that_is_too_large_is_refused(world, smtp):
    with pytest.raises(smtplib.SMTPResponseException, match="552"):
        smtp.sendmail("ann@example.com", [SERVER], b"Subject: x\r\n\r\n" + b"photo\r\n" * 5000)
    assert world.rows(Incoming) == []


def test_an_empty_envelope_sender_is_never_answered(world, smtp):
    smtp.sendmail("", [SERVER], world.player("Eve").draft("help"))
    assert world.run() == []


def test_time_while_the_listener_was_down_is_given_back(make_world, tmp_path):
    config = {"listen": {"port": 0}, "data_dir": str(tmp_path / "data")}
    with make_world(**config) as world:
        world.start()
        world.clock.time += timedelta(hours=38)
        world.server.start()
        eventually(lambda: world.rows(Incoming) == [] and world.server._beat_at)
    world = make_world(start=world.clock() + timedelta(days=5), **config)
    world.server.start()
    eventually(lambda: world.table().game.deadline_at == world.clock() + timedelta(hours=10))
    assert world.table().step == "1-auction"
