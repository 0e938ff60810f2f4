"""Why a mail is not carried out as it stands."""

from enum import auto

from pbem.engine.reasons import Reason


class Misread(Reason):
    GUESSED = auto()
    NOT_SURE = auto()
    MAY_CHANGE_ORDERS = auto()
    MAYBE_QUOTED = auto()
    KEEPS_WAITING_ORDERS = auto()
    WOULD_FAIL = auto()
    RECALL = auto()
    CHOOSE = auto()
    NEEDS_THE_BOARD = auto()
    NO_SUCH_OPTION = auto()
    NOTHING_TO_AMEND = auto()
    NO_SHARES_MEANT = auto()
    NO_SUCH_COMPANY = auto()
    BAD_BID = auto()
    BAD_BUY = auto()
    BAD_SELL = auto()
    BAD_CARD = auto()
    BAD_ARGUMENT = auto()
    TOO_MANY_ORDERS = auto()
    TOO_MUCH_TEXT = auto()


class Unclear(Exception):
    """Words that were matched, and still make no turn."""

    def __init__(self, reason: Misread) -> None:
        super().__init__(reason)
        self.reason = reason
