"""The least that any server must do for a mail: parse it, commit it durably, and write a text-and-HTML reply."""

import email
import email.policy
import mailbox
import sqlite3
import sys
import threading
import tomllib
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from pathlib import Path

from aiosmtpd.controller import Controller


class Handler:
    def __init__(self):
        Path("pbem-data").mkdir(exist_ok=True)
        self.maildir = mailbox.Maildir("pbem-data/maildir")
        self.database = sqlite3.connect("pbem-data/baseline.sqlite", check_same_thread=False)
        self.database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE mail (raw)")

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        line = mail.get_body(("plain",)).get_content().partition("\n")[0]
        with self.database:
            self.database.execute("INSERT INTO mail VALUES (?)", [envelope.content])
        reply = EmailMessage()
        reply["From"], reply["To"], reply["Subject"] = "dividends@example.org", mail["From"], "Received"
        reply["Date"], reply["Message-ID"] = formatdate(), make_msgid(domain="example.org")
        reply.set_content(f"Received: {line}")
        reply.add_alternative(f"<p>Received: {line}</p>", subtype="html")
        self.maildir.add(reply)
        return "250 OK"


if __name__ == "__main__":
    port = tomllib.loads(Path("config.toml").read_text())["listen"]["port"]
    Controller(Handler(), "127.0.0.1", port, server_hostname="example.org").start()
    print("baseline serving on", port, file=sys.stderr, flush=True)
    threading.Event().wait()
