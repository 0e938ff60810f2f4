"""What a line can be read as: a command, or one of three kinds of problem."""

from dataclasses import dataclass, field

from pbem.engine.orders import Order, parse_order


@dataclass(frozen=True, slots=True)
class Request:
    """Any command that is not an order in the game."""

    verb: str
    args: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((self.verb, *self.args))


Command = Order | Request


def to_json(command: Command) -> str | list[str]:
    return [command.verb, *command.args] if isinstance(command, Request) else str(command)


def from_json(data: str | list[str]) -> Command:
    return parse_order(data) if isinstance(data, str) else Request(data[0], tuple(data[1:]))


@dataclass(frozen=True, slots=True)
class Problem:
    line: str
    reason: str
    """Its sentence is `why_` and this, in templates/sentences/."""
    detail: str | int = ""
    fix: tuple[Command, ...] | None = None
    """What the line most likely meant, if only one thing is likely."""
    choices: tuple[Command, ...] = ()


class Unreadable(Problem):
    """A line that looks like a command and is none."""


class NotAllowed(Problem):
    """A well-formed command that the rules or the moment forbid."""


class Ambiguous(Problem):
    """A line with two readings."""


@dataclass(frozen=True, slots=True)
class Proposal(Unreadable):
    """A reading that is likely, and so may be offered. Its commands are the `fix`."""

    alone: tuple[Command, ...] = ()
    """Where the fix keeps waiting orders: the new ones without them."""


@dataclass(frozen=True, slots=True)
class Which(Proposal):
    """An amendment that may be meant for more than one order."""

    turns: tuple[tuple[Order, ...], ...] = ()


@dataclass(frozen=True, slots=True)
class Question:
    """What a mail asks about. Answering it changes nothing."""

    topic: str
    """Such as STATUS CASH or RULES AUCTION; TRY for a what-if; OTHER if it is about nothing that we can answer."""
    line: str
    companies: tuple[str, ...] = ()
    names: frozenset[str] = frozenset()
    """The folded words of the players' names that it holds."""
    orders: tuple[Order, ...] = ()


@dataclass(frozen=True, slots=True)
class Said:
    """A command, with the line that it was read from."""

    line: str
    command: Command
    is_estimate: bool = False
    """Whether no pattern matched it, as with a look-up that was guessed."""


Entry = Said | Problem


@dataclass(slots=True)
class Script:
    """All that was read from one mail, in the order written."""

    entries: list[Entry] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """The sentences that matched no pattern, as typed."""
    talk: list[str] = field(default_factory=list)
    """Those that may be meant for the other players."""
    repeatable: list[str] = field(default_factory=list)
    """The unread ones that would be a signature if the next mail had them too."""
    signature: list[str] = field(default_factory=list)
    """Those that already look like one."""
    question: Question | None = None
    why: list[tuple[str, str]] = field(default_factory=list)
    """Each sentence, with the pattern that matched it or what else became of it."""

    @property
    def problems(self) -> list[Problem]:
        return [entry for entry in self.entries if isinstance(entry, Problem)]

    @property
    def said(self) -> list[Said]:
        return [entry for entry in self.entries if isinstance(entry, Said)]

    @property
    def commands(self) -> list[Command]:
        """All or nothing."""
        return [] if self.problems else [said.command for said in self.said]

    def corrected(self) -> list[Command] | None:
        """The whole mail with each problem fixed, or None if one has no likely fix."""
        commands: list[Command] = []
        for entry in self.entries:
            if isinstance(entry, Said):
                commands.append(entry.command)
            elif entry.fix is None:
                return None
            else:
                commands += entry.fix
        return commands
