"""A trimmed mail is read as the whole one is, however it is cut into pieces."""

import base64
import hashlib
import smtplib
from datetime import timedelta
from email import message_from_bytes
from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path
from random import Random

import pytest

from pbem import trimming
from pbem.reading.limits import ReadingLimits
from pbem.reading.mail import open_mail, read_commands
from pbem.store.tables import Incoming
from pbem.trimming import Keep, Trimmer
from tests.support.imap_quirks import QuirkyImap
from tests.support.mails import SERVER
from tests.support.photos import with_photo

LIMITS, KEEP = ReadingLimits(text_bytes=50_000, mime_parts=30), Keep(50_000, 30)
PHOTO = Random(1).randbytes(300_000)
CASES = sorted((Path(__file__).parents[1] / "reading/cases").glob("*.eml"))


def trimmed(raw, piece, keep=KEEP):
    trimmer = Trimmer(keep)
    for start in range(0, len(raw), piece):
        trimmer.feed(raw[start : start + piece])
    assert not trimmer.is_too_large
    return trimmer.finish()


def read(raw, limits=LIMITS):
    mail = open_mail(raw, limits)
    return mail.sender, mail.tokens, mail.automatic, mail.body.text, read_commands(mail, limits=limits)


def mail_of(text="bid 100\n", **options):
    mail = EmailMessage(policy=SMTP)
    mail["From"], mail["Subject"] = "ann@example.com", "Re: Year 1"
    mail.set_content(text, **options)
    return mail


def text_around_a_picture():
    mail = mail_of("buy 1 oil\n")
    mail.add_attachment(PHOTO, "image", "jpeg", disposition="inline")
    mail.add_attachment("sell 2 steel\n", disposition="inline")
    return mail.as_bytes()


def attached_log():
    mail = mail_of()
    mail.add_attachment("bid 200\n" * 40_000, filename="log.txt")
    return mail.as_bytes()


def picture_in_html(encoding):
    picture = base64.b64encode(PHOTO).decode()
    html = f'<p>buy 1 oil</p><img src="data:image/jpeg;base64,{picture}"><p>sell 2 steel</p>'
    return mail_of(html, subtype="html", cte=encoding).as_bytes()


def forwarded_photo():
    mail = mail_of()
    mail.add_attachment(message_from_bytes(with_photo(mail_of().as_bytes(), PHOTO), policy=SMTP))
    return mail.as_bytes()


def many_parts():
    mail = mail_of()
    for _ in range(100):
        mail.add_attachment(PHOTO[:3000], "image", "png")
    return mail.as_bytes()


LARGE = {
    "photo": lambda: with_photo(mail_of().as_bytes(), PHOTO),
    "bare line feeds": lambda: with_photo(mail_of().as_bytes(), PHOTO).replace(b"\r\n", b"\n"),
    "cut short": lambda: with_photo(mail_of().as_bytes(), PHOTO)[:-5000],
    "text around a picture": text_around_a_picture,
    "attached text": attached_log,
    "attached mail": forwarded_photo,
    "too many parts": many_parts,
    "too much text": lambda: mail_of("bid 100\n" + "é\n" * 100_000, cte="quoted-printable").as_bytes(),
    "too much on one line": lambda: b"From: ann@example.com\r\n\r\nbid 100\r\n" + b"x" * 400_000,
    "no boundary": lambda: b"Content-Type: multipart/mixed; boundary=x\r\n\r\nbid 100\r\n" + b"la\r\n" * 100_000,
    **{
        f"picture in {cte} HTML": lambda cte=cte: picture_in_html(cte) for cte in ("8bit", "base64", "quoted-printable")
    },
}


@pytest.mark.parametrize("case", LARGE)
def test_a_large_mail_is_read_the_same_with_little_of_it_kept(case):
    raw = LARGE[case]()
    expected = read(raw)
    for piece in (997, 65_537, len(raw)):
        kept = trimmed(raw, piece)
        assert read(kept) == expected and len(kept) < len(raw) / 3


