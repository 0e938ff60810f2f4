"""A report reads in one look, and nothing in it misleads."""

import re
from datetime import timedelta

import pytest
from icalendar import Calendar
from selectolax.lexbor import LexborHTMLParser

from pbem.engine.rules import Dividends, Rules
from pbem.reading.commands import NotAllowed
from pbem.reports import figures
from pbem.reports.calendar import calendar_entry
from pbem.reports.views import Note
from tests.reports.letters import prompts, reports, rows_under, written
from tests.support.samples import samples
from tests.support.world import NOON, World


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A whole game for three, at the turn pace."""
    with World(tmp_path_factory.mktemp("played")) as world:
        players = world.start("Ann Bob Cy")
        world.play(players)
        yield world, players


def test_a_prompt_opens_with_the_task_cash_cards_and_shares_and_then_the_news(played):
    world, (ann, *_) = played
    mail, board = prompts(ann)["2-auction"], world.table().position.finished.states[2].board
    shares = ", ".join(f"{held[0]} {company}" for company, held in board.shares.items() if held[0])
    order = ["Year 2 of 5: send your bid", "Reply by", f"You have ${board.cash[0]:,}", "Your cards"]
    order += [f"Your shares: {shares}.", "1. “Bid", "THE NEWS", "THE MARKET", "THE PLAYERS", "WORTH AFTER EACH YEAR"]
    assert sorted(order, key=mail.words.index) == order


def test_a_report_that_asks_nothing_is_short_says_so_and_offers_fewer(played):
    _, players = played
    idle = [mail for player in players for mail in reports(player) if not mail.awaiting and mail.step != "over"]
    assert len(idle) > 5
    for mail in idle:
        assert mail["Subject"].startswith("[friday] Nothing to do. ") and mail.examples == ["REPORTS MINE", "STATUS"]
        assert "THE NEWS" in mail.text and "THE MARKET" not in mail.text and mail.file("image/png") is None


def test_one_tap_ends_those_reports_and_the_offer(world):
    players = world.start("Ann Bob Cy")
    world.play(players, until="1-market")
    last = players[world.table().board.order[-1]]
    assert "only when you must act" in last.replies(last.last.examples[0]).words
    world.play(players, until="3-auction")
    assert not any("REPORTS MINE" in mail.words for mail in last.mails[4:])


@pytest.mark.parametrize("hint", ["TIMEZONE", "“TRY”", "You may add your trades", "an amount for going first"])
def test_a_hint_comes_once_or_twice(played, hint):
    for player in played[1]:
        assert sum(hint in mail.words for mail in player.mails) in (1, 2)


def test_an_error_mail_keeps_the_board():
    assert all(heading in samples()["error"].text for heading in ("THE MARKET", "THE PLAYERS"))


def test_the_news_and_the_chart_give_the_dividends_that_were_paid(played):
    world, (ann, *_) = played
    states = world.table().position.finished.states
    chart = [line.split() for line in ann.last.text.partition("YEAR BY YEAR")[2].splitlines()[2:8]]
    assert chart[0] == ["1", "2", "3", "4", "5", "end"]
    for year in range(1, 6):
        before, after = states[2 * year - 1].board, states[2 * year].board
        mail = next(mail for mail in reports(ann) if f"Year {year} paid" in mail.words)
        rows = rows_under(mail, "Dividend Paid After event")
        paid = {row[0]: int(row[1][1:]) for row in rows}
        assert paid == {row[0]: int(row[year]) for row in chart[1:]}
        incomes = dict(re.findall(r"(\w+) (\$[\d,]*\d)", mail.words.partition("Income: ")[2].partition(".")[0]))
        for seat, name in enumerate(("Ann", "Bob", "Cy")):
            assert incomes[name] == f"${sum(paid[each] * after.shares[each][seat] for each in before.shares):,}"
        assert {row[0]: int(re.findall(r"\d+", " ".join(row))[-1]) for row in rows} == after.dividends


def test_a_turn_is_one_item_of_the_news(world):
    ann, bob = world.start(rules=Rules(starting_cash=9000, companies=("OIL", "RAIL"), cards={"at_start": 10}))
    ann.replies("bid 100")
    bob.replies("pass")
    ann.replies("buy 2 oil\nbuy 1 rail\nsell 1 oil\nraise oil\nraise oil\nlower rail")
    oil, rail = (world.table().board.dividends[company] for company in ("OIL", "RAIL"))
    told = "- Ann bought 2 OIL for $2,200 (now president), 1 RAIL for $1,000 (now president), sold 1 OIL for $1,200, "
    assert f"{told}moved dividends: OIL rose to ${oil}, RAIL fell to ${rail}." in bob.last.words


def test_the_history_has_each_turn_under_its_year(played):
    history = played[1][0].replies("history").text.partition("CHECK THE GAME")[0]
    parts = re.split(r"^(YEAR \d|FINAL ROUND)\n", history, flags=re.MULTILINE)
    assert parts[1::2] == [*(f"YEAR {year}" for year in range(1, 6)), "FINAL ROUND"]
    assert [part.count("\n  - ") for part in parts[2::2]] == [4, 4, 4, 4, 4, 3]


def test_the_footnotes_under_the_board_go_after_the_first_mails(played):
    mails = prompts(played[1][0])
    footnotes = ("on its track, from $0 to $800", "before it is paid. The dice come after", "each auction moves it")
    for footnote in footnotes:
        assert footnote in mails["2-auction"].html and footnote not in mails["3-market"].html


def test_the_market_has_a_bar_and_an_outlook_until_the_last_year(played):
    mails = prompts(played[1][0])
    page = " ".join(LexborHTMLParser(mails["2-market"].html).body.text().split())
    assert len(re.findall("[■□]{8} Next year: ", page)) == 5
    assert "Next year" not in mails["5-market"].words


def test_the_chart_comes_once_a_year(played):
    for player in played[1]:
        charted = [mail.step for mail in reports(player) if mail.file("image/png")]
        assert [step for step in charted if step != "final"] == [
            "2-auction",
            "3-auction",
            "4-auction",
            "5-auction",
            "over",
        ]


@pytest.mark.parametrize(
    ("rules", "outlooks"),
    [({}, "up either down"), ({"rise_die": (-1, 1), "mixed_die": (0,), "fall_die": (1,)}, "either nowhere nowhere")],
)
def test_the_outlook_follows_the_games_own_dice(rules, outlooks):
    assert [figures.outlook(Dividends(**rules), value) for value in (100, 300, 800)] == outlooks.split()


def test_a_subject_gives_the_date_of_a_deadline(world):
    ann, _ = world.start(hours=9 * 24)
    assert ann.last["Subject"] == "[friday] Year 1 of 5: send your bid, by Thu 12 Mar, 12:00 UTC"


def test_a_deadline_in_the_night_gives_way_to_the_last_waking_hour(world):
    ann, _ = world.start()
    mail = written(world, ann, "reminder", awake_until=NOON + timedelta(hours=34))
    assert mail["Subject"].endswith("by Wed 4 Mar, 22:00 UTC")
    assert "Reply by Wednesday 4 March, 22:00 (UTC), before your night. Time runs out on Thursday" in mail.words


def test_practice_shows_no_deadline(world):
    ann, _ = world.start()
    facts = {"is_first": True, "commitment": "0", "seed_chosen": False}
    mail = written(world, ann, "report", facts=facts, is_practice=True)
    assert mail["Subject"].endswith("send your bid") and not re.search("Reply by|deadline|UTC|2 days", mail.words)


def test_orders_that_wait_are_not_asked_for_again(world):
    ann, _ = world.start()
    held = ann.replies("bid 100\nwait")
    assert "your orders are in" in held["Subject"] and not re.search("send your bid|Reply by", held.words)


def test_a_game_that_awaits_nobody_says_so(world):
    ann, _ = world.start()
    assert written(world, ann, awaited=(), deadline=None)["Subject"].endswith("all orders are in")


def test_undo_is_mentioned_only_where_it_works(world):
    ann, _ = world.start()
    assert ["“UNDO”" in written(world, ann, may_undo=may).words for may in (True, False)] == [True, False]


def test_a_bots_win_is_credited_to_the_bot(played):
    world, players = played
    (seat,) = world.table().board.winners
    winner, facts = players[seat], {"bids": [], "seed": "", "commitment": ""}
    mail = written(world, winner, "report", facts=facts, played_by_bots=(seat,))
    assert mail["Subject"] == f"[friday] Bot (for {winner.name}) wins" and "You rank" not in mail.words
    assert rows_under(mail, "# Player Cash")[0][:4] == ["1", "Bot", "(for", f"{winner.name})"]


@pytest.mark.parametrize(
    ("reason", "is_back", "heading"),
    [
        ("no_orders", True, "You have your seat back"),
        ("no_auction", True, "You have your seat back, but please check your mail"),
        ("no_orders", False, "Your mail came, without orders"),
    ],
)
def test_only_a_mail_that_failed_is_headed_as_one(world, reason, is_back, heading):
    ann, _ = world.start()
    notes = (Note("back", {"name": "Ann"}),) * is_back
    mail = written(world, ann, "error", facts={"problems": [NotAllowed("", reason)]}, notes=notes)
    assert mail["Subject"] == f"[friday] {heading}" and mail.text.splitlines()[2] == heading
    assert "Nothing" not in mail.words and ("nothing has changed" in mail.words) != is_back


def test_a_greeting_that_takes_a_seat_back_is_not_told_that_nothing_happened(world):
    ann, bob = world.start()
    while not world.table().view(world.table().member(bob.address)).has_caretaker:
        ann.replies("pass") if world.awaited([ann]) else world.miss_deadline()
    answer = bob.replies("Hello all, sorry for the silence")
    assert "Bob is back" in answer.words and not re.search("Nothing (was|in)|nothing has changed", answer.words)


def test_an_alert_asks_the_host_for_no_orders():
    alert = samples()["alert"]
    assert not re.search("orders|HELP|STOP", alert.text + alert.html) and "cannot be delivered" in alert.words


def test_a_calendar_entry_is_published_with_an_organizer():
    entry = calendar_entry("uid", 1, "Due", NOON, NOON, "dividends@example.org")
    calendar = Calendar.from_ical(entry.data)
    found = calendar.get("method"), calendar.events[0].get("organizer"), "PUBLISH" in entry.content_type
    assert found == ("PUBLISH", "mailto:dividends@example.org", True)


def test_the_last_years_rules_are_told_before_its_auction_and_its_market_in_every_game(world):
    for game in ("one", "two"):
        players = ann, _ = world.start(game=game, rules=Rules(years=2))
        world.play(players, game=game)
        told = {
            step: ("pay twice" in mail.words, "order of the final sell-off" in mail.words)
            for step, mail in prompts(ann).items()
        }
        assert [told[step] for step in ("1-market", "2-auction", "2-market")] == [
            (False, False),
            (True, True),
            (True, False),
        ]
