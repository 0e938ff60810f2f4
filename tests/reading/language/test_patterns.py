"""The files in words/."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import pbem
from pbem.reading.language.matching import Matcher, patterns_of
from pbem.reading.language.patterns import parse
from pbem.reading.language.situation import Situation
from pbem.reading.language.vocabulary import FILES, LANGUAGES, lines_of, section_of
from pbem.verbs import typed_verbs
from tests.reading.language.sampler import sample
from tests.reading.language.support import listed, read, table
from tests.support.clients import mail_of


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_test_sentences_of_each_verb_match_whole(language):
    tests = [line for verb in typed_verbs() for line in lines_of(section_of(verb.name, language).get("tests", ""))]
    rows = table("\n".join(tests))
    scripts = [read(typed, situation=Situation(is_asked=True)) for typed, _ in rows]
    assert len(rows) >= len(typed_verbs())
    assert [(listed(each.corrected()), each.unread) for each in scripts] == [(meant, []) for _, meant in rows]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_slot_and_mark_is_one_that_the_manual_lists(language):
    """A misspelt one would do nothing, and a sentence that is meant to be `unsure` would run at once."""
    manual = (Path(pbem.__file__).parents[1] / "docs/reader.md").read_text()
    listed = {*re.findall(r"`{(\w+)[=}]", manual), *(f"+{it}" for it in re.findall(r"^\| `(\w+)` \|", manual, re.M))}
    patterns = [*(line for _, line in patterns_of(language)), *FILES[language]["rules"].values()]
    assert set(re.findall(r"{([^=}]+)", " ".join(patterns))) - listed == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_sentences_sampled_from_every_pattern_read_back(language):
    """With the companies and numbers that were put in."""
    random, situation, misread = Random(1), Situation(is_game=lambda name: name == "friday"), []
    for role, line in patterns_of(language):
        for _ in range(8):
            words, notes = sample(parse(line, language, role), random)
            matcher = Matcher(" ".join(words), situation)
            values = {note for note in notes if note[0] in ("company", "count", "amount", "limit", "argument")}
            whole = [each for each in matcher.clauses_at(0) if each.end == len(matcher.tokens)]
            if not any(each.role == role and values <= set(each.found) for each in whole):
                misread.append((role, matcher.text))
    assert not misread, "\n".join(map(str, misread))


@pytest.mark.parametrize("pattern", ["(buy | sell", "buy ]", "<no_such_rule>", "buy ,"])
def test_a_faulty_pattern_is_named(pattern):
    with pytest.raises(ValueError, match=r"words/en\.toml"):
        parse(pattern, "en")


def test_a_third_language_needs_only_its_file(tmp_path):
    """Turkish puts the verb last. The file is dropped into a copy of the package."""
    shutil.copytree(Path(pbem.__file__).parent, tmp_path / "pbem")
    shutil.copy(Path(__file__).with_name("tr.toml"), tmp_path / "pbem/reading/language/words")
    cases = {
        "Merhaba, iki çelik al lütfen": "BUY 2 STEEL",
        "üç petrol sat ve bir çelik al": "SELL 3 OIL; BUY 1 STEEL",
        "AL 2 ÇELİK": "BUY 2 STEEL",
        "iki yüz elli teklif ediyorum": "BID 250",
        "DURUM": "STATUS",
        "iki çelik al\nhayır, yanlış": "hayır, yanlış",
        "buy 2 steel": "BUY 2 STEEL",
    }
    for number, text in enumerate(cases):
        (tmp_path / f"{number}.eml").write_bytes(mail_of(text))
    program = (
        "from pbem.reading.mail import open_mail, read_commands\n"
        f"for number in range({len(cases)}):\n"
        "    script = read_commands(open_mail(open(f'{number}.eml', 'rb').read())).script\n"
        "    print(*script.commands, *script.unread, sep='; ')"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == list(cases.values())
