"""Each kind of mail in Chromium. With PBEM_SCREENSHOTS set to a folder, the pictures are left there."""

import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from pbem.demo.archive import html_of
from tests.reports.letters import every_kind
from tests.support.mails import compose
from tests.support.samples import samples
from tests.support.servers import require

pytestmark = pytest.mark.slow

QUIETLY = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]

MEASURE = """() => {
  const channels = colour => colour.match(/[\\d.]+/g).map(Number);
  const light = colour => channels(colour).slice(0, 3)
    .map(c => c / 255).map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, at) => sum + c * [0.2126, 0.7152, 0.0722][at], 0.05);
  const behind = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? behind(element.parentElement) : colour;
  };
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = document.createRange();
  let contrast = 21, right = document.documentElement.scrollWidth;
  while (texts.nextNode()) {
    const element = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || !element.checkVisibility()) continue;
    const pair = [light(getComputedStyle(element).color), light(behind(element))];
    contrast = Math.min(contrast, Math.max(...pair) / Math.min(...pair));
    range.selectNode(texts.currentNode);
    right = Math.max(right, range.getBoundingClientRect().right);
  }
  return {contrast, right, paper: light(behind(document.body))};
}"""


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=require("chromium", "chromium"), args=QUIETLY)
        yield browser.new_page()
        browser.close()


@pytest.mark.parametrize(("language", "players"), [("en", 2), ("fr", 2), ("en", 12), ("fr", 12)])
def test_no_sideways_scroll_and_enough_contrast(page, language, players):
    for label, mail in every_kind(language, players).items():
        page.set_content(html_of(mail.message))
        for width in (360, 800):
            page.set_viewport_size({"width": width, "height": 740})
            for scheme in ("light", "dark"):
                page.emulate_media(color_scheme=scheme)
                if folder := os.environ.get("PBEM_SCREENSHOTS"):
                    page.screenshot(
                        path=Path(folder, f"{label}-{language}-{players}-{width}-{scheme}.png"), full_page=True
                    )
                found = page.evaluate(MEASURE)
                assert found["right"] <= width and found["contrast"] >= 4.5, (label, width, scheme, found)
                assert (found["paper"] < 0.5) == (scheme == "dark")


def test_the_measure_sees_a_wide_page_and_faint_text(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.set_content(f'<body style="background:#fff;color:#999">{"x" * 200}')
    found = page.evaluate(MEASURE)
    assert found["right"] > 360 and found["contrast"] == pytest.approx(2.85, abs=0.01)


@pytest.mark.parametrize(("language", "players"), [("en", 2), ("fr", 12)])
def test_the_task_and_a_button_are_on_a_phones_first_screen_and_the_market_on_the_next(page, language, players):
    page.set_viewport_size({"width": 360, "height": 740})
    page.set_content(html_of(samples(language, players)["report"].message))
    button, market = page.locator("a").first.bounding_box(), page.locator("table:has(.bar)").last.bounding_box()
    assert button["y"] + button["height"] < 740 and market["y"] < 2 * 740
    assert players > 5 or market["y"] + market["height"] < 2 * 740


def test_buttons_keep_their_shape_without_backgrounds_and_headings_their_side(page):
    """Thunderbird's dark mode drops backgrounds, and Roundcube's styles outweigh the align attribute."""
    page.set_content(html_of(samples()["report"].message))
    page.add_style_tag(content="* { background: none !important } th { text-align: inherit }")
    assert page.locator("a").first.evaluate("a => getComputedStyle(a).borderTopWidth") == "2px"
    sides = page.locator("th").evaluate_all("all => all.map(th => [th.align, getComputedStyle(th).textAlign])")
    assert ["right", "right"] in sides and all(wanted == found for wanted, found in sides)


@pytest.mark.skipif(not shutil.which("w3m"), reason="needs w3m")
def test_a_text_browser_needs_three_lines_for_a_company():
    command = ["w3m", "-dump", "-T", "text/html", "-I", "utf-8", "-O", "utf-8", "-cols", "200"]
    shown = subprocess.check_output(command, input=samples()["report"].html, encoding="utf-8")
    market = shown.partition("\nSTEEL")[2].partition("The players")[0]
    assert market.count("Next year") == 5 and len(market.strip().splitlines()) <= 15


def test_a_whole_game_is_played_by_tapping_the_first_button(page, world):
    (ann,) = world.start("Ann", bots=4)
    page.set_viewport_size({"width": 360, "height": 740})
    while ann.last.step != "over":
        page.set_content(html_of(ann.last.message))
        button, market = page.locator("a").first, page.locator("table:has(.bar)").last.bounding_box()
        assert button.bounding_box()["y"] < 600 and page.locator("h2").first.bounding_box()["y"] < 1.25 * 740
        assert not ann.last.step.endswith("market") or market["y"] < 2 * 740
        link = urlsplit(button.get_attribute("href"))
        subject, body = (parse_qs(link.query)[key][0] for key in ("subject", "body"))
        answers = world.deliver(compose(ann.address, body, world.clock(), subject=subject, headers={"To": link.path}))
        assert [mail.kind for mail in answers] == ["report"]
    assert len(ann.mails) <= 12
