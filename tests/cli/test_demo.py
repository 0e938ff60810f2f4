import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.engine.record import parse_record, replay
from tests.reports.test_browser import page  # noqa: F401

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_demo_plays_a_game_and_leaves_every_mail_to_browse(host):
    printed, out = host.says("demo", "--players", 3, "--out", "out"), host.folder / "out"
    board = replay(parse_record(json.loads((out / "demo.json").read_text()))).states[-1].board
    assert board.phase == "over" and re.search(rf"1\. \w+ +\${max(board.cash):,}", printed)
    assert "[demo-2] Year 1 of 5" in printed and len(re.findall(r"(?m)^\w+ +1 +[01] +\d{3,4} ", printed)) == 3
    pages = {
        name: LexborHTMLParser((out / name).read_text()) for name in ("index.html", "player2.html", "player3.html")
    }
    links = {link.attributes["href"] for each in pages.values() for link in each.css("a")}
    assert {f"mails/{path.name}" for path in out.glob("mails/*.txt")} | {"game.html", *pages} <= links
    assert all((out / link).exists() for link in links if not link.startswith(("#", "mailto:")))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "orders", "cost"), [("en", "BUY 3 STEEL", "$3,600"), ("fr", "ACHETER 3 ACIER", "3 600 $")]
)
def test_the_demo_opens_on_a_conversation_and_lets_the_visitor_switch_players(host, page, language, orders, cost):  # noqa: F811
    host.says("demo", "--players", 2, "--language", language, "--out", "out")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((host.folder / "out" / "index.html").as_uri())

    def answer_under(highlight):
        page.click(f"a[href='#{highlight}']")
        return " ".join(page.locator(f"#{highlight} ~ details").first.inner_text().split())

    assert orders.replace("3", "2") in answer_under("words") and orders in answer_under("amendment")
    assert cost in answer_under("question")[:300]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    anns = answer_under("review")
    page.click("nav >> text=Bob")
    assert "Bob" in page.title() and answer_under("review") != anns


@pytest.mark.slow
def test_one_can_take_a_seat_and_mistype(host):
    printed = host.says("demo", "--play", typed="bdi 100\nyes\n" + "pass\n" * 10)
    assert "“BID 100” — you offer $100" in " ".join(printed.split()) and "The ranking" in printed


@pytest.mark.slow
def test_the_wheel_runs_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    script = "from pbem.reports.templating import BUILT_IN; print(BUILT_IN); from pbem.cli import main; main()"
    command = [sys.executable, "-c", script, "demo", "--players", "2", "--language", "fr"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert printed.startswith(str(tmp_path / "pbem" / "templates")) and "Année 1" in printed
