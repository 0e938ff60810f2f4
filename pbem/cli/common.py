"""What the commands share: options, the way errors are shown, and the way into the database."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pbem.errors import HostError

if TYPE_CHECKING:
    from pbem.config import Config
    from pbem.referee.transaction import Transaction
    from pbem.store.database import Database

ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="The config file. Default: config.toml, if there is one."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def group(description: str) -> typer.Typer:
    return typer.Typer(
        help=description,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )


def one_line(error: Exception) -> str | None:
    """What to tell the host, or None for a fault of ours, which deserves its traceback."""
    from sqlalchemy.exc import DBAPIError

    from pbem.store.database import cause

    if isinstance(error, HostError):
        return " ".join(str(error).split())
    if isinstance(error, DBAPIError):
        return f"cannot use the database: {cause(error)}"
    if isinstance(error, OSError):
        return f"{error.filename}: {cause(error).lower()}" if error.filename else cause(error)
    return None


def load_config(path: Path | None) -> "Config":
    from pbem import config

    return config.load_config(path)


@contextmanager
def open_transaction(config: Path | None, *, create: bool = False) -> Iterator["Transaction"]:
    from pbem.config import DEFAULT_FILE
    from pbem.server import open_referee

    settings = load_config(config)
    if not create:
        require(settings.database)
    is_new_server = config is None and not DEFAULT_FILE.exists() and not settings.database.exists()
    referee = open_referee(settings)
    if is_new_server:
        print(
            "There is no config.toml and no data here, so this made a new, separate server in "
            f"{settings.data.resolve()}, which sends no real mail. For a server that you already have, "
            "run this in its folder or give --config."
        )
    with closing(referee.database), referee.transaction() as tx:
        yield tx


def open_database(path: Path) -> "closing[Database]":
    from pbem.store.database import Database

    return closing(Database(require(path)))


def require(database: Path) -> Path:
    from pbem.store.database import daily_backups

    if not database.exists():
        if backups := daily_backups(database):
            raise HostError(f"the database {database} is missing; run `pbem restore {backups[-1]}`")
        raise HostError(f"there is no database at {database} yet, and so no game; is --config right?")
    return database


def duration(text: str, option: str) -> timedelta:
    from pbem.reading.language.times import parse_duration

    parsed = parse_duration(text)
    if parsed is None:
        raise HostError(f"{option}: {text!r} is not a duration of up to 60 days, such as 30s, 90m, 48h or 2d")
    return parsed


def address(text: str) -> str:
    from pbem.reading.message.addresses import clean_address

    cleaned = clean_address(text)
    if cleaned is None:
        raise HostError(f"{text!r} is not a mail address")
    return cleaned


def check_language(language: str) -> None:
    from pbem.reading.language.vocabulary import LANGUAGES

    if language not in LANGUAGES:
        raise HostError(f"--language: must be one of {', '.join(LANGUAGES)}")


def when(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC" if moment else "-"


def print_json(data: object) -> None:
    print(json.dumps(data, default=datetime.isoformat))


def print_table(head: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for title in head:
        table.add_column(title, overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console = Console()
    (console if console.is_terminal else Console(width=400)).print(table)
