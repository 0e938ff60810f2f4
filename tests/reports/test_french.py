import io
import re

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from pbem.reading.commands import NotAllowed
from pbem.reading.language.vocabulary import COMMAND_WORDS, LANGUAGES, ORDER_WORDS
from pbem.reading.mail import open_mail, read_commands
from pbem.referee.commands import HANDLERS
from pbem.referee.offers import INTERNAL
from pbem.reports.pages import explain
from pbem.reports.templating import BUILT_IN, Templates
from tests.support.clients import mail_of
from tests.support.samples import samples

TRANSLATED = [code for code in LANGUAGES if code != "en"]


def catalogue(code):
    files = sorted(BUILT_IN.glob(f"languages/{code}*.po"))
    return [message for file in files for message in read_po(io.StringIO(file.read_text())) if message.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.mark.parametrize("code", TRANSLATED)
def test_every_string_is_translated_and_none_is_left_over(code):
    found = extract_from_dir(BUILT_IN, [("**.j2", "jinja2")], {"**.j2": {"silent": "false"}})
    used = {tuple(filter(None, forms(message))) for _, _, message, _, _ in found} | {("$%(amount)s",)}
    sentences = [message for message in catalogue(code) if not message.context]
    assert {tuple(forms(message.id)) for message in sentences} == used
    for message in sentences:
        for source, translation in zip(forms(message.id), forms(message.string), strict=True):
            assert translation and not message.fuzzy, source
            assert sorted(re.findall(r"%\(\w+\)", source)) == sorted(re.findall(r"%\(\w+\)", translation)), source


@pytest.mark.parametrize("code", TRANSLATED)
def test_every_command_has_a_word_that_reads_back(code):
    keywords = {message.id for message in catalogue(code) if message.context}
    assert {*ORDER_WORDS.values(), *COMMAND_WORDS.values()} <= keywords


def commands_in_help(language):
    entries = " ".join(line.strip() for line in samples(language)["help"].text.splitlines() if line.startswith("  "))
    examples = re.findall("“([^”]*)”", entries)
    scripts = [read_commands(open_mail(mail_of(example))).script for example in examples]
    assert [script.problems for script in scripts if not script.commands] == []
    return [str(script.commands[0]) for script in scripts]


def test_help_shows_every_command_in_a_form_that_is_read_in_both_languages():
    english = commands_in_help("en")
    assert english == commands_in_help("fr")
    assert {command.split()[0] for command in english} >= set(HANDLERS) - set(INTERNAL)


def test_a_player_switches_language_with_dates_money_and_examples(world):
    ann, bob = world.start()
    mail = ann.replies("LANGUE fr")
    assert all(words in mail.words for words in ("jeudi 5 mars à 12:00", "dans 2 jours", "4 000 $", "“ENCHERE 100 50”"))
    assert mail.text.startswith("--- Écrivez vos ordres au-dessus de cette ligne ---")
    assert "ACHETER 2 ACIER" in ann.replies("buy 2 steal").words
    assert "Reply by" in bob.replies("status").words


def test_no_english_is_left_in_french_mail():
    for mail in samples("fr").values():
        ours = re.sub("“[^”]*”", "", f"{mail['Subject']} {mail.words}")
        assert not re.search(r"\b(the|your|you|and|is|of|to|STEEL|BID)\b", ours), mail


def test_a_size_is_said_in_french():
    assert explain(NotAllowed("", "mail_bytes", 2**20), Templates(), "fr").startswith("Le courriel dépasse 1")
