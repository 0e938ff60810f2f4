"""A game of one year through a real Postfix and Dovecot. Ann replies in Roundcube, and Cy's address is wrong."""

import json
from email.utils import parseaddr

import pytest

from tests.real_mail.provider import GONE, Mailboxes, Postfix
from tests.real_mail.roundcube import Roundcube
from tests.support.mails import SERVER, Sent
from tests.support.processes import reply_to
from tests.support.servers import eventually

pytestmark = pytest.mark.slow

ANN, BOB, CY = (f"{name}@example.com" for name in ("ann", "bob", "cy"))


class Players:
    """Each answers every report that waits for them, once."""

    def __init__(self, mailboxes, postfix, webmail):
        self.mailboxes, self.postfix, self.webmail = mailboxes, postfix, webmail
        self.answered = set()

    def mails(self, address):
        return {uid: Sent(raw) for uid, raw in self.mailboxes.inbox(address).items()}

    def send(self, mail, text):
        self.postfix.send(mail.to, parseaddr(mail["Reply-To"])[1], reply_to(mail, text))

    def play(self):
        """Whether Ann has heard that the game is over."""
        for address in (ANN, BOB, CY):
            for uid, mail in self.mails(address).items():
                if mail.kind == "report" and mail.awaiting and (address, mail.step) not in self.answered:
                    self.answered.add((address, mail.step))
                    self._answer(uid, mail)
        return any(mail.step == "over" for mail in self.mails(ANN).values())

    def _answer(self, uid, mail):
        if mail.to != ANN:
            self.send(mail, "bid 120" if mail.step == "1-auction" else "pass")
        elif mail.step == "1-auction":
            self.webmail.reply(uid, "bid 370")
        elif mail.step == "1-market":
            self.webmail.reply_above(uid, "Write your orders above this line", "buy 1 rail")
        else:
            self.webmail.reply(uid, "pass")


def test_a_year_with_a_player_in_roundcube_and_an_address_that_bounces(host):
    with Mailboxes() as mailboxes, Postfix(mailboxes) as postfix, Roundcube(mailboxes, postfix) as roundcube:
        players = Players(mailboxes, postfix, roundcube.log_in(ANN))
        host.configure(imap=mailboxes.settings | {"poll_seconds": 2}, smtp=postfix.settings)
        (host.folder / "rules.toml").write_text("years = 1\n")
        host.serve()
        host.new_game("friday", ["Ann", "Bob"], f"--player=Cy <{GONE}>", "--rules", "rules.toml", "--seed", "0" * 64)

        def alerts():
            return [each for each in json.loads(host.run("status", "--json").stdout)["alerts"] if GONE in each]

        (alert,) = eventually(alerts)
        assert "cannot be delivered" in alert and f"to=<{GONE}>" in postfix.log and "status=bounced" in postfix.log

        host.says("game", "replace", "friday", "Cy", CY)
        (invitation,) = eventually(lambda: players.mails(CY)).values()
        players.send(invitation, "yes")
        eventually(players.play, seconds=300)

        record = json.loads(host.says("game", "export", "friday"))
        assert {step["step"]: step["orders"] for step in record["steps"]} == {
            "1-auction": [["BID 370"], ["BID 120"], ["BID 120"]],
            "1-market": [["BUY 1 RAIL"], ["PASS"], ["PASS"]],
            "final": [["PASS"], ["PASS"], ["PASS"]],
        }
        sent_by_ann = [mail for mail in map(Sent, mailboxes.inbox(SERVER).values()) if ANN in mail["From"]]
        assert any("> buy 1 rail" in mail.text for mail in sent_by_ann), "the order was not typed inside the quote"
        assert host.stop() == 0
