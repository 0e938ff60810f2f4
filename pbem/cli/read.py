"""`pbem read`"""

from pathlib import Path

from pbem.cli import common
from pbem.cli.common import ConfigOption, JsonOption


def read(file: Path, as_json: JsonOption = False, config: ConfigOption = None) -> None:
    """Show how a mail is read, under the default rules."""
    from pbem.config import load_config
    from pbem.files import read_bytes
    from pbem.reading.commands import Unreadable
    from pbem.reading.limits import DEFAULT_LIMITS
    from pbem.reading.mail import open_mail, read_commands
    from pbem.reports.pages import explain
    from pbem.reports.templating import built_in

    limits = load_config(config).policy().limits if config or Path("config.toml").exists() else DEFAULT_LIMITS
    reading = read_commands(open_mail(read_bytes(file), limits), limits=limits)
    script, templates = reading.script, built_in()
    errors = [explain(problem, templates) for problem in script.problems]
    orders = [str(command) for command in script.commands]
    if as_json:
        fix = [str(command) for command in script.corrected() or ()] if errors else []
        doubted = [problem.line for problem in script.problems if isinstance(problem, Unreadable)]
        unread = list(dict.fromkeys([*doubted, *script.unread]))
        common.print_json(
            {"kind": reading.kind, "orders": orders, "errors": errors, "unread": unread, "fix": fix or None}
        )
    elif reading.automatic:
        print(f"Not from a person ({reading.kind}: {reading.automatic}). It is never answered.")
    else:
        print("\n".join([*orders, *(f"Error: {error}" for error in errors)]) or "No orders.")
        for sentence in script.unread:
            print(f"Not read: {sentence}")
