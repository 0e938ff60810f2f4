"""Dividends and worth over the years: a chart in HTML, and two tables in plain text."""

from collections.abc import Sequence
from typing import Any

from pbem.engine.selloff import worth
from pbem.engine.state import Board
from pbem.reports.templating import Templates
from pbem.reports.views import Chart


class History(Chart):
    def png(self) -> bytes:
        from pbem.reports.chart import draw  # Pillow is slow to load

        return draw(self)

    def tables(self) -> list[tuple[str, list[str], list[list[object]]]]:
        """Title, head and rows of each."""
        both = zip(self.titles, (self.ticks[1:], self.ticks), (self.dividends, self.worths), strict=True)
        return [(title, ["", *head], [[name, *values] for name, values in rows]) for title, head, rows in both]


def history_of(templates: Templates, language: str, years: Sequence[Board], names: Sequence[str]) -> History | None:
    """None until a year has passed. `years` is from `figures.paydays`."""
    if len(years) < 2:
        return None
    say: Any = templates.environment(language, "text").globals["say"]
    keyword, rules = templates.language(language).keyword, years[0].rules
    ticks = tuple(say.chart_title("over") if board.phase == "over" else str(at) for at, board in enumerate(years))
    return History(
        titles=(say.chart_title("dividends"), say.chart_title("worth")),
        dividends=tuple((keyword(name), tuple(each.dividends[name] for each in years[1:])) for name in rules.companies),
        highest_dividend=max(*rules.dividends.track, 1),
        worths=tuple(zip(names, zip(*map(worth, years), strict=True), strict=True)),
        ticks=ticks,
    )
