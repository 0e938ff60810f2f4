"""How one group's game differs from the standard one."""

from typing import Any

from pbem.engine.checking import SettingsError, checked
from pbem.engine.rules import Rules
from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Told, announcement, note
from pbem.referee.play.creating import check_size


def on_rule(caller: Caller, key: str, value: str) -> Changes:
    """Any single number or choice of the rules file, under that file's checks."""
    table = caller.in_game()
    written: dict[str, Any] = table.rules.model_dump()
    section, _, name = key.rpartition(".")
    place = written.get(section) if section else written
    if not isinstance(place, dict) or not isinstance(place.get(name), int | str):
        raise Refusal(Why.BAD_RULE, key)
    place[name] = int(value) if value.removeprefix("-").isdecimal() else value
    try:
        table.game.rules = checked(Rules, written).model_dump_json()
    except SettingsError as error:
        raise Refusal(Why.BAD_RULE, str(error)) from None
    check_size(table.rules)
    return [announcement(table, Told.RULES_CHANGED, author=caller.member)]


def on_hints(caller: Caller, choice: str) -> Changes:
    table = caller.in_game()
    table.game.hints = choice == "ON"
    kind = Told.HINTS_ON if table.game.hints else Told.HINTS_OFF
    return [announcement(table, kind, author=caller.member), note(kind)]
