import re

import pytest

from pbem.reading.commands import NotAllowed
from pbem.reading.language.vocabulary import LANGUAGES
from pbem.reading.mail import open_mail, read_commands
from pbem.reports.pages import explain
from pbem.reports.templating import Templates, built_in
from pbem.verbs import typed_verbs
from tests.reports.letters import every_kind
from tests.support.catalogues import forms, sentences, translations
from tests.support.clients import mail_of
from tests.support.samples import samples

TRANSLATED = [code for code in LANGUAGES if code != "en"]


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_translation_is_left_over_or_loses_a_figure(code):
    for message in (message for message in translations(code) if not message.context):
        assert forms(message.id) in sentences() and not message.fuzzy, message.id
        for source, translation in zip(forms(message.id), forms(message.string), strict=True):
            assert sorted(re.findall(r"%\(\w+\)", source)) == sorted(re.findall(r"%\(\w+\)", translation)), source


def commands_in_help(language):
    entries = " ".join(line.strip() for line in samples(language)["help"].text.splitlines() if line.startswith("  "))
    examples = re.findall("[“«]\u202f?([^”»]*?)\u202f?[”»]", entries)
    scripts = [read_commands(open_mail(mail_of(example))).script for example in examples]
    assert [script.problems for script in scripts if not script.commands] == []
    return [str(script.commands[0]) for script in scripts]


def test_help_shows_every_command_in_a_form_that_is_read_in_both_languages():
    english = commands_in_help("en")
    assert english == commands_in_help("fr")
    assert {command.split()[0] for command in english} == {verb.name for verb in typed_verbs()}


@pytest.mark.parametrize(
    ("command", "french"),
    [("AWAY until the 3rd", "ABSENT jusqu’au 3"), ("AWAY from the 21st until the 2nd", "ABSENT du 21 jusqu’au 2")],
)
def test_a_day_of_the_month_is_shown_in_french_and_read_back(command, french):
    assert (built_in().language("en").command(command), built_in().language("fr").command(command)) == (command, french)
    assert list(map(str, read_commands(open_mail(mail_of(french))).script.commands)) == [command]


def test_a_player_switches_language_with_dates_money_and_examples(world):
    ann, bob = world.start()
    mail = ann.replies("LANGUE fr")
    assert all(words in mail.words for words in ("jeudi 5 mars à 12:00", "dans 2 jours", "4 000 $", "« Offrir 50 $ »"))
    assert mail.examples[2] == "ENCHERE 50"
    assert mail.text.startswith("--- Écrivez vos ordres au-dessus de cette ligne ---")
    assert "ACHETER 2 ACIER" in ann.replies("buy 2 steal").words
    assert "Reply by" in bob.replies("status").words


def test_no_english_is_left_in_french_mail():
    for mail in every_kind("fr").values():
        ours = re.sub("[“«][^”»]*[”»]", "", f"{mail['Subject']} {mail.words}")
        assert not re.search(r"\b(the|your|you|and|is|of|to|STEEL|BID)\b", ours), mail


def test_a_size_is_said_in_french():
    assert explain(NotAllowed("", "mail_bytes", 2**20), Templates(), "fr").startswith("Le courriel dépasse 1")


def test_french_has_its_own_quotation_marks_which_no_talk_can_close(make_world):
    world = make_world(language="fr")
    ann, bob = world.start()
    ann.replies("DIRE bravo «x» et “y”")
    ann.replies("passer")
    assert '«\u202fbravo "x" et "y"\u202f»' in bob.replies("passer").text and "“" not in bob.last.text + bob.last.html


def test_no_french_word_has_to_agree_with_a_company_or_elide_before_it():
    """A host may call a company anything."""
    for message in translations("fr"):
        for text in forms(message.string):
            assert not re.search(r"\b(de|le|la|du) %\(company\)s|%\(company\)s (s’)?est", text), text
