"""A game's statuses, and what leads from one to another. Only `apply` changes a status.

A game gathers players in the lobby, and then runs until its last step is played. The organiser can pause it. When
no person plays any more it falls asleep, and any player's mail wakes it. Until it is over, it can be abandoned.
"""

from enum import Enum, auto

from pbem.statuses import OPEN, Status
from pbem.store.tables import Game


class Trigger(Enum):
    BEGIN = auto()
    PAUSE = auto()
    RESUME = auto()
    FALL_ASLEEP = auto()
    WAKE = auto()
    FINISH = auto()
    ABANDON = auto()


TRANSITIONS = {
    (Status.LOBBY, Trigger.BEGIN): Status.RUNNING,
    (Status.LOBBY, Trigger.ABANDON): Status.ABANDONED,
    (Status.RUNNING, Trigger.PAUSE): Status.PAUSED,
    (Status.RUNNING, Trigger.FALL_ASLEEP): Status.ASLEEP,
    (Status.RUNNING, Trigger.FINISH): Status.OVER,
    (Status.RUNNING, Trigger.ABANDON): Status.ABANDONED,
    (Status.PAUSED, Trigger.RESUME): Status.RUNNING,
    (Status.PAUSED, Trigger.ABANDON): Status.ABANDONED,
    (Status.ASLEEP, Trigger.WAKE): Status.RUNNING,
    (Status.ASLEEP, Trigger.ABANDON): Status.ABANDONED,
}


def apply(game: Game, trigger: Trigger) -> None:
    """A trigger that the table does not allow is a fault of ours, and raises `KeyError`."""
    game.status = TRANSITIONS[Status(game.status), trigger]
    if game.status not in OPEN or trigger is Trigger.WAKE:
        game.deadline_at = None
