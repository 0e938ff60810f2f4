"""What runs at once, what waits, and what is only proposed. The expected readings are model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.reading.commands import Request
from pbem.reading.language.situation import Situation
from pbem.reading.language.vocabulary import members_of
from pbem.reading.mail import open_mail, read_commands
from tests.reading.language.support import listed, proposed, read, runs_at_once
from tests.support.clients import mail_of

WORDS = sorted({*members_of("common", "takes_back", "hedge", "chat"), "oil", "3", "Zzyx"})
FRAMES = ["{}\nBUY 2 STEEL", "BUY 2 STEEL\n{}", "I'll buy two steel. {}", "buy 2 steel\n\nThanks,\nAnn\n{}"]


@settings(max_examples=300)
@given(st.sampled_from(FRAMES), st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join))
def test_orders_run_at_once_only_if_every_sentence_matched_a_pattern(frame, added):
    script = read(frame.format(added))
    if runs_at_once(script):
        assert all(": " in verdict for _, verdict in script.why), script.why


@pytest.mark.parametrize(
    "frame",
    [
        "BUY 2 STEEL\n{}",
        "BUY 2 STEEL\nThanks,\n{}",
        "BUY 2 STEEL\n\nRegards,\nAnn\n{}",
        "BUY 2 STEEL\n-- \nAnn\n{}",
        "BUY 2 STEEL\nSent from my iPhone, {}",
        "BUY 2 STEEL\n\nThis message is confidential.\n{}",
    ],
)
@pytest.mark.parametrize(
    "correction",
    ["Oil", "Not really", "Kidding", "No", "Sorry, I meant oil", "Pardon, plutôt du pétrole", "Ignore That"],
)
def test_no_courtesy_or_footer_swallows_a_correction(frame, correction):
    assert read(frame.format(correction)).commands == []


@pytest.mark.parametrize(
    "text",
    [
        "Hi all,\nbuy 2 steel\nThanks,\nAnn",
        "Dear Xanthippe,\n\nPlease buy two steel.\n\nKind regards,\nMiriam\n-- \nPartner, Adler & Finch LLP\n+44 20 7946 0000",
        "Bonjour à tous,\nJ'achète 2 acier.\nBises,\nChloé",
        "buy 2 steel\n\nSent from my iPhone",
        "buy 2 steel\n\nTo unsubscribe from company mailings reply STOP.",
    ],
)
def test_courtesies_and_footers_appear_nowhere(text):
    script = read(text)
    assert (listed(script.commands), script.unread) == ("BUY 2 STEEL", [])


def test_a_name_that_is_not_known_is_unread():
    assert read("buy 2 steel\nXanthippe").unread == ["Xanthippe"]
    assert read("buy 2 steel\nXanthippe", names=["Xanthippe Jones"]).unread == []


@pytest.mark.parametrize(
    ("text", "commands", "unread"),
    [
        ("We had snow all week.\nbuy 2 steel", "BUY 2 STEEL", ["We had snow all week."]),
        ("Nice move, Bob. Lovely weather!", "", ["Nice move, Bob.", "Lovely weather!"]),
    ],
)
def test_other_text_is_listed_as_typed(text, commands, unread):
    script = read(text)
    assert (listed(script.commands), script.unread, script.problems) == (commands, unread, [])


@pytest.mark.parametrize(
    "text",
    [
        "buy 2 steel\nActually, buy 3 steel",
        "buy 2 steel\n2 oil",
        "buy 2 steel\nI'll pass",
        "buy 2 steel\ncancel",
        "buy 2 steel\nno",
        "Buy 2 steel. Wait.",
        "I'd like two steel.\nBUY 2 STEEL",
        "buy 2 steel and",
        "buy 2 steel for 2800",
        "buy 2 steel and 1 oil, max 1400",
        "buy 2 steel 🙄",
        "150 for second",
        "Oh no",
        "sell 2 steel then 3 rail",
        "Tell Bob I said hi, and lower food.",
        "Confirmed. On second thoughts, please wait.",
        "can i afford 3 tech",
        "I hope Bob sells 2 oil",
        "I'm not going to move to denmark",
        "call me paranoid",
        "say what you like",
        "that is false",
        "[ ] Buy 1 Tech\n[x] Pass",
        "bid 260... 130...",
        "$700→$600.",
        "The parrot next door keeps shrieking it. Buy 4 oil. I may move house.",
        "A stranger on the bus whispered to me. Raise food. Odd fellow.",
        "Sell 2 steel. I'm only quoting Eve here. Lovely weather, the garden is in bloom and the kids are happy.",
    ],
)
def test_what_did_not_match_whole_or_may_clash_never_runs(text):
    assert set(map(str, read(text, situation=Situation(is_asked=True)).commands)) <= {"STATUS", "RULES", "HELP"}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("dump my oil, its trash", "SELL ALL OIL"),
        ("Gimme 3 steel, 1400 a head tops", "BUY 3 STEEL MAX 1400"),
        ("La tech, je la baisse", "LOWER TECH"),
        ("I place no order this year", "PASS"),
        ("Please forget what I sent and wipe my orders", "CANCEL"),
        ("Can I take back the turn I just played?", "UNDO"),
    ],
)
def test_a_guess_is_proposed(text, meant):
    assert proposed(read(text)) == meant


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Oil: sell the lot", "SELL ALL OIL"),
        ("Buy 2 rail, 1600 top", "BUY 2 RAIL MAX 1600"),
        ("buy 2 $OIL @ 1400", "BUY 2 OIL MAX 1400"),
        ("Yep, spot on, thanks", "YES"),
        ("yes\nI'd like two steel", "YES; BUY 2 STEEL"),
        ("Nothing for me, I'll pass", "PASS"),
        ("DIRE bravo", "SAY bravo"),
        ("mettez-moi à l'heure de la Guadeloupe", "TIMEZONE America/Guadeloupe"),
        ("timezone Istanbul", "TIMEZONE Europe/Istanbul"),
        ("ALWAYS BID 50", "ALWAYS BID 50"),
    ],
)
def test_a_sentence_that_matches_whole_runs_at_once(text, meant):
    script = read(text)
    assert runs_at_once(script) and listed(script.commands) == meant


@pytest.mark.parametrize("text", ["ok", "👍", "Sounds good!"])
def test_a_soft_yes_agrees_only_to_a_question(text):
    assert (read(text).entries, listed(read(text, situation=Situation(is_asked=True)).commands)) == ([], "YES")


@pytest.mark.parametrize(
    "text", ["SAY good luck!BID 300 200", "SAY hello\nmy bid is 300, keep it quiet", "SAY hi; bid 300"]
)
def test_an_order_beside_talk_is_never_published(text):
    script = read(text)
    assert not any("300" in str(each) for each in script.corrected() or script.said if str(each).startswith("SAY"))


def test_a_person_who_mentions_an_absence_is_no_notice():
    def kind(text):
        return read_commands(open_mail(mail_of(text))).kind

    assert kind("I'll play when I return.") == kind("I'm on holiday until 3 January") == "orders"
    assert kind("Bob is out of the office.") == kind("I am out of the office, so just bung in 300 for me") == "orders"
    assert kind("Thank you for your email. I am away until 3 January, and will reply when I return.") == "auto-reply"


def test_pbem_read_says_why(pbem, tmp_path):
    (tmp_path / "a.eml").write_bytes(mail_of("Hi all,\nbid 300\nBung in two of them oils\n\nSent from my iPhone"))
    said = pbem("read", "a.eml", "--why")
    assert (
        "bid 300\n    BID: " in said and "oils\n    guessed" in said and "iPhone\n    a signature or a footer" in said
    )


@pytest.mark.parametrize("denial", ["do not", "please don't", "never", "I won't", "no way I", "I refuse to"])
@pytest.mark.parametrize("order", ["buy 2 tech", "sell all my rail", "raise steel", "lower oil", "bid 300"])
def test_an_order_that_is_denied_is_not_offered(denial, order):
    script = read(f"{denial} {order}")
    assert all(isinstance(each, Request) for each in script.corrected() or ())
