"""`pbem mail …`"""

import re
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pbem.cli import common
from pbem.cli.common import ConfigOption, JsonOption, load_config
from pbem.clock import system_time
from pbem.errors import HostError

if TYPE_CHECKING:
    from sqlmodel import Session

    from pbem.store.tables import Incoming, Outgoing

app = common.group("See what became of a mail, and try it again.")

Id = Annotated[str, typer.Argument(metavar="ID", help="As in `pbem mail list`: 12 came in, out-12 went out.")]


@app.command("list")
def list_mail(
    address: Annotated[str | None, typer.Option(help="Only mail from or to this address.")] = None,
    game: Annotated[str | None, typer.Option(help="Only mail of this game.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many, in each direction.")] = 50,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """List the latest mail in and out, with what became of each."""
    from sqlalchemy import func
    from sqlalchemy.orm import defer
    from sqlmodel import col, select

    from pbem.store.tables import Game, Incoming, Outgoing

    mails = []
    with common.open_database(load_config(config).database) as database, database.reading() as session:
        name_out = select(Game.name).where(Game.id == Outgoing.game_id).scalar_subquery()
        tables: list[Any] = [(Incoming, Incoming.sender, Incoming.game), (Outgoing, Outgoing.recipient, name_out)]
        for table, party, name in tables:
            query = select(table).options(defer(table.raw)).order_by(col(table.id).desc()).limit(limit)
            query = query.where(party == address.strip().lower()) if address else query
            query = query.where(func.lower(name) == func.lower(game)) if game else query
            mails += [_about(session, row) for row in reversed(session.exec(query).all())]
    mails.sort(key=lambda mail: mail["time"])
    if as_json:
        common.print_json(mails)
    else:
        rows = [(mail | {"time": common.when(mail["time"])}).values() for mail in mails]
        common.print_table(["Id", "Time", "Address", "Game", "State", "Detail"], [list(row) for row in rows])


@app.command()
def show(
    mail_id: Id,
    raw: Annotated[bool, typer.Option("--raw", help="Print the mail, with its token and sealed orders.")] = False,
    config: ConfigOption = None,
    fault: Annotated[bool, typer.Option("--fault", help="Print a fault's own words, which may quote orders.")] = False,
) -> None:
    """Show what became of one mail and how it was read, without its orders."""
    from pbem.cli.explaining import explain, without_words
    from pbem.reading.message import headers, mime
    from pbem.store.tables import Incoming

    def say(key: str, value: object) -> None:
        print(f"{key}:", "".join(filter(str.isprintable, str(value))), flush=True)

    settings = load_config(config)
    with common.open_database(settings.database) as database, database.reading() as session:
        row = _find(session, mail_id)
        if raw:
            sys.stdout.buffer.write(_bytes_of(row))
            return
        for key, value in _about(session, row).items():
            say(key, common.when(value) if key == "time" else value)
        if row.raw is None:
            say("subject", "(the mail itself is not kept)")
        elif isinstance(row, Incoming):
            policy = settings.policy()
            try:
                for key, value in explain(session, row, policy):
                    say(key, value)
            except Exception as error:  # it may have been set aside for this very fault
                say("read as", f"nothing, as reading it fails ({type(error).__name__})")
        else:
            say("subject", headers.text(mime.parse_head(row.raw), "Subject"))
    if isinstance(row, Incoming) and row.traceback:
        print(row.traceback if fault else without_words(row.traceback), end="")


@app.command()
def retry(mail_id: Id, config: ConfigOption = None) -> None:
    """Handle again a mail that was set aside, or send one again."""
    from pbem.delivery import unfetched
    from pbem.store.tables import Incoming

    with common.open_database(load_config(config).database) as database, database.transaction() as session:
        row = _find(session, mail_id)
        if isinstance(row, Incoming) and row.folder:
            row.state, row.attempts, row.failing_since = unfetched.STATE, 0, None
            print(f"Mail {mail_id} will be asked for again when the mailbox is next read.")
            return
        _bytes_of(row)
        if isinstance(row, Incoming) and row.state != "done":
            row.state, row.outcome, row.traceback, row.attempts = "new", "", None, 0
        elif isinstance(row, Incoming):
            raise HostError(f"mail {mail_id} was handled ({row.outcome}); to send a mail again, write out-{row.id}")
        elif row.state == "dropped":
            raise HostError(f"{row.recipient} has asked for no more mail, or no longer has that seat")
        else:
            row.state, row.attempts, row.bounces, row.deferred_since, row.refusal = "queued", 0, 0, None, None
            row.next_try_at = row.tried_at = system_time()
            row.news_from = None
    print(f"Mail {mail_id} is in the queue again.")


@app.command()
def dismiss(mail_id: Id, config: ConfigOption = None) -> None:
    """Give up a mail that was set aside, or one that waits to be sent."""
    from pbem.store.tables import Incoming

    with common.open_database(load_config(config).database) as database, database.transaction() as session:
        row = _find(session, mail_id)
        if row.state in ("done", "sent", "dropped") or (row.state == "failed" and not isinstance(row, Incoming)):
            raise HostError(f"mail {mail_id} is not waiting for anything")
        if isinstance(row, Incoming):
            row.state, row.folder, row.outcome = "done", None, "dismissed by the host"
        else:
            row.state, row.done_at, row.error, row.refusal = "failed", system_time(), "dismissed by the host", None
    print(f"Mail {mail_id} is given up, and no deadline waits for it.")


def _find(session: "Session", mail_id: str) -> "Incoming | Outgoing":
    from pbem.store.tables import Incoming, Outgoing

    found = re.fullmatch(r"(in|out)?[-# ]*([0-9]{1,15})", mail_id.strip().lower())
    row = found and (
        session.get(Outgoing, int(found[2])) if found[1] == "out" else session.get(Incoming, int(found[2]))
    )
    if not row:
        raise HostError(f"there is no mail {mail_id}; `pbem mail list` shows the ids")
    return row


def _bytes_of(row: "Incoming | Outgoing") -> bytes:
    if row.raw is None:
        raise HostError("that mail is no longer kept")
    return row.raw


def _about(session: "Session", row: "Incoming | Outgoing") -> dict[str, Any]:
    from pbem.store.tables import Game, Incoming

    if isinstance(row, Incoming):
        values = str(row.id), row.arrived_at, row.sender or "-", row.game or "-", row.state, row.outcome
    else:
        detail = f"{row.kind}: {row.error}" if row.error and row.state != "sent" else row.kind
        game = session.get_one(Game, row.game_id).name if row.game_id else "-"
        values = f"out-{row.id}", row.created_at, row.recipient, game, row.state, detail
    return dict(zip(("id", "time", "address", "game", "state", "detail"), values, strict=True))
