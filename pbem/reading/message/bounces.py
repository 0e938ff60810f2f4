"""Knows a bounce, and reads whom it gives up on and why. It does not judge whose fault that is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message

from pbem.reading.limits import OverLimit
from pbem.reading.message import headers, mime, parts, words
from pbem.reading.message.addresses import ADDRESS, clean_address
from pbem.reading.message.html import html_to_text
from pbem.reading.message.marks import MARKER
from pbem.reading.text import plain
from pbem.trimming import parameter

_REPORTS = ("attached/delivery-status", "attached/global-delivery-status")
_LONGEST_NOTICE = 32 * 1024
_LONGEST_DIAGNOSTIC = 1000
_MOST_RECIPIENTS = 50

_DAEMONS = tuple(words.listed("sender", "daemon"))
_SUBJECT = re.compile(rf"\b{words.plain_pattern('bounce', 'subject')}\b")
_DELAY_SUBJECT = re.compile(words.plain_pattern("bounce", "delay_subject"))
_DELAY_NOTICE = re.compile(words.plain_pattern("bounce", "delay_notice"))
_RETURNED = re.compile(
    r"^[> ]{0,4}(?:Received|Return-Path|DKIM-Signature|Message-ID|MIME-Version|X-PBEM-\w+):"
    rf"|^[-= |]{{2,40}}[^\n@]{{0,40}}{words.pattern('bounce', 'returned')}",
    re.IGNORECASE | re.MULTILINE,
)
_ECHOED_HEADER = re.compile(r"^[> ]{0,4}(?:From|Reply-To|Subject):.*", re.IGNORECASE | re.MULTILINE)
_FIELD = re.compile(
    r"^(Original-Recipient|Final-Recipient|Action|Status|Diagnostic-Code) ?:(.*(?:\n[ \t]+\S.*)*)|^[ \t\r]*$",
    re.IGNORECASE | re.MULTILINE,
)
_TYPE = re.compile(r"^[\w-]{1,30} ?; ?")
_STATUS = re.compile(r"(?<![\w.])[45]\.[0-7]\.[0-9]{1,3}(?!\.?[0-9])")
_REFUSAL = re.compile(r"(?<![\w.$,])5[0-5][0-9][ -]#?5\.[0-7]\.[0-9]")


@dataclass(frozen=True, slots=True)
class Failure:
    recipient: str
    status: str
    """Such as "5.1.1", or "" if the bounce gives none."""
    diagnostic: str
    """The server's own words, on one line."""


def is_bounce(message: Message) -> bool:
    if parameter(message, "report-type").lower().endswith("delivery-status") or "X-Failed-Recipients" in message:
        return True
    if headers.sender_word(message).endswith(_DAEMONS):
        return True
    if headers.has_reply_label(headers.text(message, "Subject")):  # a person may pass a bounce on
        return False
    if any(part.get_content_type() in _REPORTS for part in message.walk()):
        return True
    if not _SUBJECT.search(_own_subject(message)):
        return False
    is_from_nobody = headers.takes_no_answer(message) or headers.sender(message)[1] is None
    return is_from_nobody or "Auto-Submitted" in message or bool(_REFUSAL.search(_notice(message)))


def failures(message: Message) -> tuple[Failure, ...]:
    """One for each address that is given up on. An alias and the address behind it each get one."""
    notice = _notice(message)
    reports = (mime.content(part) for part in message.walk() if part.get_content_type() in _REPORTS)
    blocks = list(_blocks(mime.decode(b"\n\n".join(reports)[:_LONGEST_NOTICE]))) or list(_blocks(notice))
    found = _reported(blocks, notice) if blocks else _told(message, notice)
    return tuple({failure.recipient: failure for failure in found}.values())


def _own_subject(message: Message) -> str:
    """Without our subject, which starts at the game's name."""
    subject = headers.text(message, "Subject")[:300]
    return plain(subject[:1] + subject[1:].partition("[")[0])


def _notice(message: Message) -> str:
    """What the mail server wrote, up to the mail that it returns."""
    part = parts.first_text(message)
    if part is None:
        return ""
    text = part.content[:_LONGEST_NOTICE]
    if part.is_html:
        try:
            text = html_to_text(text)
        except OverLimit:
            return ""
    ends = [found.start() for found in (_RETURNED.search(text), MARKER.search(text)) if found]
    return _ECHOED_HEADER.sub("", text[: min(ends, default=len(text))])


