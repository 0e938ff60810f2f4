"""Stands between the poller and a real Dovecot, and answers some commands as a provider's server does."""

import re
import socket
import socketserver
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass


@dataclass
class Quirk:
    command: str
    """A pattern for the command, after its tag."""
    answer: object
    """The lines to give, with {tag}; or "hang up"; or a function that alters Dovecot's own answer."""
    times: float


class QuirkyImap:
    def __init__(self, dovecot):
        self.dovecot, self.quirks, self.commands, self.bytes_given = dovecot, [], [], 0
        self.alter_command = lambda line: line

    def __enter__(self):
        carry = self._carry

        class Handler(socketserver.StreamRequestHandler):
            disable_nagle_algorithm = True

            def handle(self):
                with suppress(OSError):
                    carry(self.rfile, self.wfile)

        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self._server.daemon_threads, self._server.block_on_close = True, False
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    @property
    def settings(self):
        return self.dovecot.settings | {"host": "127.0.0.1", "port": self._server.server_address[1], "security": "none"}

    def on(self, command, answer, times=float("inf")):
        self.quirks.append(Quirk(command, answer, times))

    def _carry(self, commands, answers):
        context = ssl.create_default_context(cafile=self.dovecot.ca_file)
        plain = socket.create_connection(("127.0.0.1", self.dovecot.port))
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with context.wrap_socket(plain, server_hostname="localhost") as server, server.makefile("rb") as said:
            answers.write(said.readline())
            tag = ""
            for line in commands:
                tag, _, command = (tag, "", "DONE") if line == b"DONE\r\n" else line.decode().strip().partition(" ")
                self.commands.append(command)
                answer = self._answer_to(command)
                if answer == "hang up":
                    return
                if isinstance(answer, str):
                    answers.write(answer.replace("{tag}", tag).encode() + b"\r\n")
                    continue
                server.sendall(self.alter_command(line))
                whole = answer(_read_answer(said, tag.encode()))
                self.bytes_given += len(whole)
                answers.write(whole)

    def _answer_to(self, command):
        for quirk in self.quirks:
            if quirk.times > 0 and re.search(quirk.command, command):
                quirk.times -= 1
                return quirk.answer
        return lambda answer: answer


def _read_answer(said, tag):
    pieces = []
    while line := said.readline():
        pieces.append(line)
        if literal := re.search(rb"\{(\d+)\}\r\n$", line):
            pieces.append(said.read(int(literal[1])))
        elif line.startswith((tag + b" ", b"+ ")):
            return b"".join(pieces)
    raise ConnectionResetError
