"""Judges what a mail server said against a mail, in a reply or in a bounce. These are pure functions.

Only `NO_SUCH_ADDRESS` makes us give a mail up at once, so the reply must say so plainly and hint at nothing else. A
reply that is not understood is `UNCLEAR`, and the mail is kept.
"""

import re
from enum import StrEnum


class Diagnosis(StrEnum):
    NO_SUCH_ADDRESS = "no such address"
    PERHAPS_NO_SUCH_ADDRESS = "perhaps no such address"
    """Words that Microsoft has for a dead address, and now and then for a live one."""
    THEIR_MAILBOX = "their mailbox"
    """It is full or closed."""
    OUR_QUOTA = "our quota"
    OUR_ACCOUNT = "our account"
    """Our login, our `From` or our greeting."""
    UNCLEAR = "unclear"

    @property
    def is_ours(self) -> bool:
        return self in (Diagnosis.OUR_QUOTA, Diagnosis.OUR_ACCOUNT)

    @property
    def if_repeated(self) -> "Diagnosis":
        return Diagnosis.NO_SUCH_ADDRESS if self is Diagnosis.PERHAPS_NO_SUCH_ADDRESS else self


_TOKEN = re.compile(r"pbem[a-z2-7]{18}", re.IGNORECASE)
_CODE = re.compile(r"(?:^|[;:] )([45][0-5][0-9])(?![0-9.])")
_STATUS = re.compile(r"(?<![0-9.])[45]\.[0-9]{1,3}\.[0-9]{1,3}(?!\.?[0-9])")
_HOST = re.compile(r"(?<![\w.-])(?![\w.]*exception)[\w-]+(?:\.[\w-]+)+")

_OUR_QUOTA = re.compile(
    r"(?:sending|outgoing|outbound|submission|relay|daily|hourly) ?(?:\w+ ){0,2}(?:limit|quota|rate)|outboundspam"
    r"|max (?:e?mails|messages) per"
)
_OUR_ACCOUNT = re.compile(
    r"\bsender (?:address|verif|domain|rejected|denied|not|is|unknown)|(?:unknown|invalid|bad) sender|\bsender's"
    r"|\b(?:mail|envelope) from\b|\bfrom (?:address|header|domain)|sendasdenied|\bsend as\b|not owned by|not verified"
    r"|authenticat|\b(?:helo|ehlo)\b|relay(?:ing)? (?:access )?(?:denied|not (?:permitted|allowed))|unable to relay"
    r"|\byour (?:account|domain|ip)\b"
)
_OUR_STATUSES = ("1.7", "1.8")
_THEIR_MAILBOX = re.compile(
    r"(?:mailbox|inbox|user|recipient)(?: \w+){0,2} (?:full|over ?quota|out of storage)|mailbox (?:size|quota)"
    r"|account that you tried to reach is (?:disabled|inactive|over)|mailbox (?:is |has been )?(?:disabled|inactive)"
)
_UNKNOWN = re.compile(
    r"(?:no such|unknown|invalid|non ?existent) (?:local )?(?:user|recipient|mailbox|address|domain)"
    r"|(?:user|recipient|mailbox|address|domain|host|account)(?: name)?(?: that you tried to reach)?(?: was| is)? ?"
    r"(?:unknown|not ?found|does ?n[o']t exist|could ?n[o']t be found)"
    r"|unroute?able (?:address|mail domain)|no mailbox here|user doesn't have an? |nxdomain|null mx"
)
_UNKNOWN_STATUSES = ("1.1", "1.2", "1.3", "1.6", "1.10")
_PERHAPS_UNKNOWN = re.compile(r"mailbox (?:is )?(?:unavailable|not available)|recipient address rejected access denied")
_PERHAPS_UNKNOWN_STATUSES = ("5.0", "4.1")
"""A relay that has trouble with our account may use the same words, but gives neither of these."""
BOUNCED = "it bounced:"
"""Stands before the words of a bounce, which are those of the recipient's own server."""
_DOUBT = re.compile(
    r"\blater\b|temporar|spam|block|blacklist|polic(?:y|ies)|reputation|\blimit|quota|\bsender\b|client host|reverse"
    r"|\b(?:ptr|rdns|spf|dkim|dmarc)\b"
)


def judge(code: int | None, status: str | None, words: str) -> Diagnosis:
    """`code` is such as 550, and `status` such as 5.1.1. Where they are not given, `words` may hold them."""
    said = wording(words)
    statuses = _STATUS.findall(f"{status or ''} {words[:2000]}")
    details = {each[2:] for each in statuses}
    classes = {each[0] for each in (*statuses, *([str(code)] if code else _CODE.findall(words[:2000])))}
    if "5.4.5" in statuses or _OUR_QUOTA.search(said):
        return Diagnosis.OUR_QUOTA
    if code in (530, 535) or not details.isdisjoint(_OUR_STATUSES) or _OUR_ACCOUNT.search(said):
        return Diagnosis.OUR_ACCOUNT
    if _THEIR_MAILBOX.search(said):
        return Diagnosis.THEIR_MAILBOX
    is_unknown = not details.isdisjoint(_UNKNOWN_STATUSES) or _UNKNOWN.search(said)
    is_in_doubt = classes - {"5"} or _DOUBT.search(said) or any(each.startswith("7.") for each in details)
    if is_unknown and not is_in_doubt:
        return Diagnosis.NO_SUCH_ADDRESS
    is_from_their_server = words.startswith(BOUNCED) or not details.isdisjoint(_PERHAPS_UNKNOWN_STATUSES)
    if is_from_their_server and _PERHAPS_UNKNOWN.search(said) and not is_in_doubt:
        return Diagnosis.PERHAPS_NO_SUCH_ADDRESS
    return Diagnosis.THEIR_MAILBOX if "2.2" in details else Diagnosis.UNCLEAR


def wording(words: str) -> str:
    """A reply without its addresses, hosts, links and numbers, so that replies about two recipients can be compared."""
    pieces = words[:2000].lower().replace("’", "'").split()
    kept = " ".join(piece for piece in pieces if not re.search(r"@|://|^<.*>", piece))
    plain = re.findall(r"[\w']+", _HOST.sub(" ", kept).replace("_", " "))
    return " ".join(word for word in plain if not any(map(str.isdigit, word)))


def fit_to_show(words: str) -> str:
    """On one line, short, and without a token that the server may have echoed."""
    return _TOKEN.sub("…", "".join(filter(str.isprintable, " ".join(words.split()))))[:300]
