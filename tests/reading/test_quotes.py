"""Quotes of mail that is not ours, and so is full of bare orders. The shapes are model-labelled, not captured."""

import pytest

from pbem.reading.mail import open_mail, read_commands
from tests.support.clients import mail_of, marked

MARKER = "--- Write your orders above this line ---"
QUOTED = "Your turn. For example:\n\n  BUY 2 STEEL\n  RAISE OIL\n"
MARKUP = "<p>Your turn.</p><p>BUY 2 STEEL</p><p>RAISE OIL</p>"
WHO = "Ann <ann@example.com>"

INTRODUCTIONS = [
    "On 03/03/2026 09:14, Ann wrote:",
    "Le 03/03/2026 à 09:14, Ann a écrit\xa0:",
    f"Il giorno mar 3 mar 2026 alle ore 09:14 {WHO} ha\nscritto:",
    "Op di 3 mrt 2026 om 09:14 schreef Ann <\nann@example.com>:",
    f"{WHO} schrieb am Di., 3. März 2026,\n09:14:",
    f"вт, 3 мар. 2026 г. в 09:14, {WHO}:",
    f"{WHO} 于2026年3月3日周二 09:14写道：",
    f"Στις Τρί 3 Μαρ 2026 στις 9:14 π.μ., ο/η {WHO} έγραψε:",
    f"---- On Tue, 03 Mar 2026 09:14:00 +0100 {WHO} wrote ----",
    "Mar 3, 2026, 09:14 by ann@example.com:",
    f"* {WHO} [2026-03-03 09:14]:",
    "Dividends wrote:",
    f">>> {WHO} 3/3/2026 9:14 AM >>>",
    f"Gesendet: Dienstag, 03. März 2026 um 09:14 Uhr\nVon: {WHO}\nAn: Bob\nBetreff: x",
    f"Message du 03/03/26 09:14\nDe : {WHO}\nA : Bob\nCopie à :\nObjet : x",
    f"*From:* {WHO}\n*Sent:* Tuesday\n*To:* Bob\n*Subject:* x",
    f"---------- Původní e-mail ----------\nOd: {WHO}\nKomu: Bob\nDatum: 3. 3. 2026\nPředmět: x",
]


def read(text=None, markup=None, **options):
    reading = read_commands(open_mail(mail_of(text, markup, **options)))
    return reading.automatic or [*map(str, reading.script.commands), *(each.reason for each in reading.script.problems)]


@pytest.mark.parametrize("introduction", INTRODUCTIONS, ids=range(len(INTRODUCTIONS)))
def test_only_new_text_counts_however_the_quote_is_introduced(introduction):
    assert read(f"bid 300\n\n{introduction}\n\n{QUOTED}") == ["BID 300"]
    text = "See you at 9:30\nbid 300"
    assert open_mail(mail_of(f"{text}\n{introduction}\n{marked(QUOTED)}")).body.text == text
    assert read(f"{introduction}\n{marked(QUOTED)}\nbid 300") == ["BID 300"]


@pytest.mark.parametrize("mark", ["| ", "D> ", ": ", "\u200b> ", "\xa0>> "])
def test_our_first_line_gives_away_an_unusual_quote_mark(mark):
    assert read(marked(f"{MARKER}\n{QUOTED}", mark) + "\nbid 300") == ["BID 300"]


def test_our_first_line_is_known_when_wrapped_and_mangled():
    assert read(f"bid 300\n--- Ã‰crivez vos ordres au-\ndessus de cette\nligne ---\n{QUOTED}") == ["BID 300"]


def test_a_time_and_an_address_among_commands_introduce_no_quote():
    assert read("quiet 22:00-8:00\ninvite bob@example.com\nAnd now:\npass") == [
        "QUIET 22-8",
        "INVITE bob@example.com",
        "PASS",
    ]


@pytest.mark.parametrize(
    "markup",
    [
        f'<div class="moz-cite-prefix">bid 300</div><blockquote type="cite">{MARKUP}</blockquote>',
        f"<div>bid 300</div><div><span>From: </span>Ann<br><span>Date: </span>Tuesday</div>{MARKUP}",
        f'<div>bid 300</div><div class="ydp1yahoo_quoted">{MARKUP}<blockquote>pass</blockquote></div>',
        "<!--[if mso]><p>buy 1 oil</p><![endif]--><p><span>\uf0b7&nbsp;</span>bid\r\n300<o:p></o:p></p>",
        "<article><span>b</span>id 3<b>00</b></article><footer>Ann</footer>",
    ],
    ids=range(5),
)
def test_html_quotes_and_layout(markup):
    assert read(None, markup) == ["BID 300"]


@pytest.mark.parametrize(
    "closing",
    [
        "\n-- \nBUY 2 STEEL\nExample Metals",
        "Von meinem Telefon gesendet.",
        "\n\nThis e-mail is not a solicitation to trade. Do not buy 100 shares on the strength of it.",
        "\n\nThe information contained in this email is for the addressee only. An order to\nbuy 2 steel must be signed.",
    ],
    ids=range(4),
)
def test_signatures_and_disclaimers_do_not_count(closing):
    assert read(f"bid 300{closing}") == ["BID 300"]


def test_an_order_that_may_have_slipped_into_the_signature_is_asked_about():
    assert read("-- \nbid 300\nAnn") == read("pass\n-- \nbid 300") == ["maybe_quoted"]
    assert read("Confidential!\nbuy 2 steal") == ["guessed"]


def test_an_absence_notice_without_headers_is_known_unless_it_is_about_the_game():
    assert read("Je suis en congés jusqu'au 3 janvier.") == read("I am currently away.") == "out_of_office_wording"
    assert read("Back in May.", subject="[External] Automatic reply: [friday] Year 2") == "automatic_subject"
    assert read("Back in May.", subject="On vacation Re: [friday] Year 2") == "automatic_subject"
    assert read("I am out of the office, so buy 2 steel if Bob sells") in (["not_sure"], ["guessed"])
