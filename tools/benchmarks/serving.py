"""Real server processes, timed from the outside."""

import os
import re
import smtplib
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import median

from tests.support.processes import Host, reply_to
from tests.support.servers import Dovecot, SmtpRelay, eventually, free_port
from tools.benchmarks.crowd import SHAPES, Crowd

MAILS, WARM_UP = 300, 30
IDLE_SECONDS = 30


class Contestant:
    def __init__(self, stack, games, module="pbem"):
        folder, self.port = Path(stack.enter_context(tempfile.TemporaryDirectory())), free_port()
        self.crowd, self.maildir = Crowd(folder, games), folder / "pbem-data/maildir/new"
        self.host = stack.enter_context(Host(folder, listen={"port": self.port}))
        self.host.serve(module)

    def time_one(self, recipient, mail):
        """From the start of the SMTP connection until the receipt lies in the Maildir."""
        began = time.perf_counter()
        with smtplib.SMTP("127.0.0.1", self.port, "example.com") as smtp:
            smtp.sendmail("player@example.com", [recipient], mail)
        while not (names := os.listdir(self.maildir)):
            time.sleep(0.0001)
        taken = time.perf_counter() - began
        assert b"Received" in (self.maildir / names[0]).read_bytes()
        (self.maildir / names[0]).unlink()
        return taken

    def facts(self, name):
        return Path(f"/proc/{self.host.process.pid}/{name}").read_text()

    def processor_seconds(self):
        return sum(map(int, self.facts("stat").split()[13:15])) / os.sysconf("SC_CLK_TCK")


def order_to_receipt():
    """The three servers take their mails in turn, so that all meet the same load on the machine."""
    chance = Random(1)
    with ExitStack() as stack:
        baseline = Contestant(stack, 100, "tools.benchmarks.baseline")
        few, many = Contestant(stack, 100), Contestant(stack, 10_000)
        for shape in SHAPES:
            times = {each: [] for each in (baseline, few, many)}
            for serial in range(WARM_UP + MAILS):
                for each, taken in times.items():
                    taken.append(each.time_one(*each.crowd.order(chance, serial, shape)))
            bare, small, large = (1000 * median(taken[WARM_UP:]) for taken in times.values())
            yield f"{shape}: order to receipt, bare baseline", bare, "ms", None
            yield f"{shape}: with 100 games", small, "ms", None
            yield f"{shape}: with 10,000 games", large, "ms", None
            yield f"{shape}: 100 games against the baseline", small / bare, "times", 2
            yield f"{shape}: 10,000 games against 100", large / small, "times", 1.3
        before = many.processor_seconds()
        time.sleep(IDLE_SECONDS)
        yield "idle, 10,000 games", 100 * (many.processor_seconds() - before) / IDLE_SECONDS, "% of a core", 1
        _finish_an_auction(many)
        yield "peak memory, 10,000 games", int(re.findall(r"VmHWM:\s+(\d+)", many.facts("status"))[0]) / 1000, "MB", 150


def _finish_an_auction(contestant):
    """So that the peak includes reports, and the chart that comes with a STATUS."""
    with smtplib.SMTP("127.0.0.1", contestant.port, "example.com") as smtp:
        for report in contestant.crowd.reports:
            smtp.sendmail(report.to, ["dividends@example.org"], reply_to(report, "PASS"))
        smtp.sendmail(report.to, ["dividends@example.org"], reply_to(report, "STATUS"))
    eventually(lambda: any(b"image/png" in path.read_bytes() for path in contestant.maildir.iterdir()))


def through_dovecot():
    with (
        tempfile.TemporaryDirectory() as name,
        Dovecot() as dovecot,
        SmtpRelay(Path(name)) as relay,
        Host(Path(name), imap=dovecot.settings, smtp=relay.settings) as host,
    ):
        host.new_game("friday", ["Ann", "Bob"])
        host.serve()
        prompt, chance, times = eventually(lambda: relay.received[1:])[0], Random(1), []
        for serial in range(30):
            time.sleep(chance.uniform(0, 2))
            dovecot.deliver(reply_to(prompt, f"bid {100 + serial}"))
            began = time.perf_counter()
            eventually(lambda serial=serial: len(relay.received) > serial + 2)
            times.append(time.perf_counter() - began)
    yield "delivery to receipt through Dovecot, median", median(times), "s", None
    yield "delivery to receipt through Dovecot, slowest of 30", max(times), "s", 2


BENCHMARKS = [order_to_receipt, through_dovecot]
