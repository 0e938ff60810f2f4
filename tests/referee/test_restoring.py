"""A game goes back to a backup, and the mail that came since is read again."""

import shutil
import sqlite3
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest

from pbem.engine.rules import DEFAULT_RULES
from pbem.referee.admin.forgetting import forget
from pbem.store.backups import back_up, restore
from pbem.store.tables import Incoming, Person
from tests.store.test_backups import damage
from tests.support.mails import league
from tests.support.world import World

SHORT = DEFAULT_RULES.model_copy(update={"years": 2})


class Host:
    def __init__(self, folder, worlds):
        self.folder, self.worlds = folder, worlds
        self.world = worlds.enter_context(World(folder / "data", organisers=["ann@example.com"]))
        self.players = self.world.start(rules=SHORT)

    def back_up(self):
        back_up(self.world.config.database, self.folder / "copy.sqlite")
        self.read = len(self.world.rows(Incoming))

    def restore(self, disk="kept", has_mailbox=True, mailbox=None, **later):
        """Returns the new world, with the mail since the backup in its inbox, as the poller leaves it."""
        old = self.world
        mailbox = mailbox or [(row.raw, row.arrived_at) for row in old.rows(Incoming)[self.read :] if has_mailbox]
        self.worlds.close()
        if disk == "lost":
            shutil.rmtree(self.folder / "data")
        elif disk == "damaged":
            old.config.database.write_bytes(b"no database" * 999)
        elif disk == "damaged in part":
            damage(old.config.database)
        now = old.clock() + timedelta(**later)
        restore(self.folder / "copy.sqlite", old.config.database, now)
        self.world = self.worlds.enter_context(World(self.folder / "data", start=now, organisers=["ann@example.com"]))
        for player in self.players:
            player.world = self.world
        for raw, arrived_at in mailbox:
            self.world.store(raw, arrived_at=arrived_at)
        self.world.run()
        return self.world


@pytest.fixture
def host(tmp_path):
    with ExitStack() as worlds:
        yield Host(tmp_path, worlds)


def play(world, players, until):
    while world.table().step != until:
        world.wait(hours=5)
        player = world.awaited(players)[0]
        assert player.replies(player.last.examples[0]).kind != "error"


def postponed(world):
    return world.rows(Incoming, Incoming.state == "postponed")


def test_everyone_is_told_how_far_the_game_went_back_and_gets_a_whole_deadline(host):
    play(host.world, host.players, "1-market")
    host.back_up()
    world = host.restore(days=5, hours=12)
    assert world.table().game.deadline_at == world.clock() + timedelta(hours=48)
    for player in host.players:
        (told,) = player.mails
        assert all(
            each in told.words for each in ("backup from Tuesday 3 March, 22:00", "market of year 1", "be known")
        )
    world.server.referee.run_upkeep()
    assert world.run() == []


@pytest.mark.parametrize("disk", ["kept", "lost", "damaged"])
def test_the_orders_in_the_mailbox_bring_a_finished_game_to_the_same_end(host, disk):
    host.back_up()
    play(host.world, host.players, "over")
    before = host.world.standing()
    world = host.restore(disk, days=9)
    assert world.standing() == before and postponed(world) == []
    assert {mail.kind for mail in world.sent} == {"report", "receipt"}
    told = host.players[1].mails[0].words
    assert "seed" in told and ("It had ended" if disk == "kept" else "If it had ended") in told


def lose_a_missed_deadline(host):
    """Bob sends no bid. Then both trade."""
    ann, _ = host.players
    host.back_up()
    ann.replies("bid 300")
    host.world.miss_deadline()
    for player in host.players:
        player.replies("buy 1 steel")
    return host.world.standing()


def test_orders_for_a_later_step_wait_for_it(host):
    before = lose_a_missed_deadline(host)
    world = host.restore("lost", hours=1)
    assert [world.orders_of(player) for player in host.players] == [("BID 300", None), (None, None)]
    assert [row.outcome for row in postponed(world)] == ["kept: waits_for_its_step"] * 2
    world.miss_deadline()
    assert world.standing() == before


