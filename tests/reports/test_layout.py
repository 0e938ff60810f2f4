"""What holds for every kind of mail, in both languages."""

import re
from email import message_from_bytes
from email.policy import default

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.reading.commands import Request
from pbem.reading.language.script import read_script
from pbem.reading.language.situation import Situation
from pbem.reading.mail import open_mail, read_commands
from pbem.reports.mime import as_text, write_mail
from pbem.reports.plaintext import columns
from tests.reports.letters import every_kind, paragraphs, wrappings
from tests.support.clients import mail_of
from tests.support.samples import LONG_NAMES

KEPT_BY_MAIL_PROGRAMS = "html head meta title style body div table tbody tr td th p h1 h2 b a span br ul li img"


@pytest.fixture(params=[("en", 2), ("fr", 2), pytest.param(("fr", 12), marks=pytest.mark.slow)], ids=str)
def mails(request):
    return every_kind(*request.param)


def test_the_headers_are_all_there(mails):
    for mail in mails.values():
        assert not any(part.defects for part in mail.message.walk())
        assert mail["Date"] and mail["Auto-Submitted"].startswith("auto-") and mail["X-Auto-Response-Suppress"]
        assert mail["Reply-To"].addresses[0].username == f"dividends+{mail.token}"
        assert mail.text.startswith("--- ") == (mail.kind != "alert") and mail.text.endswith(f"{mail.token}\n")
        assert max(map(len, mail.raw.splitlines())) < 998


def test_every_picture_has_an_id_of_its_own(mails):
    ids = [picture["Content-ID"] for mail in mails.values() if (picture := mail.file("image/png"))]
    assert len(set(ids)) == len(ids) > 1


def test_only_bounces_are_asked_for_and_no_reply_to_repeats_the_sender(make_world):
    mail = make_world(plus_addressing=False).start()[0].last
    assert mail["Reply-To"] is None and mail["X-Auto-Response-Suppress"] == "DR, RN, NRN, OOF, AutoReply"


def test_plain_text_fits_72_columns(mails):
    for mail in mails.values():
        assert max(map(columns, mail.text.splitlines())) <= 72, mail


def test_html_is_small_and_uses_what_mail_programs_keep(mails):
    for mail in mails.values():
        page = LexborHTMLParser(mail.html)
        assert len(mail.html.encode()) < 60_000, mail
        assert {node.tag for node in page.css("*")} <= set(KEPT_BY_MAIL_PROGRAMS.split())
        assert not re.search(r"https?:|url\(|@import|@font-face", mail.html)
        for picture in page.css("img"):
            assert picture.attributes["src"] == f"cid:{mail.file('image/png')['Content-ID'].strip('<>')}"
            assert picture.attributes["alt"]


def run_without_a_yes(script):
    """Beside unread text, only orders ever run by themselves: at the deadline."""
    typed = [] if script.problems else [each.command for each in script.said if not each.is_estimate]
    return [each for each in typed if not (script.unread and isinstance(each, Request))]


def assert_none_runs(texts):
    situation = Situation(is_game=lambda name: True)
    for paragraph in texts:
        for lines in wrappings(paragraph):
            script = read_script(lines, situation, wrapped=False, most=999)
            is_pasted_example = len(lines) == 1 and re.fullmatch(r"[“«][^“«]*[”»]( \(.*\))?", paragraph)
            assert run_without_a_yes(script) == [] or is_pasted_example, lines


@pytest.mark.parametrize("language", ["en", "fr"])
def test_no_plan_runs_however_it_is_wrapped_and_stripped(language):
    plans = [
        each for each in paragraphs(language) if re.search(r"[“«]\s?(Bid \$|Buy|Sell|Offrir|Acheter|Vendre)", each)
    ]
    assert len(plans) > 10
    assert_none_runs(plans)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "fr"])
def test_nor_does_any_other_part_of_our_mail(language):
    assert_none_runs(paragraphs(language))


@pytest.mark.parametrize("marks", ['""', "??"])
def test_nor_does_it_run_when_a_charset_loses_our_quotation_marks(marks):
    for mail in every_kind().values():
        stripped = mail.text.partition("\n")[2].translate(str.maketrans("“”", marks))
        assert run_without_a_yes(read_commands(open_mail(mail_of(stripped))).script) == [], mail


def test_names_and_talk_stay_text():
    mails, name = every_kind(), LONG_NAMES[1]
    for label in ("report", "last report"):
        assert name in mails[label].words and name in LexborHTMLParser(mails[label].html).body.text()
    assert "<i>{{ 7*7 }}</i>" in " ".join(LexborHTMLParser(mails["talk"].html).body.text().split())


@pytest.mark.parametrize("name", ["Zoë\r\nBcc: x", "=?utf-8?q?x=0D=0ABcc:_y?=", '"><img src=x>'])
def test_a_name_cannot_break_out_of_a_header(world, name):
    ann, _ = world.start([world.player("Ann"), world.player(name, "bob@example.com")])
    receipt = ann.replies("bid 100")
    assert receipt["Subject"].endswith(" ".join(name.split())) and receipt["Bcc"] is None
    assert not LexborHTMLParser(receipt.html).css("img")


def test_a_long_header_is_folded_and_reads_back_whole():
    orders = "; ".join(["BUY 2 STEEL MAX 1400"] * 60)
    raw = write_mail({"X-PBEM-Orders": as_text(orders)}, "", "", None, (), "")
    assert max(map(len, raw.splitlines())) < 998 and message_from_bytes(raw, policy=default)["X-PBEM-Orders"] == orders


def test_only_a_name_that_could_run_is_put_in_quotation_marks(world):
    assert "Max, “Pass”, and Cy have until" in world.start("Ann Max Pass Cy")[0].replies("bid 100").words


def test_a_game_is_one_thread_even_with_long_message_ids(world):
    ann, _ = world.start()
    first, long_id = ann.last, f"<{'x' * 120}@example.com>"
    receipt = world.deliver(
        b"Message-ID: " + long_id.encode() + b"\r\n" + ann.draft("pass", first, headers={"Message-ID": None})
    )[0]
    assert f"References: {first['Message-ID']} {long_id}\n".encode() in receipt.raw
