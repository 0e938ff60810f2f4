"""The real server, database and Maildir, turned by hand, with a clock that the test moves."""

import shutil
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import select

from pbem.config import Config
from pbem.demo.players import take_new
from pbem.engine.checking import checked
from pbem.engine.rules import DEFAULT_RULES
from pbem.referee.admin.hosting import Setup, find_game, start_game
from pbem.server import Server
from pbem.store.tables import Incoming
from tests.support.mails import SERVER, Sent, compose
from tests.support.quick import new_database

SEED = bytes(range(32))
NOON = datetime(2026, 3, 3, 12, tzinfo=UTC)


class Clock:
    def __init__(self, time=NOON):
        self.time = time

    def __call__(self):
        return self.time


class Player:
    def __init__(self, world, name, address=None, zone="UTC"):
        self.world, self.name, self.zone = world, name, ZoneInfo(zone)
        self.address = address or f"{name.lower()}@example.com"

    @property
    def mails(self):
        return [mail for mail in self.world.sent if mail.to == self.address]

    @property
    def last(self):
        return self.mails[-1]

    def draft(self, text, to=None, **options):
        date = options.pop("date", self.world.clock().astimezone(self.zone))
        name = self.name.replace("\n", " ")
        return compose(f'"{name}" <{self.address}>', text, date, to, **options)

    def writes(self, text, to=None, **options):
        """Returns the mails that follow, to anyone."""
        return self.world.deliver(self.draft(text, to, **options))

    def replies(self, text, to=None, **options):
        """Returns the mail that this player gets back, if any."""
        answers = [mail for mail in self.writes(text, to or self.last, **options) if mail.to == self.address]
        return answers[-1] if answers else None


class World:
    def __init__(self, folder, start=NOON, **config):
        self.clock, self.sent = Clock(start), []
        self.config = checked(Config, {"address": SERVER, "data_dir": str(folder)} | config)
        if not self.config.data.exists():
            self.config.data.mkdir(mode=0o700, parents=True)
            self.config.database.touch(0o600)
            self.config.database.write_bytes(new_database())
        self.server = Server(self.config, self.clock).__enter__()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.server.__exit__()

    @contextmanager
    def relay_down(self):
        """A file in the Maildir's place keeps all mail in the outbox."""
        maildir = self.config.data / "maildir"
        shutil.rmtree(maildir, ignore_errors=True)
        maildir.touch()
        yield
        maildir.unlink()
        self.clock.time += timedelta(seconds=10)

    def player(self, *args, **options):
        return Player(self, *args, **options)

    def start(self, names="Ann Bob", game="friday", rules=DEFAULT_RULES, hours=48, seed=SEED, **options):
        players = [self.player(name) for name in names.split()] if isinstance(names, str) else names
        with self.server.referee.transaction() as tx:
            seats = [(player.name, player.address) for player in players]
            start_game(tx, Setup(game, seats, rules, timedelta(hours=hours), seed=seed, **options))
        self.run()
        return players

    def store(self, raw, **columns):
        with self.server.database.transaction() as session:
            session.add(Incoming(**{"arrived_at": self.clock(), "raw": raw} | columns))

    def deliver(self, raw, **columns):
        self.store(raw, **columns)
        return self.run()

    def run(self, faults_allowed=False):
        self.server.referee.run_upkeep()
        self.server.work(self.clock())
        self.server.referee.pass_on_alerts()
        self.server.sender.send_due()
        for row in self.rows(Incoming, Incoming.state == "failed"):
            assert faults_allowed, row.traceback
        new = [Sent(raw) for raw in take_new(self.config.data / "maildir")]
        self.sent += new
        return new

    def wait(self, **length):
        """Let time pass, with each timer ringing at its own moment."""
        until, before = self.clock() + timedelta(**length), len(self.sent)
        while (timer := self.server.referee.waiting()[1]) and timer <= until:
            self.clock.time = max(timer, self.clock())
            self.run()
            assert self.server.referee.waiting()[1] != timer, "a timer rang and stayed"
        self.clock.time = until
        return self.sent[before:]

    def miss_deadline(self, game="friday"):
        return self.wait(seconds=(self.table(game).game.deadline_at - self.clock()).total_seconds())

    def table(self, game="friday"):
        with self.server.referee.reading() as tx:
            return find_game(tx, game)

    def rows(self, table, *conditions):
        with self.server.database.reading() as session:
            return session.exec(select(table).where(*conditions)).all()

    def standing(self, game="friday"):
        """All that a mail could change."""
        table = self.table(game)
        seats = [(each.name, each.address, each.bid, each.market, each.control) for each in table.members]
        return table.game.status, table.game.steps, table.game.turns, seats

    def orders_of(self, player, game="friday"):
        member = self.table(game).member(player.address)
        return member.bid, member.market

    def awaited(self, players, game="friday"):
        addresses = [member.address for member in self.table(game).awaited()]
        return [player for player in players if player.address in addresses]

    def play(self, players, until="over", game="friday"):
        """Everyone answers with the first example of their latest mail."""
        while self.table(game).step != until:
            player = self.awaited(players, game)[0]
            latest = [mail for mail in player.mails if mail.game == game][-1]
            answer = player.replies(latest.examples[0], latest)
            assert answer.kind != "error", answer
