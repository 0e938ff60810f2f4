"""Debian's Roundcube under PHP's own web server, and a person who uses it in Chromium."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.support.servers import PASSWORD, eventually, free_port, is_listening, require

_INSTALLED = Path("/var/lib/roundcube")
_PACKAGES = "php-cli php-cgi roundcube-core roundcube-sqlite3"
_ONLY_LOOPBACK = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
]
_CONFIG = """<?php
$trust = ['ssl' => ['cafile' => '{dovecot.ca_file}']];
$config = [
    'db_dsnw' => 'sqlite:///{folder}/roundcube.sqlite',
    'imap_host' => 'ssl://localhost:{dovecot.port}',
    'imap_conn_options' => $trust,
    'smtp_host' => 'tls://localhost:{smtp_port}',
    'smtp_conn_options' => $trust,
    'log_dir' => '{folder}',
    'temp_dir' => '{folder}',
    'des_key' => '{key}',
    'plugins' => [],
    'enable_spellcheck' => false,
    'sent_mbox' => '',
];
"""


class Roundcube:
    """Without a Postfix it can only show mail."""

    def __init__(self, dovecot, postfix=None):
        self.dovecot, self.smtp_port = dovecot, postfix.port if postfix else free_port()
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/"

    def __enter__(self):
        php, chromium = require("php", _PACKAGES), require("chromium", "chromium")
        if not (_INSTALLED / "index.php").exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs Roundcube: apt-get install {_PACKAGES}")
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="roundcube")))
            self._configure(folder)
            server = subprocess.Popen(
                [php, "-q", "-S", f"127.0.0.1:{self.port}", "-t", _INSTALLED / "public_html"],
                env=os.environ | {"ROUNDCUBE_CONFIG_DIR": str(folder)},
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(server)
            stack.callback(server.terminate)
            eventually(lambda: is_listening(self.port))
            playwright = stack.enter_context(sync_playwright())
            self.browser = stack.enter_context(
                playwright.chromium.launch(executable_path=chromium, args=_ONLY_LOOPBACK)
            )
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    def _configure(self, folder):
        for name in ("defaults.inc.php", "mimetypes.php"):
            shutil.copy(_INSTALLED / "config" / name, folder)
        values = {"folder": folder, "dovecot": self.dovecot, "smtp_port": self.smtp_port, "key": os.urandom(12).hex()}
        (folder / "config.inc.php").write_text(_CONFIG.format(**values))
        with closing(sqlite3.connect(folder / "roundcube.sqlite")) as database:
            database.executescript((_INSTALLED / "SQL" / "sqlite.initial.sql").read_text())

    def log_in(self, address, scheme="light", width=1200):
        page = self.browser.new_page(viewport={"width": width, "height": 900}, color_scheme=scheme)
        page.set_default_timeout(60_000)
        page.goto(self.url)
        page.fill("#rcmloginuser", address)
        page.fill("#rcmloginpwd", PASSWORD)
        page.click("#rcmloginsubmit")
        page.wait_for_selector("#messagelist", state="attached")
        return Webmail(page, self.url)


class Webmail:
    def __init__(self, page, url):
        self.page, self.url = page, url

    def open(self, uid):
        self.page.goto(f"{self.url}?_task=mail&_action=show&_mbox=INBOX&_uid={uid}")
        self.page.wait_for_selector("#messagebody")

    def screenshot(self, uid, path):
        """Roundcube scrolls a mail inside its page, so the window is made as tall as the mail."""
        window = self.page.viewport_size
        self.open(uid)
        box = self.page.locator("#messagebody").bounding_box()
        self.page.set_viewport_size(window | {"height": round(box["y"] + box["height"]) + 100})
        self.page.screenshot(path=path)
        self.page.set_viewport_size(window)

    def reply(self, uid, text):
        """In plain text, wherever Roundcube puts the caret."""
        self._start_reply(uid, in_html=False)
        self.page.wait_for_selector("#composebody:focus")
        self.page.keyboard.type(text)
        self._send()

    def reply_above(self, uid, quoted, text):
        """In HTML, on a new line inside the quote, straight above these quoted words."""
        self._start_reply(uid, in_html=True)
        self.page.frame_locator("#composebody_ifr").get_by_text(quoted).click()
        for key in ("Home", "Enter", "ArrowUp"):
            self.page.keyboard.press(key)
        self.page.keyboard.type(text)
        self._send()

    def _start_reply(self, uid, in_html):
        self.page.goto(f"{self.url}?_task=settings&_action=edit-prefs&_section=compose&_framed=1")
        self.page.select_option("[name=_htmleditor]", label="always" if in_html else "never")
        with self.page.expect_navigation():
            self.page.click("button.submit")
        self.open(uid)
        with self.page.expect_navigation():
            self.page.click("#toolbar-menu a.reply")

    def _send(self):
        with self.page.expect_response(lambda response: response.request.method == "POST") as sent:
            self.page.click("button.send")
        assert "sent_successfully" in sent.value.text(), sent.value.text()
