"""What is known of a mail's writer and their game before the mail is read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pbem.engine.orders import Order
from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.engine.state import View
from pbem.reading.language.vocabulary import company_words, phrases
from pbem.statuses import Status


class Suggestion(NamedTuple):
    orders: tuple[Order, ...]
    purpose: str


@dataclass(frozen=True, slots=True)
class Situation:
    rules: Rules = DEFAULT_RULES
    is_game: Callable[[str], bool] = lambda name: False
    language: str | None = None
    names: frozenset[str] = frozenset()
    """The folded words of the names of the writer and the players."""
    signatures: frozenset[str] = frozenset()
    """The digests of the sentences that this writer's mails always carry."""
    is_asked: bool = False
    """Whether the mail answers a question of ours. Only then is "ok" a yes."""
    status: Status | None = None
    """Of the game that the mail is about."""
    view: View | None = None
    """While the writer may give orders."""
    waiting: tuple[Order, ...] = ()
    draft: tuple[Order, ...] = ()
    """The turn that was last proposed or refused."""
    suggestions: tuple[Suggestion, ...] = ()
    """Those that the answered mail showed."""
    presided: Mapping[str, str] = field(default_factory=dict)
    """For the first name of each player who is the president of just one company, that company."""
    last_bid: tuple[Order, ...] = ()
    bots: int = 0
    """In a lobby."""

    @property
    def companies(self) -> dict[str, str]:
        return company_words(self.rules.companies)

    @property
    def turn(self) -> tuple[Order, ...]:
        """What an amendment speaks of."""
        return self.draft or self.waiting

    def is_name(self, word: str) -> bool:
        return word in self.names or word in phrases("given_names")
