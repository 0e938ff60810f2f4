"""Separates what the sender newly wrote from what they quote.

A marked quote is left out line by line. An unmarked one starts at a header block, at a "… wrote:" line or at the
marker that opens our mails, and runs to the end, or to the reference line that closes our mails.
"""

import re
from collections.abc import Sequence

from pbem.reading.language.vocabulary import written
from pbem.reading.message.tokens import TOKEN
from pbem.reading.text import INVISIBLE

QUOTE = "\x00quote"
"""Stands in the new text where quoted text was."""
DOUBT = "\x00doubt"
"""Stands before text that may be new or quoted."""
ORIGINAL = "-----Original Message-----"

_FROM = "from|de|von|da|van|från|fra|od|lähettäjä|feladó|от|від|kimden|expéditeur|差出人|发件人|寄件者|보낸 사람"
_FIELDS = (
    "sent|date|to|cc|subject|reply-to|importance|envoyé|envoyé le|à|a|pour|objet|sujet|répondre à|gesendet|datum|an|"
    "betreff|enviado|enviado el|enviada em|fecha|para|asunto|assunto|data|inviato|oggetto|verzonden|aan|onderwerp|"
    "skickat|sendt|till|til|ämne|emne|wysłano|do|temat|отправлено|дата|кому|тема|送信日時|宛先|件名|发送时间|收件人|主题"
)
_DIVIDERS = (
    "original message|forwarded message|reply message|original|message d.origine|message original|mail original|"
    "message transféré|mail transféré|message initial|ursprüngliche nachricht|originalnachricht|original-nachricht|"
    "weitergeleitete nachricht|mensaje original|mensaje reenviado|messaggio originale|messaggio inoltrato|"
    "oorspronkelijk bericht|mensagem original|mensagem encaminhada|исходное сообщение|原始邮件"
)
_FORWARDS = "begin forwarded message|début du message (?:réexpédié|transféré)|anfang der weitergeleiteten nachricht"
_WROTE = (
    "wrote|writes|écrit|schrieb|escribió|scritto|schreef|escreveu|skrev|napisał|pisze|napsal|kirjoitti|írta|yazdı|"
    "написал|пишет|写道|寫道|작성|のメール|書きました|quoting"
)
_OPENERS = "On|Le|Am|El|Il|Op|Em|Den|Dne|W dniu|Message du"

_MARKED = re.compile(r"[\s\u200b-\u200f]*(?:>|&gt;)")
_OWN_MARK = re.compile(r"\s*(\w{0,4}[|:>%#}])[\s-]*")
_GROUPWISE = re.compile(r">>> .{0,200}@.{0,200} >>>\s*")
_ANY_FIELD = re.compile(r"\**[^\W\d][\w -]{0,20}\**[:：]")
_FROM_LINE = re.compile(rf"\**(?:{_FROM}) ?\**[:：]", re.IGNORECASE)
_FIELD_LINE = re.compile(rf"\**(?:{_FIELDS}) ?\**[:：]", re.IGNORECASE)
_FIELD_WITHIN = re.compile(rf"(?:{_FIELDS}) ?[:：] ", re.IGNORECASE)
_DIVIDER = re.compile(rf"(?:--|——|‐‐) ?(?:{_DIVIDERS})(?: ?[-—‐]| from)|^(?:{_FORWARDS})", re.IGNORECASE)
_FORWARD = re.compile("forward|transf|réexp|weitergeleitet|reenviado|inoltrato|encaminhada", re.IGNORECASE)
_WROTE_WORD = re.compile(_WROTE, re.IGNORECASE)
_OPENER = re.compile(rf"(?:{_OPENERS}) (?=[^0-9]{{0,24}}[0-9])")
_DATED = re.compile(r"[0-9]:[0-9]{2}|\b20[0-9]{2}\b.*<|>.*\b20[0-9]{2}\b")
_OUR_NAME = re.compile(r"\"?Dividends\"? (?:<\S+@\S+>$|(?=\S+(?: \S+)? ?:$))")
_LONGEST_INTRODUCTION = 400
_SHORTEST_WRAPPED = 30


def _however_wrapped(marker: str) -> str:
    """A pattern that allows for line breaks, also after a hyphen, and for accents that a wrong charset mangled."""
    loose = {" ": r"\s+", "-": r"-\s*"}
    return "".join(loose.get(c) or (re.escape(c) if c.isascii() else r"[^\s-]{1,2}") for c in marker)


MARKER = re.compile("|".join(map(_however_wrapped, written("marker"))), re.IGNORECASE)


def new_text(text: str, *, is_forward: bool = False) -> list[str]:
    """The lines that the sender wrote, with `QUOTE` in place of each run of quoted ones."""
    lines = _marked_out(text.replace("\x00", "").replace("\ufeff", "").splitlines())
    unmarked = "\n".join(lines)
    marker = MARKER.search(unmarked)
    if marker:
        lines = unmarked[: marker.start()].rstrip("-–— ").split("\n")
    below = unmarked[marker.start() :].split("\n") if marker else []
    tidy = [" ".join(INVISIBLE.sub("", line[:_LONGEST_INTRODUCTION]).split()) for line in lines]
    kept: list[str] = []
    at = 0
    while at < len(lines):
        introduction = _introduction(tidy, at)
        if introduction is None:
            kept.append(lines[at])
            at += 1
            continue
        before, end = introduction
        kept += [before, QUOTE]
        is_forward = is_forward or bool(_FORWARD.search(tidy[at]))
        if not _marked_quote_follows(tidy, end, is_attribution=tidy[end - 1].endswith(":") and not is_forward):
            below = lines[end:] + below
            break
        at = end
    return kept + _under_our_mail(below, is_forward)


