"""`pbem replay`, `review`, `verify` and `simulate`: commands that need only the engine."""

from pathlib import Path
from typing import Annotated

import typer

from pbem.cli import common
from pbem.cli.common import ConfigOption, JsonOption
from pbem.errors import HostError

LanguageOption = Annotated[str, typer.Option(help="en or fr.")]


def replay(
    record: Path,
    as_json: JsonOption = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the game as one page to share.")] = None,
    language: LanguageOption = "en",
    config: ConfigOption = None,
) -> None:
    """Replay a record, year by year."""
    from pbem.engine import record as records
    from pbem.files import load_record

    game = records.replay(load_record(record))
    if as_json:
        common.print_json(game.as_json())
    if html or not as_json:
        from pbem.reports.pages import whole_game
        from pbem.review import Review

        common.check_language(language)
        if html and html.exists() and html.samefile(record):
            raise HostError("--html: that is the record itself")
        if html:
            html.write_text(whole_game(game, record.stem, "html", language, Review(game).finish()), encoding="utf-8")
        else:
            print(whole_game(game, record.stem, "text", language).rstrip())


def review(
    record: Path, as_json: JsonOption = False, language: LanguageOption = "en", config: ConfigOption = None
) -> None:
    """Tell where each player's money came from, and which decisions cost them most."""
    from pbem.engine import record as records
    from pbem.files import load_record
    from pbem.review import Review

    found = Review(records.replay(load_record(record)))
    if as_json:
        common.print_json(found.finish().as_json())
    else:
        from pbem.reports.pages import review_text

        common.check_language(language)
        print(review_text(found.finish(), language).rstrip())


def verify(
    record: Path,
    commitment: Annotated[str, typer.Option(metavar="HEX", help="The SHA-256 from the game's first mail.")],
    config: ConfigOption = None,
) -> None:
    """Check a record's seed against the first mail, and its result against a replay."""
    from pbem.engine import chance
    from pbem.engine import record as records
    from pbem.files import load_record
    from pbem.reports.plaintext import printable

    loaded, commitment = load_record(record), "".join(commitment.split()).lower()
    if len(commitment) != 64:
        raise HostError(f"--commitment: it has 64 hex digits, not {len(commitment)}; copy it again")
    if chance.commitment(loaded.seed) != commitment:
        raise HostError("the record's seed does not match that commitment, so it is not the seed of the first mail")
    board = records.replay(loaded).states[-1].board
    if board.phase != "over":
        raise HostError(f"the seed matches, but the record stops before step {board.step}")
    if loaded.result is not None and loaded.result != records.result_of(board):
        raise HostError(f"the seed matches, but not the record's result: a replay gives {records.result_of(board)}")
    print("The seed matches the commitment.", end=" ")
    print("A replay gives the record's result:" if loaded.result else "Compare this replay with the last mail:")
    ranked = sorted(board.seats, key=lambda seat: -board.cash[seat])
    rows = [[printable(loaded.players[seat]), f"${board.cash[seat]:,}"] for seat in ranked]
    common.print_table(["Player", "Cash"], rows)


def simulate(
    bots: Annotated[
        str, typer.Option(help="One for each seat, from easy, tuned, hard, button, greedy and random.")
    ] = "tuned,greedy,greedy,greedy,greedy",
    games: Annotated[int, typer.Option(min=1)] = 200,
    rules: Annotated[Path | None, typer.Option(metavar="FILE", help="House rules.")] = None,
    seed: Annotated[str, typer.Option(help="Any text. The same one gives the same games.")] = "pbem",
    as_json: JsonOption = False,
    config: ConfigOption = None,
    together: Annotated[bool, typer.Option("--together", help="All decide before any order runs.")] = False,
) -> None:
    """Let bots play a tournament, with the seats rotated."""
    from rich.console import Console
    from rich.progress import track

    from pbem.bots import BOTS
    from pbem.bots.tournament import tournament
    from pbem.engine.rules import DEFAULT_RULES, MAX_PLAYERS, MIN_PLAYERS
    from pbem.files import load_rules

    names = bots.lower().replace(",", " ").split()
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS or not set(names) <= set(BOTS):
        raise HostError(f"--bots: give {MIN_PLAYERS} to {MAX_PLAYERS} of {', '.join(BOTS)}, with commas between")
    entrants = [BOTS[name] for name in names]
    played = tournament(load_rules(rules) if rules else DEFAULT_RULES, entrants, games, seed, together)
    console = Console(stderr=True)
    results = list(track(played, "Playing", games, console=console, transient=True, disable=not console.is_terminal))
    scores = [
        (name, sum(each.wins[at] for each in results) / games, sum(each.cash[at] for each in results) / games)
        for at, name in enumerate(names)
    ]
    if as_json:
        common.print_json([dict(zip(("bot", "wins", "mean_cash"), score, strict=True)) for score in scores])
    else:
        rows = [[name, f"{wins:.1%}", f"${cash:,.0f}"] for name, wins, cash in scores]
        common.print_table(["Bot", "Wins", "Mean cash"], rows)
