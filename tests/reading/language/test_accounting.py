"""Every sentence is a command, a courtesy, talk or unread. The expected readings are model-labelled."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.rules import DEFAULT_RULES
from pbem.reading.language.grammar import Setting
from pbem.reading.language.sentences import SentenceReader
from pbem.reading.language.vocabulary import company_words, phrases, written
from pbem.reading.mail import open_mail, read_commands
from pbem.reading.text import any_of, plain
from tests.reading.language.support import listed, read, runs_at_once, training_replies
from tests.support.clients import mail_of
from tests.support.quick import examples

WORDS = sorted(
    phrases("common") | phrases("takes_back") | phrases("hedge") | phrases("small_talk") | {"oil", "3", "Zzyx"}
)
QUOTE_OR_FOOTER = re.compile(rf"^>|^---|(wrote|écrit) ?:$|{any_of(written('device'))}")
LINES = sorted({line for typed, _ in training_replies() for line in typed.split("\\n") if line})
LINES = [line for line in LINES if not QUOTE_OR_FOOTER.search(line)]
ADDED = st.sampled_from(LINES) | st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
MAILS = [
    "{}\nBUY 2 STEEL",
    "BUY 2 STEEL\n{}",
    "I'll buy two steel. {}",
    "buy 2 steel\n\nThanks,\nAnn\n{}",
    "bid 100\n{}\nraise oil",
]


JOB_OR_CONTACT = rf"\b{any_of(phrases('job'))}\b|www|https|(?:[0-9] ?){{7}}"
DISCLAIMERS = ("This message is confidential", "This is not an offer")


@settings(max_examples=examples(600))
@given(st.sampled_from(MAILS), ADDED)
def test_no_added_sentence_lets_orders_run_at_once_unless_it_is_a_command_or_a_courtesy(mail, added):
    script, without = read(mail.format(added)), read(mail.format(""))
    if runs_at_once(script) and script.commands == without.commands:
        reader = SentenceReader(Setting(company_words(DEFAULT_RULES.companies)))
        is_matched = any(
            not any(s.unread for s in reader.sentences(text))
            for text in (added, f"{added.rstrip('.!')} pass", f"pass {added}")
        )
        gives_job_or_contact = "Ann" in mail and re.search(JOB_OR_CONTACT, plain(added))
        assert is_matched or gives_job_or_contact or added.startswith(DISCLAIMERS)


@pytest.mark.parametrize(
    "frame",
    [
        "BUY 2 STEEL\n{}",
        "BUY 2 STEEL\nThanks,\n{}",
        "BUY 2 STEEL\n\nRegards,\nAnn\n{}",
        "BUY 2 STEEL\n-- \nAnn\n{}",
        "BUY 2 STEEL\nSent from my iPhone, {}",
    ],
)
@pytest.mark.parametrize(
    "correction",
    ["Oil", "Not really", "Kidding", "No", "Sorry, I meant oil", "Pardon, plutôt du pétrole", "Ignore That"],
)
def test_no_courtesy_swallows_a_correction(frame, correction):
    script = read(frame.format(correction))
    assert script.problems and script.corrected() is None


@pytest.mark.parametrize(
    "text",
    [
        "Hi all,\nbuy 2 steel\nThanks,\nAnn",
        "Dear Xanthippe,\n\nPlease buy two steel.\n\nKind regards,\nMiriam Adler\nPartner, Adler & Finch LLP\n+44 20 7946 0000",
        "Bonjour à tous,\nJ'achète 2 acier.\nBises,\nChloé",
        "buy 2 steel\n\nSent from my iPhone",
    ],
)
def test_courtesies_appear_nowhere(text):
    script = read(text)
    assert (listed(script.commands), script.unread) == ("BUY 2 STEEL", [])


def test_a_name_that_is_not_known_is_unread():
    assert read("buy 2 steel\nXanthippe").unread == ["Xanthippe"]
    assert read("buy 2 steel\nXanthippe", names=["Xanthippe Jones"]).unread == []


@pytest.mark.parametrize(
    ("text", "commands", "unread"),
    [
        ("We had snow all week.\nbuy 2 steel", "BUY 2 STEEL", ["We had snow all week."]),
        ("dump my oil, its trash", "SELL ALL OIL", ["its trash"]),
        ("sell my useless oil", "SELL ALL OIL", ["sell my useless oil"]),
        ("Gimme 3 steel, 1400 a head tops", "BUY 3 STEEL MAX 1400", ["Gimme 3 steel, 1400 a head tops"]),
        ("NEW solo\nYEARS 3", "NEW solo", ["YEARS 3"]),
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
        "buy 2 steel\nsorry, buy 2 oil",
        "buy 2 steel\n2 oil",
        "buy 2 steel\nI'll pass",
        "buy 2 steel\ncancel",
        "buy 2 steel\nno",
        "I'd like two steel.\nBUY 2 STEEL",
        "buy 2 steel and",
        "buy 2 steel for 2800",
        "buy 2 steel and 1 oil, max 1400",
        "150 for second",
        "Oh no",
        "Buy 2 rail, 1600 first",
        "Cash out of rail, then 2 food for me",
        "sell 2 steel then 3 rail",
        "Tell Bob I said hi, and lower food.",
        "Confirmed. On second thoughts, please wait.",
        "I'm away until Monday. Buy 2 steel.",
    ],
)
def test_commands_that_may_clash_or_lack_a_part_are_a_question(text):
    assert read(text).problems


@pytest.mark.parametrize(
    "text", ["Bid small money for me, not too much.", "Buy oil, a fair quantity.", "Please sell a part of my rail."]
)
def test_an_order_whose_amount_is_in_unread_words_is_not_carried_out(text):
    assert read(text).commands == []


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Oil: sell the lot", "SELL ALL OIL"),
        ("La tech, je la baisse", "LOWER TECH"),
        ("No trades, raise food", "RAISE FOOD"),
        ("Buy 2 rail, 1600 top", "BUY 2 RAIL MAX 1600"),
        ("buy 2 $OIL @ 1400", "BUY 2 OIL MAX 1400"),
        ("raise rail and lower oil with my two cards", "RAISE RAIL; LOWER OIL"),
        ("raise rail with my two cards", "RAISE RAIL; RAISE RAIL"),
        ("①Buy 1 Oil\n② Raise Oil", "BUY 1 OIL; RAISE OIL"),
        ("Bid 1: 260\nBid 2: 160", "BID 260 160"),
        ("yes\nI'd like two steel", "YES; BUY 2 STEEL"),
        ("That is right, and buy 1 oil", "YES; BUY 1 OIL"),
        ("tell Bob I will sell my oil.", "TELL Bob I will sell my oil."),
        ("mettez-moi à l'heure de la Guadeloupe", "TIMEZONE America/Guadeloupe"),
        ("timezone Istanbul", "TIMEZONE Europe/Istanbul"),
    ],
)
def test_words_that_only_lead_up_to_a_command_do_not_hold_it_back(text, meant):
    script = read(text)
    assert runs_at_once(script) and listed(script.commands) == meant


@pytest.mark.parametrize("text", ["bid 260... 130...", "bid 260\n130. That is for second."])
def test_an_amount_is_not_dropped_as_a_list_number(text):
    assert listed(read(text).commands) != "BID 260"


def test_a_box_that_is_not_ticked_is_no_order():
    assert "PASS" not in listed(read("[x] Buy 1 Tech\n[ ] Pass").commands)


def test_a_pass_that_is_only_implied_cools_off():
    script = read("I place no order this year")
    assert (listed(script.commands), script.unread) == ("PASS", ["I place no order this year"])


def test_an_everyday_word_of_another_language_is_no_command():
    assert read("Dire straits, this market.").entries == read("dire straits", language="en").entries == []
    assert (
        listed(read("dire bravo", language="fr").commands)
        == listed(read("DIRE bravo", language="en").commands)
        == "SAY bravo"
    )
    assert read("Lovely weather\nparties", language="en").commands == []
    assert listed(read("J'achète 2 acier", language="en").commands) == listed(
        read("buy 2 steel", language="fr").commands
    )


@pytest.mark.parametrize("form", ["nom Zoë", "parties", "dire hello", "chuchoter Bob hello", "relancer Bob", "aide"])
def test_a_short_form_that_is_the_whole_mail_works_in_any_language(form):
    keyword, space, rest = form.partition(" ")
    script = read(form, language="en")
    assert runs_at_once(script) and script.commands == read(keyword.upper() + space + rest).commands


@pytest.mark.parametrize("text", ["$700→$600.", "700 -> 600", "700 $ → 600 $", "1,400 => 1,200"])
def test_a_change_of_price_is_no_offer(text):
    assert read(text).entries == []
    assert listed(read("1st → 300\n2nd → 200").commands) == "BID 300 200"


def test_a_person_who_mentions_their_return_is_no_notice():
    def kind(text):
        return read_commands(open_mail(mail_of(text))).kind

    assert kind("I'll play when I return.") == kind("I'm on holiday until 3 January") == "orders"
    assert kind("Thank you for your email. I am away until 3 January, and will reply when I return.") == "auto-reply"
