"""Who is blamed when a real relay refuses a mail, or when one bounces."""

import ssl
import subprocess
from datetime import timedelta

import pytest
import trustme
from sqlmodel import update

from pbem.delivery.undelivered import note_bounce
from pbem.store.health import health
from pbem.store.tables import Alert, Outgoing, Person, Unreachable
from pbem.transport.account import Misconfigured
from tests.support.mails import SERVER
from tests.support.servers import SmtpRelay, require

ANN, BOB, CY, HOST = (f"{name}@example.com" for name in ("ann", "bob", "cy", "host"))
STOREDRV = "554 5.2.0 STOREDRV.Submission.Exception:{}; Failed to process message due to a permanent exception"
OUR_TROUBLE = {
    "everything": ("DATA", "554 5.7.1 Rejected"),
    "Yahoo, mailbox": ("DATA", "550 Request failed; Mailbox unavailable"),
    "Yahoo, error": ("DATA", "554 6.6.0 Error sending message for delivery."),
    "GMX": ("RCPT", "550-Requested action not taken: mailbox unavailable\r\n550 Failure sending mail. Try again later"),
    "Migadu": ("DATA", f"554 5.7.1 Reached address outgoing limits for {SERVER}"),
    "Amazon SES": ("DATA", "554 Message rejected: Email address is not verified. These failed the check: {to}"),
    "Postfix": ("RCPT", f"553 5.7.1 <{SERVER}>: Sender address rejected: not owned by user other"),
    "Exim": ("MAIL", "550 Bad HELO - Host impersonating domain name [example.org]"),
    "nobody exists": ("RCPT", "550 5.1.1 <{to}>: User unknown"),
    "everyone is full": ("DATA", "552 5.2.2 Mailbox full"),
    "hanging up": ("DATA", "hang up"),
}
BLOCKED = "Message blocked. See https://support.google.com/mail/answer/69585 for more information."


@pytest.fixture
def world(make_world, relay):
    return make_world(smtp=relay.settings, notify=HOST)


def later(world, times=1, **length):
    for _ in range(times):
        world.clock.time += timedelta(**length)
        world.run()


def unreachable(world):
    return sorted(each.address for each in world.rows(Unreachable))


def problems(world):
    with world.server.database.reading() as session:
        return " ".join(health(session, world.clock(), running=True, polls=False).problems)


def reached(relay):
    return {mail.to for mail in relay.received}


def bounce(world, mail, status, diagnostic):
    with world.server.database.transaction() as session:
        note_bounce(
            session, token=mail.token, recipient=mail.to, status=status, diagnostic=diagnostic, now=world.clock()
        )


@pytest.mark.slow
@pytest.mark.parametrize("case", OUR_TROUBLE)
def test_a_refusal_of_everything_costs_nobody_a_turn_and_the_host_hears_of_it(world, relay, case):
    stage, reply = OUR_TROUBLE[case]
    relay.replies[stage] = reply
    world.start()
    assert "is refused" in problems(world)
    later(world, 4, days=2)
    assert (unreachable(world), world.table().step) == ([], "1-auction")
    assert {mail.state for mail in world.rows(Outgoing)} == {"queued"}
    relay.replies.clear()
    later(world, minutes=15)
    assert reached(relay) == {ANN, BOB, HOST} and problems(world) == ""
    assert any("with our account" in mail.words for mail in relay.received if mail.to == HOST)
    later(world, hours=47)
    assert world.table().step == "1-auction"


def test_the_first_address_to_be_called_unknown_is_cleared_when_the_next_one_is_too(world, relay):
    ann, bob = world.start()
    later(world, hours=1)
    relay.replies["RCPT"] = "550 5.1.1 User unknown"
    ann.writes("status", relay.received[0])
    assert unreachable(world) == [ANN]
    bob.writes("status", relay.received[1])
    assert unreachable(world) == [] and world.rows(Outgoing, Outgoing.state == "failed") == []


def test_addresses_known_not_to_exist_stay_so_when_only_they_are_written_to(world, relay):
    relay.replies |= dict.fromkeys((ANN, BOB), "550 5.1.1 User unknown")
    world.start("Ann Bob Cy")
    later(world, hours=1)
    world.start("Ann Bob", game="monday")
    assert (unreachable(world), problems(world)) == ([ANN, BOB], "")


def test_several_players_refused_alike_are_not_given_up_though_others_get_mail(world, relay):
    relay.replies |= dict.fromkeys((ANN, BOB), "550 5.7.1 <{to}>: not wanted")
    world.start("Ann Bob Cy")
    later(world, 5, days=3)
    assert (unreachable(world), world.table().step, reached(relay)) == ([], "1-auction", {CY, HOST})


def test_typing_mistakes_in_addresses_hold_up_no_other_mail(world, relay):
    typos = ["ann@dailymotion.con", "bob@dailynews.example"]
    relay.replies |= dict.fromkeys(typos, "550 5.1.2 <{to}>: Recipient address rejected: Domain not found")
    world.start([world.player("Ann", typos[0]), world.player("Bob", typos[1]), world.player("Cy")])
    assert (unreachable(world), reached(relay), problems(world)) == (typos, {CY}, "")
    assert ["Domain not found" in each.why for each in world.rows(Unreachable)] == [True, True]


