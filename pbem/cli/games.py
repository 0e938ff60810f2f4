"""`pbem game …` and `pbem player …`"""

from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from pbem.cli import common
from pbem.cli.common import ConfigOption, JsonOption, load_config, open_transaction
from pbem.errors import HostError

app = common.group("Start games, look at them, and step in.")
player_app = common.group("Look after people's data.")

Level = Literal["easy", "tuned", "hard"]
Name = Annotated[str, typer.Argument(help="The game's name.")]


@app.command()
def new(
    name: Name,
    player: Annotated[
        list[str] | None, typer.Option(metavar='"Ann <ann@example.org>"', help="Once for each. The first organises.")
    ] = None,
    pace: Literal["turn", "together"] = "turn",
    deadline: Annotated[str | None, typer.Option(help="Time for each decision: 30s, 90m, 48h, 2d.")] = None,
    rules: Annotated[Path | None, typer.Option(metavar="FILE", help="House rules.")] = None,
    seed: Annotated[str | None, typer.Option(metavar="HEX", help="64 hex digits. The players are told.")] = None,
    bots: Annotated[int, typer.Option(min=0, help="Further seats, played by bots.")] = 0,
    grace: Annotated[str | None, typer.Option(help="One extension for each player's first missed deadline.")] = None,
    config: ConfigOption = None,
    bot_level: Annotated[Level, typer.Option("--bot-level", "--level", help="How well the bots play.")] = "tuned",
    hints: Annotated[bool, typer.Option(help="Whether the buttons are sound turns, or plain examples.")] = True,
) -> None:
    """Start a game at once, also while the server runs."""
    from pbem.engine.chance import parse_seed
    from pbem.files import load_rules
    from pbem.referee.admin.hosting import Setup, start_game

    try:
        chosen_seed = None if seed is None else parse_seed(seed.strip())
    except ValueError as error:
        raise HostError(f"--{error}") from None
    players = [_player(each) for each in player or []]
    period = None if deadline is None else common.duration(deadline, "--deadline")
    extension = timedelta() if grace is None else common.duration(grace, "--grace")
    own_rules = load_rules(rules) if rules else None
    with open_transaction(config, create=True) as tx:
        terms = own_rules or tx.policy.rules, period or tx.policy.deadline, pace
        table = start_game(tx, Setup(name, players, *terms, chosen_seed, bots, extension, bot_level, hints))
    print(f"Started {name} for {', '.join(each.name for each in table.players)}. `pbem serve` sends their mail.")


def _player(text: str) -> tuple[str, str]:
    name, _, address = text.strip().rpartition("<")
    return name.strip().strip('"'), common.address(address.removesuffix(">"))


@app.command("list")
def list_games(as_json: JsonOption = False, config: ConfigOption = None) -> None:
    """List all games."""
    from sqlmodel import col, select

    from pbem.server import open_referee
    from pbem.store.tables import Game

    settings = load_config(config)
    games: list[dict[str, Any]] = []
    if settings.database.exists():
        with open_referee(settings).reading() as tx:
            for game_id in tx.session.exec(select(Game.id).order_by(col(Game.id))).all():
                table = tx.table(game_id)
                game, awaited = table.game, [each.name for each in table.awaited()]
                about = {"name": game.name, "status": game.status, "step": table.step, "players": len(table.players)}
                games.append(about | {"deadline": game.deadline_at, "awaiting": awaited})
                tx.tables.clear()
    else:
        typer.echo(f"There is no database at {settings.database}. `pbem status` says more.", err=True)
    if as_json:
        common.print_json(games)
    else:
        rows = [
            [*list(each.values())[:4], common.when(each["deadline"]), ", ".join(each["awaiting"])] for each in games
        ]
        common.print_table(["Game", "Status", "Step", "Players", "Deadline", "Awaiting"], rows)


