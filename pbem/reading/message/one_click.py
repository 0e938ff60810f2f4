"""Knows the mails that a person sends with one click, and whose text is the mail program's."""

import json
import re
from email.message import Message

from pbem.reading.message import mime, words

THUMBS_UP = "👍"

_GMAIL_REACTION = "text/vnd.google.email-reaction+json"
_OUTLOOK_EMOJI = {"like": THUMBS_UP, "heart": "❤️", "celebrate": "🎉", "laugh": "😆", "surprised": "😮", "sad": "😢"}
_EMOJI = re.compile(r"[^\x00-\xff\w\s][^\w\s]{0,15}")
_REACTED = re.compile(
    rf"\s*(\[\w+\]|{_EMOJI.pattern})\s+.{{0,120}}{words.pattern('one_click', 'reacted')}"
    rf"|\s*(\[(?:{'|'.join(_OUTLOOK_EMOJI)})\])\s+.{{1,160}}:\s*\Z",  # Outlook's line alone, in any language
    re.IGNORECASE,
)
_RECALL_LABEL = re.compile(rf"{words.pattern('one_click', 'recall_label')} ?:", re.IGNORECASE)
_RECALLS = re.compile(words.pattern("one_click", "recalls"), re.IGNORECASE)


def reaction(message: Message, *texts: str) -> str | None:
    """The emoji of a reaction, or "" if it names none. `texts` are the versions of the new text."""
    for part in message.walk():
        if part.get_content_type() == _GMAIL_REACTION:
            return _gmail_emoji(mime.content(part))
    for text in texts:
        if found := _REACTED.match(text[:400]):
            sign = found[1] or found[2]
            return _OUTLOOK_EMOJI.get(sign[1:-1].lower(), "") if sign.startswith("[") else sign
    return None


def _gmail_emoji(data: bytes) -> str:
    try:
        emoji = json.loads(data[:200])["emoji"]
        return str(emoji) if _EMOJI.fullmatch(emoji) and emoji.encode() else ""
    except (ValueError, LookupError, TypeError):
        return ""


def is_recall(subjects: list[str], text: str) -> bool:
    """Outlook's request to take a mail back. `subjects` is the subject with and without a gateway's tags."""
    has_wording = bool(_RECALLS.search(" ".join(text[:1000].split())))
    return (has_wording or not text) and any(map(_RECALL_LABEL.match, subjects))
