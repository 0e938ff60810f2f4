"""Recognises mail that no person wrote. Each check is named, so that the log can say which one fired."""

import re
from collections.abc import Callable
from email.message import Message

from pbem.reading.message import headers
from pbem.reading.message.addresses import addresses_in
from pbem.reading.message.mime import parameter
from pbem.reading.text import plain

_SUBJECTS = re.compile(
    r"(?:auto(?:matic|mated)? ?(?:reply|response|responder)|out of (?:the )?office|ooo|vacation (?:reply|notice)|"
    r"reponse automatique|absence du bureau|absente? du bureau|message d absence|abwesenheit\w*|automatische antwort|"
    r"respuesta automatica|fuera de la oficina|risposta automatica|automatisch antwoord|resposta automatica|autosvar|"
    r"read receipt|return receipt|accuse de (?:reception|lecture))\b"
)
_SUBJECT_LABELS = re.compile(r"(?:auto|read|not read|delivered|lu|non lu|gelesen) ?:", re.IGNORECASE)
_SUBJECT_PREFIXES = re.compile(r"(?:absen[ct]e?|away|on vacation|on holiday|en cong[ée]s?)[ :-]{1,3}(?:re ?:|\[)", re.I)
_TAGS = re.compile(r"(?:\[[^\[\]]{1,40}\] ?){0,3}")
_SUBJECT_TAILS = re.compile(r"[(\[](?:out of office|auto-?reply|automatic reply)[)\]]", re.IGNORECASE)
_DELAY = re.compile(r"delay|will (?:be )?retr|still (?:being )?tr|not yet been|temporar|warning", re.IGNORECASE)


def _local_part(message: Message) -> str:
    return (headers.sender(message)[1] or headers.text(message, "From").lower()).partition("@")[0]


def bounce(message: Message) -> bool:
    is_report = parameter(message, "report-type").lower() == "delivery-status"
    return (
        is_report or "X-Failed-Recipients" in message or _local_part(message).endswith(("mailer-daemon", "postmaster"))
    )


def our_own_mail(message: Message) -> bool:
    return "X-PBEM-Kind" in message


def auto_submitted(message: Message) -> bool:
    return plain(headers.text(message, "Auto-Submitted")).partition(" ")[0] not in ("", "no")


def auto_reply_header(message: Message) -> bool:
    names = ("X-Autoreply", "X-Autorespond", "X-Autoresponder", "X-MS-Exchange-Generated-Message-Source")
    return any(headers.text(message, name).lower() not in ("", "no") for name in names)


def list_mail(message: Message) -> bool:
    precedence = (headers.text(message, "Precedence") or headers.text(message, "X-Precedence")).lower()
    is_bulk = precedence in ("bulk", "list", "junk", "auto_reply")
    return is_bulk or any(name in message for name in ("List-Id", "List-Post", "List-Unsubscribe"))


def no_return_path(message: Message) -> bool:
    return headers.text(message, "Return-Path") == "<>" or plain(_local_part(message)).replace(" ", "") in (
        "noreply",
        "donotreply",
    )


def read_receipt(message: Message) -> bool:
    return message.get_content_type() == "multipart/report"


def gmail_reaction(message: Message) -> bool:
    return any(part.get_content_type() == "text/vnd.google.email-reaction+json" for part in message.walk())


def automatic_subject(message: Message) -> bool:
    subject = headers.text(message, "Subject")
    opening = _TAGS.sub("", subject, count=1)
    is_labelled = _SUBJECT_LABELS.match(opening) or _SUBJECT_PREFIXES.match(opening)
    return bool(is_labelled or _SUBJECTS.match(plain(opening)) or _SUBJECT_TAILS.search(subject))


CHECKS: tuple[Callable[[Message], bool], ...] = (
    bounce,
    our_own_mail,
    auto_submitted,
    auto_reply_header,
    list_mail,
    no_return_path,
    read_receipt,
    gmail_reaction,
    automatic_subject,
)


def by_headers(message: Message) -> str | None:
    return next((check.__name__ for check in CHECKS if check(message)), None)


def failed_for_good(message: Message) -> frozenset[str]:
    """The addresses that a bounce gives up on. A notice of delay names none."""
    statuses = [part for part in message.walk() if "Action" in part and "Final-Recipient" in part]
    if statuses:
        failed = [part for part in statuses if headers.text(part, "Action").lower().startswith("failed")]
        named = (headers.text(part, name) for part in failed for name in ("Final-Recipient", "Original-Recipient"))
        return frozenset(addresses_in(" ".join(named).replace(";", " ")))
    if _DELAY.search(headers.text(message, "Subject")):
        return frozenset()
    from flufl.bounce import all_failures

    try:
        _, permanent = all_failures(message)
    except Exception:  # its detectors assume well-formed mail
        return frozenset()
    return frozenset(
        addresses_in(" ".join(a.decode("ascii", "replace") if isinstance(a, bytes) else a for a in permanent))
    )
