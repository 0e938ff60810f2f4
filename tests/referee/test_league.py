"""Ties, seats that were given up, and stored scores."""

from sqlmodel import delete

from pbem.engine.rules import Rules
from pbem.store.tables import Score
from tests.support.mails import league

SHORT = Rules(years=1)


def play_out(world, players, game="friday"):
    while world.table(game).step != "over":
        player = world.awaited(players, game)[0]
        player.replies("pass", [mail for mail in player.mails if mail.game == game][-1])


def test_joint_winners_gain_more_than_third_place(world):
    players = world.start("Ann Bob Cy Dev Emi", rules=SHORT, pace="together")
    for player, bid in zip(players[2:], (100, 200, 300), strict=True):
        player.replies(f"bid {bid}")
    play_out(world, players)
    scores = league(players[0].replies("scores"))
    ann, bob, cy, dev, emi = (scores[player.name][2] for player in players)
    assert ann == bob > cy > dev > emi and [scores[name][1] for name in ("Ann", "Bob", "Cy")] == [1, 1, 0]


def test_resigning_in_the_final_round_keeps_no_loss_out_of_the_league(world):
    players = ann, bob, cy = world.start("Ann Bob Cy", rules=SHORT, pace="together")
    cy.replies("bid 900")
    while world.table().step != "final":
        world.awaited(players)[0].replies("pass")
    cy.replies("resign")
    play_out(world, [ann, bob])
    scores = league(ann.replies("scores"))
    assert scores["Cy"][0] == 1 and scores["Cy"][2] < 1000 < scores["Ann"][2]
    cy.writes("scores")
    assert league(cy.last) == scores


def test_scores_that_are_worked_out_afresh_equal_those_kept_up_game_by_game(world):
    for game, names in enumerate(("Ann Bob Cy", "Bob Ann", "Cy Dev Ann")):
        players = world.start(names, game=f"g{game}", rules=SHORT, pace="together")
        players[0].replies("bid 100")
        play_out(world, players, f"g{game}")
        world.wait(hours=1)
    kept_up = league(players[2].replies("scores"))
    with world.server.database.transaction() as session:
        session.exec(delete(Score))
    assert league(players[2].replies("scores")) == kept_up and kept_up["Ann"][0] == 3
