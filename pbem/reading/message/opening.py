"""Takes a mail apart: who sent it, its tokens, whether a person wrote it, and what they newly wrote."""

from dataclasses import dataclass
from datetime import datetime
from email.message import Message

from pbem.reading.commands import NotAllowed, Problem
from pbem.reading.limits import DEFAULT_LIMITS, OverLimit, ReadingLimits, Unopened
from pbem.reading.message import automatic, bounces, headers, mime, one_click, parts
from pbem.reading.message.automatic import Signs
from pbem.reading.message.body import Body, seen_body
from pbem.reading.message.bounces import Failure
from pbem.reading.message.parts import Text
from pbem.reading.message.tokens import tokens_in

_RECIPIENT_HEADERS = ("X-Original-To", "Delivered-To", "Envelope-To", "To", "Cc")


@dataclass(frozen=True, slots=True)
class Mail:
    sender: str | None
    sender_name: str
    subject: str
    message_id: str | None
    date: datetime | None
    utc_offset: int | None
    tokens: tuple[str, ...]
    """Those in the address first, then `In-Reply-To`, then the body, then `References`."""
    authentication_results: tuple[str, ...]
    automatic: str | None
    """The name of the check that found no person behind this mail."""
    refusal: Problem | None
    is_reply: bool
    body: Body
    doubt: str | None = None
    """The name of a check whose marks a forwarding rule, a list or a person's own subject may have left."""
    failures: tuple[Failure, ...] = ()
    """Whom a bounce gives up on, and why."""
    recipients: tuple[str, ...] = ()
    """The addresses in `To`, `Cc` and `Bcc`, ours included."""
    reaction: str | None = None
    """The emoji, if the mail is a reaction. It is the whole body, and only a thumbs-up is not `automatic`."""
    is_recall: bool = False
    """Whether it is Outlook's request to take an earlier mail back. The body is then empty."""


def open_mail(raw: bytes, limits: ReadingLimits = DEFAULT_LIMITS, *, too_large: bool = False) -> Mail:
    """`too_large` says that `raw` is only the head of a mail that was not downloaded."""
    refusal = None
    try:
        if too_large:
            raise OverLimit(Unopened.MAIL_BYTES, limits.mail_bytes)
        message = mime.parse(raw, limits)
        plain, rich = parts.versions(message)
        body = seen_body(message, plain, rich, limits)
    except OverLimit as over:
        refusal = NotAllowed("", over.key, over.limit)
        message, plain, rich, body = mime.parse_head(raw), [], [], Body()
    subject = headers.text(message, "Subject")
    tokens = _tokens(message, [*plain, *rich])
    signs = automatic.judge(message, has_token=bool(tokens))
    failures: tuple[Failure, ...] = ()
    reaction, is_recall = None, False
    if signs.automatic == "bounce":
        tokens = tokens_in(*tokens, raw[: limits.text_bytes].decode("latin-1"))
        failures = bounces.failures(message)
    elif (reaction := one_click.reaction(message, body.text, *(text.content for text in plain[:1]))) is not None:
        body = Body((reaction,))
        signs = Signs(None if reaction.startswith(one_click.THUMBS_UP) else "reaction")
    elif not refusal and one_click.is_recall(headers.untagged(subject), body.text):
        is_recall, body = True, Body()
    elif not body.text and parts.has_winmail(message):
        refusal = NotAllowed("", Unopened.WINMAIL)
    name, address = headers.sender(message)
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
        automatic=signs.automatic,
        refusal=refusal,
        is_reply=headers.is_reply(message),
        body=body,
        doubt=signs.doubt,
        failures=failures,
        recipients=headers.recipients(message),
        reaction=reaction or None,
        is_recall=is_recall,
    )


def _tokens(message: Message, texts: list[Text]) -> tuple[str, ...]:
    recipients = [value for header in _RECIPIENT_HEADERS for value in headers.raw_values(message, header)]
    addresses = [value.rpartition("<")[2] if value.count("@") == 1 else value for value in recipients]
    answered = headers.text(message, "In-Reply-To")
    return tokens_in(*addresses, answered, *(text.content for text in texts), headers.references(message))
