"""Mail that no person wrote, mail in doubt, and bounces. The mails are model-written, after public reports."""

import pytest

from pbem.reading.mail import open_mail
from pbem.reading.message.bounces import Failure

TOKEN = "pbem" + "a" * 18
OUR_MAIL = (
    f"Message-ID: <{TOKEN}@example.org>\nTo: bob@example.com\n\n--- Write your orders above this line ---\n"
    "Ann says: 550 5.7.1 <eve@example.com> is delayed, will retry\n"
    "Final-Recipient: rfc822; eve@example.com\nAction: failed\nStatus: 5.1.1\n"
)
DAEMON = "From: MAILER-DAEMON@mx.example.org\nTo: game@example.org\nSubject: failure notice\n"


def marks(header, token=TOKEN):
    mail = open_mail(f"From: ann@example.com\nTo: game+{token}@example.org\n{header}\n\npass".encode())
    return mail.automatic, mail.doubt


@pytest.mark.parametrize(
    ("header", "check"),
    [
        ("Auto-Submitted: auto-forwarded", "auto_submitted"),
        ("List-Id: <friends.example.com>", "list_mail"),
        ("List-Unsubscribe: <mailto:x@example.com>", "list_mail"),
        ("Precedence: bulk", "list_mail"),
        ("Subject: Out of office", "automatic_subject"),
        ("Subject: Re: [friday] Year 2 (out of office)", "automatic_subject"),
        ("Subject: En congé - Re: [friday] Year 2", "automatic_subject"),
        ("Resent-From: g@example.org\nAuto-Submitted: auto-generated\nX-MS-Exchange-Generated-Message-Source: Mailbox Rules Agent", "auto_submitted"),
    ],
)  # fmt: skip
def test_marks_that_a_person_may_carry_only_put_a_mail_with_a_token_in_doubt(header, check):
    assert marks(header) == (None, check)
    assert marks(header, token="none") == (check, None)


@pytest.mark.parametrize(
    ("header", "check"),
    [
        ("Auto-Submitted: auto-replied (vacation)", "auto_submitted"),
        ("Auto-Submitted: auto-generated\nX-PBEM-Kind: report", "our_own_mail"),
        ("Auto-Submitted: auto-generated\nX-MS-Exchange-Generated-Message-Source: Mailbox Rules Agent", "auto_reply_header"),
        ("Delivered-To: game@example.org\nDelivered-To: Autoresponder", "auto_reply_header"),
        ("Precedence: auto_reply", "list_mail"),
        ("Precedence: bulk\nReturn-Path: <>", "no_return_path"),
        ("List-Id: <x>\nSubject: Automatic reply: [friday] Year 2", "automatic_subject"),
        ("Subject: Out of Office AutoReply: [friday] Year 2", "automatic_subject"),
    ],
)  # fmt: skip
def test_a_responder_is_automatic_whatever_its_token(header, check):
    assert marks(header) == (check, None)


def test_a_subject_of_ones_own_about_absence_needs_no_token():
    assert marks("Subject: Out of office next week", token="none") == (None, "automatic_subject")
    assert marks("Subject: Out of office until May\nIn-Reply-To: <x@y>", token="none") == ("automatic_subject", None)
    assert marks("Subject: Re: [friday] Year 2") == (None, None)


def report(fields, notice="It failed.", head=DAEMON, kind="report; report-type=delivery-status"):
    return (
        f"{head}Content-Type: multipart/{kind}; boundary=b\n\n--b\n\n{notice}\n"
        f"--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example.org\n\n{fields}\n"
        f"--b\nContent-Type: message/rfc822\n\n{OUR_MAIL}\n--b--\n"
    )


BOB = "Final-Recipient: rfc822; <Bob@example.com>\nAction: failed\n"
UNKNOWN = f"{BOB}Status: 5.1.1\nDiagnostic-Code: smtp; 550 5.1.1 No such\n  user\n"
BLOCKED = "** Message blocked **\n\nYour message to bob@example.com has been blocked.\nhttps://support.google.com/mail/answer/69585"


