"""What mail of 29 MB costs a real server process, by each way in."""

import re
import smtplib
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random

from tests.support.mails import SERVER
from tests.support.photos import with_photo
from tests.support.processes import Host, reply_to
from tests.support.servers import Dovecot, SmtpRelay, eventually, free_port

PHOTO_BYTES = 21_200_000
"""It makes a mail of 29 MB."""


class Table:
    """A server with one game, in which Ann sends large mails and Bob small ones."""

    def __init__(self, stack, **way_in):
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.relay = stack.enter_context(SmtpRelay(folder))
        self.host = stack.enter_context(Host(folder, smtp=self.relay.settings, **way_in))
        self.host.new_game("friday", ["Ann", "Bob", "Cy"])
        self.host.serve()
        self.ann, self.bob, _ = eventually(lambda: len(self.relay.received) == 3 and self.relay.received)
        self.photo, self.bid = Random(1).randbytes(PHOTO_BYTES), 100

    def order(self, prompt):
        self.bid += 1
        mail = reply_to(prompt, f"bid {self.bid}")
        return with_photo(mail, self.photo) if prompt is self.ann else mail

    def await_receipts(self, prompt, count):
        eventually(lambda: sum(mail.to == prompt.to for mail in self.relay.received) > count, seconds=300)

    def megabytes(self, name):
        return int(re.findall(rf"{name}:\s+(\d+)", Path(f"/proc/{self.host.process.pid}/status").read_text())[0]) / 1000


def _figures(way_in, table, deliver, eight_at_once):
    deliver(table.order(table.bob))
    table.await_receipts(table.bob, 1)
    before = table.megabytes("VmRSS")
    deliver(table.order(table.ann))
    table.await_receipts(table.ann, 1)
    yield f"{way_in}: memory that a mail of 29 MB adds", table.megabytes("VmHWM") - before, "MB", 100
    with eight_at_once([table.order(table.ann) for _ in range(8)], table.order(table.bob)) as began:
        table.await_receipts(table.bob, 2)
        yield f"{way_in}: another's receipt behind eight of them", time.perf_counter() - began, "s", 3
    table.await_receipts(table.ann, 9)
    yield f"{way_in}: memory that the eight add", table.megabytes("VmHWM") - before, "MB", 100
    stored = sum(path.stat().st_size for path in table.host.folder.glob("pbem-data/pbem.sqlite*"))
    yield f"{way_in}: the database after all nine", stored / 1e6, "MB", 10


def large_mail_by_smtp():
    port = free_port()

    def deliver(mail):
        with smtplib.SMTP("127.0.0.1", port, "example.com") as smtp:
            smtp.ehlo(), smtp.mail("player@example.com"), smtp.rcpt(SERVER), smtp.docmd("DATA")
            smtp.send(mail.replace(b"\n.", b"\n.."))  # smtplib's own way takes longer than the server does
            assert smtp.docmd(".")[0] == 250

    @contextmanager
    def eight_at_once(large, small):
        """The small one is sent while the others stream in."""
        with ThreadPoolExecutor(8) as senders:
            sent = senders.map(deliver, large)
            time.sleep(0.3)
            began = time.perf_counter()
            deliver(small)
            yield began
            list(sent)

    with ExitStack() as stack:
        yield from _figures("SMTP", Table(stack, listen={"port": port}), deliver, eight_at_once)


def large_mail_by_imap():
    with ExitStack() as stack:
        dovecot = stack.enter_context(Dovecot())
        table = Table(stack, imap=dovecot.settings)

        @contextmanager
        def eight_at_once(large, small):
            """The server is held still until all nine lie in the mailbox, with the small one last."""
            with table.host.frozen():
                for mail in (*large, small):
                    dovecot.deliver(mail)
            yield time.perf_counter()

        yield from _figures("IMAP", table, dovecot.deliver, eight_at_once)


BENCHMARKS = [large_mail_by_smtp, large_mail_by_imap]
