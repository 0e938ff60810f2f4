"""The times, besides its deadline and reminders, at which a game needs the referee. `waiting.py` acts on them."""

from datetime import datetime, timedelta

from pbem.referee.game import Table
from pbem.statuses import LIVE, OPEN, Status

LOBBY_LASTS = timedelta(days=30)


def alarms(table: Table) -> list[datetime | None]:
    game = table.game
    times = [member.nudged_at for member in table.members if member.nudge_is_due and game.status in OPEN]
    if game.status == Status.LOBBY and game.touched_at:
        times.append(game.touched_at + LOBBY_LASTS)
    if game.status in LIVE:
        times += [game.settle_at, *(at for each in table.members for at in (each.bid_cools_at, each.market_cools_at))]
    return times
