"""Five friends in five zones play three games, by mail alone."""

from datetime import timedelta

import pytest
from openskill.models import BradleyTerryFull

from pbem.engine.record import replay
from tests.support.mails import league

ZONES = {
    "Ann": "Europe/London",
    "Bob": "America/New_York",
    "Chloé": "Europe/Paris",
    "Dev": "Asia/Kolkata",
    "Emi": "Asia/Tokyo",
}


def play_slowly(world, players, game, until="over"):
    """Each takes some hours, and answers with a button of their prompt."""
    while (table := world.table(game)).step != until:
        world.wait(hours=5)
        player = world.awaited(players, game)[0]
        local = table.game.deadline_at.astimezone(player.zone)
        assert local.weekday() < 5 or (local.weekday(), local.hour, local.minute) == (5, 0, 0), local
        prompt = [mail for mail in player.mails if mail.game == game and mail.kind == "report"][-1]
        assert player.replies(prompt.examples[0], prompt).kind != "error"


@pytest.mark.slow
def test_three_games_end_on_the_right_league_table(make_world):
    world = make_world(organisers=["ann@example.com"])
    players = [world.player(name, f"{name[:3].lower()}@example.com", zone) for name, zone in ZONES.items()]
    ann, bob, chloe, dev, emi = players
    guests = f"{bob.address} {chloe.address} {dev.address} emi@exmaple.com"
    ann.writes(f"NEW club\nINVITE {guests}\nSEATS 5\nRULE years 1\nWEEKENDS OFF\nDEADLINE 24h")
    ann.replies("yes")
    for player in (bob, chloe, dev):
        player.replies(f"yes\nTIMEZONE {player.zone}")
    assert "emi@exmaple.com — waiting" in ann.replies("STATUS").words
    ann.replies(f"UNINVITE emi@exmaple.com\nINVITE {emi.address}")
    assert emi.replies("yes").step == "1-auction"

    dev.replies("AWAY from 4 March until 9 March")
    for player in (ann, bob, chloe, emi):
        player.replies("BID 60" if player is not emi else "BID 400")
    world.wait(days=6)
    assert world.table("club").step == "1-auction" and world.table("club").game.deadline_at > world.clock()
    dev.replies("PASS")
    emi.replies("BUY 1 OIL")
    assert emi.replies("UNDO").awaiting
    play_slowly(world, players, "club")

    for asker, game in ((chloe, "club-2"), (bob, "club-3")):
        world.wait(days=2)
        asker.replies("REMATCH")
        for player in players:
            if player is not asker:
                player.replies("yes")
        assert world.table(game).rules.years == 1 and world.table(game).period == timedelta(hours=24)
        play_slowly(world, players, game)

    model = BradleyTerryFull()
    skills, wins = {name: model.rating() for name in ZONES}, dict.fromkeys(ZONES, 0)
    for game in ("club", "club-2", "club-3"):
        record = world.table(game).record
        cash = dict(zip(record.players, replay(record).states[-1].board.cash, strict=True))
        places = [1 + sum(other > own for other in cash.values()) for own in cash.values()]
        rated = model.rate([[skills[name]] for name in cash], ranks=places)
        skills = {name: team[0] for name, team in zip(cash, rated, strict=True)}
        wins = {name: wins[name] + (place == 1) for name, place in zip(cash, places, strict=True)}
    expected = {name: (3, wins[name], round(1000 + 10 * (skills[name].mu - 25))) for name in ZONES}
    table = league(dev.replies("SCORES"))
    assert table == expected and [row[2] for row in table.values()] == sorted(
        (row[2] for row in table.values()), reverse=True
    )
    assert not any("did not come by the deadline" in mail.words for mail in world.sent)
