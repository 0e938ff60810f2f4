from contextlib import ExitStack
from itertools import count

import pytest
from hypothesis import HealthCheck, settings

from pbem.cli import main
from tests.support.processes import Host
from tests.support.quick import speed_up
from tests.support.servers import Dovecot, SmtpRelay
from tests.support.world import World

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
speed_up()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "dovecot" in item.fixturenames:
            item.add_marker("slow")


@pytest.fixture
def make_world(tmp_path):
    numbers = count()
    with ExitStack() as worlds:
        yield lambda **config: worlds.enter_context(World(tmp_path / f"world{next(numbers)}", **config))


@pytest.fixture
def world(make_world):
    return make_world(organisers=["ann@example.com"])


@pytest.fixture
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def relay(tmp_path):
    with SmtpRelay(tmp_path) as server:
        yield server


@pytest.fixture
def host(tmp_path):
    with Host(tmp_path) as host:
        yield host


@pytest.fixture
def pbem(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, which is quicker. Returns what it printed, and checks its exit code."""

    def run(*arguments, fails=False):
        monkeypatch.setattr("sys.argv", ["pbem", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        printed, code = capsys.readouterr(), ended.value.code
        assert bool(code) == fails, (code, printed)
        return code if isinstance(code, str) else printed.out

    monkeypatch.chdir(tmp_path)
    return run
