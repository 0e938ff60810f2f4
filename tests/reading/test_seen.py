"""A mail's body is what its writer saw, and a click in a mail program is known for what it is."""

import json
from email import message_from_bytes
from email.message import EmailMessage
from email.policy import SMTP

import pytest

from pbem.reading.mail import open_mail
from tests.support.clients import BLOCK, WROTE, divs, mail_of, marked

TOKEN, OLDER = "pbem" + "b" * 18, "pbem" + "c" * 18
OURS = "--- Write your orders above this line ---\nSELL 3 OIL\n"
ATTRIBUTION = f"<div class=gmail_attr>{divs(WROTE)}</div>"
QUOTED = f"<blockquote class=gmail_quote>{divs(OURS)}</blockquote>"


def seen(text, markup=None, **options):
    return [
        " ".join(line.split())
        for line in open_mail(mail_of(text, markup, **options)).body.text.splitlines()
        if line.strip()
    ]


@pytest.mark.parametrize(
    "struck",
    [
        "<s>SELL ALL OIL</s><br>",
        "<DEL><b>SELL</b> ALL OIL</DEL><br>",
        "<div><strike>SELL ALL OIL</strike></div>",
        "<p style='Text-Decoration:\n underline LINE-THROUGH'>SELL ALL OIL</p>",
        "<style>p.a, span.gone, .b {color: red; text-decoration: line-through}</style><span class='x gone'>SELL ALL OIL</span><br>",
        "<div>" + "".join(f"{letter}\u0336" for letter in "SELL ALL OIL") + "</div>",
    ],
)
def test_struck_text_is_not_there(struck):
    assert seen("SELL ALL OIL\nBUY 2 STEEL", f"{struck}BUY 2 STEEL") == ["BUY 2 STEEL"]


def test_a_mail_that_is_all_struck_out_says_nothing():
    assert seen("SELL ALL OIL", "<s>SELL ALL OIL</s>") == seen("S\u0336E\u0336L\u0336L\u0336") == []


def test_struck_text_keeps_the_lines_around_it_apart():
    assert seen("SAY hi all\nno BID 300", "SAY hi<s> all<br>no </s>BID 300") == ["SAY hi", "BID 300"]


def test_html_that_is_over_a_limit_gives_way_to_the_plain_text_unless_it_strikes_something():
    assert seen("pass", "pass" + "<div>" * 2000) == ["pass"]
    assert open_mail(mail_of("pass", "<s>pass</s>" + "<div>" * 2000)).refusal.reason == "html_depth"


def test_lines_end_where_the_writer_ended_them():
    assert seen("SAY good luck!BID 300", divs("SAY good luck!\nBID 300")) == ["SAY good luck!", "BID 300"]
    body = open_mail(mail_of("SAY I would *never*\nsell 2 oil", "SAY I would <b>never</b> sell 2 oil")).body
    assert (body.text, body.wrapped) == ("SAY I would never sell 2 oil", False)


@pytest.mark.parametrize(
    "markup",
    [
        "<div class=gmail_quote><div dir=ltr>BUY 2 STEEL</div></div>",
        f"<div class=gmail_quote>BUY 2 STEEL<div class=gmail_quote>{ATTRIBUTION}{QUOTED}</div></div>",
        f"<div class='gmail_quote gmail_quote_container'><div class=gmail_attr>BUY 2 STEEL</div>{ATTRIBUTION}{QUOTED}</div>",
        f"<div class=gmail_quote>{ATTRIBUTION}<div>BUY 2 STEEL</div>{QUOTED}</div>",
        f"<div class=gmail_quote>{ATTRIBUTION}<div>{QUOTED}<div>BUY 2 STEEL</div></div></div>",
        f"BUY 2 STEEL<div class=gmail_quote>{ATTRIBUTION}<div>SELL 3 OIL</div></div>",
        f"<div><br></div><div class=gmail_signature>BUY 2 STEEL</div><div class=gmail_quote>{ATTRIBUTION}{QUOTED}</div>",
    ],
    ids=range(7),
)
def test_new_text_inside_gmails_wrappers_is_found(markup):
    assert seen(None, markup) == seen(f"BUY 2 STEEL\n\n{WROTE}\n{marked(OURS)}", markup) == ["BUY 2 STEEL"]


def test_a_signature_is_marked_unless_orders_were_typed_into_it():
    assert seen("Hi\nPASS\nAnn", "Hi<div id=Signature>PASS<br>Ann</div>") == ["Hi", "PASS", "Ann"]
    assert seen("PASS\nAnn", "PASS<div id=Signature>Ann</div>") == ["PASS", "--", "Ann"]


@pytest.mark.parametrize("stub", ["", " \n", "This message is in HTML.", "Votre messagerie ne peut pas lire ceci."])
def test_a_stub_gives_way_to_the_html(stub):
    assert seen(stub, "BUY 2 STEEL") == ["BUY 2 STEEL"]


def test_a_plain_text_without_the_quote_is_a_stub_in_any_language():
    assert seen("Tätä viestiä ei voi näyttää.", f"BUY 2 STEEL{QUOTED}") == ["BUY 2 STEEL"]


def test_an_emoji_that_is_sent_as_a_picture_is_seen():
    assert seen(None, "<img alt='👍' src=a><img alt='Logo é' src=b>") == ["👍"]


