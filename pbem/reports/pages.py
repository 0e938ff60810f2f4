"""What is shown through the mails' templates but is no mail: a whole game, its review, and a problem."""

import base64
from datetime import timedelta
from typing import Any

from pbem.engine.chance import commitment
from pbem.engine.record import Replay
from pbem.reports.figures import opened_bids, paydays
from pbem.reports.history import history_of
from pbem.reports.plaintext import GLUE, printable, squeeze, tidy
from pbem.reports.templating import Flavour, Templates, built_in
from pbem.reports.views import GameView
from pbem.review import Review


def ending(game: Replay, review: Review | None = None) -> dict[str, Any]:
    """What comes out when a game is over."""
    seed = game.record.seed
    return {"bids": opened_bids(game), "seed": seed.hex(), "commitment": commitment(seed), "review": review}


def whole_game(
    game: Replay,
    title: str,
    flavour: Flavour,
    language: str = "en",
    review: Review | None = None,
    templates: Templates | None = None,
) -> str:
    templates, view = templates or built_in(), _onlookers_view(game, title)
    history = history_of(templates, language, paydays(game), view.names)
    picture = base64.b64encode(history.png()).decode() if history and flavour == "html" else ""
    page = templates.get("page.j2", language, flavour).render(
        game=view,
        news=game.happenings,
        chart={"source": f"data:image/png;base64,{picture}", "tables": history.tables} if history else None,
        **ending(game, review),
    )
    return printable(tidy(page))


def review_text(review: Review, language: str = "en") -> str:
    template = built_in().get("parts/review.j2", language, "text")
    return printable(tidy(template.render(game=_onlookers_view(review.game, ""), review=review)))


def _onlookers_view(game: Replay, title: str) -> GameView:
    board, names = game.states[-1].board, tuple(printable(" ".join(name.split())) for name in game.record.players)
    return GameView(title, "over", "turn", timedelta(), names, board, rules=board.rules)


def explain(problem: object, templates: Templates, language: str = "en") -> str:
    module: Any = templates.get("parts/problems.j2", language, "text").module
    return squeeze(module.explain(problem)).replace(GLUE, " ")
