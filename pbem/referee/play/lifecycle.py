"""A game's statuses, and what leads from one to another. Only `apply` changes a status.

A game gathers players in the lobby, and then runs until its last step is played. The organiser can pause it. When
no person plays any more it falls asleep, and any player's mail wakes it. Until it is over, it can be abandoned.
"""

from enum import Enum, auto

from pbem.statuses import OPEN, Status
from pbem.store.tables import Game


class Event(Enum):
    BEGIN = auto()
    PAUSE = auto()
    RESUME = auto()
    FALL_ASLEEP = auto()
    WAKE = auto()
    FINISH = auto()
    ABANDON = auto()


TRANSITIONS = {
    (Status.LOBBY, Event.BEGIN): Status.RUNNING,
    (Status.LOBBY, Event.ABANDON): Status.ABANDONED,
    (Status.RUNNING, Event.PAUSE): Status.PAUSED,
    (Status.RUNNING, Event.FALL_ASLEEP): Status.ASLEEP,
    (Status.RUNNING, Event.FINISH): Status.OVER,
    (Status.RUNNING, Event.ABANDON): Status.ABANDONED,
    (Status.PAUSED, Event.RESUME): Status.RUNNING,
    (Status.PAUSED, Event.ABANDON): Status.ABANDONED,
    (Status.ASLEEP, Event.WAKE): Status.RUNNING,
    (Status.ASLEEP, Event.ABANDON): Status.ABANDONED,
}


def apply(game: Game, event: Event) -> None:
    """An event that the table does not allow is a fault of ours, and raises `KeyError`."""
    game.status = TRANSITIONS[Status(game.status), event]
    if game.status not in OPEN or event is Event.WAKE:
        game.deadline_at = None
