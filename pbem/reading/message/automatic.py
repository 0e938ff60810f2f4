"""Recognises mail that no person wrote. Each check is named, so that the log can say which one fired.

Some marks are a responder's alone. Others are also left on a person's mail, by a forwarding rule, a list or the
person's own subject: with a token, those only put the mail in doubt.
"""

import re
from collections.abc import Callable
from email.message import Message
from typing import NamedTuple

from pbem.reading.message import bounces, headers, words
from pbem.reading.text import plain

Check = Callable[[Message], bool]

_BRACKETED = re.compile(r"[(\[]([^()\[\]]{3,30})[)\]]")
_RESPONDER = re.compile(rf"{words.plain_pattern('subject', 'responder')}\b")
_RESPONDER_LABEL = re.compile(rf"{words.pattern('subject', 'responder_label')} ?:", re.IGNORECASE)
_ABSENCE = re.compile(rf"{words.plain_pattern('subject', 'absence')}\b")
_ANSWERED_SUBJECT = re.compile(rf".(?:\[|\b{words.pattern('subject', 'reply')} ?:)", re.IGNORECASE)
_ABSENCE_LABEL = re.compile(
    rf"{words.pattern('subject', 'absence_label')}[ :-]{{1,3}}(?:{words.pattern('subject', 'reply')} ?:|\[)",
    re.IGNORECASE,
)


def _precedence(message: Message) -> str:
    return (headers.text(message, "Precedence") or headers.text(message, "X-Precedence")).lower()


def bounce(message: Message) -> bool:
    return bounces.is_bounce(message)


def our_own_mail(message: Message) -> bool:
    return "X-PBEM-Kind" in message


def auto_submitted(message: Message) -> bool:
    return plain(headers.text(message, "Auto-Submitted")).partition(" ")[0] not in ("", "no")


def auto_reply_header(message: Message) -> bool:
    names = ["X-Autoreply", "X-Autorespond", "X-Autoresponder"]
    if "Resent-From" not in message:  # Exchange marks what a rule redirects as it marks its absence notices
        names.append("X-MS-Exchange-Generated-Message-Source")
    return any(headers.text(message, name).lower() not in ("", "no") for name in names) or any(
        value.lower() == "autoresponder" for value in headers.raw_values(message, "Delivered-To")
    )


def list_mail(message: Message) -> bool:
    is_bulk = _precedence(message) in ("bulk", "list", "junk", "auto_reply")
    return is_bulk or any(name in message for name in ("List-Id", "List-Post", "List-Unsubscribe"))


def no_return_path(message: Message) -> bool:
    return headers.takes_no_answer(message)


def read_receipt(message: Message) -> bool:
    return message.get_content_type() == "multipart/report"


def automatic_subject(message: Message) -> bool:
    return _subject_has(_ABSENCE, _ABSENCE_LABEL, message) or _responders_subject(message)


def _responders_subject(message: Message) -> bool:
    return _subject_has(_RESPONDER, _RESPONDER_LABEL, message)


def _subject_has(phrase: re.Pattern[str], label: re.Pattern[str], message: Message) -> bool:
    """Either may open the subject, also behind tags. The phrase may stand alone in brackets too."""
    subject = headers.text(message, "Subject")
    opens = any(label.match(each) or phrase.match(plain(each)) for each in headers.untagged(subject))
    return opens or any(phrase.fullmatch(plain(each)) for each in _BRACKETED.findall(subject))


def _own_subject(message: Message) -> bool:
    """The mail answers nothing, and its subject says more than that its sender is away."""
    subject = headers.text(message, "Subject")
    is_bare = any(_ABSENCE.fullmatch(plain(each)) for each in headers.untagged(subject))
    return not (is_bare or headers.is_reply(message) or _ANSWERED_SUBJECT.search(subject))


CHECKS: tuple[Check, ...] = (
    bounce,
    our_own_mail,
    auto_submitted,
    auto_reply_header,
    list_mail,
    no_return_path,
    read_receipt,
    automatic_subject,
)
_SURE_ONLY_IF: dict[Check, Check] = {
    auto_submitted: lambda message: plain(headers.text(message, "Auto-Submitted")).startswith(
        ("auto replied", "auto notified")
    ),
    list_mail: lambda message: _precedence(message) == "auto_reply",
    automatic_subject: _responders_subject,
}


class Signs(NamedTuple):
    """Each is the name of a check. At most one is set."""

    automatic: str | None = None
    doubt: str | None = None


def judge(message: Message, has_token: bool) -> Signs:
    doubt = None
    for check in CHECKS:
        if check(message):
            may_be_a_person = has_token or (check is automatic_subject and _own_subject(message))
            if not may_be_a_person or check not in _SURE_ONLY_IF or _SURE_ONLY_IF[check](message):
                return Signs(automatic=check.__name__)
            doubt = doubt or check.__name__
    return Signs(doubt=doubt)
