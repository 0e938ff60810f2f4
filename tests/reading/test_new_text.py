"""Exactly which lines count as newly written: a stray line of a quote would delay the orders beside it."""

import pytest

from pbem.reading.mail import open_mail
from pbem.reading.message.marks import DOUBT, QUOTE
from tests.support.clients import BLOCK, WROTE, mail_of, marked

MARKER = "--- Write your orders above this line ---"
OURS = f"{MARKER}\n\nDIVIDENDS\n\nYear 2 of 5: your turn\n\nSELL 3 OIL\n"
SUBJECT = "Year 2 of 5: your turn, by Sun 08:04"
PREVIEW = f"{SUBJECT} · You have *$4,000*. Your\ncards: *TECH, RAIL*."
BOB = "Bob <bob@example.com>"
ANN_WROTE = "On Tue, Mar 3, 2026 at 9:30 AM Ann <ann@example.com> wrote:"


def new(text, subject=f"Re: [friday] {SUBJECT}"):
    lines = open_mail(mail_of(text, subject=subject)).body.lines
    return [line.strip() for line in lines if line.strip() and line != QUOTE]


@pytest.mark.parametrize(
    "block",
    [
        f"Saatja: {BOB}\nKuupäev: 3. märts 2026 09:14\nSaaja: Ann\nTeema: plaan",
        "Saatja: Bob\nKuupäev: 3. märts 2026 09:14\nSaaja: Ann\nTeema: plaan",
        f"________________________________\n\nΑπό: {BOB}\n\nΠρος: Ann\n\nΘέμα: σχέδιο",
        f"-------- Pārsūtītā vēstule --------\nTemats: \tplāns\nDatums: \tTue, 3 Mar 2026 09:14\nNo: \t{BOB}",
        "---- Áframsent ----\nEFNI:\nplan\n\nDAGSETNING:\n2026-03-03 09:14\n\nFRÁ:\nbob@example.com",
        f"===== 전달된 메일 =====\n발신：{BOB}\n수신：Ann <ann@example.com>,\nCy <cy@example.com>\n제목：계획",
        f"  ----- Mesazh i përcjellë ----- Nga: {BOB}Për: Ann <ann@example.com>Tema: plani",
        f"Nga: {BOB} Dërguar: 03/03/2026 09:14 Tema: plani",
        f"*Gönderen:* {BOB}\n*Tarih:* 3 Mart 2026\n*Konu:* plan",
        "Date: Tue, 3 Mar 2026\nSubject: plan\nFrom: Bob",
    ],
    ids=range(10),
)
def test_a_header_block_is_known_by_its_shape(block):
    assert new(f"bid 300\n\n{block}\n\nSELL 3 OIL\n") == ["bid 300"]
    assert new(f"Bid: 300\nPS: or less\n{block}\nSELL 3 OIL\n") == ["Bid: 300", "PS: or less"]


@pytest.mark.parametrize(
    "text",
    [
        "Invite: Bob <bob@example.com>\nName: Ann\nAway: until 3 January 2027 10:00\nQuiet: 22:00-8:00\npass",
        "--- my orders ---\nFirst: 300\nSecond: 2000\nThird: 100\nFourth: 50\npass",
        "Email: ann@example.com\nTel: 01.23.45.67.89\nWeb: example.com\npass",
        "Email: a@example.com<mailto:a@example.com>\nTel: +44 20 7946 2019\nFax: none\npass",
        "Auction: bid 2000\nMarket: buy 2 steel\n-----\nCard: raise oil",
    ],
    ids=range(5),
)
def test_a_persons_labelled_lines_are_no_header_block(text):
    assert new(text) == new(text, subject="Fwd: x") == text.splitlines()


@pytest.mark.parametrize(
    "above",
    [
        "bid 300\n",
        f"Dividends\n{PREVIEW}\n\nbid 300\n\n\t\n",
        f"{PREVIEW}\nbid 300\n",
        f"bid 300\n{PREVIEW}\n\n",
        f"{SUBJECT}\n\nbid 300",
        f"{SUBJECT}\n· You have $4,000. Your cards: TECH.\n\nbid 300\n",
        f"{SUBJECT} · You have a sum of $4,000.\nYour cards: TECH.\nbid 300\n",
        f"CAUTION: This email originated from outside of the\norganization.\n\n{PREVIEW}\n\nbid 300\n",
    ],
    ids=range(8),
)
@pytest.mark.parametrize(
    "quoted",
    [
        lambda text: f"{WROTE}\n{marked(text)}",
        lambda text: f"Dividends wrote:\n\n{marked(text)}",
        lambda text: marked(f"{WROTE}\n\n{text}"),
        lambda text: f"{BLOCK}\n{text}",
        lambda text: f"From: Dividends\nSubject: [friday] {SUBJECT.replace(' 08', chr(10) + '08')}\n\n{text}",
        lambda text: f"-----Original Message-----\n{BLOCK}\n{marked(text)}",
    ],
    ids=range(6),
)
def test_what_is_typed_in_the_quote_above_our_marker_is_new(above, quoted):
    assert new(f"Hi all\n\n{quoted(above + OURS)}") == ["Hi all", "bid 300"]
    assert new(quoted(above.replace("bid 300", "") + OURS)) == []


@pytest.mark.parametrize(
    "earlier",
    [
        f"bid 60\n\n{OURS}",
        f"bid 60\n\n{WROTE}\n{marked(OURS)}",
        f"{WROTE}\n{marked('bid 60' + OURS)}",
        f"{BLOCK}\nbid 60\n{OURS}",
    ],
    ids=range(4),
)
def test_what_was_typed_above_the_marker_of_an_earlier_reply_is_not_new(earlier):
    own_block = "From: Ann <ann@example.com>\nTo: Dividends <dividends@example.org>\nSubject: Re: x\n"
    assert new(f"pass\n\n{ANN_WROTE}\n{marked(earlier)}") == new(f"pass\n\n{own_block}\n{earlier}") == ["pass"]


def test_a_line_above_the_marker_is_in_doubt_if_nothing_says_whose_mail_is_quoted():
    assert new(marked(f"bid 300\n{OURS}")) == [DOUBT, "bid 300"]
    assert new("Friday game wrote:\n" + marked(f"bid 300\n{OURS}")) == [DOUBT, "bid 300"]


def test_our_mail_is_known_by_the_address_that_the_reply_goes_to():
    raw = "From: ann@example.com\nTo: game+x@example.org\n\nFriday <game@example.org> wrote:\n"
    mail = open_mail((raw + marked(f"bid 300\n{OURS}")).encode())
    assert mail.body.text == "bid 300" and DOUBT not in mail.body.lines


@pytest.mark.parametrize(
    "example", ["“BUY 2\nSTEEL” or “SELL\n1 OIL”.", "«\xa0ACHETER 2\nACIER\xa0» ou «\n\xa0VENDRE 1 OIL\xa0»."]
)
def test_a_piece_of_our_example_that_lost_its_quote_mark_is_not_new(example):
    assert new(f"{WROTE}\n> {MARKER}\n> {example}\n\n«pass»") == ["«pass»"]