@pytest.mark.parametrize(
    "reply", ["421 4.7.0 Try again later", "450 4.2.1 Daily rate limit", "554 5.7.1 Spam", "550 5.4.5 Daily quota"]
)
def test_one_refused_recipient_holds_up_no_other_and_is_given_up_only_after_days(world, relay, reply):
    relay.replies[ANN] = reply
    world.start()
    assert reached(relay) == {BOB} and ANN in problems(world)
    later(world, 6, days=1)
    assert (unreachable(world), world.table().step) == ([], "1-auction")
    later(world, days=1)
    assert unreachable(world) == [ANN]
    later(world, 2, days=2)
    assert world.table().step != "1-auction"


def test_nobody_is_given_up_without_evidence_that_other_mail_goes_through(make_world, relay):
    world = make_world(smtp=relay.settings)
    ann, bob = world.start()
    bob.writes("bid 100", relay.received[1])
    later(world, hours=1)
    relay.replies["DATA"] = "554 No"
    ann.writes("status", relay.received[0])
    for _ in range(5):
        world.clock.time += timedelta(days=3)
        world.server.sender.send_due()
    assert unreachable(world) == []


@pytest.mark.parametrize("reply", ["hang up", "554 5.7.1 This looks like spam"])
def test_one_bad_mail_holds_up_no_other_and_its_end_blames_nobody(world, relay, reply):
    ann, _ = world.start()
    relay.replies["DATA"] = lambda raw: reply if b"X-PBEM-Kind: status" in raw else None
    for text in ("status", "bid 100"):
        ann.writes(text, relay.received[0])
    assert "receipt" in [mail.kind for mail in relay.received]
    with world.server.database.transaction() as session:  # so that the game sends nothing more
        session.connection().exec_driver_sql("UPDATE game SET wake_at = NULL")
    later(world, 4, days=2)
    assert [mail.state for mail in world.rows(Outgoing, Outgoing.kind == "status")] == ["failed"]
    assert unreachable(world) == []


@pytest.mark.parametrize(
    ("exception", "advice"),
    [
        ("SubmissionQuotaExceededException", "sending quota"),
        ("OutboundSpamException", "sending quota"),
        ("SendAsDeniedException.MapiExceptionSendAsDenied", "may send from that address"),
    ],
)
def test_exchanges_exceptions_are_told_apart(world, relay, exception, advice):
    relay.replies["DATA"] = STOREDRV.format(exception)
    world.start()
    assert advice in world.rows(Alert)[0].text and advice in world.server.sender.trouble


def test_the_greeting_is_not_the_mailboxs_domain_and_can_be_set(make_world, relay, monkeypatch):
    for machine, setting, greeting in [
        ("example.org", {}, "[127.0.0.1]"),
        ("pi.example.net", {}, "pi.example.net"),
        ("pi", {"helo_name": "home.example.net"}, "home.example.net"),
    ]:
        monkeypatch.setattr("socket.gethostname", lambda machine=machine: machine)
        make_world(smtp=relay.settings | setting).start()
        assert relay.greeting == greeting


def test_a_mailbox_with_smtp_switched_off_is_not_sent_to_check_its_password(world, relay):
    relay.password = "other"
    relay.replies["AUTH"] = (
        "535 5.7.139 Authentication unsuccessful, SmtpClientAuthentication is disabled for the Mailbox"
    )
    with pytest.raises(Misconfigured, match="switched SMTP off"):
        world.server.sender.carrier.open()


def test_a_refused_login_and_a_hang_up_is_a_refused_login(world, relay):
    relay.password, relay.hangs_up_after_login = "other", True
    with pytest.raises(Misconfigured, match="refused the login"):
        world.server.sender.carrier.open()
    assert relay.logins == 1


def test_a_private_authority_without_key_usage_is_trusted_under_strict_defaults(make_world, tmp_path, monkeypatch):
    making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=home -keyout ca.key -out ca.crt"
    subprocess.run([require("openssl", "openssl"), *making.split()], cwd=tmp_path, check=True, capture_output=True)
    authority = trustme.CA.from_pem((tmp_path / "ca.crt").read_bytes(), (tmp_path / "ca.key").read_bytes())
    usual = ssl.create_default_context

    def strict(*arguments, **options):  # as from Python 3.13
        context = usual(*arguments, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)
    with SmtpRelay(tmp_path, authority) as relay:
        make_world(smtp=relay.settings).start()
        assert len(relay.received) == 2
        trustme.CA().cert_pem.write_to_path(relay.ca_file)
        with pytest.raises(Misconfigured, match="holds the authority that signed it"):
            make_world(smtp=relay.settings).server.sender.carrier.open()


