import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.engine.record import parse_record, replay

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_demo_plays_a_game_and_leaves_every_mail_to_browse(host):
    printed, out = host.says("demo", "--players", 3, "--out", "out"), host.folder / "out"
    board = replay(parse_record(json.loads((out / "demo.json").read_text()))).states[-1].board
    assert board.phase == "over" and re.search(rf"1\. \w+ +\${max(board.cash):,}", printed)
    assert "[demo-2] Year 1 of 5" in printed and len(re.findall(r"(?m)^\w+ +1 +[01] +\d{3,4} ", printed)) == 3
    links = {link.attributes["href"] for link in LexborHTMLParser((out / "index.html").read_text()).css("a")}
    assert {f"mails/{path.name}" for path in out.glob("mails/*")} | {"game.html"} == links


@pytest.mark.slow
def test_one_can_take_a_seat_and_mistype(host):
    printed = host.says("demo", "--play", typed="bdi 100\nyes\n" + "pass\n" * 10)
    assert "Did you mean “BID 100”?" in " ".join(printed.split()) and "The ranking" in printed


@pytest.mark.slow
def test_the_wheel_runs_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    script = "from pbem.reports.templating import BUILT_IN; print(BUILT_IN); from pbem.cli import main; main()"
    command = [sys.executable, "-c", script, "demo", "--players", "2", "--language", "fr"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert printed.startswith(str(tmp_path / "pbem" / "templates")) and "ENCHERE" in printed