def _blocks(report: str) -> Iterator[dict[str, str]]:
    """The fields for each recipient (RFC 3464). Some servers leave out the empty line between recipients."""
    blocks: list[dict[str, str]] = [{}]
    for name, value in _FIELD.findall(report):
        if not name or name.lower() in blocks[-1]:
            blocks.append({})
        if name:
            blocks[-1][name.lower()] = " ".join(value.split())
    named = (block for block in blocks if "final-recipient" in block or "original-recipient" in block)
    return (block for block in named if "action" in block or "status" in block)


def _reported(blocks: list[dict[str, str]], notice: str) -> Iterator[Failure]:
    failed = [
        block
        for block in blocks[:_MOST_RECIPIENTS]
        if (block.get("action") or block.get("status", "")).lower().startswith(("fail", "error", "5"))
    ]
    named = [_addresses(f"{each.get('original-recipient', '')} {each.get('final-recipient', '')}") for each in failed]
    for block, recipients in zip(failed, named, strict=True):
        others = [each for group in named for each in group if each not in recipients]
        for recipient in recipients:
            diagnostic = _TYPE.sub("", block.get("diagnostic-code", "")) or _passage(notice, recipient, others)
            yield _failure(recipient, block.get("status", ""), diagnostic)


def _told(message: Message, notice: str) -> Iterator[Failure]:
    """From a notice that has no report."""
    if _DELAY_SUBJECT.search(_own_subject(message)) or _DELAY_NOTICE.search(plain(notice)):
        return
    recipients = _addresses(headers.text(message, "X-Failed-Recipients")) or _in_known_wording(message, notice)
    is_passing = {code[0] for code in _STATUS.findall(notice)} == {"4"} and not _SUBJECT.search(_own_subject(message))
    if not recipients and not is_passing:
        ends = _addresses(f"{headers.text(message, 'From')} {headers.text(message, 'To')}")
        recipients = [each for each in _addresses(notice) if each not in ends and not _is_daemon(each)]
    for recipient in recipients:
        yield _failure(recipient, "", _passage(notice, recipient, [each for each in recipients if each != recipient]))


def _is_daemon(address: str) -> bool:
    return plain(address.partition("@")[0]).replace(" ", "").endswith(_DAEMONS)


def _in_known_wording(message: Message, notice: str) -> list[str]:
    from flufl.bounce import all_failures

    alone = Message()
    alone["From"] = headers.sender(message)[1] or "mailer-daemon@localhost"
    alone.set_payload(notice.encode("ascii", "replace").decode())
    try:
        _, permanent = all_failures(alone)
    except Exception:  # its detectors assume well-formed mail
        return []
    named = sorted(each.decode("ascii", "replace") if isinstance(each, bytes) else each for each in permanent)
    whole = _addresses(notice)  # the library cuts some addresses short
    return [each for each in _addresses(" ".join(named)) if each in whole]


def _addresses(text: str) -> list[str]:
    found = dict.fromkeys(map(clean_address, ADDRESS.findall(text.replace("...", " "))))
    return [address for address in found if address][:_MOST_RECIPIENTS]


def _passage(notice: str, recipient: str, others: list[str]) -> str:
    """What a notice says of one recipient: all of it, or with several, from this address to the next."""
    text = " ".join(notice.split())
    lower = text.encode("ascii", "replace").decode().lower()
    at = max(0, lower.find(recipient))
    if not others:
        return text[max(0, at - _LONGEST_DIAGNOSTIC // 3) :]
    ends = (lower.find(other, at + len(recipient)) for other in others)
    return text[at : min((end for end in ends if end > 0), default=len(text))]


def _failure(recipient: str, status: str, diagnostic: str) -> Failure:
    """A status such as 5.0.0 says nothing, so one in the server's words is taken before it."""
    diagnostic = "".join(filter(str.isprintable, diagnostic[:_LONGEST_DIAGNOSTIC]))
    codes = _STATUS.findall(f"{status} {diagnostic}")
    telling = [code for code in codes if not code.endswith(".0.0")]
    return Failure(recipient, next(iter(telling or codes), ""), diagnostic)
