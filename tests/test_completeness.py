"""Fails on whatever a command, a reason, a note or a happening lacks, in any language."""

import inspect
import re
from importlib import import_module
from pkgutil import walk_packages

import pytest

import pbem
from pbem.engine import happenings
from pbem.engine.happenings import Happening
from pbem.engine.reasons import Reason
from pbem.reading.language.vocabulary import LANGUAGES, section_of
from pbem.reading.mail import open_mail, read_commands
from pbem.referee.changes import Told
from pbem.referee.commands.run import handlers
from pbem.reports import figures
from pbem.reports.templating import BUILT_IN, built_in
from pbem.verbs import VERBS, Argument, Topic, Verb, typed_verbs, verb_of
from tests.support.catalogues import translations, untranslated
from tests.support.clients import mail_of

for module in walk_packages(pbem.__path__, "pbem."):
    if module.name != "pbem.__main__":
        import_module(module.name)


def kinds_of(base):
    ours = [each for each in base.__subclasses__() if each.__module__.startswith("pbem.")]
    return [kind for each in ours for kind in (each, *kinds_of(each))]


def wanted_sentences():
    return {
        *(f"help_{verb.name}" for verb in typed_verbs()),
        *(f"brief_{verb.name}" for verb in typed_verbs() if verb.is_basic),
        *(f"why_{reason}" for reasons in kinds_of(Reason) for reason in reasons),
        *(f"note_{kind}" for kind in Told),
    }


def written_sentences():
    source = "".join(path.read_text() for path in BUILT_IN.glob("sentences/*.j2"))
    return set(re.findall(r"{% macro ((?:help|brief|why|note)_\w+)", source))


def lacks(code):
    yield from (f"the macro {key} in templates/sentences/" for key in sorted(wanted_sentences() - written_sentences()))
    yield from (f"a translation of: {text}" for text in untranslated(code))
    for verb in VERBS.values():
        if verb.argument is not Argument.ORDER and verb.name not in handlers():
            yield f"the handler on_{verb.name.lower()}"
    for verb in typed_verbs():
        yield from lacks_of_verb(verb, code)
    news = (BUILT_IN / "parts/news.j2").read_text() + inspect.getsource(figures)
    for name, kind in vars(happenings).items():
        if kind in kinds_of(Happening) and not kind.__subclasses__() and name not in news:
            yield f"a sentence for {name} in parts/news.j2"


def lacks_of_verb(verb, code):
    keys = {"keywords", "sentences", "tests"} - section_of(verb.name, code).keys()
    yield from (f"{key} under [commands.{verb.name}] in words/{code}.toml" for key in sorted(keys))
    if code != "en":
        keywords = {message.id for message in translations(code) if message.context}
        yield from (f"the keyword {word}" for word in (verb.name, *verb.choices) if word not in keywords)
    for example in verb.written:
        typed = built_in().language(code).command(example)
        commands = read_commands(open_mail(mail_of(typed))).script.commands
        if list(map(verb_of, commands)) != [verb]:
            yield f"words that read {typed} as {verb.name}"


@pytest.mark.parametrize("code", LANGUAGES)
def test_nothing_is_lacking(code):
    lacking = list(lacks(code))
    assert not lacking, "\n".join(lacking)


def test_no_sentence_or_handler_is_left_over():
    assert written_sentences() - wanted_sentences() == set()
    assert set(handlers()) <= set(VERBS)
    assert all(next(iter(inspect.signature(each).parameters)) == "caller" for each in handlers().values())


def test_a_command_that_is_only_declared_is_told_all_that_it_lacks(monkeypatch):
    monkeypatch.setitem(VERBS, "JUGGLE", Verb("JUGGLE", Topic.TABLE))
    assert set(lacks("fr")) >= {
        "the macro help_JUGGLE in templates/sentences/",
        "the handler on_juggle",
        "sentences under [commands.JUGGLE] in words/fr.toml",
        "the keyword JUGGLE",
        "words that read JUGGLE as JUGGLE",
    }
