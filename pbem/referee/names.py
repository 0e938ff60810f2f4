"""Players' names: making them safe to show, and finding the player that a command means."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from pbem.reading.language.vocabulary import COMMAND_WORDS, ORDER_VERBS
from pbem.reading.text import plain
from pbem.statuses import Role
from pbem.store.tables import Member

LONGEST_NAME = 60
_VERBS = frozenset({*ORDER_VERBS, *COMMAND_WORDS})


def tidy_name(text: str) -> str:
    """One line, without control characters."""
    spaced = " ".join(text.replace("“", '"').replace("”", '"').split())
    return "".join(c for c in spaced if unicodedata.category(c) not in ("Cc", "Cf", "Cs", "Co")).strip()


def is_usable(name: str) -> bool:
    """Players never see each other's addresses, so a name holds none."""
    return 0 < len(name) <= LONGEST_NAME and "@" not in name


def name_for(display_name: str, address: str) -> str:
    name = tidy_name(display_name)[:LONGEST_NAME].strip()
    return name if is_usable(name) else address.partition("@")[0].partition("+")[0][:LONGEST_NAME].capitalize()


def name_key(name: str) -> str:
    return plain(name) or name


def unique_name(name: str, members: Iterable[Member]) -> str:
    taken = {name_key(member.name) for member in members if member.role == Role.PLAYER}
    options = (f"{name} {number}" if number > 1 else name for number in range(1, len(taken) + 2))
    return next(option for option in options if name_key(option) not in taken)


@lru_cache(maxsize=1024)
def shown(name: str) -> str:
    """A name that holds a command word goes into quotation marks, so that no quoted mail can run it."""
    words = plain(name).split()
    pairs = (" ".join(pair) for pair in pairwise(words))
    return name if _VERBS.isdisjoint((*words, *pairs)) else f"“{name}”"


def find_player(text: str, players: Sequence[Member]) -> tuple[Member, str] | None:
    """The player whose name opens the text, and the rest of the text. A first name will do if only one has it."""
    words = text.split()
    for length in range(min(len(words), 12), 0, -1):
        opening = name_key(" ".join(words[:length]))
        if length > 1 and opening == name_key(" ".join(words[: length - 1])):
            continue
        found = [player for player in players if name_key(player.name) == opening]
        if length == 1 and not found:
            found = [player for player in players if name_key(player.name).split()[0] == opening]
        if len(found) == 1:
            return found[0], " ".join(words[length:]).lstrip(":,-–— ")
    return None


def find_guest(text: str, members: Sequence[Member]) -> Member | None:
    """In a lobby: by name, or by the address that the organiser typed, or by the part of it before the @."""
    typed = [member for member in members if not member.name and member.address]
    if "@" in text:
        found = [member for member in typed if member.address == text.lower()]
        return found[0] if found else None
    if (named := find_player(text, [member for member in members if member.name])) and not named[1]:
        return named[0]
    found = [each for each in typed if name_key(text) in _local_names(each.address or "")]
    return found[0] if len(found) == 1 else None


def _local_names(address: str) -> tuple[str, str]:
    whole = name_key(name_for("", address))
    return whole, whole.partition(" ")[0]
