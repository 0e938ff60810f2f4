"""Who gave a command, and in which game."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import auto

from pbem.engine.reasons import Reason
from pbem.reading.commands import Problem
from pbem.referee.changes import Changes, Entered
from pbem.referee.game import Table
from pbem.referee.names import name_for
from pbem.referee.transaction import Transaction
from pbem.statuses import Role, Status
from pbem.store.tables import Member, Person
from pbem.verbs import Verb, Who


class Refusal(Exception):
    """A command that is not allowed."""

    def __init__(self, reason: Reason, detail: str | int = "") -> None:
        super().__init__(reason)
        self.reason, self.detail = reason, detail


class Refused(Exception):
    """A mail's commands that are not allowed, each with its line."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(", ".join(problem.reason for problem in problems))
        self.problems = problems


class Why(Reason):
    """The referee's reasons for a refusal."""

    # Shared by many commands
    ADDRESS_UNUSABLE = auto()
    ALREADY_IN = auto()
    ALREADY_STARTED = auto()
    ASKED_ALREADY = auto()
    NOTHING_TO_CONFIRM = auto()
    NOT_ORGANISER = auto()
    NOT_RUNNING = auto()
    NOT_SEATED = auto()
    NO_GAME = auto()
    NO_ORDERS = auto()
    NO_SUCH_GAME = auto()
    NO_SUCH_PLAYER = auto()
    TOO_MANY_INVITATIONS = auto()
    # Answers to a mail
    OTHERS_INVITATION = auto()
    OTHERS_MAIL = auto()
    STALE = auto()
    YES_AND_ORDERS = auto()
    YES_OR_NO = auto()
    # Orders
    ALONE = auto()
    NOTHING_TO_UNDO = auto()
    NOT_SILENT = auto()
    NO_STANDING_ORDERS = auto()
    ONE_GAME = auto()
    TOO_LATE_TO_UNDO = auto()
    TURN_PLAYED = auto()
    UNDO_IS_OFF = auto()
    UNDO_USED = auto()
    # Setting a game up
    BAD_RULE = auto()
    GAME_TOO_LARGE = auto()
    LEAVE_RUNNING = auto()
    MAY_NOT_CREATE = auto()
    NAME_TAKEN = auto()
    NEVER_SEATED = auto()
    NOT_A_COMPANION = auto()
    NOT_A_GUEST = auto()
    NOT_OVER = auto()
    NO_SEAT_LEFT = auto()
    REMATCHED = auto()
    SEAT_COUNT = auto()
    TOO_FEW_PLAYERS = auto()
    TOO_LATE = auto()
    TOO_LATE_BUT_FOR_A_BOT = auto()
    TOO_MANY_GAMES = auto()
    # Seats and the game's life
    BAD_NAME = auto()
    TOO_LATE_TO_ABANDON = auto()
    WITHDRAWN = auto()
    # Time
    AWAY_BACKWARDS = auto()
    AWAY_PAST = auto()
    AWAY_USED = auto()
    NOT_PAUSED = auto()
    NOT_WAITED_FOR = auto()
    NO_DEADLINE = auto()
    NO_TIME_TO_GIVE = auto()
    NUDGED_ALREADY = auto()
    ON_A_BREAK = auto()
    PERIOD_TOO_LONG = auto()
    # Settings and talk
    BAD_ARGUMENT = auto()
    TALK_TOO_LONG = auto()
    TOO_MUCH_TALK = auto()


@dataclass
class Caller:
    tx: Transaction
    address: str
    """The registered address that is acted for. Empty for the host."""
    written_at: datetime
    game_id: int | None = None
    name: str = ""
    """From the mail's `From`."""
    message_id: str | None = None

    @property
    def is_host(self) -> bool:
        return not self.address

    @property
    def person(self) -> Person:
        return self.tx.person(self.address)

    @property
    def own_name(self) -> str:
        return self.person.name or name_for(self.name, self.address)

    @property
    def table(self) -> Table | None:
        return None if self.game_id is None else self.tx.table(self.game_id)

    @property
    def member(self) -> Member | None:
        """The caller's place in the game, if they play or watch."""
        table = self.table
        member = table.member(self.address) if table else None
        return member if member and member.role in (Role.PLAYER, Role.WATCHER) else None

    @property
    def is_invited(self) -> bool:
        return self.table is not None and self.table.is_invited(self.address)

    def wrote_before(self, moment: datetime | None) -> bool:
        return moment is not None and self.written_at < moment

    def after(self, changes: Changes) -> "Caller":
        """The same caller, in the game that these changes have led them to."""
        entered = [each.game_id for each in changes if isinstance(each, Entered)]
        return replace(self, game_id=entered[-1]) if entered else self

    def in_game(self) -> Table:
        table = self.table
        if table is None or not (self.is_host or self.member):
            raise Refusal(Why.NO_GAME)
        return table

    def seated(self) -> tuple[Table, Member]:
        table, member = self.in_game(), self.member
        if member is None or member.role != Role.PLAYER:
            raise Refusal(Why.NOT_SEATED)
        return table, member

    def check_allowed(self, verb: Verb) -> None:
        """Raises `Refusal` unless the verb's declaration lets this caller use it now."""
        if verb.who is Who.ANYONE:
            return
        table = self.seated()[0] if verb.who is Who.PLAYER else self.in_game()
        if verb.who is Who.ORGANISER and not self.is_host and table.game.organiser != self.address:
            raise Refusal(Why.NOT_ORGANISER)
        if table.game.status not in verb.when:
            is_too_late = verb.when == (Status.LOBBY,) and table.has_begun
            raise Refusal(Why.ALREADY_STARTED if is_too_late else Why.NOT_RUNNING)
