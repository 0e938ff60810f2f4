"""What the host has decided for all games."""

from dataclasses import dataclass, field
from datetime import timedelta

from pbem.engine.rules import DEFAULT_RULES, Rules
from pbem.reading.limits import ReadingLimits


@dataclass(frozen=True, slots=True)
class Limits(ReadingLimits):
    mails_per_hour: int = 120
    stranger_answers_per_day: int = 3
    all_stranger_answers_per_day: int = 200
    unproven_answers_per_hour: int = 20
    invitations_per_day: int = 30
    all_invitations_per_day: int = 200
    games_per_organiser: int = 10
    away_days: int = 14
    organiser_days: int = 30
    talk_characters: int = 1000
    talk_per_day: int = 50


@dataclass(frozen=True, slots=True)
class Policy:
    address: str
    limits: Limits = field(default_factory=Limits)
    language: str = "en"
    organisers: frozenset[str] = frozenset()
    """Addresses that may create games. "*" stands for everyone."""
    trusted_authserv_id: str | None = None
    notify: str | None = None
    rules: Rules = DEFAULT_RULES
    deadline: timedelta = timedelta(hours=48)
    cooling_off: timedelta | None = None

    def is_ours(self, address: str) -> bool:
        """Whether mail to that address would come back to the server."""
        local, _, domain = address.partition("@")
        return f"{local.partition('+')[0]}@{domain}" == self.address
