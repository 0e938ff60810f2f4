"""Finds the new lines of a mail as its writer saw them.

Where there is HTML, the writer saw that. The plain text is made from it by the mail program, which may wrap lines, run
them together, and show struck text as any other.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message

from pbem.reading.limits import OverLimit, ReadingLimits, Unopened
from pbem.reading.message import headers, words
from pbem.reading.message.above_marker import Clues
from pbem.reading.message.html import hidden_preview, html_to_text, may_strike
from pbem.reading.message.marks import DOUBT, QUOTE
from pbem.reading.message.parts import Text
from pbem.reading.message.quotes import new_text
from pbem.reading.text import plain

_STRUCK_LETTER = re.compile(".[\u0335\u0336]")  # how text is struck out without HTML
_STUB = re.compile(words.pattern("body", "stub"), re.IGNORECASE)
_LINES_COMPARED = 20


@dataclass(frozen=True, slots=True)
class Body:
    lines: tuple[str, ...] = ()
    """What the sender newly wrote."""
    wrapped: bool = False
    """Whether the mail program may have broken long lines without saying so."""

    @property
    def text(self) -> str:
        return "\n".join(line for line in self.lines if line not in (QUOTE, DOUBT)).strip()


def seen_body(message: Message, texts: list[Text], html: list[Text], limits: ReadingLimits) -> Body:
    """`texts` and `html` are the two versions of the mail. Raises `OverLimit`."""
    markup = "".join(text.content for text in html)
    clues = Clues(headers.text(message, "Subject"), hidden_preview(markup), headers.text(message, "To"))
    if may_strike(markup):
        return _body(html, clues, limits)
    rich = Body()
    with suppress(OverLimit):
        rich = _body(html, clues, limits)
    if _shares_a_line(rich, texts):
        return rich
    simple = _body(texts, clues, limits)
    return rich if rich.text and _is_stub(simple, rich) else simple


def _body(texts: list[Text], clues: Clues, limits: ReadingLimits) -> Body:
    if sum(text.size for text in texts) > limits.text_bytes:
        raise OverLimit(Unopened.TEXT_BYTES, limits.text_bytes)
    whole = "\n".join(html_to_text(text.content) if text.is_html else text.content for text in texts)
    lines = new_text(_STRUCK_LETTER.sub("", whole), is_forward=headers.has_forward_label(clues.subject), clues=clues)
    return Body(tuple(lines), wrapped=any(text.wrapped for text in texts))


def _shares_a_line(rich: Body, texts: list[Text]) -> bool:
    """Then the two versions are the same mail."""
    lines = [line[:60] for line in rich.text.splitlines()[:_LINES_COMPARED] if line.strip()]
    whole = "".join(text.content for text in texts)
    if any(line in whole for line in lines):
        return True
    letters = _letters(whole) if lines else ""
    return any(each in letters for each in map(_letters, lines) if each)


def _letters(text: str) -> str:
    return plain(text).replace(" ", "")


def _is_stub(simple: Body, rich: Body) -> bool:
    """Whether the plain text is empty, lacks the quote, or only says that the mail is in HTML."""
    lacks_quote = QUOTE in rich.lines and QUOTE not in simple.lines
    return not simple.text or lacks_quote or bool(_STUB.search(simple.text[:200]))