def test_trimming_changes_the_reading_of_no_kind_of_mail(monkeypatch):
    monkeypatch.setattr(trimming, "SMALL_MAIL", 0)
    for case in CASES:
        raw = case.read_bytes()
        assert read(trimmed(raw, 7, Keep()), ReadingLimits()) == read(raw, ReadingLimits()), case.name
    assert len(CASES) > 40


def test_a_bounce_keeps_its_report_and_the_top_of_the_returned_mail():
    raw = (CASES[0].parent / "bounce.eml").read_bytes().rstrip()
    body, _, last_line = raw.rpartition(b"\n")
    large = body + b"\n" + base64.encodebytes(PHOTO) + last_line + b"\n"
    kept = trimmed(large, 4096)
    assert kept.startswith(body) and len(kept) < 40_000


def test_endless_headers_are_too_large():
    trimmer = Trimmer(KEEP)
    for _ in range(100):
        trimmer.feed(b"X-Filler: x\r\n" * 5000)
    assert trimmer.is_too_large and len(trimmer.finish()) < 600_000


def test_the_listener_keeps_no_photo_and_takes_dots_as_smtp_means_them(make_world):
    world = make_world(listen={"port": 0})
    ann, _ = world.start()
    dotted = b".first\r\n\r\n.\r\n..\r\nend.\r\n"
    port = world.server.listener.start("127.0.0.1", 0)
    with smtplib.SMTP("127.0.0.1", port, "example.com") as smtp:
        smtp.sendmail(ann.address, [SERVER], with_photo(ann.draft("bid 100", ann.last), PHOTO * 10))
        smtp.sendmail(ann.address, [SERVER], dotted)
        smtp.mail(ann.address), smtp.rcpt(SERVER), smtp.docmd("DATA")
        smtp.send(b".\r\nNOOP\r\n")
        assert [smtp.getreply()[0] for _ in range(2)] == [250, 250]
    world.server.listener.stop()
    photo, dots, empty = (row.raw.partition(f"X-Original-To: {SERVER}\r\n".encode())[2] for row in world.rows(Incoming))
    assert len(photo) < 20_000 and (dots, empty) == (dotted, b"")
    world.run()
    assert world.orders_of(ann)[0] == "BID 100"


def test_the_poller_keeps_no_photo_and_knows_a_mail_that_was_stored_whole(make_world, dovecot):
    world = make_world(imap=dovecot.settings)
    ann, bob = world.start()
    old, new = (with_photo(each.draft("bid 100", each.last), PHOTO * 12) for each in (ann, bob))
    world.store(None, digest=hashlib.sha256(old).hexdigest(), state="done")
    for raw in (old, new):
        dovecot.append(raw, world.clock() - timedelta(seconds=1))
    assert world.server.poller.poll() == 1 and len(world.rows(Incoming)[1].raw) < 20_000
    assert [(mail.to, mail.kind) for mail in world.run()] == [(bob.address, "receipt")]


@pytest.mark.parametrize("gives_outline", [True, False])
def test_the_poller_downloads_no_attachment_if_the_server_gives_an_outline(make_world, dovecot, gives_outline):
    mail = mail_of("buy 1 oil\n")
    mail.add_alternative("<p>buy 1 oil</p>", subtype="html")
    mail.add_attachment(PHOTO * 10, "image", "jpeg")
    mail.add_attachment("sell 2 steel\n", disposition="inline")
    mail.add_attachment(mail_of("bid 200"))
    raw = mail.as_bytes()
    with QuirkyImap(dovecot) as imap:
        imap.on("BODYSTRUCTURE", "{tag} NO Not here", times=0 if gives_outline else 9)
        world = make_world(imap=imap.settings)
        world.server.poller.poll()
        dovecot.append(raw, world.clock())
        world.server.poller.poll()
        assert (imap.bytes_given < 20_000) == gives_outline
        dovecot.renumber()
        world.server.poller.close()
        world.server.poller.poll()
    (row,) = world.rows(Incoming)
    assert read(row.raw) == read(raw) and "sell 2 steel" in read(raw)[3] and len(row.raw) < 5000