def test_they_need_a_yes_if_the_game_has_taken_another_course(host):
    lose_a_missed_deadline(host)
    world = host.restore("lost", hours=1)
    ann, bob = host.players
    bob.replies("bid 500")
    assert world.table().step == "1-market" and world.orders_of(ann) == (None, None)
    assert "BUY 1 STEEL" in ann.last.words
    ann.replies("yes")
    assert world.orders_of(ann) == (None, "BUY 1 STEEL")


def test_a_yes_to_a_lost_question_counts(host):
    ann, _ = host.players
    host.back_up()
    assert ann.replies("bid 100\nbuy 1 stel").kind == "confirm"
    host.world.wait(minutes=5)
    ann.replies("yes")
    assert host.restore("lost", hours=1).orders_of(ann) == ("BID 100", "BUY 1 STEEL")


def test_a_fresh_mail_is_asked_about_in_its_own_step(host):
    ann, bob = host.players
    host.back_up()
    host.world.miss_deadline()
    bob.replies("status")
    ann.writes("buy 2 oil")
    world = host.restore("lost", hours=1)
    assert [mail.kind for mail in ann.mails] == ["report"]
    world.miss_deadline()
    assert (ann.last.kind, ann.last.step) == ("confirm", "1-market")


def test_a_new_reply_to_a_lost_mail_is_kept_and_its_sender_is_told(host):
    ann, _ = host.players
    host.back_up()
    host.world.miss_deadline()
    lost = ann.last
    world = host.restore("lost", hours=1)
    world.wait(hours=1)
    answer = ann.replies("buy 1 oil", lost)
    assert "kept until then" in answer.words and answer.step == "1-auction" and world.orders_of(ann) == (None, None)
    ann.replies("abandon")
    world.server.referee.run_upkeep()
    world.run()
    assert postponed(world) == [] and ann.last.kind == "error"


def test_a_made_up_token_or_another_players_gives_no_orders(host):
    ann, bob = host.players
    host.back_up()
    lost = ann.replies("status")
    world = host.restore("lost", hours=1)
    bob.replies("bid 900", lost)
    made_up = lost.token[:-1] + ("a" if lost.token[-1] != "a" else "b")
    (answer,) = world.deliver(ann.draft("bid 800", subject="[friday]", headers={"In-Reply-To": f"<{made_up}@x.org>"}))
    assert answer.kind == "confirm" and world.orders_of(ann) == world.orders_of(bob) == (None, None)


def test_an_unsigned_token_is_known_from_the_database_that_was_kept(host):
    ann, _ = host.players
    host.back_up()
    host.world.miss_deadline()
    ann.replies("buy 1 oil")
    with closing(sqlite3.connect(host.world.config.database, isolation_level=None)) as database:
        database.execute("UPDATE game SET token_key = '00'")
    world = host.restore(hours=1)
    assert len(postponed(world)) == 1
    world.miss_deadline()
    assert ann.last.step == "1-market" and "BUY 1 OIL" in ann.last.words and "YES" in ann.last.words


def test_a_lobby_fills_again(host):
    ann, _ = host.players
    cy = host.world.player("Cy")
    ann.writes("new sunday\nseats 2")
    ann.replies("yes")
    host.back_up()
    ann.replies("invite cy@example.com")
    host.world.wait(hours=1)
    cy.replies("yes")
    host.world.wait(hours=1)
    cy.replies("bid 200")
    world = host.restore(hours=1)
    assert world.orders_of(cy, "sunday") == ("BID 200", None)


def test_a_paused_game_has_a_whole_deadline_when_it_resumes(host):
    ann, _ = host.players
    host.world.wait(hours=40)
    ann.replies("pause\nquiet off")
    host.back_up()
    world = host.restore(days=3)
    world.wait(days=1)
    ann.replies("resume")
    assert world.table().game.deadline_at == world.clock() + timedelta(hours=48)


