from pbem.reading.mail import open_mail, read_commands
from tests.support.clients import mail_of


def read(text, **hints):
    return read_commands(open_mail(mail_of(text.replace("\\n", "\n"))), **hints).script


def listed(commands):
    return "; ".join(map(str, commands or ()))


def table(text):
    """The two sides of each `typed => meant`."""
    return [tuple(line.strip().rsplit(" => ", 1)) for line in text.strip().splitlines()]


def runs_at_once(script):
    return bool(script.commands) and not script.unread


def proposed(script):
    return listed(script.corrected()) if script.problems else ""
