"""A whole game through the real server on loopback, with scripted players or with you."""

from datetime import timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from pbem.config import Config, Listen
from pbem.demo.archive import write_archive
from pbem.demo.players import Postbox
from pbem.demo.playing import ask_for_rematch, play_scripted, play_typed
from pbem.engine.record import replay
from pbem.referee.admin.hosting import Setup, find_game, start_game
from pbem.reports.figures import standings
from pbem.server import Server

_NAMES = ("Ann", "Bob", "Chloé", "Dev", "Emi", "Femi", "Gus", "Hana", "Ivo", "Jo", "Kai", "Lena")
_GAME = "demo"


def run_demo(players: int, out: Path, language: str, *, take_a_seat: bool) -> None:
    (out / "mails").mkdir(parents=True, exist_ok=True)
    names = ["Guest"] if take_a_seat else list(_NAMES[:players])
    people = [(name, f"player{seat + 1}@example.org") for seat, name in enumerate(names)]
    pace = "together" if len(people) > 5 else "turn"
    with (
        TemporaryDirectory() as data,
        Server(Config(data_dir=Path(data), language=language, listen=Listen(port=0))) as server,
    ):
        with server.referee.transaction() as tx:
            start_game(tx, Setup(_GAME, people, tx.policy.rules, timedelta(days=2), pace, bots=players - len(people)))
        server.start()
        postbox = Postbox(server, {address: name for name, address in people})
        if take_a_seat:
            play_typed(postbox)
        else:
            print(f"{', '.join(names)} play by mail, through a server on 127.0.0.1:{server.port}.")
            play_scripted(postbox, Random(), language)
        with server.referee.transaction() as tx:
            game = replay(find_game(tx, _GAME).record)
        board = game.states[-1].board
        if board.phase == "over":
            print("\nThe ranking")
            for each in standings(board):
                print(f"{each.rank:>3}. {game.record.players[each.seat]:<8} ${each.cash:,}")
        if not take_a_seat:
            ask_for_rematch(postbox)
    write_archive(out, postbox.history, names, game, language)
    print(f"\nAll {len(postbox.history)} mails are in {out / 'index.html'}")
