import pytest

from pbem.engine.rules import Rules

OPENING = {
    "1-auction": ["BID 300 150", "BID 200 120", "BID 50"],
    "1-market": [
        "BUY 4 OIL; BUY 4 RAIL; BUY 1 STEEL",
        "BUY 3 TECH; BUY 1 STEEL; BUY 1 OIL",
        "BUY 2 FOOD; BUY 1 STEEL; BUY 1 TECH",
    ],
    "2-auction": ["BID 200", "BID 100", "BID 50"],
}


@pytest.fixture
def trader(world):
    """Ann, first to trade in year 2, with $4,700, 1 STEEL, 4 OIL and 4 RAIL. Her orders wait for the others'."""
    rules, seed = Rules(starting_cash=15000), (48).to_bytes(32, "big")
    players = world.start(
        [world.player("Ann"), world.player("Bob"), world.player("Chloé", "chloe@example.com")],
        rules=rules,
        seed=seed,
        pace="together",
    )
    for orders in OPENING.values():
        for player, text in zip(players, orders, strict=True):
            player.replies(text)
    return players[0]


@pytest.fixture
def ann(world):
    """The last one awaited in the first auction."""
    ann, bob = world.start()
    bob.replies("BID 60")
    return ann