def test_references_give_their_tokens_last_and_newest_first():
    head = f"From: ann@example.com\nReferences: <{OLDER}@example.org>\n <{TOKEN}@example.org> <own@example.com>\n\n"
    assert open_mail(head.encode()).tokens == (TOKEN, OLDER)
    assert open_mail(f"{head}Ref: {OLDER}".encode()).tokens == (OLDER, TOKEN)


def gmail_reaction(data):
    mail = message_from_bytes(mail_of(f"?\n\nAnn hat reagiert\n\n{WROTE}\n{marked(OURS)}"), policy=SMTP)
    mail.add_alternative(data, subtype="vnd.google.email-reaction+json")
    return mail.as_bytes()


def outlook_reaction(name, wording="reacted to your message:", has_text=True):
    picture = f"<img alt={name} src='https://example.com/assets/reaction/{name}.png'>"
    markup = f"<table><tr><td>{picture}</td><td><b>Ann Lee</b> {wording}</td></tr></table><hr>{divs(BLOCK + OURS)}"
    return mail_of(f"[{name}]  Ann Lee {wording}\n{'_' * 32}\n{BLOCK}\n{OURS}" if has_text else None, markup)


@pytest.mark.parametrize(
    ("raw", "emoji"),
    [
        (gmail_reaction(json.dumps({"version": 1, "emoji": "👍"})), "👍"),
        (gmail_reaction('{"version": 1, "emoji": "👍🏽"}'), "👍🏽"),
        (mail_of("👍\n\nAnn Lee reacted via Gmail\n<https://example.com>"), "👍"),
        (outlook_reaction("like"), "👍"),
        (b"Auto-Submitted: auto-generated\r\n" + outlook_reaction("like", "a réagi à votre message\xa0:"), "👍"),
        (outlook_reaction("like", "reagerede på din meddelelse:", has_text=False), "👍"),
    ],
    ids=range(6),
)
def test_a_thumbs_up_is_a_persons_whole_text(raw, emoji):
    mail = open_mail(raw)
    assert (mail.reaction, mail.automatic, mail.doubt, mail.body.lines) == (emoji, None, None, (emoji,))


@pytest.mark.parametrize(
    ("raw", "emoji"),
    [
        (gmail_reaction('{"version": 1, "emoji": "👎"}'), "👎"),
        (outlook_reaction("laugh"), "😆"),
        (outlook_reaction("0"), None),
        *(
            (gmail_reaction(data), None)
            for data in ("{}", "[", '{"emoji": 1}', '{"emoji": "👍 PASS"}', '{"emoji": "\\ud83d"}')
        ),
    ],
    ids=range(8),
)
def test_any_other_reaction_is_not_answered(raw, emoji):
    mail = open_mail(raw)
    assert (mail.reaction, mail.automatic) == (emoji, "reaction")


@pytest.mark.parametrize("text", ["[sad] my orders:\nPASS", "👍\nPASS", "Bob reacted to your message: PASS"])
def test_a_persons_own_words_are_no_reaction(text):
    mail = open_mail(mail_of(text))
    assert (mail.reaction, mail.automatic, mail.body.text) == (None, None, text)


@pytest.mark.parametrize(
    ("subject", "text", "is_recall"),
    [
        ("Recall: [friday] Year 2", 'Lee, Ann would like to\nrecall the message, "[friday] Year 2".', True),
        ("[EXT] Rappel : [friday] An 2", "Ann souhaite rappeler le message « [friday] An 2 ».", True),
        ("Recall: Re: [friday] Year 2", "", True),
        ("Rappel : mes ordres", "PASSER", False),
        ("Re: Recall: [friday] Year 2", "Bob would like to recall the message", False),
    ],
)
def test_outlooks_recall_is_known(subject, text, is_recall):
    mail = open_mail(mail_of(text, subject=subject))
    assert (mail.is_recall, mail.body.text) == (is_recall, "" if is_recall else text)


@pytest.mark.parametrize(("text", "reason"), [("", "winmail"), ("PASS", None)])
@pytest.mark.parametrize("subtype", ["ms-tnef", "octet-stream"])
def test_winmail_is_named_when_there_is_no_other_text(text, reason, subtype):
    mail = EmailMessage()
    mail.set_content(text)
    mail.add_attachment(b"\x78\x9f\x3e\x22" * 50_000, "application", subtype, filename="winmail.dat")
    refusal = open_mail(mail.as_bytes()).refusal
    assert (refusal and refusal.reason) == reason


@pytest.mark.parametrize(
    ("text", "written", "label"),
    [
        ("NAME Łukasz", "iso-8859-2", "iso-8859-2"),
        ("BID 300€", "iso-8859-15", "ISO-8859-15"),
        ("“BID 300€”…", "cp1252", "ISO-8859-1"),
        ("NAME 山田", "iso-2022-jp", "iso-2022-jp"),
        ("NAME Zoë", "utf-7", "utf-7"),
        ("NAME Zoë", "cp1252", "unknown-8bit"),
    ],
)
def test_text_is_decoded_by_its_label(text, written, label):
    assert open_mail(f"Content-Type: text/plain; charset={label}\n\n".encode() + text.encode(written)).body.text == text
