"""Receives mail by SMTP. A mail is in the database before the sender hears 250."""

import asyncio
import logging
import os
import threading
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from aiosmtpd.smtp import SMTP, Envelope, syntax
from sqlalchemy import insert
from sqlalchemy.exc import DBAPIError

from pbem.store.database import Database, cause
from pbem.store.tables import Incoming
from pbem.transport.account import Misconfigured, Now
from pbem.trimming import Keep, Trimmer

log = logging.getLogger(__name__)
_STORE = insert(Incoming)
_END = b"\r\n.\r\n"


@dataclass
class Listener:
    database: Database
    address: str
    mail_bytes: int
    now: Now
    on_mail: Callable[[], None]
    keep: Keep = field(default_factory=Keep)

    def __post_init__(self) -> None:
        self.turned_away = False
        """Set when a mail could not be stored, for the server to make up the lost time."""
        self._thread: threading.Thread | None = None

    def start(self, host: str, port: int) -> int:
        """Returns the port, which the system picks if 0 is given.

        aiosmtpd's own Controller is not used: it reports a port in use only after its whole start-up timeout.
        """
        loop = self._loop = asyncio.new_event_loop()
        options: dict[str, Any] = {"data_size_limit": self.mail_bytes, "enable_SMTPUTF8": True, "loop": loop}
        session = partial(_Trimming, self, hostname=self.address.partition("@")[2], **options)
        try:
            server = loop.run_until_complete(loop.create_server(session, host, port))
        except (OSError, UnicodeError) as error:
            loop.close()
            number = getattr(error, "errno", None) or 0
            reason = os.strerror(number) if number > 0 else cause(error)
            raise Misconfigured(f"cannot listen on {host}:{port}: {reason.lower()}") from None
        self._thread = threading.Thread(target=_serve, args=(loop, server), daemon=True)
        self._thread.start()
        return int(server.sockets[0].getsockname()[1])

    def stop(self) -> None:
        if self._thread:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._thread = None

    async def handle_RCPT(self, server: SMTP, session: Any, envelope: Envelope, address: str, options: Any) -> str:
        local, _, domain = address.lower().rpartition("@")
        if f"{local.partition('+')[0]}@{domain}" != self.address:
            return "550 5.1.1 No such mailbox here"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Any, envelope: Envelope) -> str:
        sender = " ".join((envelope.mail_from or "").strip("<>").split())
        recipient = " ".join(max(envelope.rcpt_tos, key=len).split())
        trace = f"Return-Path: <{sender}>\r\nX-Original-To: {recipient}\r\n".encode("ascii", "replace")
        raw = trace + (envelope.original_content or b"")
        try:
            with self.database.writing() as connection:
                connection.execute(_STORE, {"arrived_at": self.now(), "raw": raw})
        except DBAPIError as error:
            log.error("cannot store a mail, so its sender will try again: %s", cause(error))
            self.turned_away = True
            return "451 4.3.0 Cannot store mail now, please try again later"
        self.on_mail()
        return "250 OK"


class _Trimming(SMTP):
    """aiosmtpd's own DATA holds the whole mail, line by line, and refuses the long lines that webmail writes."""

    line_length_limit = 64 * 1024

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        listener, envelope = self.event_handler, self.envelope
        if arg or envelope is None or not envelope.rcpt_tos:
            await super().smtp_DATA(arg)  # which says what is wrong
            return
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        trimmer, size = Trimmer(listener.keep), 0
        async for piece in _data(self._reader):
            size += len(piece)
            if size <= listener.mail_bytes:
                trimmer.feed(piece)
        reply = "552 Error: Too much mail data"
        if size <= listener.mail_bytes and not trimmer.is_too_large:
            envelope.original_content = trimmer.finish()
            reply = await listener.handle_DATA(self, self.session, envelope)
        self.envelope = Envelope()
        await self.push(reply)


async def _data(reader: asyncio.StreamReader) -> AsyncIterator[bytes]:
    """The mail in pieces, up to the line with a lone dot, and without the dots that SMTP puts before a dot."""
    carried, lead = b"\r\n", 2  # so that the first line is like any other
    while True:
        arrived = await reader.read(2**30)  # all that is there, so that what follows the mail can be put back
        if not arrived:
            raise ConnectionResetError
        text, end, rest = (carried + arrived).partition(_END)
        if end:
            text += b"\r\n"
        else:
            cut = len(text) - next(size for size in range(4, -1, -1) if text.endswith(_END[:size]))
            text, carried = text[:cut], text[cut:]
        if text:
            yield text.replace(b"\r\n.", b"\r\n")[lead:]
            lead = 0
        if end:
            if rest:
                reader.feed_data(rest)
            return


def _serve(loop: asyncio.AbstractEventLoop, server: asyncio.Server) -> None:
    loop.run_forever()
    server.close()
    if sessions := asyncio.all_tasks(loop):
        for session in sessions:
            session.cancel()
        loop.run_until_complete(asyncio.wait(sessions))
    loop.close()
