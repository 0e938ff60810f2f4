"""The command line. Its modules import the rest of pbem inside each command, so that `--help` is quick."""

import io
import sys
from collections.abc import Callable
from importlib import metadata
from typing import Annotated

import typer

from pbem.cli import games, mail, read, records, running, setup
from pbem.cli.common import group, one_line

app = group("Dividends, the stock-market board game, played by email.")
_COMMANDS: list[Callable[..., None]] = [running.demo, setup.init, setup.login, setup.doctor, running.serve]
_COMMANDS += [running.status, running.backup, running.restore, records.replay, records.review]
_COMMANDS += [records.verify, records.simulate]
for command in (*_COMMANDS, read.read):
    app.command()(command)
app.add_typer(games.app, name="game")
app.add_typer(mail.app, name="mail")
app.add_typer(games.player_app, name="player")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"pbem {metadata.version('pbem')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="pbem")
    except Exception as error:
        if (line := one_line(error)) is None:
            raise
        sys.exit(f"pbem: {line}")
