"""Why a sentence is not carried out as it stands."""

from enum import auto

from pbem.engine.reasons import Reason


class Misread(Reason):
    UNKNOWN_WORD = auto()
    NO_SUCH_COMPANY = auto()
    IN_QUOTES = auto()
    NO_VERB = auto()
    ZERO = auto()
    BAD_BID = auto()
    BAD_BUY = auto()
    BAD_SELL = auto()
    BAD_CARD = auto()
    EXTRA_WORDS = auto()
    BAD_ARGUMENT = auto()
    CHOOSE = auto()
    MAYBE_QUOTED = auto()
    MAYBE_WRAPPED = auto()
    TALK_OR_ORDER = auto()
    TWO_LINES = auto()
    TRY_AFTER_ORDERS = auto()
    NOT_SURE = auto()
    MAY_CHANGE_ORDERS = auto()
    ADDS_OR_REPLACES = auto()
    UNFINISHED = auto()
    TOO_MANY_ORDERS = auto()
    TOO_MUCH_TEXT = auto()
