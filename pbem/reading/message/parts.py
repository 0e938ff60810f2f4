"""Chooses the parts of a mail that hold its text."""

from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message

from pbem.reading.message.mime import content, decode
from pbem.trimming import SIGNED_TYPES, is_file, parameter


@dataclass(frozen=True, slots=True)
class Text:
    content: str
    size: int
    """In bytes, as it was sent."""
    is_html: bool
    wrapped: bool
    """Whether the mail program may have broken long lines without saying so."""


def versions(message: Message) -> tuple[list[Text], list[Text]]:
    """The body made of plain text wherever there is a choice, and the body made of HTML if that is another."""
    plain, rich = (list(_text_parts(message, prefer)) for prefer in ("text/plain", "text/html"))
    return list(map(_text, plain)), [] if rich == plain else list(map(_text, rich))


def first_text(message: Message) -> Text | None:
    return next(map(_text, _text_parts(message, "text/plain")), None)


def has_winmail(message: Message) -> bool:
    """Outlook's own format, in which it may pack the text too."""
    labels = (f"{part['Content-Type']} {part['Content-Disposition']}".lower() for part in message.walk())
    return any("ms-tnef" in label or "winmail.dat" in label for label in labels)


def _text_parts(part: Message, prefer: str) -> Iterator[Message]:
    kind = part.get_content_type()
    if is_file(part) and kind not in SIGNED_TYPES:
        return
    if not part.is_multipart():
        if kind in ("text/plain", "text/html") or kind.startswith("multipart/"):
            yield part
        return
    children = [list(_text_parts(child, prefer)) for child in part.get_payload() if isinstance(child, Message)]
    children = [found for found in children if found]
    if kind == "multipart/alternative":
        children = sorted(children, key=lambda found: found[0].get_content_type() != prefer)[:1]
    for found in children:
        yield from found


def _text(part: Message) -> Text:
    data, is_html = content(part), part.get_content_type() == "text/html"
    text = decode(data, parameter(part, "charset"))
    flowed = not is_html and parameter(part, "format").lower() == "flowed"
    if flowed:
        text = _unflow(text, parameter(part, "delsp").lower() == "yes")
    return Text(text, len(data), is_html, wrapped=not is_html and not flowed)


def _unflow(text: str, delete_space: bool) -> str:
    """Join the soft line breaks of RFC 3676, which only join lines of one depth of quoting."""
    lines: list[list[str]] = []
    open_depth = None
    for line in text.splitlines():
        body = line.lstrip(">")
        depth = len(line) - len(body)
        body = body.removeprefix(" ")
        is_soft = body.endswith(" ") and body != "-- " and bool(body.strip())
        if open_depth != depth or body == "-- " or not body:
            lines.append([">" * depth])
        lines[-1].append(body[:-1] if is_soft and delete_space else body)
        open_depth = depth if is_soft else None
    return "\n".join("".join(pieces) for pieces in lines)
