"""The commands that only ask."""

from typing import Any

from pbem.referee.caller import Caller
from pbem.referee.changes import Answer, Changes, ShowBoard

_MOST_GAMES_LISTED = 50


def on_status(caller: Caller) -> Changes:
    return [ShowBoard("status")]


def on_history(caller: Caller) -> Changes:
    return [ShowBoard("history", with_history=True)]


def on_help(caller: Caller) -> Changes:
    return [Answer("help", "help")]


def on_games(caller: Caller) -> Changes:
    def facts() -> dict[str, Any]:
        tables = caller.tx.tables_of(caller.address)[:_MOST_GAMES_LISTED]
        return {"games": [table.view(table.member(caller.address)) for table in tables]}

    return [Answer("games", "games", facts)]
