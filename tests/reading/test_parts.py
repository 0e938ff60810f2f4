"""Broken and signed mail is opened, and what we do not read costs nothing."""

import base64
import tracemalloc

import pytest

from pbem.reading.mail import open_mail

HEAD = b"From: ann@example.com\nSubject: Re: x\n"
MIXED = HEAD + b"Content-Type: multipart/mixed; boundary=b\n\n--b\n\npass\n--b\n"
FILE = b"Content-Type: application/octet-stream\nContent-Transfer-Encoding: base64\n\n"
MB = 1_000_000


@pytest.mark.parametrize(
    "raw",
    [
        HEAD + b"pass",
        (HEAD + b"\npass").replace(b"\n", b"\r"),
        b"From ann@example.com Tue Mar  3 09:14:00 2026\n" + HEAD + b"\npass",
        HEAD + b'Content-Transfer-Encoding: "BASE64"\n\ncGFzcw',
        HEAD + b"Content-Type: multipart/mixed; boundary=lost\n\npass",
        HEAD + b"Content-Type: multipart/mixed; boundary=b\n\nhelp\n--b \n--b\n\npass",
        HEAD + b"Content-Type: multipart/mixed; boundary=b\n\n--bb\n--b\n\npass\n--b--\nhelp\n--b\n\nhelp",
        MIXED + b"Content-Type: multipart/digest; boundary=bb\n\n--bb\n\nSubject: x\n\nhelp\n--bb--\n--b--",
    ],
    ids=range(8),
)
def test_slightly_broken_mail_is_read(raw):
    mail = open_mail(raw)
    assert (mail.sender, mail.body.text) == ("ann@example.com", "pass")


def _signed(inner, piece):
    """As Thunderbird streams it: lengths are left open, and the content comes in pieces."""
    pieces = (inner[at : at + piece] for at in range(0, len(inner), piece))
    octets = b"".join(b"\x04\x82" + len(each).to_bytes(2, "big") + each for each in pieces)
    start = (
        "3080 06092a864886f70d010702 a080 3080 020101 310b300906052b0e03021a0500 3080 06092a864886f70d010701 a080 2480"
    )
    kind = b"Content-Type: application/x-pkcs7-mime\nContent-Disposition: attachment; filename=smime.p7m\n"
    ber = bytes.fromhex(start) + octets + bytes(6) + b"\x31\x00" + bytes(6)
    return HEAD + kind + b"Content-Transfer-Encoding: base64\n\n" + base64.encodebytes(ber)


def test_the_text_inside_a_signature_is_read_whole_or_not_at_all():
    raw = _signed(b"Content-Type: text/plain\r\n\r\n" + b"bid 3000\r\n" * 20, piece=7)
    assert open_mail(raw).body.lines == ("bid 3000",) * 20
    assert {open_mail(raw[:-cut]).body.text for cut in range(30, 400)} == {""}


def test_a_signature_around_a_number_holds_no_text():
    signed = "3024 06092a864886f70d010702 a017 3015 020101 3100 300c 06012a a007 02057fffffffff 3100"
    head = HEAD + b"Content-Type: application/pkcs7-mime\nContent-Transfer-Encoding: base64\n\n"
    assert open_mail(head + base64.encodebytes(bytes.fromhex(signed))).body.text == ""


LARGE = {
    "an attachment": (lambda: MIXED + FILE + (b"A" * 76 + b"\n") * (29 * MB // 77), None),
    "short lines": (lambda: MIXED + FILE + b"A\n" * (29 * MB // 2), None),
    "lines like the boundary": (lambda: MIXED + FILE + b"--bb\n" * (29 * MB // 5), None),
    "an attached mail of tiny parts": (lambda: MIXED + b"Content-Type: message/rfc822\n\n" + MIXED.replace(b"=b", b"=c").replace(b"--b", b"--c") + b"--c\n\n" * (29 * MB // 5), None),
    "a pasted photo": (lambda: HEAD + b"Content-Type: text/html\n\npass<img src='data:image/png;base64," + b"A" * (29 * MB) + b"'>", None),
    "a signed attachment": (lambda: _signed(MIXED + FILE + b"A" * (21 * MB), piece=4096), "text_bytes"),
    "tiny parts": (lambda: MIXED + b"--b\n\n" * (29 * MB // 5), "mime_parts"),
    "short lines of text": (lambda: HEAD + b"\n" + b"a\n" * (29 * MB // 2), "text_bytes"),
    "headers": (lambda: HEAD + b"a:b\n" * (29 * MB // 4), "text_bytes"),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("kind", LARGE)
def test_a_mail_of_29_mb_takes_little_memory(kind):
    make, refusal = LARGE[kind]
    raw = make()
    tracemalloc.start()
    try:
        mail = open_mail(raw)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (mail.refusal and mail.refusal.reason, mail.body.text) == (refusal, "" if refusal else "pass")
    assert peak < 50 * MB