@app.command()
def show(name: Name, as_json: JsonOption = False, config: ConfigOption = None) -> None:
    """Show a game's public state."""
    from pbem.referee.admin.hosting import find_game

    with open_transaction(config) as tx:
        table = find_game(tx, name)
    game, players, board = table.game, table.players, table.board if table.has_begun else None
    awaiting = sorted(player.seat or 0 for player in table.awaited())
    if as_json:
        about = game.model_dump(include={"name", "status", "pace"}) | {"deadline": game.deadline_at}
        about |= {"players": [player.name for player in players], "winners": board.winners if board else []}
        common.print_json({"step": table.step, "awaiting": awaiting, **(board.as_json() if board else {}), **about})
        return
    print(f"{game.name}: {game.status}, step {table.step}, pace {game.pace}, deadline {common.when(game.deadline_at)}")
    rows = []
    for seat, player in enumerate(players):
        cash = [board.cash[seat], *(owned[seat] for owned in board.shares.values())] if board else []
        is_awaited = "yes" if seat in awaiting else ""
        rows.append([seat, player.name, player.address or "-", player.control, is_awaited, *cash])
    figures = ["Cash", *(f"{company} (${pays})" for company, pays in board.dividends.items())] if board else []
    common.print_table(["Seat", "Name", "Address", "Played by", "Awaited", *figures], rows)


@app.command()
def export(name: Name, config: ConfigOption = None) -> None:
    """Print a finished game's record."""
    from pbem.referee.admin.hosting import find_game

    with open_transaction(config) as tx:
        table = find_game(tx, name)
    if table.step != "over" or not table.has_begun:
        raise HostError(f"{name} is not finished, and its record would give away the seed and the sealed bids")
    common.print_json(table.record.as_json())


def _command(config: Path | None, name: str, verb: str, *args: str) -> None:
    from pbem.reading.commands import Request
    from pbem.referee.admin.hosting import command

    with open_transaction(config) as tx:
        game = command(tx, name, Request(verb, args)).game
    print(f"Done. {game.name} is {game.status}; its deadline: {common.when(game.deadline_at)}")


@app.command()
def start(name: Name, config: ConfigOption = None) -> None:
    """Begin a game that is gathering players."""
    _command(config, name, "START")


@app.command()
def invite(name: Name, addresses: list[str], config: ConfigOption = None) -> None:
    """Invite more people to a game that is gathering players."""
    _command(config, name, "INVITE", *dict.fromkeys(map(common.address, addresses)))


@app.command()
def pause(name: Name, config: ConfigOption = None) -> None:
    """Hold a game's clock."""
    _command(config, name, "PAUSE")


@app.command()
def resume(name: Name, config: ConfigOption = None) -> None:
    """Let a paused game go on."""
    _command(config, name, "RESUME")


@app.command()
def extend(name: Name, duration: str, config: ConfigOption = None) -> None:
    """Move the present deadline later, such as by 24h."""
    common.duration(duration, "DURATION")
    _command(config, name, "EXTEND", duration)


@app.command()
def replace(name: Name, player: str, address: str, config: ConfigOption = None) -> None:
    """Hand a player's seat to another address, which is asked to reply YES."""
    _command(config, name, "REPLACE", player, _player(address)[1])
    print("The new player is asked by mail, and has the seat once they reply YES.")


@app.command()
def abandon(name: Name, config: ConfigOption = None) -> None:
    """Call a game off for good."""
    _command(config, name, "ABANDON")


@player_app.command()
def forget(address: str, config: ConfigOption = None) -> None:
    """Erase a person's address, settings and mail, also from the daily backups. Bots take their seats."""
    from pbem.referee.admin import forgetting
    from pbem.store.backups import own_copies
    from pbem.store.database import StoreError
    from pbem.store.upkeep import erase_maildir, flush_journal

    address, settings = common.address(address), load_config(config)
    with open_transaction(config) as tx:
        was_stored = forgetting.forget(tx, address)
    flush_journal(settings.database)
    erase_maildir(settings.data / "maildir", address)
    unchanged = []
    for backup in own_copies(settings.database):
        try:
            was_stored |= forgetting.forget_in_backup(backup, address, like=tx)
        except StoreError as error:
            unchanged.append(f"{backup} ({error})")
    if unchanged:
        raise HostError(f"{address} is erased from all but these files; delete them: {', '.join(unchanged)}")
    if not was_stored:
        raise HostError(f"nothing is stored about {address}")
    print(f"Forgot {address}. Their mail in your own mailbox, and in backups that you made, is yours to delete.")
