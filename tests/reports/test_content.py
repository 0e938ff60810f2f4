"""What a report says, and what it keeps to itself."""

import re

import pytest

from pbem.engine.rules import Rules
from pbem.referee import game as table
from pbem.reports import chart
from pbem.reports.templating import TemplateProblem
from tests.support.mails import compose


def test_a_report_opens_with_the_task_and_goes_on_to_news_market_and_players(world):
    ann, bob = world.start()
    world.play([ann, bob], until="2-auction")
    text = ann.last.text
    order = ["Year 2 of 5: send your bid", "Reply by", "You have $", "“BID", "THE NEWS", "THE MARKET", "THE PLAYERS"]
    assert sorted(order, key=text.index) == order and "WORTH AFTER EACH YEAR" in text
    assert re.fullmatch(r"\[friday\] Year 2 of 5: send your bid, by Thu 12:00", ann.last["Subject"])


def test_plain_text_has_the_charts_figures_by_year(world):
    players = world.start()
    first = world.table().board.dividends["OIL"]
    world.play(players, until="2-auction")
    rows = [line.split() for line in players[0].last.text.partition("YEAR BY YEAR")[2].splitlines()]
    assert (rows[2], rows[4]) == (["1", "2"], ["OIL", str(first), str(world.table().board.dividends["OIL"])])


def test_whoever_is_not_awaited_is_told_who_is_and_until_when(world):
    ann, *_ = world.start("Ann Bob Cy Dev")
    assert "Bob, Cy, and Dev have until Thursday 5 March, 12:00" in ann.replies("pass").words


def without_token(mail):
    return [text.replace(mail.token, "") for text in (mail["Subject"], mail.text, mail.html)]


@pytest.mark.parametrize("pace", ["turn", "together"])
def test_one_players_secrets_change_nobody_elses_mail(make_world, monkeypatch, pace):
    def play(hand, bid, market):
        real = table.replay

        def with_other_cards(record):
            game = real(record)
            for state in game.states[:2]:
                state.hands[2] = hand
            return game

        table._position.cache_clear()
        with monkeypatch.context() as patch:
            patch.setattr(table, "replay", with_other_cards)
            world = make_world()
            ann, bob, cy = world.start("Ann Bob Cy", pace=pace)
            cy.replies(f"{bid}\n{market}")
            for text in ("status", "try\nbuy 3 oil", "bid 900"):
                ann.replies(text)
            bob.replies("history")
            bob.replies("bid 800")
            ann.replies("buy 1 oil")
            bob.replies("buy 1 rail")
            world.wait(hours=30)
        table._position.cache_clear()
        return [[without_token(mail) for mail in player.mails] for player in (ann, bob, cy)]

    one = play(("STEEL", "STEEL"), "bid 700 600", "buy 1 oil max 1300\nbuy 1 food max 10")
    other = play(("TECH", "FOOD"), "bid 60", "buy 5 oil max 1250\nsell all tech")
    assert one[:2] == other[:2]
    assert "STEEL, STEEL" in one[2][0][1] and "TECH, FOOD" in other[2][0][1]


def test_the_seed_and_losing_bids_come_out_only_at_the_end(world):
    players = ann, bob = world.start(rules=Rules(years=1), pace="together")
    ann.replies("bid 777")
    bob.replies("bid 555")
    world.play(players)
    seed = world.table().game.seed
    assert all(seed not in mail.text and "$555" not in mail.text for mail in ann.mails[:-1])
    assert seed in ann.last.text and "Bob offered $555 and paid $50" in ann.last.words


@pytest.mark.parametrize(
    ("language", "pace", "cash"), [("en", "turn", 4000), ("fr", "together", 4000), ("en", "turn", 30)]
)
def test_every_button_of_a_whole_game_gives_orders_that_are_accepted(make_world, language, pace, cash):
    world = make_world(language=language, limits={"mails_per_hour": 9999})
    players = world.start(pace=pace, rules=Rules(starting_cash=cash))
    tapped, followed = 0, set()
    while world.table().step != "over":
        reports = {each: [mail for mail in each.mails if mail.kind == "report"][-1] for each in players}
        for player, report in reports.items():
            for address, subject, body in [] if report.token in followed else report.buttons:
                # WAIT holds the step open, so that the next button meets the same game.
                mail = compose(player.address, f"wait\n{body}", world.clock(), subject=subject, headers={"To": address})
                assert [answer.kind for answer in world.deliver(mail)] == ["receipt"], body
                tapped += 1
            followed.add(report.token)
        player = world.awaited(players)[0]
        player.replies("\n".join([*reports[player].examples[:1], "ready"]))
    assert tapped > 30


def test_the_chart_is_drawn_once_for_a_step(world):
    players = world.start("Ann Bob Cy Dev", seed=b"\x07" * 32)
    chart.draw.cache_clear()
    world.play(players, until="3-auction")
    assert chart.draw.cache_info().misses == 2
    assert players[0].last.file("image/png").get_content().startswith(b"\x89PNG")


def test_a_host_overrides_a_template_and_a_sentence(make_world, tmp_path):
    own = tmp_path / "own"
    for name, text in {
        "parts/footer.j2": '\ufeff{{ ui.small("Hosted by the Tuesday club") }}',
        "languages/en.po": 'msgid "The market"\nmsgstr "The floor"\n',
    }.items():
        (own / name).parent.mkdir(parents=True)
        (own / name).write_text(text)
    ann, _ = make_world(templates=str(own)).start()
    assert "Tuesday club" in ann.last.text and "Tuesday club" in ann.last.html and "THE FLOOR" in ann.last.text


def test_a_hosts_broken_template_is_named_at_the_start_or_else_passed_over(make_world, tmp_path):
    footer = tmp_path / "own" / "parts" / "footer.j2"
    footer.parent.mkdir(parents=True)
    footer.write_text("\n{% if %}")
    with pytest.raises(TemplateProblem, match=r"footer\.j2, line 2"):
        make_world(templates=str(footer.parent.parent))
    footer.write_text("{{ no_such_thing }}")
    assert "Do not forward" in make_world(templates=str(footer.parent.parent)).start()[0].last.words
