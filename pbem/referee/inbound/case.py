"""A mail that passed the screening, with all that is known about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pbem.reading.commands import Command, Script
from pbem.reading.mail import Mail
from pbem.referee.caller import Caller
from pbem.referee.game import Table
from pbem.referee.inbound.identity import Identity, Proof
from pbem.verbs import Reach, Verb, verb_of


@dataclass(frozen=True)
class Case:
    caller: Caller
    mail: Mail
    identity: Identity
    script: Script
    candidates: Sequence[Table]
    """The games that it may be about."""
    has_key: bool
    """Whether its token is for the game that it is about."""
    agreed: bool = False
    """Whether it is the right person's YES to a question of ours."""

    @property
    def is_proven(self) -> bool:
        return self.identity.proof is Proof.PROVEN

    @property
    def commands(self) -> tuple[Command, ...]:
        return tuple(each.command for each in self.script.said)

    @property
    def verbs(self) -> set[Verb]:
        return set(map(verb_of, self.commands))

    @property
    def reaches(self) -> set[Reach]:
        return {verb.reach for verb in self.verbs}

    def is_stale(self, commands: Iterable[Command]) -> bool:
        """Whether these commands would change a game whose step has closed since the mail that is answered."""
        token, table = self.identity.token, self.caller.table
        reaches = {verb_of(command).reach for command in commands}
        if token is None or table is None or not self.has_key or self.agreed or Reach.ENTRY in reaches:
            return False
        return Reach.GAME in reaches and token.step != table.step
