"""Rules as a stored game or a record holds them. There, an absent key has a fixed meaning, whatever today's default.

A new key of `Rules` goes into `ABSENT_KEYS` with the value under which games play as they did without it.
No value here may ever change.
"""

from collections.abc import Mapping
from typing import Any

from pbem.engine.checking import checked
from pbem.engine.rules import Rules

ABSENT_KEYS: Mapping[str, Any] = {
    "years": 5,
    "starting_cash": 4000,
    "companies": ["STEEL", "OIL", "TECH", "RAIL", "FOOD"],
    "share_prices": [1000, 1200, 1400, 1600, 1800, 2000, 2200, 2400, 2600, 2800],
    "dividends": {
        "track": [0, 100, 200, 300, 400, 500, 600, 700, 800],
        "start": 200,
        "rise_up_to": 100,
        "fall_from": 500,
        "rise_die": [1, 1, 2, 2, 3, 3],
        "mixed_die": [-3, -2, -1, 1, 2, 3],
        "fall_die": [-1, -1, -2, -2, -3, -3],
    },
    "auction": {"minimum": 50, "price": "bid"},
    "cards": {"at_start": 2, "per_company": 10, "per_year": 1, "per_presidency": 1},
    "presidency": {"extra_dividends": 0},
    "events": [
        {"name": "boom", "companies": "all", "move": 1},
        {"name": "recession", "companies": "all", "move": -1},
        {"name": "scandal", "companies": "highest", "move": -2},
        {"name": "rescue", "companies": "lowest", "move": 2},
    ],
}


def stored_rules(data: object) -> Rules:
    """From parsed JSON. Raises `SettingsError`."""
    return checked(Rules, _filled(data, ABSENT_KEYS))


def _filled(data: object, absent: object) -> object:
    if not (isinstance(data, Mapping) and isinstance(absent, Mapping)):
        return data
    return {**absent, **{key: _filled(value, absent.get(key)) for key, value in data.items()}}