def _marked_out(lines: Sequence[str]) -> list[str]:
    """Replace marked lines, and the pieces of an example that lost their mark when the quote was wrapped again."""
    kept: list[str] = []
    in_citation = False
    mark = _unusual_mark(lines)
    for at, line in enumerate(lines):
        marked = bool(_MARKED.match(line)) and not (line.strip().endswith(":") and _ends_address(lines, at))
        marked = marked or (mark is not None and line.lstrip().startswith(mark))
        if marked and _GROUPWISE.fullmatch(line):
            kept.append(ORIGINAL)
        elif marked or (in_citation and "”" in line and "“" not in line.partition("”")[0]):
            if "“" in line or "”" in line:
                in_citation = line.rfind("“") > line.rfind("”")
            if kept[-1:] != [QUOTE]:
                kept.append(QUOTE)
        else:
            in_citation = in_citation and bool(line.strip())
            kept.append(line)
    return kept


def _unusual_mark(lines: Sequence[str]) -> str | None:
    """Some people quote with `|` or initials. What stands before our own first line gives that away."""
    for line in lines:
        if "---" in line[:20] and (marker := MARKER.search(line)):
            found = _OWN_MARK.fullmatch(line[: marker.start()])
            return found[1] if found else None
    return None


def _ends_address(lines: Sequence[str], at: int) -> bool:
    """A "… wrote:" line that was wrapped just before the `>` of its address."""
    return at > 0 and not _MARKED.match(lines[at - 1]) and lines[at - 1].count("<") > lines[at - 1].count(">")


def _introduction(lines: Sequence[str], at: int) -> tuple[str, int] | None:
    """If a quote is introduced here: any new text before that on this line, and the line after the introduction."""
    line = lines[at]
    if not line or line == QUOTE:
        return None
    if divider := _DIVIDER.search(line):
        return line[: divider.start()].rstrip("-—‐ "), _after_fields(lines, at + 1)
    if _FROM_LINE.match(line) and (
        any(_FIELD_LINE.match(near) for near in lines[at + 1 : at + 4]) or ("@" in line and _FIELD_WITHIN.search(line))
    ):
        return "", _after_fields(lines, at + 1)
    return ("", at + 1) if _OUR_NAME.match(line) else _attribution(lines, at)


def _attribution(lines: Sequence[str], at: int) -> tuple[str, int] | None:
    opener = _OPENER.search(lines[at])
    may_wrap = (opener is not None and opener.start() == 0) or bool(_DATED.search(lines[at]))
    text = ""
    for end in range(at + 1, min(len(lines), at + (4 if may_wrap else 1)) + 1):
        line = lines[end - 1]
        if not line or line == QUOTE or (text and _OPENER.match(line)):
            break
        text += " " + line
        if _is_attribution(text, opener is not None, quote_follows=QUOTE in lines[end : end + 3]):
            return lines[at][: opener.start()].rstrip("- ") if opener else "", end
        if len(line) < _SHORTEST_WRAPPED and "<" not in line and ">" not in line:
            break
    return None


def _is_attribution(text: str, has_opener: bool, *, quote_follows: bool) -> bool:
    if not text.endswith((":", "：")):
        return has_opener and "@" in text and text.rstrip("- ").endswith(" wrote")
    is_dated = has_opener or bool(_DATED.search(text))
    if "@" in text and (is_dated or text.endswith(">:")):
        return True
    return bool(_WROTE_WORD.search(text)) and (is_dated or "@" in text or quote_follows)


def _after_fields(lines: Sequence[str], at: int) -> int:
    while at < len(lines) and (_FIELD_LINE.match(lines[at]) or _ANY_FIELD.match(lines[at])):
        at += 1
    return at


def _marked_quote_follows(lines: Sequence[str], at: int, is_attribution: bool) -> bool:
    """Text may stand between "… wrote:" and its marked quote, unless that text introduces a quote of its own."""
    has_text = False
    for ahead in range(at, min(len(lines), at + 12)):
        if lines[ahead] == QUOTE:
            return True
        if _introduction(lines, ahead):
            return not has_text
        has_text = has_text or bool(lines[ahead])
        if has_text and not is_attribution:
            return False
    return False


def _under_our_mail(quoted: Sequence[str], is_forward: bool) -> list[str]:
    """Text under the last line of our own mail is new, unless the quote holds more mails than ours."""
    last = next((at for at in reversed(range(len(quoted))) if TOKEN.search(quoted[at])), None)
    if last is None or is_forward or "mailto:" in quoted[last] or "@" in quoted[last]:
        return []
    opening = next((line for line in quoted if line.strip("-–— \t\xa0")), "")
    only_ours = len(MARKER.findall("\n".join(quoted))) == 1 and any(
        marker.startswith(opening.strip("-–— \t\xa0")[:10]) for marker in written("marker")
    )
    return [QUOTE if only_ours else DOUBT, *quoted[last + 1 :]]
