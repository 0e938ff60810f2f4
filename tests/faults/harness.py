"""Plays whole games against a real server process while things go wrong, and compares them with a calm run."""

import json
import smtplib
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from random import Random

from tests.faults.faults import FAULTS, NEED_A_MAILBOX
from tests.faults.players import Players
from tests.faults.proxy import Proxy
from tests.faults.rigged import set_clock
from tests.faults.script import DEADLINE, NAMES, Script, is_prompt, outcome
from tests.support.mails import SERVER
from tests.support.processes import Host
from tests.support.servers import Dovecot, SmtpRelay, eventually, free_port


class Round:
    """`way_in` is "imap" or "listen", and `module` runs as the server.

    Each of `faults` strikes once, in random order, and then kills may go on until the games end.
    """

    def __init__(
        self, seed, way_in, years=5, module="tests.faults.rigged", faults=tuple(FAULTS), kills_to_the_end=True
    ):
        self.chance, self.post_chance = Random(f"faults {seed}"), Random(f"post {seed}")
        self.script, self.way_in, self.module = Script(self.chance, years), way_in, module
        self.plan = [name for name in faults if way_in == "imap" or name not in NEED_A_MAILBOX]
        self.chance.shuffle(self.plan)
        self.plan += ["kill -9"] * (100 if kills_to_the_end else 0)
        self.injected = Counter()

    def play(self):
        """Returns what went wrong or differs from the calm run: nothing, if all is well."""
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            expected = self.script.calm_run(folder / "calm")
            self._set_up(stack, folder)
            try:
                self._inject_faults()
                assert not self.players.failure
                eventually(self._is_settled)
            except AssertionError as error:
                return [self.players.failure or f"{error}, at {self.striking}"]
            return self._differences(expected, outcome(self.relay.received))

    def serve(self):
        self.host.serve(self.module)

    def is_over(self):
        return self.players.ended.is_set()

    def await_progress(self, or_else):
        """Until the games have asked for two more orders."""

        def prompts():
            return len({mail.token for mail in self.relay.received if is_prompt(mail)})

        enough, until = prompts() + 2, time.monotonic() + 45
        while prompts() < enough and not self.is_over():
            assert time.monotonic() < until, or_else
            time.sleep(0.05)

    def tries_to_deliver(self, raw):
        try:
            if self.way_in == "imap":
                self.dovecot.deliver(raw)
            else:
                with smtplib.SMTP("127.0.0.1", self.port, "example.com", timeout=10) as smtp:
                    smtp.sendmail("player@example.com", [SERVER], raw)
        except OSError:
            return False
        return True

    def _differences(self, expected, found):
        """After a restore, steps are reported again and talk may be lost, but the games must end the same."""
        if self.players.after_restore:
            expected, found = (Counter({fact for fact in each if fact[1] == "record"}) for each in (expected, found))
        facts = {*expected, *found}
        return [f"{fact}: {found[fact]} times, not {expected[fact]}" for fact in facts if found[fact] != expected[fact]]

    def _is_settled(self):
        """The host deals with what the bad mails left. Then the server must be healthy, with nobody given up."""
        status = json.loads(self.host.run("status", "--json").stdout)
        assert not status["undeliverable"], "a mail was given up"
        if status["healthy"]:
            return not status["inbox"] and not status["outbox"]
        for mail in json.loads(self.host.says("mail", "list", "--json", "--limit", 9999)):
            if mail["state"] in ("queued", "failed", "unfetched"):
                is_deadly = "the server died" in mail["detail"]
                self.host.run("mail", "dismiss" if is_deadly else "retry", mail["id"])
        return False

    def _set_up(self, stack, folder):
        self.relay = stack.enter_context(SmtpRelay(folder))
        self.proxies = [stack.enter_context(Proxy(self.relay.port))]
        config = {"smtp": self.relay.settings | {"port": self.proxies[0].port, "timeout_seconds": 2}}
        if self.way_in == "imap":
            self.dovecot = stack.enter_context(Dovecot())
            self.proxies.append(stack.enter_context(Proxy(self.dovecot.port)))
            through_proxy = {"port": self.proxies[1].port, "timeout_seconds": 2, "poll_seconds": 1}
            config["imap"] = self.dovecot.settings | through_proxy
        else:
            self.port = free_port()
            config["listen"] = {"port": self.port}
        self.host = stack.enter_context(Host(folder, limits={"mails_per_hour": 9999}, **config))
        set_clock(folder, 0)
        (folder / "rules.toml").write_text(f"years = {self.script.rules.years}")
        for pace, seed in self.script.seeds.items():
            self.host.new_game(
                pace, NAMES, f"--pace={pace}", f"--seed={seed.hex()}", f"--deadline={DEADLINE}s", "--rules=rules.toml"
            )
        self.players = Players(self.script, self.relay.received, self.tries_to_deliver, self.post_chance, self.injected)
        self.players.start()
        stack.callback(self.players.join)
        stack.callback(self.players.ended.set)

    def _inject_faults(self):
        self.striking = "the start"
        self.serve()
        for name in self.plan:
            self._await_a_busy_moment()
            if self.is_over():
                break
            self.striking = name
            self.host.log.append(f"--- {name}\n")
            FAULTS[name](self)
            self.injected[name] += name == "kill -9" or not self.is_over()
        self.striking = "the end"
        while not self.is_over():
            self.await_progress("the games never ended")

    def _await_a_busy_moment(self):
        """A fault in an idle moment would show little. So let a few mails pass, and strike in the midst of the next."""
        lines, until = len(self.host.log) + self.chance.randrange(1, 25), time.monotonic() + 4
        eventually(lambda: len(self.host.log) >= lines or time.monotonic() > until or self.is_over())
        time.sleep(self.chance.uniform(0, 0.05))
