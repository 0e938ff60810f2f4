"""`pbem demo`, `serve`, `status`, `backup` and `restore`."""

import logging
import signal
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli import common
from pbem.cli.common import ConfigOption, JsonOption, load_config
from pbem.clock import system_time


def demo(
    players: Annotated[int, typer.Option(min=2, max=12)] = 4,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the mails are left.")] = Path("pbem-demo"),
    play: Annotated[bool, typer.Option("--play", help="Take a seat yourself, against bots.")] = False,
    language: Annotated[str, typer.Option(help="en or fr.")] = "en",
    config: ConfigOption = None,
) -> None:
    """Play a whole game through the real server."""
    from pbem.demo import run_demo

    common.check_language(language)
    run_demo(players, out, language, take_a_seat=play)


def serve(
    once: Annotated[bool, typer.Option("--once", help="Do what is due and exit, for cron.")] = False,
    config: ConfigOption = None,
) -> None:
    """Run the server until it is stopped."""
    from pbem.server import Server, collect_garbage_seldom

    settings = load_config(config)
    server = Server(settings)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: server.stopping.set())
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S", level=logging.CRITICAL)
    log = logging.getLogger("pbem")
    with server:
        if once:
            log.setLevel(logging.INFO)
            server.once()
            return
        server.start(lambda: log.setLevel(logging.INFO))  # before that, a fault gets its one line and no more
        ways_in = [f"SMTP on {settings.listener.host}:{server.port}"] if settings.listener else []
        ways_in += [f"IMAP at {settings.imap.host}"] if settings.imap else []
        way_out = settings.smtp.host if settings.smtp else f"the Maildir {settings.data / 'maildir'}"
        log.info("serving %s: in by %s, out through %s", settings.address, " and ".join(ways_in), way_out)
        collect_garbage_seldom()
        server.stopping.wait()
    log.info("stopped")


def status(as_json: JsonOption = False, config: ConfigOption = None) -> None:
    """Show how the server is doing. Exits with 1 if it is unhealthy."""
    from pbem.store.health import health
    from pbem.store.locks import is_served

    settings = load_config(config)
    with common.open_database(settings.database) as database, database.reading() as session:
        found = health(session, system_time(), running=is_served(settings.data), polls=settings.imap is not None)
    if as_json:
        common.print_json(asdict(found) | {"healthy": not found.problems})
    else:
        state = "running" if found.running else "not running"
        print(f"server:     {state}, last at work {common.when(found.last_run)}")
        print(f"last poll:  {common.when(found.last_poll)}")
        print(f"inbox:      {found.inbox} waiting, {found.set_aside} set aside")
        print(f"outbox:     {found.outbox} waiting, {found.undeliverable} undeliverable")
        print(f"games:      {found.games} running, next deadline {common.when(found.next_deadline)}")
        for line in [*(f"alert:      {a}" for a in found.alerts), *(f"UNHEALTHY:  {p}" for p in found.problems)]:
            print(line)
    raise typer.Exit(1 if found.problems else 0)


def backup(
    file: Annotated[Path | None, typer.Argument(help="Default: a dated name.")] = None, config: ConfigOption = None
) -> None:
    """Copy the database to one file and check the copy, also while the server runs."""
    from pbem.store.backups import back_up

    name = f"pbem-{system_time():%Y%m%d-%H%M%S}.sqlite"
    target = Path(name) if file is None else file / name if file.is_dir() else file
    back_up(common.require(load_config(config).database), target)
    print(f"Wrote {target}. It holds tokens and sealed bids, so keep it to yourself.")


def restore(file: Path, config: ConfigOption = None) -> None:
    """Put a backup in the place of the database. Stop the server first."""
    from pbem.store import backups

    kept = backups.restore(file, load_config(config).database, system_time())
    print(f"Restored {file}." + (f" The database that was there is now {kept}." if kept else ""))
    print("`pbem game list` shows its games. When the server next runs, it first repeats each STOP, each seat or")
    print("address that was given up, and each `pbem player forget`. Then it tells the players how far they went back.")
