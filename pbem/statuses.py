"""The states of a game and of its members. `referee/play/lifecycle.py` says what leads from one to another."""

from enum import StrEnum, auto


class Status(StrEnum):
    LOBBY = auto()
    RUNNING = auto()
    PAUSED = auto()
    ASLEEP = auto()  # no person plays, so the game waits for one to write
    OVER = auto()
    ABANDONED = auto()


LIVE = (Status.RUNNING, Status.PAUSED, Status.ASLEEP)
OPEN = (Status.LOBBY, *LIVE)


class Role(StrEnum):
    PLAYER = auto()
    INVITED = auto()
    DECLINED = auto()  # an invitation
    ASKING = auto()  # to watch
    WATCHER = auto()


class Control(StrEnum):
    """Who plays a seat."""

    PERSON = auto()
    CARETAKER = auto()  # a bot, until the person writes again
    BOT = auto()
