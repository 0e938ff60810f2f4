"""Pictures of mails as Roundcube shows them, light and dark: python -m tests.real_mail.screenshots MAIL.eml …"""

import argparse
import sys
from pathlib import Path

import pytest

from tests.real_mail.provider import Mailboxes
from tests.real_mail.roundcube import Roundcube

READER = "reader@example.com"


def take(mails, folder, widths):
    """Yields the path of each picture."""
    folder.mkdir(parents=True, exist_ok=True)
    with Mailboxes() as mailboxes, Roundcube(mailboxes) as roundcube:
        for mail in mails:
            mailboxes.deliver(b"\r\n".join(mail.read_bytes().splitlines()), READER)
        for width in widths:
            for scheme in ("light", "dark"):
                webmail = roundcube.log_in(READER, scheme, width)
                for mail, uid in zip(mails, mailboxes.inbox(READER), strict=True):
                    path = folder / f"{mail.stem}-roundcube-{width}-{scheme}.png"
                    webmail.screenshot(uid, path)
                    yield path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mails", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, default=Path(), help="the folder for the pictures (default: this one)")
    parser.add_argument("--width", type=int, action="append", help="of the window; may be repeated (default: 1200)")
    options = parser.parse_args()
    try:
        for path in take(options.mails, options.out, options.width or [1200]):
            print(path)
    except (OSError, pytest.skip.Exception, pytest.fail.Exception) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
