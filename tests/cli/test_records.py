"""`pbem replay`, `review`, `verify`, `simulate` and `read`."""

import hashlib
import json
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.engine.rules import DEFAULT_RULES

TESTS = Path(__file__).parent.parent
RECORD = TESTS / "engine/games/two-players.record.json"


def changed(**keys):
    Path("game.json").write_text(json.dumps(json.loads(RECORD.read_text()) | keys))
    return "game.json"


def test_replay_prints_json_or_the_game_year_by_year(pbem):
    assert json.loads(pbem("replay", RECORD, "--json")) == json.loads(
        (RECORD.parent / "two-players.replay.json").read_text()
    )
    story = pbem("replay", RECORD, "--config", "unused.toml")
    assert all(f"YEAR {year}\n" in story for year in range(1, 6)) and " wins" in story
    assert "ANNÉE 1" in pbem("replay", changed(steps=[]), "--language", "fr")


def test_the_page_to_share_stands_alone_and_keeps_names_as_text(pbem):
    pbem("replay", changed(players=["<script>x</script>", "Zoë\n{{ 7*7 }}"]), "--html", "game.html")
    page = LexborHTMLParser(Path("game.html").read_text())
    assert not page.css("script") and page.css_first("img").attributes["src"].startswith("data:image/png")
    assert "<script>x</script>" in page.body.text() and "Zoë {{ 7*7 }}" in page.body.text()


def test_review_prints_each_seats_costliest_decisions_as_the_page_does(pbem):
    seats = json.loads(pbem("review", RECORD, "--json"))["seats"]
    assert len(seats) == 2 and all(list(each) == ["step", "played", "better", "gain"] for each in seats[0])
    told = f"worth about ${seats[0][0]['gain']:,} more"
    pbem("replay", RECORD, "--html", "game.html")
    assert told in " ".join(pbem("review", RECORD).split())
    assert told in LexborHTMLParser(Path("game.html").read_text()).body.text()
    assert json.loads(pbem("review", changed(steps=[]), "--json")) == {"seats": [[], []]}
    assert "LE BILAN" in pbem("review", changed(steps=[]), "--language", "fr")
    assert "must be one of" in pbem("review", RECORD, "--language", "xx", fails=True)


def test_no_control_character_of_a_record_reaches_the_terminal(pbem):
    odd, original = "\x1b]0;x\x07\x9b2J\u202e\x08", json.loads(RECORD.read_text())
    events = [event | {"name": odd} for event in DEFAULT_RULES.model_dump()["events"]]
    record = changed(players=[f"Ann{odd}", "Bob\r\ud800"], rules=original["rules"] | {"events": events})
    commitment = hashlib.sha256(bytes.fromhex(original["seed"])).hexdigest()
    printed = pbem("replay", record) + pbem("review", record) + pbem("verify", record, "--commitment", commitment)
    pbem("replay", record, "--html", "game.html")
    for keys in ({"rules": {odd: 1}}, {"rules": {"companies": [odd]}}, {"format": odd}):
        printed += pbem("replay", changed(**keys), fails=True)
    assert "Ann" in printed and {each for each in printed if not each.isprintable()} <= {"\n", "\xa0"}


def test_verify_checks_the_seed_and_the_result(pbem):
    commitment = hashlib.sha256(bytes.fromhex(json.loads(RECORD.read_text())["seed"])).hexdigest()
    assert "seed matches" in pbem("verify", RECORD, "--commitment", commitment.upper())
    assert "does not match" in pbem("verify", RECORD, "--commitment", "0" * 64, fails=True)
    forged = changed(result={"cash": [1, 2], "winners": [1]})
    assert "not the record's result" in pbem("verify", forged, "--commitment", commitment, fails=True)
    assert "stops before" in pbem("verify", changed(steps=[]), "--commitment", commitment, fails=True)


def test_simulate_is_seeded_and_takes_house_rules(pbem):
    Path("rules.toml").write_text("years = 1\nstarting_cash = 100")
    command = ("simulate", "--games", 6, "--bots", "tuned,random", "--rules", "rules.toml", "--json")
    scores = json.loads(pbem(*command))
    assert scores == json.loads(pbem(*command))
    assert sum(each["wins"] for each in scores) == pytest.approx(1) and scores[0]["mean_cash"] <= 100


def test_simulate_plays_every_level_at_either_pace(pbem):
    command = ("simulate", "--games", 1, "--bots", "easy,tuned,HARD,button", "--json")
    in_turn, together = json.loads(pbem(*command)), json.loads(pbem(*command, "--together"))
    assert [each["bot"] for each in in_turn] == ["easy", "tuned", "hard", "button"]
    assert in_turn != together
    assert "easy, tuned, hard" in pbem("simulate", "--bots", "hard,brutal", fails=True)


def test_read_shows_orders_or_errors_and_exits_0(pbem):
    cases = TESTS / "reading/cases"
    assert json.loads(pbem("read", cases / "signature-with-order-words.eml", "--json")) == {
        "kind": "orders",
        "orders": ["BID 200"],
        "errors": [],
        "unread": [],
        "fix": None,
    }
    assert "Did you mean" in pbem("read", cases / "error-company.eml")


@pytest.mark.parametrize("command", ["read", "replay"])
def test_a_missing_file_gets_one_line(pbem, command):
    assert pbem(command, "nowhere", fails=True) == "pbem: cannot read nowhere: no such file or directory"
