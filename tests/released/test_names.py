"""A program written against the first release still runs."""

import inspect
import re
import subprocess
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path

NAMES = (Path(__file__).parent / "names.txt").read_text().splitlines()[1:]


def fault_in(line):
    module, name, arguments = re.fullmatch(r"(.*):([\w.]+)(?:\((.*)\))?", line).groups()
    try:
        found = reduce(getattr, name.split("."), import_module(module))
        if arguments is not None:
            check_call(inspect.signature(found), arguments.split())
    except (ImportError, AttributeError, TypeError, AssertionError) as error:
        return f"{line}: {error}"
    return None


def check_call(signature, old):
    """The old arguments bind by place and by name, with or without the optional ones."""
    plain = [each for each in old if not each.startswith("*")]
    in_order = [each.rstrip("?") for each in plain if not each.startswith(".")]
    assert list(signature.parameters)[: len(in_order)] == in_order, signature
    signature.bind(**{each.strip(".?"): None for each in plain})
    signature.bind(**{each.strip(".?"): None for each in plain if not each.endswith("?")})


def test_every_name_imports_from_its_old_path_and_takes_its_old_arguments():
    assert len(NAMES) > 500
    assert list(filter(None, map(fault_in, NAMES))) == []


def test_the_check_sees_a_lost_name_and_a_changed_argument():
    lines = ["pbem.referee.post:gone()", "pbem.referee.gone:post", "pbem.referee.post:reader_of(table person)"]
    assert all(map(fault_in, [*lines, "pbem.referee.post:reader_of(desk)"]))


def test_an_old_program_plays_through_the_old_functions(world):
    from pbem.referee.answers import acknowledge, close, settle
    from pbem.referee.bulletins import announce
    from pbem.referee.hosting import as_host, find_game
    from pbem.referee.visit import Visit

    from pbem.engine.orders import Bid
    from pbem.reading.commands import Said
    from pbem.referee.commands import carry_out, organiser

    ann, bob = world.start()
    with world.server.referee.desk() as desk:
        table = find_game(desk=desk, name="friday")
        visit = Visit(desk, ann.address, desk.now, table.game.id)
        carry_out(visit, [Said("bid 120", Bid((120,)))])
        acknowledge(visit, settle(visit))
        close(visit)
        with as_host(desk) as host:
            host.game_id = table.game.id
            organiser.extend(visit=host, duration="2h")
            announce(desk, table, "say", at_once=True, name="Host", text="Good luck")
    world.run()
    assert "BID 120" in ann.mails[1].words and world.orders_of(ann) == ("BID 120", None)
    assert "extended by 2 hours" in bob.last.words and "Good luck" in bob.last.words


def test_the_server_loads_no_adapter():
    script = "import sys, pbem.server, pbem.referee.commands.run as run; run.handlers(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "pbem.referee.commands.lobby" in loaded and "pbem._released" not in loaded
