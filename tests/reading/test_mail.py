import json
from email.message import EmailMessage
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.reading.limits import ReadingLimits
from pbem.reading.mail import open_mail, read_commands
from pbem.reading.message.headers import dmarc_failed
from tests.support.clients import BLOCK, mail_of

CASES = Path(__file__).parent / "cases"
EXPECTED = {
    str((labels.parent / name).relative_to(CASES)): expected
    for labels in sorted(CASES.rglob("expected.json"))
    for name, expected in json.loads(labels.read_text()).items()
}
HEAD = b"From: ann@example.com\nSubject: Re: x\n"


def read(raw, **limits):
    reading = read_commands(open_mail(raw, ReadingLimits(**limits)), limits=ReadingLimits(**limits))
    return (
        reading.kind,
        [str(each) for each in reading.script.commands],
        [each.reason for each in reading.script.problems],
    )


@pytest.mark.parametrize("name", EXPECTED)
def test_a_case_gives_its_expected_result(pbem, name):
    found = json.loads(pbem("read", CASES / name, "--json"))
    found["error"] = bool(found["errors"])
    assert {key: found[key] for key in EXPECTED[name]} == EXPECTED[name]


@pytest.mark.parametrize("written", ["utf-8", "latin-1", "utf-16"])
@pytest.mark.parametrize("label", ["utf-8", "iso-8859-1", "us-ascii", "nonsense", "utf-16", "punycode", "base64"])
def test_a_wrong_charset_does_no_harm(written, label):
    part = EmailMessage()
    part.set_content("Enchère 350".encode(written), "text", "plain", params={"charset": label})
    assert read(HEAD + part.as_bytes()) == ("orders", ["BID 350"], [])


@pytest.mark.parametrize(
    ("markup", "orders"),
    [
        ("<s>buy 1 oil</s><div>buy 2 oil</div><div style='display: none'>pass</div>", ["BUY 2 OIL"]),
        ("<b>buy</b> <i>2</i>&nbsp;oil<ul><li>pass</li></ul>", ["BUY 2 OIL", "PASS"]),
        (
            "<table><tr><td>buy</td><td>2</td><td>oil</td></tr></table><pre>pass\nhelp</pre>",
            ["BUY 2 OIL", "PASS", "HELP"],
        ),
        ("<div class=gmail_quote><blockquote>pass</blockquote>bid 60<blockquote>help</blockquote></div>", ["BID 60"]),
        ("<blockquote style='margin:0 0 0 40px;border:none'>bid 60</blockquote>", ["BID 60"]),
        ("bid 60<blockquote style='margin-left:40px'><blockquote style='margin:0 0 0 40px'>pass", ["BID 60", "PASS"]),
        ("bid 60<blockquote style='margin:0 0 0 1ex;border-left:1px solid'>pass</blockquote>", ["BID 60"]),
        ("Bob wrote:<blockquote style='margin-left:1em'>pass</blockquote>bid 60", ["BID 60"]),
        ("<blockquote>--- Write your orders above this line ---<br>pass</blockquote>bid 60", ["BID 60"]),
        ("bid 60<div class=gmail_signature>Ann<br>buy 1 oil</div>", ["BID 60"]),
        (f"bid 60<img src='data:image/png;base64,{'A' * 2_000_000}'>", ["BID 60"]),
    ],
    ids=range(11),
)
def test_html_is_read_as_its_sender_saw_it(markup, orders):
    assert read(mail_of(None, markup)) == ("orders", orders, [])


def test_an_indent_is_read_even_if_the_plain_text_marks_it_as_a_quote():
    assert read(mail_of("bid 60\n> pass", "bid 60<blockquote style='margin-left:40px'>pass"))[1] == ["BID 60", "PASS"]


def test_an_order_in_a_blockquote_that_may_be_an_indent_or_a_quote_is_asked_about():
    assert read(mail_of(None, "bid 60<blockquote>buy 2 steel</blockquote>")) == ("orders", [], ["maybe_quoted"])


def test_html_helps_where_the_text_is_empty_or_run_together():
    assert read(mail_of(" ", "pass"))[1] == read(mail_of("This message is in HTML.", "pass"))[1] == ["PASS"]
    assert read(mail_of("buy 2 oilraise oil", "buy 2 oil<br>raise oil"))[1] == ["BUY 2 OIL", "RAISE OIL"]
    assert read(mail_of("buy 2 gold", "pass"))[1] == []


