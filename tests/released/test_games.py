"""Games that the first release stored play on, by replies to the mails that it sent."""

import tarfile
from pathlib import Path

import pytest
from sqlmodel import delete, update

from pbem.bots.tuned import tuned_orders
from pbem.engine import play
from pbem.engine.happenings import Happening
from pbem.engine.record import replay
from pbem.engine.rules import Rules
from pbem.engine.stored_rules import ABSENT_KEYS, stored_rules
from pbem.referee import positions
from pbem.referee.admin.forgetting import forget
from pbem.store.tables import Bulletin, Member, Placing, Score
from tests.support.mails import Sent, league


@pytest.fixture
def stored(make_world, tmp_path):
    def open_it():
        with tarfile.open(Path(__file__).parent / "games.tar.gz") as archive:
            archive.extractall(tmp_path / "old", filter="data")
        world = make_world(data_dir=str(tmp_path / "old"), organisers=["*"])
        world.sent += [Sent(path.read_bytes()) for path in (tmp_path / "old/mails").iterdir()]
        return world

    return open_it


@pytest.fixture(params=["today's engine", "one with a new happening"])
def any_engine(request, monkeypatch):
    class Applause(Happening):
        pass

    if request.param != "today's engine":
        real = play._turn
        monkeypatch.setattr(play, "_turn", lambda state, orders: [Applause(), *real(state, orders)])
    positions._kept.cache_clear()
    yield
    positions._kept.cache_clear()


def people(world, names):
    return [world.player(name) for name in names.split()]


def test_each_reader_gets_the_news_since_their_own_last_report(stored, any_engine):
    world = stored()
    cy, dev, emi = people(world, "Cy Dev Emi")
    cy.replies("reports all")
    emi.replies("yes")  # to "Did you mean BUY 1 STEEL?"
    assert "Emi bought 1 STEEL" in cy.last.words and cy.last.words.count(" bought ") == 1
    assert "Cy made no move" in dev.last.words and "Cy made no move" not in cy.last.words  # Dev reads only when up
    world.play([cy, dev, emi], game="market")
    assert replay(world.table("market").record).states[-1].board == world.table("market").board


def test_waiting_orders_and_an_open_question_still_count(stored):
    world = stored()
    femi, gus = people(world, "Femi Gus")
    gus.replies("yes")
    femi.replies("ready")
    assert world.table("auction").record.as_json()["steps"][0]["orders"] == [["BID 120"], ["BID 90"]]
    assert world.orders_of(femi, "auction") == (None, "BUY 1 OIL")


def test_an_invitation_a_final_round_and_a_finished_game(stored):
    world = stored()
    assert world.player("Omar").replies("yes").step == "1-auction"
    world.play(people(world, "Hana Ivo"), game="last")
    record = world.player("Ann").last.file("application/json").get_content()
    assert f'"cash": {world.table("finished").board.cash}'.encode() in record


def test_a_game_whose_organiser_paused_it_and_stopped_runs_again(stored):
    world = stored()
    world.run()
    assert world.table("paused").game.status == "running" and world.player("Max").last.awaiting


@pytest.mark.parametrize(
    ("name", "left"),
    [("max", ["the earlier player", "one who resigned"]), ("lena", ["the successor"]), ("kai", ["the successor"])],
)
def test_forgetting_finds_the_talk_that_was_stored_without_an_author(stored, name, left):
    world = stored()
    with world.server.referee.transaction() as tx:
        forget(tx, f"{name}@example.com")
    assert [each.facts["text"] for each in world.rows(Bulletin, Bulletin.kind == "say")] == [
        f"words of {x}" for x in left
    ]


def test_an_absent_key_of_stored_rules_has_a_fixed_meaning(monkeypatch):
    assert stored_rules({}).model_dump(mode="json") == ABSENT_KEYS  # so a new key must be added there

    class Later(Rules):
        years: int = 7

    monkeypatch.setattr("pbem.engine.stored_rules.Rules", Later)
    rules = stored_rules({"auction": {"price": "second"}})
    assert (Later().years, rules.years, rules.auction.minimum, rules.auction.price) == (7, 5, 50, "second")


def test_a_game_that_was_over_counts_in_the_league_and_can_be_played_again(stored):
    world = stored()
    ann, bob = people(world, "Ann Bob")
    last = ann.last
    assert {name: row[0] for name, row in league(ann.replies("SCORES")).items()} == {"Ann": 1, "Bob": 1}
    ann.replies("REMATCH", last)
    assert bob.replies("yes").step == "1-auction"


def test_a_stored_seat_that_the_caretaker_played_is_known_by_its_moves(world):
    ann, bob = world.start(rules=Rules(years=1))
    while (table := world.table()).step != "over":
        player = world.awaited([ann, bob])[0]
        player.replies("\n".join(map(str, tuned_orders(table.position.state.view(1)))) if player is bob else "pass")
    with world.server.database.transaction() as session:  # as schema 0002 left it
        session.exec(update(Member).values(own_moves=None))
        session.exec(delete(Placing))
        session.exec(delete(Score))
    assert set(league(ann.replies("SCORES"))) == {"Ann"}
