"""pbem as a host runs it: a config file, commands, and a server process."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from tests.support.mails import SERVER, compose
from tests.support.servers import eventually

_WITH_TESTS = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}


def reply_to(mail, text, date=None):
    return compose(mail.to, text, date or datetime.now(UTC), mail)


class Host:
    def __init__(self, folder, **config):
        self.folder, self.process, self.log = folder, None, []
        if config:
            self.configure(**config)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()

    def configure(self, **config):
        def lines(keys):
            return "".join(
                f"{key} = {json.dumps(value)}\n" for key, value in keys.items() if not isinstance(value, dict)
            )

        sections = "".join(f"[{name}]\n{lines(keys)}" for name, keys in config.items() if isinstance(keys, dict))
        (self.folder / "config.toml").write_text(lines({"address": SERVER} | config) + sections)

    def run(self, *arguments, typed=None):
        command = [sys.executable, "-m", "pbem", *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, input=typed, capture_output=True, text=True, timeout=120)

    def says(self, *arguments, typed=None):
        done = self.run(*arguments, typed=typed)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def fails(self, *arguments):
        """Returns the one line that says why."""
        done = self.run(*arguments)
        assert done.returncode != 0 and done.stderr.count("\n") == 1, done.stdout + done.stderr
        return done.stderr

    def new_game(self, name, players, *options):
        self.says("game", "new", name, *(f"--player={each} <{each.lower()}@example.com>" for each in players), *options)

    def serve(self, module="pbem", wait=True):
        ready = threading.Event()
        command = [sys.executable, "-m", module, "serve"]
        process = self.process = subprocess.Popen(
            command, cwd=self.folder, env=_WITH_TESTS, stderr=subprocess.PIPE, text=True
        )

        def listen():
            with process.stderr:
                for line in process.stderr:
                    self.log.append(line)
                    if " serving " in line:
                        ready.set()

        self._listener = threading.Thread(target=listen, daemon=True)
        self._listener.start()
        if wait:
            eventually(lambda: ready.is_set() or process.poll() is not None)
            assert ready.is_set(), self.log[-5:]

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def stop(self):
        self.process.terminate()
        code = self.process.wait(30)
        self._listener.join()
        return code

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
