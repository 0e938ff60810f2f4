"""The docs' examples do what the docs say."""

import json
import re
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
from typer.main import get_command

from pbem.cli import app
from pbem.engine.checking import checked
from pbem.engine.record import parse_record, replay
from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.reading.language.vocabulary import COMMAND_WORDS, ORDER_VERBS, ORDER_WORDS
from pbem.reading.mail import open_mail, read_commands
from tests.support.clients import mail_of

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def read(text):
    return [str(command) for command in read_commands(open_mail(mail_of(text))).script.commands]


def test_the_readmes_reply_is_read_as_shown():
    reply, understood = blocks("README.md", "text")
    assert read(reply) == understood.splitlines()


def test_the_reference_has_every_command_with_its_french_twin():
    rows = [row.split("|")[1:3] for row in (ROOT / "docs/orders.md").read_text().splitlines() if row.startswith("| `")]
    english, french = ([read(each) for row in rows for each in re.findall("`(.*?)`", row[side])] for side in (0, 1))
    assert english == french
    assert {command.split()[0] for (command,) in english} == {
        *COMMAND_WORDS.values(),
        *map(ORDER_WORDS.get, ORDER_VERBS),
    }


@pytest.mark.parametrize("page", ["docs/playing.md", "docs/jouer.md"])
def test_the_guides_mail_creates_a_game(world, page):
    ann = world.player("Ann")
    ann.writes(blocks(page, "text")[0])
    assert len(ann.writes("yes", ann.last)) == 3 and ann.last.step == "lobby"


def test_the_rules_page_shows_the_defaults_and_a_record_that_replays():
    written = checked(Rules, tomllib.loads(blocks("docs/rules.md", "toml")[0]))
    assert written.model_dump(exclude_unset=True) == DEFAULT_RULES.model_dump()
    assert replay(parse_record(json.loads(blocks("docs/rules.md", "json")[0]))).states[-1].board.step == "2-auction"


def test_the_hosting_page_lists_every_command():
    commands = get_command(app).commands.items()
    names = {f"{name} {sub}".strip() for name, command in commands for sub in getattr(command, "commands", [""])}
    assert names == set(re.findall("`pbem ([a-z ]+)`", (ROOT / "docs/hosting.md").read_text()))


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_public_names_exist():
    rows = re.findall(r"^\| `(pbem\.[\w.]+)` \| (.*)", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    names = [(module, name) for module, listed in rows for name in re.findall("`(.*?)`", listed)]
    assert len(names) > 50 and [each for each in names if not hasattr(import_module(each[0]), each[1])] == []