@pytest.mark.slow
@pytest.mark.parametrize("has_token_column", [True, False])
def test_mail_that_is_accepted_and_then_blocked_is_sent_again_and_holds_the_deadline(world, relay, has_token_column):
    world.start()
    with world.server.database.transaction() as session:
        for number, mail in enumerate(relay.received, 1):
            token = mail.token if has_token_column else None
            session.exec(update(Outgoing).where(Outgoing.id == number).values(token=token))
    read = 0
    for _ in range(10):
        for mail in relay.received[read:]:
            read += 1
            bounce(world, mail, "5.7.1", BLOCKED)
            bounce(world, mail, "5.7.1", BLOCKED)
        assert "Message blocked" in problems(world)
        later(world, days=1)
    assert (unreachable(world), world.table().step) == ([], "1-auction")
    assert world.rows(Outgoing)[0].bounces == 10 and problems(world) == ""


def test_a_bounce_for_an_unknown_address_marks_it_at_once(world, relay):
    world.start()
    bounce(world, relay.received[0], "5.1.1", f"smtp; 550 No such user {relay.received[0].token}")
    assert unreachable(world) == [ANN] and relay.received[0].token not in world.rows(Alert)[0].text


def test_one_player_whose_mail_keeps_bouncing_is_given_up_in_the_end(world, relay):
    world.start()
    for _ in range(8):
        assert unreachable(world) == []
        bounce(world, relay.received[0], "5.7.1", BLOCKED)
        later(world, days=1)
    assert unreachable(world) == [ANN]


def test_answers_to_strangers_that_are_refused_alike_do_not_keep_the_server_unhealthy_for_ever(world, relay):
    for stranger in (world.player("Eve"), world.player("Mal")):
        relay.replies[stranger.address] = "554 5.7.1 Not wanted"
        stranger.writes("help")
    assert "is refused" in problems(world)
    later(world, 8, days=1)
    assert (problems(world), unreachable(world)) == ("", [])


def test_a_mail_that_bounces_is_not_sent_again_to_someone_who_said_stop(world, relay):
    ann, _ = world.start()
    prompt = relay.received[0]
    ann.writes("stop", prompt)
    assert world.rows(Person, Person.stopped)
    bounce(world, prompt, "5.7.1", BLOCKED)
    later(world, hours=1)
    assert [mail.token for mail in relay.received].count(prompt.token) == 1


HOTMAIL = "550 5.5.0 Requested action not taken: mailbox unavailable (S2017062302)"
MICROSOFT_365 = "550 5.4.1 Recipient address rejected: Access denied. AS(201806281)"


def bounce_for(world, relay, addresses, words, **length):
    """Every mail to these addresses bounces at once. Returns how many each was sent."""
    read, until = 0, world.clock() + timedelta(**length)
    while world.clock() < until:
        for mail in relay.received[read:]:
            read += 1
            if mail.to in addresses:
                bounce(world, mail, "", words)
        tries = [mail.next_try_at for mail in world.rows(Outgoing, Outgoing.state == "queued")]
        world.clock.time = max(world.clock(), min(*tries, until, world.clock() + timedelta(hours=12)))
        world.run()
    return [sum(mail.to == address for mail in relay.received) for address in addresses]


@pytest.mark.parametrize("words", [HOTMAIL, MICROSOFT_365, "550 Requested action not taken: mailbox unavailable"])
def test_microsofts_dead_addresses_are_believed_at_the_second_bounce(world, relay, words):
    world.start("Ann Bob Cy")
    assert bounce_for(world, relay, (BOB, CY), words, minutes=5) == [2, 2] and unreachable(world) == []
    for mail in relay.received[-2:]:
        bounce(world, mail, "", words)
    assert unreachable(world) == [BOB, CY]
    later(world, 3, days=1)
    assert world.table().step != "1-auction"


@pytest.mark.parametrize("words", [HOTMAIL, MICROSOFT_365])
def test_they_are_also_believed_when_the_relay_passes_them_on(world, relay, words):
    relay.replies |= dict.fromkeys((BOB, CY), words)
    world.start("Ann Bob Cy")
    assert unreachable(world) == []
    later(world, minutes=1)
    assert unreachable(world) == [BOB, CY]


@pytest.mark.slow
@pytest.mark.parametrize(("names", "given_up"), [("Ann Bob Cy", [BOB, CY]), ("Bob Cy", [])])
def test_whatever_a_bounce_says_little_is_sent_again(world, relay, names, given_up):
    bob = world.start(names)[-2]
    for _ in range(5):
        bob.writes("bid 100", next(mail for mail in relay.received if mail.to == BOB))
        world.clock.time += timedelta(seconds=1)
    counts = bounce_for(world, relay, (BOB, CY), "554 Computer says no", days=21)
    assert max(counts) <= 35 and unreachable(world) == given_up
    assert (world.table().step != "1-auction") == bool(given_up)


def test_a_mail_that_has_had_no_time_to_bounce_is_no_proof_that_an_address_works(world, relay):
    ann, _ = world.start()
    for day in range(8):
        if day == 7:
            ann.writes("status", relay.received[0])
        bounce(world, relay.received[0], "5.7.1", BLOCKED)
        later(world, days=1)
    assert unreachable(world) == [ANN]
