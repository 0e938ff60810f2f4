"""What the host does from the command line. Each function runs inside one transaction, or raises `HostError`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from pbem.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules
from pbem.errors import HostError
from pbem.reading.commands import NotAllowed, Request, Said
from pbem.reading.language.arguments import GAME_NAME
from pbem.referee.caller import Caller, Refusal, Refused
from pbem.referee.changes import Changed
from pbem.referee.commands.run import run_commands
from pbem.referee.finish import finish
from pbem.referee.game import Table
from pbem.referee.names import LONGEST_NAME, is_usable, name_for, name_key, tidy_name
from pbem.referee.play.advance import begin
from pbem.referee.play.creating import new_table
from pbem.referee.play.seats import give_seat
from pbem.referee.transaction import Transaction
from pbem.reports.pages import explain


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
    bot_level: str = "tuned"
    hints: bool = True


def find_game(tx: Transaction, name: str) -> Table:
    table = tx.table_named(name)
    if table is None:
        raise HostError(f"there is no game called {name}; `pbem game list` shows all")
    return table


def start_game(tx: Transaction, setup: Setup) -> Table:
    players = [(tidy_name(name) or name_for("", address), address) for name, address in setup.players]
    _check(tx, setup, players)
    try:
        table = new_table(tx, setup.name, players[0][1], setup.rules, setup.period, setup.seed)
    except Refusal as refusal:
        raise HostError(explain(NotAllowed("", refusal.reason, refusal.detail), tx.composer.templates)) from None
    game = table.game
    game.pace, game.bots, game.grace_seconds = setup.pace, setup.bots, int(setup.grace.total_seconds())
    game.bot_level, game.hints = setup.bot_level, setup.hints
    for name, address in players:
        give_seat(tx, table, address, name)
    finish(tx, begin(tx, table))
    return table


def command(tx: Transaction, name: str, request: Request) -> Table:
    """Any of the organiser's commands."""
    table = find_game(tx, name)
    try:
        changes = run_commands(Caller(tx, "", tx.now, table.game.id), [Said("", request)])
    except Refused as refused:
        raise HostError(explain(refused.problems[0], tx.composer.templates)) from None
    table.game.touched_at = tx.now
    finish(tx, [Changed(table.game.id), *changes])
    return table


def _check(tx: Transaction, setup: Setup, players: Sequence[tuple[str, str]]) -> None:
    if not GAME_NAME.fullmatch(setup.name):
        raise HostError(f"a game's name is one word of up to 32 letters, digits, - and _, not {setup.name!r}")
    if not players or not MIN_PLAYERS <= len(players) + setup.bots <= MAX_PLAYERS:
        raise HostError(f"a game has {MIN_PLAYERS} to {MAX_PLAYERS} players, each given with --player or --bots")
    for at, (name, address) in enumerate(players):
        person = tx.known(address)
        if not is_usable(name):
            raise HostError(f"a player's name has at most {LONGEST_NAME} characters and no @, unlike {name!r}")
        if tx.policy.is_ours(address):
            raise HostError(f"{address} is the server's own address, so it cannot play")
        if person and person.stopped:
            raise HostError(f"{address} has asked for no more mail")
        for other_name, other_address in players[:at]:
            if address == other_address or name_key(name) == name_key(other_name):
                shared = "address" if address == other_address else "name"
                raise HostError(f"two players have the same {shared}: {name} <{address}>")
