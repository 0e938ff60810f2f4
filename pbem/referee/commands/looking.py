"""The commands that only ask."""

from typing import Any

from pbem.referee.caller import Caller
from pbem.referee.changes import Answer, Changes, ShowBoard
from pbem.referee.league.scores import scores_around

_MOST_GAMES_LISTED = 50


def on_status(caller: Caller) -> Changes:
    return [ShowBoard("status")]


def on_history(caller: Caller) -> Changes:
    return [ShowBoard("history", with_history=True)]


def on_help(caller: Caller) -> Changes:
    return [Answer("help", "help")]


def on_games(caller: Caller) -> Changes:
    def facts() -> dict[str, Any]:
        tx, address = caller.tx, caller.address
        tables = [*tx.tables_of(address)[:_MOST_GAMES_LISTED], *tx.finished_tables_of(address, _MOST_GAMES_LISTED)]
        return {"games": [table.view(table.member(address)) for table in tables]}

    return [Answer("games", "games", facts)]


def on_rules(caller: Caller) -> Changes:
    """This game's rules, or without a game those that a new one would have."""
    table = caller.table if caller.member or caller.is_invited else None
    return [Answer("rules", "rules", lambda: {"rules": table.rules if table else caller.tx.policy.rules})]


def on_scores(caller: Caller) -> Changes:
    return [Answer("scores", "scores", lambda: {"scores": scores_around(caller.tx, caller.address)})]
