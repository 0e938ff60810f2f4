"""`pbem read`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pbem.cli import common
from pbem.cli.common import ConfigOption, JsonOption, load_config

if TYPE_CHECKING:
    from pbem.reading.commands import Script

WhyOption = Annotated[bool, typer.Option("--why", help="Say of each sentence which pattern matched it.")]
_BEYOND_THE_BOARD = ("TRY", "OTHER", "STATUS ORDERS", "STATUS FAILURE", "STATUS CARDS")
"""Questions that the public board does not answer, so that they are no STATUS."""


def read(file: Path, as_json: JsonOption = False, why: WhyOption = False, config: ConfigOption = None) -> None:
    """Show how a mail is read, under the default rules and without its game."""
    from pbem.files import read_bytes
    from pbem.reading.language.vocabulary import phrases
    from pbem.reading.limits import DEFAULT_LIMITS
    from pbem.reading.mail import Situation, open_mail, read_commands
    from pbem.reading.text import plain

    limits = load_config(config).policy().limits if config or Path("config.toml").exists() else DEFAULT_LIMITS
    mail = open_mail(read_bytes(file), limits)
    is_asked = not phrases("question_subject").isdisjoint(plain(mail.subject).split())
    reading = read_commands(mail, limits=limits, situation=Situation(is_asked=is_asked))
    found = {"kind": reading.kind, **_outcome(reading.script)}
    if as_json:
        common.print_json(found | ({"why": reading.script.why} if why else {}))
        return
    if reading.automatic:
        print(f"Not from a person ({reading.kind}: {reading.automatic}). It is never answered.")
        return
    lines = [*found["orders"], *found["errors"], *(f"After a YES: {each}" for each in found["fix"] or ())]
    lines += [f"A question: {found['question']}"] if "question" in found else []
    lines = [*(lines or ["No orders."]), *(f"Not understood: {each}" for each in found["unread"])]
    lines += [f"{sentence}\n    {verdict}" for sentence, verdict in reading.script.why if why]
    print("".join(each if each.isprintable() or each == "\n" else " " for each in "\n".join(lines)))


def _outcome(script: "Script") -> dict[str, Any]:
    """`orders` are the commands that need no YES: they run at once or, beside `unread` text, at the deadline."""
    from pbem.reading.commands import Request, Unreadable
    from pbem.reports.pages import explain
    from pbem.reports.templating import built_in
    from pbem.verbs import Reach, verb_of

    commands, fix = script.commands, script.corrected() if script.problems else None
    changing = [each for each in commands if verb_of(each).reach is not Reach.NOTHING]
    if script.unread and any(isinstance(each, Request) and each.verb not in ("YES", "NO") for each in changing):
        commands, fix = [each for each in commands if each not in changing or not isinstance(each, Request)], commands
    topic = script.question.topic if script.question else None
    if topic in _BEYOND_THE_BOARD:
        commands = [each for each in commands if each in changing]
    doubted = [problem.line for problem in script.problems if isinstance(problem, Unreadable)]
    return {
        "orders": list(map(str, commands)),
        "errors": [explain(problem, built_in()) for problem in script.problems],
        "unread": script.unread or list(filter(None, doubted)),
        "fix": list(map(str, fix or ())) or None,
    } | ({"question": topic} if topic else {})