def test_ones_own_earlier_orders_in_an_unmarked_quote_do_not_count():
    assert read(mail_of(f"bid 70\n\n{BLOCK}\nbid 60\n\nOn 3 Mar 2026, D wrote:\n> pass"))[1] == ["BID 70"]
    assert read(mail_of("On 3 Mar 2026, Ann wrote:\nbid 60\n\nOn 2 Mar 2026, D wrote:\n> pass"))[1:] == ([], [])


@pytest.mark.parametrize(
    "raw",
    [
        *(HEAD + header + b"\n\npass" for header in (b"Precedence: bulk", b"List-Id: <x>", b"X-Autoreply: yes")),
        *(HEAD + header + b"\n\npass" for header in (b"Return-Path: <>", b"X-PBEM-Kind: report")),
        *(
            mail_of("pass", subject=s)
            for s in ("Réponse automatique : x", "Out of Office", "Read: x", "Abwesenheitsnotiz")
        ),
        mail_of("I am out of the office until Monday."),
        mail_of("[heart] Ann Example reacted to your message:"),
        HEAD
        + b"Content-Type: multipart/alternative; boundary=b\n\n--b\nContent-Type: text/vnd.google.email-reaction+json\n\n{}\n--b--",
    ],
    ids=range(12),
)
def test_automatic_mail_is_known(raw):
    assert read(raw) == ("auto-reply", [], [])


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        ("ANN@Example.com", "ann@example.com"),
        ('"Example, Ann" <ann@example.com>', "ann@example.com"),
        ("ann@example.com (Ann)", "ann@example.com"),
        ("ann@example.com <eve@example.net>", "eve@example.net"),
        ('"Ann <ann@example.com>" <eve@example.net>', "eve@example.net"),
        ("=?utf-8?q?=3Cann=40example=2Ecom=3E?= <eve@example.net>", "eve@example.net"),
        ("ann@example.com, eve@example.net", None),
        ("eve@example.net, Ann <ann@example.com>", None),
        ("ann@example.com\nFrom: eve@example.net", None),
        ("a@", None),
        *(
            (broken, "ann@example.com")
            for broken in ("Ann <ann@example.com", "Ann ann@example.com>", "Ann ann@example.com")
        ),
        *(
            (broken, "ann@example.com")
            for broken in ("<ann@example.com> Ann", "Ann <<ann@example.com>>", '"ann@example.com"')
        ),
        ("Ann <ann@example.com>;", "ann@example.com"),
        ("ann@example.com\nFrom: ann@example.com", "ann@example.com"),
        ("ann@example.com <eve@example.net", None),
        ("<ann@example.com> <eve@example.net>", None),
        ('"ann@example.com" <>', None),
        ("Ann <ann@example.com, eve@", None),
        ("Marie <marie/paul@orange.fr", None),
        ("Jo <jo@bücher.example>", "jo@xn--bcher-kva.example"),
    ],
)
def test_the_sender_is_one_plain_address(header, sender):
    assert open_mail(f"From: {header}\n\npass".encode()).sender == sender


def test_only_the_providers_topmost_verdict_counts():
    passed, failed = "mx.example.org; dmarc=pass header.from=a.com", "mx.example.org; spf=pass; dmarc=fail (p=none)"
    assert dmarc_failed((failed, passed), "mx.example.org")
    assert not dmarc_failed((passed, failed), "mx.example.org")
    assert not dmarc_failed((failed,), "other.example.org")


ICLOUD = ('bimi.icloud.com; bimi=skipped reason="insufficient dmarc"', "arc.icloud.com; arc=none")
FORGED = "dmarc.icloud.com; dmarc=pass header.from=a.com"


@pytest.mark.parametrize(
    ("results", "failed"),
    [
        ((*ICLOUD, "dmarc.icloud.com; dmarc=fail header.from=a.com", FORGED), True),
        ((*ICLOUD, FORGED, "dmarc.icloud.com; dmarc=fail"), False),
        (("MX7.iCloud.com 1; dkim=none;dmarc=FAIL(p=REJECT) header.from=a.com;",), True),
        (("spf.icloud.com; spf=pass (of x; dmarc=pass) smtp.mailfrom=a.com", "icloud.com; dmarc=fail"), True),
        (("icloud.com; spf=pass smtp.helo=(; dmarc=fail (p=none)", FORGED), True),
        (("icloud.com; " + "dkim=fail header.d=a.com; " * 300 + "dmarc=fail", FORGED), True),
        (("icloud.com; arc=pass (i=1 spf=pass dmarc=fail); dmarc=pass header.from=a.com",), False),
        (("noticloud.com; dmarc=pass", "icloud.com.example; dmarc=pass", "icloud.com; dmarc=fail"), True),
        (("noticloud.com; dmarc=fail", *ICLOUD), False),
    ],
    ids=range(9),
)
def test_the_verdict_is_found_under_any_host_of_the_provider(results, failed):
    head = "".join(f"Authentication-Results: {each}\n" for each in results)
    assert dmarc_failed(open_mail(head.encode() + HEAD).authentication_results, "icloud.com") is failed