def bid_then(host, text):
    """Bob's bid comes between the backup and this text, and the game moves on."""
    ann, bob = host.players
    host.back_up()
    for player, words in ((bob, "bid 200"), (ann, "bid 100"), (bob, text)):
        host.world.wait(hours=1)
        player.replies(words)
    host.world.wait(hours=1)
    return ann, bob


EVERY_WAY = [(disk, has_mailbox) for disk in ("kept", "damaged") for has_mailbox in (True, False)]


@pytest.mark.parametrize(("disk", "has_mailbox"), [*EVERY_WAY, ("lost", True)])
def test_someone_who_said_stop_gets_no_mail(host, disk, has_mailbox):
    ann, bob = bid_then(host, "stop")
    world = host.restore(disk, has_mailbox, hours=1)
    world.wait(days=10)
    assert ann.mails and bob.mails == []
    assert ("BID 200" in world.table().game.steps) == has_mailbox


def test_a_stop_in_the_mailbox_does_not_wait_for_its_step(host):
    _, bob = host.players
    host.back_up()
    host.world.miss_deadline()
    bob.replies("stop")
    world = host.restore("lost", hours=1)
    assert world.rows(Person, Person.stopped) and "backup" not in " ".join(mail.words for mail in bob.mails)


def test_a_stop_that_was_taken_back_is_not_carried_over(host):
    _, bob = bid_then(host, "stop")
    bob.replies("status")
    assert host.restore(has_mailbox=False, hours=1).rows(Person, Person.stopped) == [] and bob.mails


def test_a_stop_that_only_a_forged_mail_asked_for_is_not_carried_over(host):
    _, bob = host.players
    host.back_up()
    assert bob.writes("stop")[0].kind == "confirm"
    assert host.restore(has_mailbox=False, hours=1).rows(Person, Person.stopped) == []


@pytest.mark.parametrize(("disk", "has_mailbox"), [*EVERY_WAY, ("lost", True)])
def test_an_address_that_was_given_up_gets_nothing_and_its_tokens_stay_dead(host, disk, has_mailbox):
    first = host.players[1].last
    _, bob = bid_then(host, "address new@example.net")
    bob.replies("yes")
    host.players.append(moved := host.world.player("Bob", "new@example.net"))
    host.world.wait(hours=1)
    moved.replies("yes")
    world = host.restore(disk, has_mailbox, hours=1)
    assert [(mail.kind, mail.game) for mail in bob.mails] == [("notice", None)] * (disk == "lost")
    assert moved.last.game == "friday" and ("backup" in moved.last.words or disk == "lost")
    before = world.standing()
    bob.writes("resign", first)
    assert world.standing() == before and not any(mail.game for mail in bob.mails)


@pytest.mark.parametrize(("disk", "has_mailbox"), EVERY_WAY)
def test_a_seat_that_was_given_up_stays_so(host, disk, has_mailbox):
    _, bob = bid_then(host, "resign")
    assert host.restore(disk, has_mailbox, hours=1).table().member(bob.address) is None
    assert not any(mail.game for mail in bob.mails)


@pytest.mark.parametrize("disk", ["kept", "damaged"])
def test_a_person_who_was_erased_stays_so_though_the_mailbox_has_their_mail(host, disk):
    _, bob = bid_then(host, "say hello")
    mailbox = [(row.raw, row.arrived_at) for row in host.world.rows(Incoming)]
    with host.world.server.referee.transaction() as tx:
        forget(tx, bob.address)
    world = host.restore(disk, mailbox=mailbox, hours=1)
    assert bob.mails == [] and "BID 200" in world.table().game.steps
    with closing(sqlite3.connect(world.config.database)) as database:
        dump = "".join(database.iterdump())
    assert bob.address not in dump and bob.address.encode().hex().upper() not in dump


def test_someone_who_was_erased_and_came_back_keeps_their_new_game(host):
    ann, bob = host.players
    host.back_up()
    with host.world.server.referee.transaction() as tx:
        forget(tx, bob.address)
    host.world.wait(hours=1)
    host.world.start([ann, bob], game="monday")
    world = host.restore(hours=1)
    assert world.table().member(bob.address) is None and world.table("monday").member(bob.address)


