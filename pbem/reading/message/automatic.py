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


def _auto_submitted(message: Message) -> str:
    return plain(headers.text(message, "Auto-Submitted"))


def _has_auto_reply_header(message: Message) -> bool:
    names = ["X-Autoreply", "X-Autorespond", "X-Autoresponder"]
    if "Resent-From" not in message:  # Exchange marks what a rule redirects as it marks its absence notices
        names.append("X-MS-Exchange-Generated-Message-Source")
    return any(headers.text(message, name).lower() not in ("", "no") for name in names) or any(
        value.lower() == "autoresponder" for value in headers.raw_values(message, "Delivered-To")
    )


def _is_list_mail(message: Message) -> bool:
    is_bulk = _precedence(message) in ("bulk", "list", "junk", "auto_reply")
    return is_bulk or any(name in message for name in ("List-Id", "List-Post", "List-Unsubscribe"))


def _has_responders_subject(message: Message) -> bool:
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


CHECKS: dict[str, Check] = {
    "bounce": bounces.is_bounce,
    "our_own_mail": lambda message: "X-PBEM-Kind" in message,
    "auto_submitted": lambda message: _auto_submitted(message).partition(" ")[0] not in ("", "no"),
    "auto_reply_header": _has_auto_reply_header,
    "list_mail": _is_list_mail,
    "no_return_path": headers.takes_no_answer,
    "read_receipt": lambda message: message.get_content_type() == "multipart/report",
    "automatic_subject": lambda it: _subject_has(_ABSENCE, _ABSENCE_LABEL, it) or _has_responders_subject(it),
}
_SURE_ONLY_IF: dict[str, Check] = {
    "auto_submitted": lambda message: _auto_submitted(message).startswith(("auto replied", "auto notified")),
    "list_mail": lambda message: _precedence(message) == "auto_reply",
    "automatic_subject": _has_responders_subject,
}


class Signs(NamedTuple):
    """Each is the name of a check. At most one is set."""

    automatic: str | None = None
    doubt: str | None = None


def judge(message: Message, has_token: bool) -> Signs:
    doubt = None
    for name, check in CHECKS.items():
        if check(message):
            may_be_a_person = has_token or (name == "automatic_subject" and _own_subject(message))
            if not may_be_a_person or name not in _SURE_ONLY_IF or _SURE_ONLY_IF[name](message):
                return Signs(automatic=name)
            doubt = doubt or name
    return Signs(doubt=doubt)