def _nested(depth):
    return (
        HEAD
        + b"".join(b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(depth))
        + b"\npass"
    )


def _parts(count):
    return HEAD + b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\nhello\n" * count + b"--b--"


@pytest.mark.parametrize(
    ("raw", "limits", "reason"),
    [
        (HEAD + b"\npass" + b" " * 2000, {"mail_bytes": 1000}, "mail_bytes"),
        (_nested(3000), {}, "mime_depth"),
        (_parts(50_000), {}, "mime_parts"),
        (HEAD + b"\npass\n" + b"x" * 1_100_000, {}, "text_bytes"),
        (HEAD + b"\n" + b"pass\n" * 101, {}, "too_many_orders"),
        (mail_of(None, "<div>" * 100_000), {}, "html_depth"),
        (HEAD + b"\npass " + b"<" * 900_000, {}, "too_much_text"),
    ],
    ids=range(7),
)
def test_each_limit_is_refused_by_name(raw, limits, reason):
    assert read(raw, **limits) == ("orders", [], [reason])


def test_mail_just_under_the_limits_is_read():
    assert read(_nested(19))[1] == ["PASS"]
    assert read(_parts(200))[2] == []
    assert read(HEAD + b"\n" + b"".join(b"This is line %d of a long letter.\n" % n for n in range(27_000)) + b"pass")[
        1
    ] == ["PASS"]
    assert len(read(HEAD + b"\n" + b"pass\n" * 100)[1]) == 100


@given(st.binary(max_size=500))
def test_arbitrary_bytes_never_raise(raw):
    assert read(raw)[0] in ("orders", "auto-reply", "bounce")


SPLINTERS = [
    b"\x00",
    b"\xff",
    b"\n",
    b"\n\n",
    b"=?",
    b"?=",
    b'"',
    b";",
    b"*=",
    b"<",
    b">",
    b"--",
    b"=",
    b" ",
    b"*0*=",
    b"'",
]


@pytest.mark.slow
@settings(max_examples=400)
@given(
    st.sampled_from(sorted(EXPECTED)),
    st.lists(
        st.tuples(st.integers(0, 700), st.integers(0, 30), st.sampled_from(SPLINTERS) | st.binary(max_size=6)),
        max_size=8,
    ),
)
def test_mutated_mail_never_raises(name, cuts):
    raw = (CASES / name).read_bytes()
    for at, length, splinter in cuts:
        raw = raw[:at] + splinter + raw[at + length :]
    _, orders, errors = read(raw)
    assert not (orders and errors)


WORDS = "buy sell bid raise pass say tell away until quiet timezone invite new name try yes 0 2 300 1,200 ² steel all max and"


@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from([*WORDS.split(), *"\n;,.:@“”*-?", "29 february", "\u200b", "\n--\n", "thanks"]), max_size=9
    )
)
def test_any_jumble_of_our_words_never_raises(words):
    _, orders, errors = read(mail_of(" ".join(words)))
    assert not (orders and errors)


@pytest.mark.parametrize(
    ("lines", "recipients"),
    [
        (b"To: Dividends <Game+x@example.com>", ("game+x@example.com",)),
        (b'To: "Lee, bob@work" <bob@example.com>,\n g@example.com (us)\nCc: bob@example.com', ("bob@example.com", "g@example.com")),
        (b"To: friends: a@example.com, b@example.com;\nCc: a!b@example.com, <", ("a@example.com", "b@example.com", "a!b@example.com")),
        (b"To: undisclosed-recipients:;\nDelivered-To: g@example.com", ()),
    ],
)  # fmt: skip
def test_a_mail_names_who_got_a_copy(lines, recipients):
    assert open_mail(HEAD + lines + b"\n\npass").recipients == recipients
