"""What the command line shows through the same templates: a whole game as text or as a page, and a problem."""

import base64
from datetime import timedelta
from typing import Any

from pbem.engine.chance import commitment
from pbem.engine.record import Replay
from pbem.reports.figures import opened_bids, paydays
from pbem.reports.history import history_of
from pbem.reports.plaintext import GLUE, squeeze, tidy
from pbem.reports.templating import Flavour, Templates, built_in
from pbem.reports.views import GameView


def ending(game: Replay) -> dict[str, Any]:
    """The secrets that come out when a game is over."""
    seed = game.record.seed
    return {"bids": opened_bids(game), "seed": seed.hex(), "commitment": commitment(seed)}


def whole_game(game: Replay, title: str, flavour: Flavour, language: str = "en") -> str:
    templates, board = built_in(), game.states[-1].board
    names = tuple(" ".join(name.split()) for name in game.record.players)
    history = history_of(templates, language, paydays(game), names)
    picture = base64.b64encode(history.png()).decode() if history and flavour == "html" else ""
    page = templates.get("page.j2", language, flavour).render(
        game=GameView(title, "over", "turn", timedelta(), names, board, rules=board.rules),
        news=game.happenings,
        chart={"source": f"data:image/png;base64,{picture}", "tables": history.tables} if history else None,
        **ending(game),
    )
    return tidy(page)


def explain(problem: object, templates: Templates, language: str = "en") -> str:
    module: Any = templates.get("parts/problems.j2", language, "text").module
    return squeeze(module.explain(problem)).replace(GLUE, " ")
