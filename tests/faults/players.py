"""Players who answer each prompt at once, through a post that doubles and reorders their mail."""

import threading
from collections import deque
from datetime import UTC, datetime, timedelta

from tests.faults.script import NAMES, PACES, is_prompt
from tests.support.processes import reply_to


class Players(threading.Thread):
    def __init__(self, script, received, deliver, chance, injected):
        super().__init__()
        self.script, self.received, self.deliver, self.chance, self.injected = (
            script,
            received,
            deliver,
            chance,
            injected,
        )
        self.in_the_post, self.ended, self.failure = deque(), threading.Event(), None
        self._read, self._seen, self._answered, self._finished = 0, set(), set(), set()
        self.after_restore, self._first_tries = False, set()

    def note_restore(self, *, is_mail_kept):
        """If a mailbox has kept their orders, they send none of them again.

        If not, a first try whose correction was lost would rightly count, and the game would leave its script.
        """
        self.after_restore = True
        self._finished.clear()
        if not is_mail_kept:
            self._answered.clear()
            for mail in self._first_tries.intersection(list(self.in_the_post)):
                self.in_the_post.remove(mail)

    def run(self):
        try:
            while len(self._finished) < len(PACES) * len(NAMES) and not self.ended.wait(0.05):
                for mail in self.received[self._read :]:
                    self._read += 1
                    if mail.token not in self._seen:
                        self._take(mail)
                    self._seen.add(mail.token)
                if self.in_the_post and self.deliver(self.in_the_post[0]):
                    self.in_the_post.popleft()
        except Exception as error:
            self.failure = str(error)
        self.ended.set()

    def _take(self, mail):
        assert "did not come by the deadline" not in mail.words, f"a turn was forfeited: {mail}"
        asks = is_prompt(mail) or (self.after_restore and mail.awaiting and mail.kind == "notice")
        if asks and (mail.to, mail.game, mail.step) not in self._answered:
            self._answered.add((mail.to, mail.game, mail.step))
            self._write(mail)
        if mail.kind == "report" and mail.step == "over":
            self._finished.add((mail.to, mail.game))

    def _write(self, prompt):
        mail = reply_to(prompt, self.script.answer_to(prompt))
        self.in_the_post.append(mail)
        if self.chance.random() < 0.3:
            self.injected["duplicated mail"] += 1
            self.in_the_post.append(b"Received: by another way\r\n" + mail)
        if self.chance.random() < 0.3:
            self.injected["reordered mail"] += 1
            first_try = "BID 51" if "auction" in prompt.step else "SELL 1 OIL"
            self._first_tries.add(mail := reply_to(prompt, first_try, datetime.now(UTC) - timedelta(seconds=30)))
            self.in_the_post.append(mail)
