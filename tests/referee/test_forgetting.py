"""`pbem player forget` takes all of one person, and nothing of another."""

import pytest

from pbem.referee.admin.forgetting import forget
from pbem.store.marks import mark_unreachable
from pbem.store.tables import Alert, Bulletin, Incoming, Outgoing, Tally


def forgets(world, address):
    with world.server.referee.transaction() as tx:
        forget(tx, address)
    world.run()


def talk(world):
    return [each.facts["text"] for each in world.rows(Bulletin, Bulletin.kind == "say")]


@pytest.mark.parametrize(
    "longer", ["joann@example.com", "mary.ann@example.com", "ann@example.com.au", "o'ann@example.com"]
)
def test_an_address_that_holds_the_forgotten_one_keeps_everything(world, longer):
    ann, _ = world.start()
    joann, _ = world.start([world.player("Joann", longer), world.player("Cy")], game="sunday")
    joann.replies("say hello\n\naddress new@example.net")
    joann.replies("yes")
    with world.server.database.transaction() as session:
        mark_unreachable(session, longer, "a test", world.clock())
    before = len(world.rows(Tally)), len(world.rows(Alert))
    forgets(world, ann.address)
    theirs = world.rows(Incoming, Incoming.sender == longer) + world.rows(Outgoing, Outgoing.recipient == longer)
    assert len(theirs) == 5 and all(mail.raw for mail in theirs)
    assert (len(world.rows(Tally)), len(world.rows(Alert))) == before and talk(world) == ["hello"]
    assert world.player("Joann", "new@example.net").replies("yes").awaiting


def test_the_talk_of_a_player_who_resigned_goes_also_from_the_mails_that_told_it(world):
    ann, bob, _ = world.start("Ann Bob Cy")
    bob.replies("SAY Ma théorie est longue, assez longue pour que la mise en page la coupe en deux lignes au moins")
    ann.replies("SAY mine stays")
    bob.replies("resign")
    forgets(world, bob.address)
    assert talk(world) == ["mine stays"]
    kept = [mail.raw for mail in world.rows(Outgoing) if mail.raw]
    assert kept and not any(b"assez" in raw for raw in kept)


@pytest.mark.parametrize(("forgotten", "left"), [("cy", "first"), ("bob", "second")])
def test_talk_belongs_to_the_person_and_not_to_the_seat(world, forgotten, left):
    ann, bob = world.start()
    bob.replies("SAY first")
    ann.replies("replace Bob cy@example.com")
    bob.replies("yes")
    world.player("Cy").replies("yes\nsay second")
    forgets(world, f"{forgotten}@example.com")
    assert talk(world) == [left]


@pytest.mark.parametrize(("address", "is_told"), [("joann@example.com", True), ("ann@example.com", False)])
def test_the_host_hears_of_every_unreachable_address_but_their_own(make_world, address, is_told):
    world = make_world(notify="ann@example.com")
    with world.server.database.transaction() as session:
        mark_unreachable(session, address, "a test", world.clock())
    assert [mail.kind for mail in world.run()] == ["alert"] * is_told
