"""A host's copies of the first release's templates stay in use."""

import logging
import tarfile
from pathlib import Path

import pytest

from tests.support.samples import play_samples


@pytest.fixture
def copies(tmp_path):
    with tarfile.open(Path(__file__).parent / "templates.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "templates"


@pytest.mark.parametrize("kept", ["*", "ui.j2 phrases.j2 layout.j2 light.css", "todo.j2 board.j2 news.j2 notes.j2"])
def test_every_kind_of_mail_is_written_with_them(make_world, copies, caplog, kept):
    for file in copies.rglob("*.*"):
        if kept != "*" and file.name not in ("footer.j2", *kept.split()):
            file.unlink()
    with (copies / "parts/footer.j2").open("a") as footer:
        footer.write('{{ ui.small("The Tuesday club") }}')
    world = make_world(templates=str(copies), organisers=["*"], notify="host@example.com")
    with caplog.at_level(logging.ERROR):
        play_samples(world, ["Ann", "Zoë"])
    assert caplog.messages == [] and all("The Tuesday club" in mail.words for mail in world.sent)


def test_their_sentences_are_used_and_ours_fill_the_gaps(make_world, copies):
    notes = copies / "parts/notes.j2"
    notes.write_text(notes.read_text().replace("The game has been paused.", "Tea break."))
    world = make_world(templates=str(copies))
    ann, bob = world.start()
    assert "Tea break." in ann.replies("pause").words
    ann.replies("stop")
    assert "Bob is now the organiser." in bob.last.words
