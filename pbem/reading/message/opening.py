"""Takes a mail apart: who sent it, its tokens, whether a person wrote it, and what they newly wrote."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from pbem.reading.commands import NotAllowed, Problem
from pbem.reading.limits import DEFAULT_LIMITS, OverLimit, ReadingLimits, TooBig
from pbem.reading.message import automatic, bounces, headers, mime
from pbem.reading.message.above_marker import Clues
from pbem.reading.message.bounces import Failure
from pbem.reading.message.html import hidden_preview, html_to_text, may_indent
from pbem.reading.message.quotes import DOUBT, QUOTE, new_text
from pbem.reading.message.tokens import tokens_in
from pbem.reading.text import plain

_RECIPIENT_HEADERS = ("X-Original-To", "Delivered-To", "Envelope-To", "To", "Cc")


@dataclass(frozen=True, slots=True)
class Body:
    lines: tuple[str, ...] = ()
    """What the sender newly wrote."""
    wrapped: bool = False

    @property
    def text(self) -> str:
        return "\n".join(line for line in self.lines if line not in (QUOTE, DOUBT)).strip()


@dataclass(frozen=True, slots=True)
class Mail:
    sender: str | None
    sender_name: str
    subject: str
    message_id: str | None
    date: datetime | None
    utc_offset: int | None
    tokens: tuple[str, ...]
    """Those in the address first, then `In-Reply-To`, then the body."""
    authentication_results: tuple[str, ...]
    automatic: str | None
    """The name of the check that found no person behind this mail."""
    failed_recipients: frozenset[str]
    refusal: Problem | None
    is_reply: bool
    body: Body
    html_version: tuple[mime.Text, ...]
    doubt: str | None = None
    """The name of a check whose marks a forwarding rule, a list or a person's own subject may have left."""
    failures: tuple[Failure, ...] = ()
    """Whom a bounce gives up on, and why."""
    recipients: tuple[str, ...] = ()
    """The addresses in `To` and `Cc`, ours included."""


def open_mail(raw: bytes, limits: ReadingLimits = DEFAULT_LIMITS, *, too_large: bool = False) -> Mail:
    """`too_large` says that `raw` is only the head of a mail that was not downloaded."""
    refusal = None
    try:
        if too_large:
            raise OverLimit(TooBig.MAIL_BYTES, limits.mail_bytes)
        message = mime.parse(raw, limits)
        texts, html_version = mime.versions(message, limits)
        subject = headers.text(message, "Subject")
        body = _fuller_body(texts, html_version, subject, headers.text(message, "To"))
    except OverLimit as over:
        refusal = NotAllowed("", over.key, over.limit)
        message, texts, html_version, body = mime.parse_head(raw), [], [], Body()
        subject = headers.text(message, "Subject")
    name, address = headers.sender(message)
    places = [value for header in _RECIPIENT_HEADERS for value in headers.raw_values(message, header)]
    places = [value.rpartition("<")[2] if value.count("@") == 1 else value for value in places]
    places += [headers.text(message, "In-Reply-To"), *(text.content for text in (*texts, *html_version))]
    tokens = tokens_in(*places)
    verdict = automatic.judge(message, has_token=bool(tokens))
    failures: tuple[Failure, ...] = ()
    if verdict.automatic == "bounce":
        tokens = tokens_in(*tokens, raw[: limits.text_bytes].decode("latin-1"))
        failures = bounces.failures(message)
    date, utc_offset = headers.date(message)
    return Mail(
        sender=address,
        sender_name=name,
        subject=subject,
        message_id=headers.message_id(message),
        date=date,
        utc_offset=utc_offset,
        tokens=tokens,
        authentication_results=tuple(headers.raw_values(message, "Authentication-Results")),
        automatic=verdict.automatic,
        failed_recipients=frozenset(failure.recipient for failure in failures),
        refusal=refusal,
        is_reply=headers.is_reply(message),
        body=body,
        html_version=tuple(html_version),
        doubt=verdict.doubt,
        failures=failures,
        recipients=headers.recipients(message),
    )


def _fuller_body(texts: list[mime.Text], html_version: list[mime.Text], subject: str, recipients: str) -> Body:
    """The plain text, unless it shows as a quote what the HTML shows as an indent."""
    markups = [text.content for text in html_version if text.is_html]
    clues = Clues(subject, " ".join(map(hidden_preview, markups)), recipients)
    body = _body(texts, clues)
    if any(map(may_indent, markups)):
        with suppress(OverLimit):
            rich = _body(html_version, clues)
            return rich if len(plain(rich.text)) > len(plain(body.text)) else body
    return body


def _body(texts: list[mime.Text], clues: Clues) -> Body:
    whole = "\n".join(html_to_text(text.content) if text.is_html else text.content for text in texts)
    lines = new_text(whole, is_forward=headers.has_forward_label(clues.subject), clues=clues)
    return Body(tuple(lines), wrapped=any(text.wrapped for text in texts))


def html_body(mail: Mail) -> Body:
    try:
        return _body(list(mail.html_version), Clues(mail.subject))
    except OverLimit:
        return mail.body
