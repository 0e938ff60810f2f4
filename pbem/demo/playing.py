"""What the demo's players write, by a script or at the keyboard. All that they know comes from their mail."""

import sys
import tomllib
from email.message import EmailMessage
from importlib.resources import files
from random import Random

from pbem.demo.players import Postbox, buttons_of, text_of

_LINES = tomllib.loads((files("pbem.demo") / "lines.toml").read_text(encoding="utf-8"))


def play_scripted(postbox: Postbox, chance: Random, language: str) -> None:
    """The first player bids least in the first year, and so has time to talk her first turn over."""
    talker, has_talked = next(iter(postbox.names)), False
    while mails := postbox.collect():
        own = [mail for mail in mails if mail["To"] == talker and mail["X-PBEM-Step"] == "1-market"]
        if own and not has_talked:
            _talk(postbox, own[-1], _LINES[language]["conversation"])
            mails, has_talked = [mail for mail in mails if mail["To"] != talker], True
        for mail in (mail for mail in mails if mail["X-PBEM-Awaiting"] == "yes"):
            if mail["X-PBEM-Offer"]:
                _send(postbox, mail, buttons_of(mail)[0])
            elif mail["X-PBEM-Step"] == "1-auction":
                bids = buttons_of(mail)
                bid = (min if mail["To"] == talker else max)(bids, key=len)  # the shortest is the minimum
                _send(postbox, mail, f"option {bids.index(bid) + 1}")
            else:
                _send(postbox, mail, _a_suggestion(mail, chance), style=chance.choice(_LINES[language]["styles"]))


def _a_suggestion(mail: EmailMessage, chance: Random) -> str:
    """One of the first two, by its number or typed out."""
    number, orders = chance.choice(list(enumerate(buttons_of(mail)[:2], 1)))
    return chance.choice((str(number), orders.lower()))


def _talk(postbox: Postbox, mail: EmailMessage, lines: dict[str, str]) -> None:
    for highlight, text in lines.items():
        _send(postbox, mail, text, highlight)
        (mail,) = postbox.collect()
        if mail["X-PBEM-Offer"]:
            _send(postbox, mail, buttons_of(mail)[0])
            (mail,) = postbox.collect()


def _send(postbox: Postbox, mail: EmailMessage, text: str, highlight: str | None = None, style: str = "{}") -> None:
    postbox.reply(mail, style.format(text), highlight)
    print(f"{mail['X-PBEM-Step']:<11}{postbox.names[mail['To']]:<7}{'; '.join(text.splitlines())}", flush=True)


def ask_for_rematch(postbox: Postbox) -> None:
    """One player answers the last mail, and the others accept. Then that player asks for the league."""
    last = postbox.history[-1].mail
    asker = postbox.names[last["To"]]
    postbox.reply(last, "REMATCH")
    guests = [mail for mail in postbox.collect() if mail["X-PBEM-Kind"] == "confirm"]
    print(f"\n{asker} replies REMATCH, and the others are invited to {guests[0]['X-PBEM-Game']}.")
    for invitation in guests:
        postbox.reply(invitation, "Count me in!")
    first = [mail for mail in postbox.collect() if mail["To"] == last["To"]][-1]
    print(f"They accept, and it begins: {first['Subject']}")
    postbox.reply(first, "SCORES")
    paragraphs = text_of(postbox.collect()[-1]).split("\n\n")
    print(f"\n{asker} replies SCORES:\n\n{next(each for each in paragraphs if asker in each)}")


def play_typed(postbox: Postbox) -> None:
    latest = None
    while True:
        for latest in postbox.collect():
            print(f"\n{'=' * 72}\nSubject: {latest['Subject']}\n\n{text_of(latest)}")
        if latest is None or latest["X-PBEM-Step"] == "over":
            return
        print(f"{latest['Subject']}\nType your reply and press Enter. Put ; between orders. Ctrl-D quits.")
        line = ""
        while not line.strip():
            print("> ", end="", flush=True)
            if not (line := sys.stdin.readline()):
                return
        postbox.reply(latest, line.strip())