def test_a_token_that_was_copied_to_others_stays_spent(host):
    _, bob = host.players
    first = bob.last
    host.back_up()
    bob.replies("status", headers={"Cc": "eve@example.net"})
    world = host.restore("damaged", has_mailbox=False, hours=1)
    assert bob.replies("bid 900", first).kind == "confirm" and world.orders_of(bob) == (None, None)


def test_nothing_is_sent_until_the_mailbox_has_been_read(host):
    host.back_up()
    host.worlds.close()
    restore(host.folder / "copy.sqlite", host.world.config.database, host.world.clock())
    with World(host.folder / "data") as world:
        world.server.referee.has_read_mailbox = lambda: False
        assert world.run() == []
        world.server.referee.has_read_mailbox = lambda: True
        assert len(world.run()) == 2


@pytest.mark.parametrize("disk", ["kept", "damaged in part"])
def test_games_made_since_the_backup_play_on_and_their_mail_does_not_run_twice(host, disk):
    ann, bob = host.players
    cy, dev = host.world.player("Cy"), host.world.player("Dev")
    ann.writes("new lobby\ninvite dev@example.com")
    ann.replies("yes")
    host.back_up()
    ann.replies("uninvite dev@example.com")  # the next member gets this one's id
    ann.writes("new monday\ninvite cy@example.com\nseats 2")
    ann.replies("yes")
    cy.replies("yes")
    last = cy.replies("bid 200\nsay hello")
    host.world.play(host.world.start([bob, dev], game="tuesday", rules=SHORT), game="tuesday")
    before = host.world.standing("monday")
    host.players += [cy, dev]
    world = host.restore(disk, hours=1)
    assert world.standing("monday") == before and cy.mails == []
    assert not any("monday" in mail.words for mail in ann.mails)
    assert set(league(bob.replies("scores"))) == {"Bob", "Dev"}
    if cy.replies("bid 300", last).kind == "confirm":
        assert disk == "damaged in part"
        cy.replies("yes")
    assert world.orders_of(cy, "monday") == ("BID 300", None)


def test_games_that_were_begun_on_an_empty_database_are_kept_too(host):
    host.back_up()
    host.worlds.close()
    shutil.rmtree(host.folder / "data")
    host.world = host.worlds.enter_context(World(host.folder / "data", start=host.world.clock() + timedelta(days=1)))
    host.players += host.world.start("Cy Dev", game="monday")
    last = host.players[2].last
    world = host.restore(hours=1)
    assert host.players[2].replies("bid 200", last).game == "monday"
    assert [[each.name for each in world.table(game).players] for game in ("friday", "monday")] == [
        ["Ann", "Bob"],
        ["Cy", "Dev"],
    ]


def test_someone_who_is_erased_just_after_a_restore_does_not_come_back_with_their_mail(host):
    _, bob = bid_then(host, "say hello")
    mailbox = [(row.raw, row.arrived_at) for row in host.world.rows(Incoming)]
    host.worlds.close()
    restore(host.folder / "copy.sqlite", host.world.config.database, host.world.clock())
    with World(host.folder / "data", start=host.world.clock()) as world:
        with world.server.referee.transaction() as tx:
            forget(tx, bob.address)
        for raw, arrived_at in mailbox:
            world.store(raw, arrived_at=arrived_at)
        assert bob.address not in {mail.to for mail in world.run()}
        assert world.rows(Incoming, Incoming.sender == bob.address) == []


def test_an_order_for_a_new_game_that_was_taken_in_and_not_yet_handled_still_counts(host):
    host.back_up()
    host.players += host.world.start("Cy Dev", game="monday")
    cy = host.players[2]
    host.world.store(cy.draft("bid 200", cy.last))
    assert host.restore(has_mailbox=False, hours=1).orders_of(cy, "monday") == ("BID 200", None)