@pytest.mark.parametrize(
    ("raw", "status", "words"),
    [
        (report(UNKNOWN), "5.1.1", "550 5.1.1 No such user"),
        (report(UNKNOWN, head="From: mail@mx.example.org\n", kind="mixed"), "5.1.1", "No such user"),
        (report(f"{UNKNOWN}Final-Recipient: rfc822; cy@example.com\nAction: delayed\nStatus: 4.4.1"), "5.1.1", "No such"),
        (report(f"{BOB}Status: 5.0.0\nDiagnostic-Code: smtp; 552 5.2.2 Full"), "5.2.2", "Full"),
        (report(f"{BOB}Status: 4.4.7 (expired)", "Gave up after five days."), "4.4.7", "five days"),
        (report(f"{BOB}Status: 5.0.0", BLOCKED), "5.0.0", "Message blocked"),
        (f"{DAEMON}\n{UNKNOWN}\n{OUR_MAIL}", "5.1.1", "No such user"),
        (f"From: x@example.org\nX-Failed-Recipients: bob@example.com\n\n{BLOCKED}\n\n{OUR_MAIL}", "", "answer/69585"),
        (f"From: MAILER-DAEMON <>\n\nTo <bob@example.com> at 10.5.1.2:\n550 5.1.1 unknown\n\n{OUR_MAIL}", "5.1.1", "unknown"),
        (f"From: <>\nSubject: Undeliverable: [warning] x\n\nbob@example.com... User unknown\n{OUR_MAIL}", "", "User unknown"),
        (f"{DAEMON}\nAsk postmaster@example.org.\n<bob@example.com>:\nNo mailbox (#5.1.1)\n\n--- Below this line is a copy of the message.\n\nTo: eve@example.com\n{OUR_MAIL}", "5.1.1", "No mailbox"),
        (f"{DAEMON}Content-Type: text/html\n\n<p>bob@example.com</p><p>554 5.7.1 Spam</p><pre>{OUR_MAIL}</pre>", "5.7.1", "Spam"),
    ],
    ids=range(12),
)  # fmt: skip
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_a_bounce_says_whom_it_gives_up_on_and_why(raw, status, words, newline):
    mail = open_mail(raw.replace("\n", newline).encode())
    assert (mail.automatic, mail.tokens) == ("bounce", (TOKEN,))
    assert [each.recipient for each in mail.failures] == ["bob@example.com"]
    (failure,) = mail.failures
    assert (failure.recipient, failure.status) == ("bob@example.com", status)
    assert words in failure.diagnostic and "Ann says" not in failure.diagnostic


def test_each_recipient_gets_their_own_reason():
    raw = f"{DAEMON}\n<bob@example.com>: 550 5.1.1 Unknown\n\n<cy@example.com>: 552 5.2.2 Full\n"
    assert [(each.recipient, each.status) for each in open_mail(raw.encode()).failures] == [
        ("bob@example.com", "5.1.1"),
        ("cy@example.com", "5.2.2"),
    ]


def test_an_alias_fails_with_the_address_behind_it():
    assert open_mail(report(f"Original-Recipient: rfc822;b@example.org\n{UNKNOWN}").encode()).failures == (
        Failure("b@example.org", "5.1.1", "550 5.1.1 No such user"),
        Failure("bob@example.com", "5.1.1", "550 5.1.1 No such user"),
    )


@pytest.mark.parametrize(
    "raw",
    [
        report(UNKNOWN.replace("failed", "delayed")),
        report("Final-Recipient: rfc822; bob@example.com\nAction: relayed\nStatus: 2.0.0"),
        f"{DAEMON}\nbob@example.com: 450 4.2.0 Busy. We will keep\ntrying.\n",
        "From: postmaster@example.org\nSubject: Warning: message delayed\n\nbob@example.com: 450 4.2.0 Busy",
        f"{DAEMON}\nSomething went wrong.\n\n{OUR_MAIL}",
    ],
    ids=range(5),
)
def test_a_notice_that_gives_up_on_nobody_has_no_failure(raw):
    mail = open_mail(raw.encode())
    assert (mail.automatic, mail.failures) == ("bounce", ())


@pytest.mark.parametrize(
    "raw",
    [
        report(UNKNOWN, "pass", head="From: ann@example.com\nSubject: Fwd: failure notice\n", kind="mixed"),
        f"From: ann@example.com\nContent-Type: multipart/mixed; boundary=c\n\n--c\n\npass\n--c\nContent-Type: message/rfc822\n\n{report(UNKNOWN)}\n--c--",
        "From: ann@example.com\nSubject: Delivery failed for Bob?\n\npass",
        "From: Postmaster General <ann@example.com>\n\npass",
    ],
    ids=range(4),
)
def test_a_person_who_speaks_of_a_bounce_is_none(raw):
    mail = open_mail(raw.encode())
    assert (mail.automatic, mail.body.text) == (None, "pass")


@pytest.mark.parametrize(
    "tag",
    [
        "EXTERNAL: ",
        "[EXT] ",
        "[EXTERNAL]: ",
        "**SPAM** ",
        "(Externe) ",
        "{Spam?} ",
        "External Email - ",
        "EXT ",
        "⚠️ EXTERNE : [x] ",
    ],
)
def test_a_gateways_tag_hides_no_responder_and_makes_none(tag):
    assert marks(f"Subject: {tag}Automatic reply: [friday] Year 2") == ("automatic_subject", None)
    assert marks(f"Subject: {tag}Out of office: [friday] Year 2") == (None, "automatic_subject")
    assert marks(f"Subject: {tag}Re: Automatic reply: [friday] Year 2") == (None, None)


@pytest.mark.parametrize("subject", ["Out of office: my orders", "[friday] Out of office next week", "OOO until 10:00"])
def test_ones_own_subject_about_an_absence_is_only_a_doubt(subject):
    assert marks(f"Subject: {subject}") == marks(f"Subject: {subject}", token="none") == (None, "automatic_subject")
