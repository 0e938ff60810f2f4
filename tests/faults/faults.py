"""The faults. Each strikes a running round, asserts what must hold meanwhile, and leaves the server running.

Two rules are checked. A player's clock runs only while we can both hear and reach them: each stoppage outlasts the
deadline, and the players fail the round if a turn is forfeited. One bad mail, in or out, holds up no other: other
mail must be answered while it is there.
"""

import resource
import time
from datetime import UTC, datetime
from functools import partial

from tests.faults.rigged import DEADLY, set_clock
from tests.faults.script import DEADLINE, NAMES
from tests.support.mails import SERVER, compose
from tests.support.processes import reply_to
from tests.support.servers import eventually

REFUSALS = (
    ("DATA", "554 5.7.1 Rejected"),
    ("DATA", "550 Request failed; Mailbox unavailable"),
    ("RCPT", "550 Failure sending mail. Try again later"),
    ("MAIL", "550 Bad HELO"),
    ("RCPT", "421 4.7.0 Too busy"),
)


def kill(round):
    round.host.kill()
    if round.chance.random() < 0.15:
        round.injected["kill -9"] += 1
        round.host.serve(round.module, wait=False)
        time.sleep(round.chance.uniform(0.3, 1.5))
        round.host.kill()
    round.serve()


def outage(round):
    round.host.kill()
    time.sleep(DEADLINE + 1)
    round.serve()


def full_disk(round):
    """The system refuses every write to a file, as it does on a full disk."""
    process = round.host.process.pid
    limits = resource.prlimit(process, resource.RLIMIT_FSIZE)
    resource.prlimit(process, resource.RLIMIT_FSIZE, (0, limits[1]))
    time.sleep(DEADLINE + 1)
    resource.prlimit(process, resource.RLIMIT_FSIZE, limits)


def renumber(round):
    round.dovecot.renumber()


def break_connections(fate, round):
    for proxy in round.proxies:
        struck = len(proxy.struck)
        proxy.doom(fate, round.chance.randrange(12))
        eventually(lambda proxy=proxy, struck=struck: len(proxy.struck) > struck or round.is_over())
        time.sleep(2.5 if fate == "hang" else 0)


def refuse_everything(round):
    stage, reply = round.chance.choice(REFUSALS)
    round.relay.replies[stage], lines = reply, len(round.host.log)
    eventually(lambda: "not taken" in "".join(round.host.log[lines:]) or round.is_over())
    until = time.monotonic() + DEADLINE + 1
    assert round.is_over() or "is refused" in round.host.run("status").stdout, "status did not tell of refused mail"
    time.sleep(max(0, until - time.monotonic()))
    del round.relay.replies[stage]
    round.await_progress("the outbox stayed shut after the refusals")


def bad_mail_out(round):
    """The relay will not take the answer to one player's HELP, and hangs up or says why."""
    reply, refused = round.chance.choice(["hang up", "554 5.7.1 This looks like spam"]), []
    round.relay.replies["DATA"] = lambda raw: b"X-PBEM-Kind: help" in raw and (refused.append(raw) or reply)
    round.players.in_the_post.append(reply_to(round.relay.received[-1], "HELP"))
    eventually(lambda: refused or round.is_over())
    round.await_progress("a mail that the relay refused held up the others")
    del round.relay.replies["DATA"]


def withheld_mail(round):
    """Dovecot lists a mail whose file it cannot open. Timers wait for it, but later mail must be answered."""
    name = f"{time.time():.0f}.withheld"
    maildir = round.dovecot.folder / "mail" / SERVER / "Maildir"
    (maildir / "tmp" / name).write_bytes(_from_a_stranger())
    (maildir / "tmp" / name).chmod(0)
    lines = len(round.host.log)
    (maildir / "tmp" / name).rename(maildir / "new" / name)
    eventually(lambda: "not handed over" in "".join(round.host.log[lines:]))
    mails = len(round.relay.received)
    round.dovecot.deliver(reply_to(round.relay.received[-1], "HELP"))
    eventually(lambda: any(mail.kind == "help" for mail in round.relay.received[mails:]))
    for path in maildir.glob(f"*/{name}*"):
        path.unlink()


def deadly_mail(round):
    """The listener stores it first, so the server may die before it has acknowledged the mail."""
    lines, mail = len(round.host.log), DEADLY + b"\r\n" + _from_a_stranger()
    eventually(lambda: round.host.process.poll() is not None or round.tries_to_deliver(mail))
    for _ in range(5):
        eventually(lambda: round.host.process.poll() is not None or "set aside" in "".join(round.host.log[lines:]))
        if round.host.process.poll() is None:
            round.await_progress("a mail that killed the server held up the others")
            return
        round.host.serve(round.module, wait=False)
    raise AssertionError("a mail killed the server at every start")


def wrong_clock(round):
    """The server's clock jumps a year ahead, and is put right."""
    set_clock(round.host.folder, 365 * 86400)
    round.await_progress("no mail flowed while the clock was ahead")
    set_clock(round.host.folder, 0)
    round.await_progress("no mail flowed after the clock was put right")


def restore(round):
    round.host.says("backup", "copy.sqlite")
    round.await_progress("no mail flowed after the backup")
    round.host.kill()
    time.sleep(DEADLINE + 1)
    if round.is_over():
        round.serve()
        return
    round.host.says("restore", "copy.sqlite")
    round.players.note_restore(is_mail_kept=round.way_in == "imap")
    mails = len(round.relay.received)
    round.serve()

    def told():
        return {mail.to for mail in round.relay.received[mails:] if "backup" in mail.words}

    eventually(lambda: len(told()) == len(NAMES))


def _from_a_stranger():
    return compose("eve@example.net", "Buy now", datetime.now(UTC))


FAULTS = {
    "kill -9": kill,
    "outage": outage,
    "full disk": full_disk,
    "connection drop": partial(break_connections, "drop"),
    "connection hang": partial(break_connections, "hang"),
    "account-wide refusals": refuse_everything,
    "bad mail out": bad_mail_out,
    "mail that kills the server": deadly_mail,
    "mail that is not handed over": withheld_mail,
    "new UIDVALIDITY": renumber,
    "clock step": wrong_clock,
    "restore": restore,
}
NEED_A_MAILBOX = {"mail that is not handed over", "new UIDVALIDITY"}
