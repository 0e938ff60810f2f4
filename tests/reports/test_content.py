"""What a report says, and what it keeps to itself."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.engine.rules import Rules
from pbem.errors import HostError
from pbem.referee import positions
from pbem.reports import chart


def test_whoever_is_not_awaited_is_told_who_is_and_until_when(world):
    ann, *_ = world.start("Ann Bob Cy Dev")
    assert "Bob, Cy, and Dev have until Thursday 5 March, 12:00" in ann.replies("pass").words


def without_token(mail):
    return [text.replace(mail.token, "") for text in (mail["Subject"], mail.text, mail.html)]


@pytest.mark.parametrize("pace", ["turn", "together"])
def test_one_players_secrets_change_nobody_elses_mail(make_world, monkeypatch, pace):
    def play(hand, bid, market):
        real = positions.replay

        def with_other_cards(record):
            game = real(record)
            for state in game.states[:2]:
                state.hands[2] = hand
            return game

        positions._kept.cache_clear()
        with monkeypatch.context() as patch:
            patch.setattr(positions, "replay", with_other_cards)
            world = make_world()
            ann, bob, cy = world.start("Ann Bob Cy", pace=pace)
            cy.replies(f"{bid}\n{market}".upper())
            for text in ("status", "try\nbuy 3 oil", "bid 900"):
                ann.replies(text)
            bob.replies("history")
            bob.replies("bid 800")
            ann.replies("buy 1 oil")
            bob.replies("buy 1 rail")
            world.wait(hours=30)
        positions._kept.cache_clear()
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
    assert seed in ann.last.text and "Bob offered" not in ann.last.words
    page = next(part for part in ann.last.message.iter_attachments() if part.get_filename() == "friday.html")
    assert "Bob offered $555 and paid $50" in page.get_content() and ann.last.token not in page.get_content()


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
    with pytest.raises(HostError, match=r"footer\.j2, line 2"):
        make_world(templates=str(footer.parent.parent))
    footer.write_text("{{ no_such_thing }}")
    assert "Do not forward" in make_world(templates=str(footer.parent.parent)).start()[0].last.words


def test_a_hosts_style_sheet_keeps_our_styles_for_what_it_does_not_name(make_world, tmp_path):
    sheet = tmp_path / "own" / "html" / "light.css"
    sheet.parent.mkdir(parents=True)
    sheet.write_text(".button { color: teal; }")
    html = LexborHTMLParser(make_world(templates=str(tmp_path / "own")).start()[0].last.html)
    assert html.css_first(".button").attributes["style"] == "color: teal;"
    assert "13px" in html.css_first(".hint").attributes["style"]
