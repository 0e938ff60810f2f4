"""The two ways out: an SMTP relay, or a Maildir."""

import base64
import mailbox
import re
import smtplib
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from pbem.delivery.refusals import Diagnosis, judge
from pbem.transport.account import Account, Misconfigured, NeedsHost, Unavailable, tls_context

_FULL_HOST_NAME = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)+(?<!\.local)(?<!\.localdomain)")


class NotSent(Exception):
    """This mail did not go, but others may. `delivery/undelivered.py` decides whether it is tried again."""

    def __init__(self, words: str, diagnosis: Diagnosis = Diagnosis.UNCLEAR) -> None:
        super().__init__(words)
        self.diagnosis = diagnosis


class MaildirCarrier:
    def __init__(self, path: Path) -> None:
        self.path = path

    def open(self) -> None:
        with self._writing():
            for folder in ("tmp", "new", "cur"):
                (self.path / folder).mkdir(mode=0o700, parents=True, exist_ok=True)

    def send(self, recipient: str, raw: bytes) -> None:
        with self._writing():
            if not (self.path / "new").is_dir():
                self.open()
            mailbox.Maildir(self.path, create=False).add(raw.replace(b"\r\n", b"\n"))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise NeedsHost(f"cannot write to the Maildir {self.path}: {error.strerror}") from None

    def close(self) -> None:
        """There is nothing to close."""


class Relay:
    """Keeps one connection for as many mails as the server will take on it."""

    def __init__(self, account: Account, sender: str) -> None:
        self.account, self.sender = account, sender
        self._smtp: smtplib.SMTP | None = None

    def open(self) -> Self:
        if self._smtp is not None:
            return self
        account = self.account
        place = account.host, account.port, "localhost"
        try:
            if account.security == "tls":
                self._smtp = smtplib.SMTP_SSL(*place, timeout=account.timeout, context=tls_context(account.ca_file))
            else:
                self._smtp = smtplib.SMTP(*place, timeout=account.timeout)
            self._smtp.local_hostname = account.helo_name or self._greeting(self._smtp)
            if account.security == "starttls":
                self._smtp.starttls(context=tls_context(account.ca_file))
            self._smtp.ehlo_or_helo_if_needed()
            if account.user:
                self._log_in(self._smtp)
        except (OSError, UnicodeError, Unavailable) as error:
            self._drop()
            raise self._not_opened(error) from None
        return self

    def send(self, recipient: str, raw: bytes) -> None:
        reused = self._smtp is not None
        self.open()
        assert self._smtp is not None
        try:
            self._smtp.sendmail(self.sender, [recipient], raw)
        except OSError as error:
            is_cut = self._smtp.sock is None  # smtplib closes it after a 421, a hang-up or a timeout
            if is_cut or isinstance(error, smtplib.SMTPSenderRefused):
                self._drop()
                if reused:  # servers end idle or long connections
                    self.send(recipient, raw)
                    return
            raise self._why_not_sent(error) from None
        except Exception as error:  # such as an address that smtplib cannot write
            self._drop()
            raise NotSent(f"this mail cannot be sent by SMTP ({type(error).__name__})") from None

    def close(self) -> None:
        if self._smtp:
            with suppress(OSError):
                self._smtp.quit()
        self._drop()

    def _drop(self) -> None:
        if self._smtp:
            self._smtp.close()
        self._smtp = None

    def _greeting(self, smtp: smtplib.SMTP) -> str:
        """Never the mailbox's own domain: a shared host takes that for an impostor."""
        name, domain = socket.gethostname().lower(), self.sender.partition("@")[2]
        if _FULL_HOST_NAME.fullmatch(name) and name != domain:
            return name
        assert smtp.sock is not None
        address = smtp.sock.getsockname()[0].partition("%")[0]
        return f"[IPv6:{address}]" if ":" in address else f"[{address}]"

    def _log_in(self, smtp: smtplib.SMTP) -> None:
        """By one mechanism. `smtplib.login` tries each in turn, and loses the refusal if the server hangs up."""
        user, password = self.account.user or "", self.account.password or ""
        offered = smtp.esmtp_features.get("auth", "").upper().split()
        smtp.user, smtp.password = user, password
        if self.account.oauth:
            proof = f"user={user}\1auth=Bearer {self.account.oauth.access_token()}\1\1"
            smtp.auth("XOAUTH2", lambda challenge=None: proof if challenge is None else "")
        elif not (user + password).isascii():  # smtplib can only send ASCII
            code, said = smtp.docmd("AUTH", "PLAIN " + base64.b64encode(f"\0{user}\0{password}".encode()).decode())
            if code != 235:
                raise smtplib.SMTPAuthenticationError(code, said)
        elif "CRAM-MD5" in offered and self.account.security == "none":
            smtp.auth("CRAM-MD5", smtp.auth_cram_md5)
        elif "PLAIN" in offered:
            smtp.auth("PLAIN", smtp.auth_plain)
        elif "LOGIN" in offered:
            smtp.auth("LOGIN", smtp.auth_login)
        else:
            smtp.login(user, password)

    def _not_opened(self, error: Exception) -> Unavailable:
        account = self.account
        if isinstance(error, Unavailable):
            return error
        if isinstance(error, smtplib.SMTPAuthenticationError) and error.smtp_code >= 500:
            if account.oauth:
                account.oauth.discard()
            return account.refused_login(error.smtp_error)
        if isinstance(error, smtplib.SMTPNotSupportedError):
            return Misconfigured(f"{account} does not suit smtp.security or smtp.user: {error}")
        if isinstance(error, smtplib.SMTPResponseException):
            words = f"{error.smtp_code} {account.words(error.smtp_error)}"
            if isinstance(error, smtplib.SMTPHeloError) and error.smtp_code >= 500:
                return NeedsHost(f"{account} refused our greeting ({words}); set smtp.helo_name")
            return (NeedsHost if error.smtp_code >= 500 else Unavailable)(f"{account} takes no mail for now: {words}")
        return account.failure(error)

    def _why_not_sent(self, error: OSError) -> Exception:
        """A refusal that follows the recipient's name may be about this one mail, so the others are still tried."""
        if isinstance(error, smtplib.SMTPRecipientsRefused):
            code, said = next(iter(error.recipients.values()))
        elif isinstance(error, smtplib.SMTPResponseException):
            code, said = error.smtp_code, error.smtp_error  # type: ignore[assignment]
        else:
            return NotSent(f"the connection to {self.account} broke during this mail: {self.account.words(error)}")
        words = f"{code} {self.account.words(said)}"
        diagnosis = judge(code, None, said.decode("utf-8", "replace") if isinstance(said, bytes) else said)
        if diagnosis is Diagnosis.OUR_QUOTA:
            return NotSent(f"the sending quota at {self.account} is used up: {words}", diagnosis)
        is_at_sender = isinstance(error, smtplib.SMTPSenderRefused) and code != 552  # which is about the size
        if diagnosis is Diagnosis.OUR_ACCOUNT or (is_at_sender and code >= 500):
            is_greeting = re.search(r"\b(?:helo|ehlo)\b", words, re.IGNORECASE)
            advice = "set smtp.helo_name" if is_greeting else "check that smtp.user may send from that address"
            refusal = f"{self.account} will not take mail from {self.sender}: {words}; {advice}"
            return NotSent(refusal, Diagnosis.OUR_ACCOUNT)
        if is_at_sender and code == 421:
            return Unavailable(f"{self.account} takes no mail for now: {words}")
        return NotSent(words, diagnosis)


Carrier = Relay | MaildirCarrier
