"""Finds what a player typed inside the quote of our mail, above the line that tells them to write there.

Of our own, only a title and a hidden preview stand above the marker. Mail programs show both when they make text of
our HTML. Whatever else stands there is the player's, provided that the quote is of our mail and not of their own.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from pbem.reading.message import words
from pbem.reading.message.addresses import addresses_in, same_mailbox
from pbem.reading.message.introductions import OUR_NAME, introduction, tidied
from pbem.reading.message.marks import DOUBT, MARKER, QUOTE
from pbem.reading.text import plain
from pbem.verbs import VERBS

_MARKS = re.compile(r"(?:[\s\u200b-\u200f]*(?:>|&gt;))*")
_BANNER = re.compile(words.pattern("quote", "banners"), re.IGNORECASE)
_PREVIEW_DOT = re.compile(r"\S\s*·\s")
_LINES_SEARCHED = (30, 1000)  # the marker is seldom far down
_SHORTEST_SUBJECT = 10
_WRAPPED_LENGTH = range(55, 81)


@dataclass(frozen=True, slots=True)
class Clues:
    """What the rest of a reply tells about the mail that it quotes."""

    subject: str = ""
    preview: str = ""
    recipients: str = ""
    """The reply's `To`, which holds our address."""

    def is_us(self, author: str) -> bool:
        if OUR_NAME.lower() in author.lower():
            return True
        ours = addresses_in(self.recipients)[:1]
        return any(same_mailbox(each, our) for each in addresses_in(author) for our in ours)


NO_CLUES = Clues()


def typed_above_marker(lines: Sequence[str], clues: Clues) -> list[str]:
    """The typed lines, after `DOUBT` if nothing says whose mail is quoted."""
    for most in _LINES_SEARCHED:
        split = [(found[0], line[found.end() :]) for line in lines[:most] if (found := _MARKS.match(line))]
        text = "\n".join(rest for _, rest in split)
        if marker := MARKER.search(text):
            break
    else:
        return []
    above = text[: marker.start()].rstrip("-–— *").split("\n")
    depths = [marks.count(">") + marks.count("&") for marks, _ in split[: len(above)]]
    depth = depths[-1]
    if depth > 1:
        return []
    start, authors, introducing = _quote_start(above, depths)
    if start is None or len(authors) > 1 or max(depths[start:], default=0) > depth:
        return []
    is_ours = any(map(clues.is_us, authors))
    if not is_ours and any("@" in author for author in authors):
        return []
    inside = [line if level == depth else "" for line, level in zip(above[start:], depths[start:], strict=True)]
    heading = islice(filter(plain, lines[len(above) : len(above) + 12]), 2)
    known = plain(" ".join([*introducing, *heading, clues.preview, clues.subject]))
    if introducing and inside and _ends_wrapped(clues.subject, introducing[-1], inside[0]):
        del inside[0]
    typed = _without_our_own(inside, known)
    return [] if not any(map(plain, typed)) else typed if is_ours else [DOUBT, *typed]


def _quote_start(lines: Sequence[str], depths: Sequence[int]) -> tuple[int | None, list[str], list[str]]:
    """The quote's first line, whom its introductions name as its author, and their lines."""
    tidy = tidied(lines)
    start = next((at for at, depth in enumerate(depths) if depth), None)
    view = [*tidy, QUOTE]
    authors: list[str] = []
    introducing: list[str] = []
    at = 0
    while at < len(tidy):
        opens_quote = start is not None and at < start <= at + 3
        found = introduction([*tidy[:start], QUOTE] if opens_quote else view, at) or introduction(view, at)
        if found:
            authors += [found.author] if found.author else []
            introducing += tidy[at : found.end]
            start = max(found.end, start or 0)
        at = found.end if found else at + 1
    return start, authors, introducing


def _ends_wrapped(subject: str, line: str, following: str) -> bool:
    """Whether `following` is the rest of a header block's subject line."""
    return plain(subject).endswith(plain(f"{line.rpartition(' ')[2]} {following}"))


def _without_our_own(lines: Sequence[str], known: str) -> list[str]:
    """`known` holds the words of our subject, with which the preview starts."""
    typed: list[str] = []
    seeks_preview = True
    for has_text, group in groupby(lines, key=lambda line: bool(plain(line))):
        paragraph = [line for line in group if plain(line) != OUR_NAME.lower()]
        if not has_text:
            typed.append("")
        elif not _BANNER.search(" ".join(" ".join(paragraph).split())):
            if seeks_preview and (preview := _preview(paragraph, known)):
                seeks_preview = False
                del paragraph[preview.start : preview.stop]
            typed += paragraph
    return typed


def _preview(paragraph: Sequence[str], known: str) -> range:
    """It is our subject, and then perhaps a dot and some sentences."""
    lines = [line.strip() for line in paragraph]

    def is_subject(line: str) -> bool:
        opening = plain(line.partition("·")[0])
        return opening in known if len(opening) >= _SHORTEST_SUBJECT else " " in opening and known.endswith(opening)

    start = next((at for at, line in enumerate(lines) if is_subject(line) or _PREVIEW_DOT.search(line)), None)
    if start is None:
        return range(0)
    dotted = [at for at in range(start, min(len(lines), start + 3)) if "·" in lines[at]]
    if not dotted:
        is_wrapped = start + 1 < len(lines) and is_subject(" ".join(lines[start : start + 2]))
        return range(start, start + 1 + is_wrapped)
    last = next((at for at in range(dotted[0], len(lines)) if lines[at].rstrip("*").endswith(".")), len(lines) - 1)
    following = lines[last + 1] if last + 1 < len(lines) else ""
    may_wrap = len(lines[last]) in _WRAPPED_LENGTH or ":" in following
    is_sentence = following[:1].isupper() and following.endswith(".")
    goes_on = may_wrap and is_sentence and plain(following).partition(" ")[0].upper() not in VERBS
    return range(start, last + 1 + goes_on)
