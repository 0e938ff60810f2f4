"""The tables. A change here needs a migration in `migrations/versions`, and a test compares the two."""

from pbem.store.tables.columns import Moment
from pbem.store.tables.games import Bulletin, Game, Member, Person, Token
from pbem.store.tables.mail import Alert, Incoming, Mark, Outgoing, Tally, Unreachable, Withdrawal

__all__ = [
    "Alert",
    "Bulletin",
    "Game",
    "Incoming",
    "Mark",
    "Member",
    "Moment",
    "Outgoing",
    "Person",
    "Tally",
    "Token",
    "Unreachable",
    "Withdrawal",
]
