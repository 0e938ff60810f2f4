"""What the host does from the command line. Each function runs inside one transaction, or raises `HostError`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from pbem.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules
from pbem.reading.commands import NotAllowed, Request, Said
from pbem.reading.language.requests import GAME_NAME
from pbem.referee.caller import Refusal, Visit
from pbem.referee.commands import Refused, carry_out
from pbem.referee.commands.lobby import give_seat, new_table
from pbem.referee.game import Table
from pbem.referee.names import LONGEST_NAME, is_usable, name_for, name_key, tidy_name
from pbem.referee.outbound.replies import close, settle
from pbem.referee.play.advance import begin
from pbem.referee.transaction import Desk
from pbem.reports.pages import explain


class HostError(Exception):
    """The message is one line, fit to show."""


@dataclass(frozen=True, slots=True)
class Setup:
    name: str
    players: Sequence[tuple[str, str]]
    """Name and address. The first one organises."""
    rules: Rules
    period: timedelta
    pace: str = "turn"
    seed: bytes | None = None
    bots: int = 0
    grace: timedelta = timedelta()


def find_game(desk: Desk, name: str) -> Table:
    table = desk.table_named(name)
    if table is None:
        raise HostError(f"there is no game called {name}; `pbem game list` shows all")
    return table


def start_game(desk: Desk, setup: Setup) -> Table:
    players = [(tidy_name(name) or name_for("", address), address) for name, address in setup.players]
    _check(desk, setup, players)
    with as_host(desk) as visit:
        table = new_table(desk, setup.name, players[0][1], setup.rules, setup.period, setup.seed)
        game = table.game
        game.pace, game.bots, game.grace_seconds = setup.pace, setup.bots, int(setup.grace.total_seconds())
        for name, address in players:
            give_seat(desk, table, address, name)
        begin(desk, table)
        visit.game_id = game.id
    return table


def command(desk: Desk, name: str, request: Request) -> Table:
    """Any of the organiser's commands."""
    with as_host(desk) as visit:
        visit.game_id = find_game(desk, name).game.id
        carry_out(visit, [Said("", request)])
    return desk.table(visit.game_id)


@contextmanager
def as_host(desk: Desk) -> Iterator[Visit]:
    visit = Visit(desk, "", desk.now)
    try:
        yield visit
    except (Refusal, Refused) as error:
        problem = error.problems[0] if isinstance(error, Refused) else NotAllowed("", error.reason, error.detail)
        raise HostError(explain(problem, desk.press.templates)) from None
    settle(visit)
    close(visit)


def _check(desk: Desk, setup: Setup, players: Sequence[tuple[str, str]]) -> None:
    if not GAME_NAME.fullmatch(setup.name):
        raise HostError(f"a game's name is one word of up to 32 letters, digits, - and _, not {setup.name!r}")
    if not players or not MIN_PLAYERS <= len(players) + setup.bots <= MAX_PLAYERS:
        raise HostError(f"a game has {MIN_PLAYERS} to {MAX_PLAYERS} players, each given with --player or --bots")
    for at, (name, address) in enumerate(players):
        person = desk.known(address)
        if not is_usable(name):
            raise HostError(f"a player's name has at most {LONGEST_NAME} characters and no @, unlike {name!r}")
        if desk.policy.is_ours(address):
            raise HostError(f"{address} is the server's own address, so it cannot play")
        if person and person.stopped:
            raise HostError(f"{address} has asked for no more mail")
        for other_name, other_address in players[:at]:
            if address == other_address or name_key(name) == name_key(other_name):
                raise HostError(
                    f"two players have the same {'address' if address == other_address else 'name'}: {name} <{address}>"
                )
