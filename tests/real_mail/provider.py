"""A small mail provider: Postfix takes mail after a login, and hands it to Dovecot."""

import os
import shutil
import smtplib
import ssl
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from imapclient import IMAPClient

from tests.support.servers import PASSWORD, Dovecot, eventually, free_port, is_listening, require

GONE = "gone@example.com"
"""Mail to this address is accepted, and then bounces."""

# There is no smtp client among these services, so Postfix has no way to another machine.
_SERVICES = """
127.0.0.1:{port} inet n - n - - smtpd
cleanup  unix n - n - 0 cleanup
qmgr     unix n - n 300 1 qmgr
tlsmgr   unix - - n 1000? 1 tlsmgr
rewrite  unix - - n - - trivial-rewrite
bounce   unix - - n - 0 bounce
defer    unix - - n - 0 bounce
trace    unix - - n - 0 bounce
flush    unix n - n 1000? 0 flush
proxymap unix - - n - - proxymap
error    unix - - n - - error
retry    unix - - n - - error
lmtp     unix - - n - - lmtp
anvil    unix - - n - 1 anvil
scache   unix - - n - 1 scache
postlog  unix-dgram n - n - 1 postlogd
"""
_SETTINGS = """
compatibility_level = 3.6
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file = {folder}/log
maillog_file_prefixes = {folder}
myhostname = mx.example.org
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mydestination =
alias_maps =
alias_database =
lmtp_dns_support_level = disabled
smtpd_peername_lookup = no
default_transport = error:5.1.2 No such domain here
relay_transport = $default_transport
virtual_mailbox_domains = example.org example.com
virtual_transport = lmtp:inet:[127.0.0.1]:{dovecot.lmtp_port}
transport_maps = inline:{{ {{ {gone} = error:5.1.1 No such user here }} }}
smtpd_reject_unlisted_recipient = no
recipient_delimiter = +
smtpd_tls_security_level = encrypt
smtpd_tls_chain_files = {dovecot.folder}/key.pem
smtpd_sasl_auth_enable = yes
smtpd_sasl_type = dovecot
smtpd_sasl_path = {dovecot.folder}/logins
smtpd_relay_restrictions = permit_sasl_authenticated reject
"""


class Mailboxes(Dovecot):
    """Every address has one. It also checks logins for Postfix."""

    def _configuration(self):
        logins = f"service auth {{\nunix_listener {self.folder}/logins {{\nmode = 0666\n}}\n}}\n"
        return super()._configuration() + logins

    def inbox(self, address):
        """The bytes of each mail by its UID, oldest first."""
        context = ssl.create_default_context(cafile=self.ca_file)
        with IMAPClient("localhost", self.port, ssl_context=context, timeout=30) as client:
            client.login(address, PASSWORD)
            client.select_folder("INBOX", readonly=True)
            fetched = client.fetch(client.search(), ["BODY.PEEK[]"])
        return {uid: fetched[uid][b"BODY[]"] for uid in sorted(fetched)}


class Postfix:
    def __init__(self, dovecot):
        self.dovecot, self.port = dovecot, free_port()

    def __enter__(self):
        program = require("postfix", "postfix")
        if os.getuid() != 0:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("only root can start Postfix")
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="postfix")))
            command = [program, "-c", self._configure()]
            started = subprocess.run([*command, "start"], capture_output=True, text=True, timeout=120)
            assert started.returncode == 0, started.stderr + self.log
            stack.callback(subprocess.run, [*command, "stop"], capture_output=True, timeout=60)
            eventually(lambda: is_listening(self.port))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    def _configure(self):
        self.folder.chmod(0o755)
        for name in ("config", "queue", "data"):
            (self.folder / name).mkdir()
        shutil.chown(self.folder / "data", "postfix")
        (self.folder / "log").touch()
        config = self.folder / "config"
        (config / "main.cf").write_text(_SETTINGS.format(folder=self.folder, dovecot=self.dovecot, gone=GONE))
        (config / "master.cf").write_text(_SERVICES.format(port=self.port))
        return config

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def settings(self):
        return self.dovecot.settings | {"port": self.port, "security": "starttls"}

    def send(self, sender, recipient, raw):
        with smtplib.SMTP("localhost", self.port, "example.com", timeout=30) as smtp:
            smtp.starttls(context=ssl.create_default_context(cafile=self.dovecot.ca_file))
            smtp.login(sender, PASSWORD)
            smtp.sendmail(sender, [recipient], raw)
