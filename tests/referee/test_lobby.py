"""Starting a game by mail alone."""

import pytest


@pytest.fixture
def people(world):
    return [world.player(name) for name in ("Ann", "Bob", "Cy")]


def create(organiser, text):
    (question,) = organiser.writes(text)
    assert question.kind == "confirm", question
    return organiser.writes("yes", question)


def test_nobody_is_invited_before_the_organisers_yes_or_seated_before_their_own(world, people):
    ann, bob, cy = people
    (question,) = ann.writes(
        f"NEW friday\nINVITE {bob.address} {cy.address}\nPACE together\nDEADLINE 24h\nSEATS 4\nBOTS 1"
    )
    assert question.to == ann.address
    ann.replies("yes")
    assert "Ann invites you" in bob.last.words and [each.name for each in world.table().players] == ["Ann"]
    bob.replies("Yes please!")
    world.wait(days=3)
    assert len(cy.mails) == 1
    first = cy.replies("oui")
    table = world.table()
    assert (first.kind, first.step, first.awaiting) == ("report", "1-auction", True)
    assert [each.name for each in table.players] == ["Ann", "Bob", "Cy", "Bot A"]
    assert (table.game.pace, table.game.deadline_seconds) == ("together", 86400)


def test_the_lines_of_new_may_come_in_french_and_in_any_order(world, people):
    create(people[0], "robots 2\nplaces trois\nNouvelle partie vendredi\nsursis 12h")
    assert world.table("Vendredi").game.status == "running"


def test_one_joins_leaves_and_the_organiser_starts(world, people):
    ann, bob, cy = people
    create(ann, "new friday")
    assert "at least 2 players" in ann.replies("start").words
    for friend in (bob, cy):
        (question,) = friend.writes("join Friday")
        assert question.kind == "confirm" and world.table().member(friend.address) is None
        friend.replies("yes")
        ann.replies("yes")
    assert "Only the organiser" in bob.replies("start").words
    assert "You have left" in cy.replies("leave").words
    assert "friday" in bob.replies("games").words
    ann.replies("start")
    assert [each.name for each in world.table().players] == ["Ann", "Bob"] and bob.last.awaiting
    assert "already begun" in cy.writes("join friday")[0].words


def test_an_invitation_that_is_answered_too_late_says_so(world, people):
    ann, bob, _ = people
    create(ann, f"new friday\ninvite {bob.address}\nbots 1")
    ann.replies("start")
    assert bob.replies("yes").kind == "error" and world.table().member(bob.address) is None


def test_nobody_is_invited_to_a_game_that_is_full_from_the_start(people):
    assert "no seat left" in people[0].writes("new friday\ninvite bob@example.com\nseats 3\nbots 2")[0].words


def test_only_the_hosts_organisers_create_games(world, make_world, people):
    assert "may not create" in people[1].writes("new friday")[0].words
    create(make_world(organisers=["*"]).player("Bob"), "new friday")


def test_a_name_is_taken_once(world, people):
    world.start()
    assert "already a game called" in people[0].writes("new FRIDAY")[0].words


def test_whoever_ignores_an_invitation_gets_no_second_mail(world, people):
    ann, bob, _ = people
    create(ann, f"new friday\ninvite {bob.address}")
    ann.replies(f"invite {bob.address}")
    create(ann, f"new sunday\ninvite {bob.address}")
    ann.replies("abandon")
    world.wait(days=30)
    assert len(bob.mails) == 1


def test_invitations_are_rationed(make_world):
    ann = make_world(organisers=["*"], limits={"invitations_per_day": 2}).player("Ann")
    create(ann, "new friday\ninvite a@example.net b@example.net")
    (refusal,) = ann.writes("invite c@example.net", ann.last)
    assert "limit of 2 invitations" in refusal.words


def test_stop_ends_all_mail_until_the_player_writes_again(world):
    ann, bob = world.start()
    farewell = bob.replies("STOP")
    assert "last mail" in farewell.words
    world.play([ann], until="2-market")
    create(ann, f"new sunday\ninvite {bob.address}")
    bob.writes("help")
    world.wait(hours=30)
    assert bob.last is farewell
    assert bob.replies("status").kind == "status" and world.table().players[1].control == "person"


def test_an_invitee_can_say_stop(world, people):
    ann, bob, _ = people
    create(ann, f"new friday\ninvite {bob.address}")
    bob.replies("unsubscribe")
    assert world.table().member(bob.address) is None


def test_a_watcher_needs_the_organisers_yes_and_sees_nothing_secret(world):
    ann, bob = world.start()
    cy = world.player("Cy")
    cy.writes("watch friday")
    cy.replies("yes")
    question = ann.last
    assert all(mail.game is None for mail in cy.mails)
    ann.replies("yes", question)
    world.play([ann, bob], until="2-auction")
    assert cy.last.step == "2-auction" and not cy.last.awaiting
    assert not any("Your cards" in mail.words or mail.examples for mail in cy.mails if mail.kind == "report")
    assert "Only a player" in cy.replies("bid 100").words
