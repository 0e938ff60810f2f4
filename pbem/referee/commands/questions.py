"""Answers to our questions."""

from pbem.referee.caller import Caller, Denied, Refusal
from pbem.referee.changes import Changes


def on_yes(caller: Caller) -> Changes:
    """`inbound/confirmations.py` replaces a YES by what it agrees to. One that gets here answers no question."""
    raise Refusal(Denied.NOTHING_TO_CONFIRM)
