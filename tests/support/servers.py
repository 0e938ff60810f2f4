"""Real mail servers on loopback: a private Dovecot, and an SMTP relay that wants TLS and a login."""

import base64
import grp
import json
import logging
import os
import pwd
import shutil
import smtplib
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from imapclient import IMAPClient

from tests.support.mails import SERVER, Sent

PASSWORD = "secret-sesame"
_PORTS = cycle(range(10_000 + os.getpid() % 100 * 200, 10_200 + os.getpid() % 100 * 200))
logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd warns of its own deprecated attribute at each login


def require(program, packages):
    path = shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program}: apt-get install {packages}")
    return path


def free_port():
    """Below the range that the system gives to outgoing connections, so that none takes it during a restart."""
    for port in islice(_PORTS, 200):
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("no port is free")


def eventually(condition, seconds=60):
    """Wait for another thread or process. The limit only keeps a failure from hanging."""
    until = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < until, "it never happened"
        time.sleep(0.02)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Dovecot:
    def __init__(self, authority=None, introspection_url=None):
        self.authority, self.introspection_url = authority or trustme.CA(), introspection_url
        self.validity, self._changing = 1000, threading.Lock()

    def __enter__(self):
        program = require("dovecot", "dovecot-imapd dovecot-lmtpd")
        self.folder = Path(tempfile.mkdtemp(prefix="dove"))  # short, as it holds Unix sockets
        self.port, self.lmtp_port, self.ca_file = free_port(), free_port(), self.folder / "ca.pem"
        self.authority.cert_pem.write_to_path(self.ca_file)
        self.authority.issue_cert("localhost", "127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
            self.folder / "key.pem"
        )
        (self.folder / "dovecot.conf").write_text(self._configuration())
        self.process = subprocess.Popen([program, "-F", "-c", self.folder / "dovecot.conf"])
        eventually(lambda: is_listening(self.port) and is_listening(self.lmtp_port))
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _configuration(self):
        folder, is_root = self.folder, os.getuid() == 0
        account = pwd.getpwnam("nobody") if is_root else pwd.getpwuid(os.getuid())
        (folder / "mail").mkdir()
        folder.chmod(0o755)
        os.chown(folder / "mail", account.pw_uid, account.pw_gid)
        lines = [
            f"base_dir = {folder}/run\nstate_dir = {folder}/state\nlog_path = {folder}/log",
            f"listen = 127.0.0.1\nprotocols = imap lmtp\nssl_cert = <{folder}/key.pem\nssl_key = <{folder}/key.pem",
            "mail_location = maildir:~/Maildir\npostmaster_address = postmaster@example.org\nauth_failure_delay = 0",
            "mail_max_userip_connections = 100\nmail_fsync = never",
            "namespace inbox {\ninbox = yes\nmailbox Spam {\nauto = create\nspecial_use = \\Junk\n}\n}",
            "userdb {\ndriver = static",
            f"args = uid={account.pw_uid} gid={account.pw_gid} home={folder}/mail/%u allow_all_users=yes\n}}",
            "service imap-login {\nchroot =\ninet_listener imap {\nport = 0\n}",
            f"inet_listener imaps {{\nport = {self.port}\n}}\n}}",
            f"service lmtp {{\ninet_listener lmtp {{\nport = {self.lmtp_port}\n}}\n}}",
            "service anvil {\nchroot =\nunix_listener anvil-auth-penalty {\nmode = 0\n}\n}",
        ]
        if not is_root:
            lines.append(f"default_internal_user = {account.pw_name}\ndefault_login_user = {account.pw_name}")
            lines.append(f"default_internal_group = {grp.getgrgid(account.pw_gid).gr_name}")
        if self.introspection_url:
            (folder / "oauth.conf").write_text(
                f"introspection_mode = post\nintrospection_url = {self.introspection_url}\n"
                "username_attribute = email\nactive_attribute = active\nactive_value = true\n"
            )
            lines.append(f"auth_mechanisms = xoauth2\npassdb {{\ndriver = oauth2\nargs = {folder}/oauth.conf\n}}")
        else:
            lines.append(f"passdb {{\ndriver = static\nargs = password={PASSWORD}\n}}")
        return "\n".join(lines) + "\n"

    @property
    def settings(self):
        return {"host": "localhost", "port": self.port, "password": PASSWORD, "ca_file": str(self.ca_file)}

    def client(self):
        client = IMAPClient(
            "localhost", self.port, ssl_context=ssl.create_default_context(cafile=self.ca_file), timeout=30
        )
        client.login(SERVER, PASSWORD)
        return client

    def deliver(self, raw, recipient=SERVER):
        with self._changing, smtplib.LMTP("127.0.0.1", self.lmtp_port, "example.com") as lmtp:
            lmtp.sendmail("someone@example.com", [recipient], raw)

    def append(self, raw, arrived_at, folder="INBOX"):
        with self.client() as client:
            client.append(folder, raw, msg_time=arrived_at)

    def renumber(self):
        """Give the inbox a new UIDVALIDITY and new UIDs, as a provider's migration does. The mails keep their order."""
        self.validity += 1
        with self._changing, self.client() as client:
            client.select_folder("INBOX")
            for tries_left in (2, 1, 0):  # Dovecot lists a mail whose file was deleted until it has tried to open it
                try:
                    if old := client.search():
                        client.copy(old, "INBOX")
                    break
                except IMAPClient.Error:
                    if not tries_left:
                        raise
                    self.doveadm("force-resync", "-u", SERVER, "INBOX")
                    client.select_folder("INBOX")
            if old:
                client.delete_messages(old)
                client.expunge()
        self.doveadm("mailbox", "update", "-u", SERVER, "--uid-validity", str(self.validity), "INBOX")

    def keep_state(self):
        subprocess.run(["cp", "-a", self.folder / "mail" / SERVER, self.folder / "kept"], check=True)

    def put_back_state(self):
        """As a provider's restore does: the UIDVALIDITY stays, and UIDs are given out again."""
        (self.folder / "mail" / SERVER).rename(self.folder / "lost")
        (self.folder / "kept").rename(self.folder / "mail" / SERVER)

    def doveadm(self, *arguments):
        command = [require("doveadm", "dovecot-core"), "-c", self.folder / "dovecot.conf", *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


class SmtpRelay:
    """`replies` holds what to say instead of 250: by recipient, or under "MAIL", "RCPT" or "DATA" for every mail.

    Under "DATA" it may be a function of the mail's bytes, which can also return "hang up".
    """

    def __init__(self, folder, authority=None, implicit_tls=False):
        authority = authority or trustme.CA()
        self.ca_file, self.port = folder / "relay-ca.pem", free_port()
        authority.cert_pem.write_to_path(self.ca_file)
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("localhost", "127.0.0.1").configure_cert(context)
        self.received, self.replies, self.logins, self.password = [], {}, 0, PASSWORD
        self.forward, self.is_valid_token = None, lambda token: False
        self.greeting, self.hangs_up_after_login = None, False
        self.security = "tls" if implicit_tls else "starttls"
        tls = {"ssl_context": context, "auth_require_tls": False} if implicit_tls else {"tls_context": context}
        self.controller = Controller(
            self,
            "127.0.0.1",
            self.port,
            server_hostname="localhost",
            authenticator=self._check,
            ready_timeout=30,
            **tls,
        )

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *error):
        self.controller.stop()

    @property
    def settings(self):
        server = {"host": "localhost", "port": self.port, "security": self.security}
        return server | {"password": PASSWORD, "ca_file": str(self.ca_file)}

    def _check(self, server, session, envelope, mechanism, login):
        self.logins += 1
        if self.hangs_up_after_login:
            server.loop.call_soon(server.transport.close)
        return AuthResult(
            success=login.password.decode() == self.password, handled=False, message=self.replies.get("AUTH")
        )

    async def auth_XOAUTH2(self, server, args):
        token = base64.b64decode(args[1]).decode().partition("Bearer ")[2].rstrip("\1")
        return AuthResult(success=self.is_valid_token(token), handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        self.greeting = session.host_name
        if "MAIL" not in self.replies:
            envelope.mail_from = address
        return self.replies.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        if not session.authenticated:
            return "530 5.7.0 Authentication required"
        reply = self.replies.get(address) or self.replies.get("RCPT")
        if reply is None:
            envelope.rcpt_tos.append(address)
        return (reply or "250 OK").replace("{to}", address)

    async def handle_DATA(self, server, session, envelope):
        reply = self.replies.get("DATA")
        if reply := reply(envelope.content) if callable(reply) else reply:
            if reply == "hang up":
                server.transport.abort()
            return reply.replace("{to}", envelope.rcpt_tos[0])
        if self.forward:
            self.forward(envelope.content, envelope.rcpt_tos[0])
        self.received.append(Sent(envelope.content))
        return "250 OK"


class Monitor:
    """A dead-man's-switch service: it counts how often it is fetched."""

    def __enter__(self):
        self.fetched, monitor = 0, self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                monitor.fetched += 1
                self.send_response(200 if self.path == "/ping/secret" else 404)
                self.end_headers()

            def log_message(self, *args):
                pass

        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.http.server_port}/ping/secret"
        threading.Thread(target=self.http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.http.shutdown()
        self.http.server_close()


class TokenServer:
    """An OAuth2 provider that gives a new refresh token with each access token, and honours only the newest."""

    def __enter__(self):
        self.issued, provider = 0, self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
                status, answer = provider.answer(self.path, form)
                body = json.dumps(answer).encode()
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *args):
                pass

        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.http.server_port}"
        threading.Thread(target=self.http.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.http.shutdown()
        self.http.server_close()

    def is_valid(self, token):
        return token == f"access-{self.issued}"

    def answer(self, path, form):
        if path == "/introspect":
            return 200, {"active": self.is_valid(form["token"]), "email": SERVER}
        if form.get("refresh_token") != f"refresh-{self.issued}" and not (
            form.get("code") == "granted" and form.get("code_verifier")
        ):
            return 400, {"error": "invalid_grant"}
        self.issued += 1
        return 200, {
            "access_token": f"access-{self.issued}",
            "refresh_token": f"refresh-{self.issued}",
            "expires_in": 3600,
        }
