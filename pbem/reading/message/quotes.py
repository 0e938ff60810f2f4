"""Separates what the sender newly wrote from what they quote.

A marked quote is left out line by line. An unmarked one starts at a header block, at a "… wrote:" line or at the
marker that opens our mails, and runs to the end, or to the reference line that closes our mails. What is typed
inside the quote, straight above the marker, is new.
"""

import re
from collections.abc import Sequence

from pbem.reading.message.above_marker import NO_CLUES, Clues, typed_above_marker
from pbem.reading.message.introductions import introduction, tidied
from pbem.reading.message.marks import DOUBT, MARKER, MARKERS, MAYBE_QUOTED, ORIGINAL, QUOTE
from pbem.reading.message.tokens import TOKEN

_MARKED = re.compile(r"[\s\u200b-\u200f]*(?:>|&gt;)")
_OWN_MARK = re.compile(r"\s*(\w{0,4}[|:>%#}])[\s-]*")
_GROUPWISE = re.compile(r">>> .{0,200}@.{0,200} >>>\s*")
_CITATION_MARK = re.compile("[“”«»]")
_OPENING_MARKS = ("“", "«")


def new_text(text: str, *, is_forward: bool = False, clues: Clues = NO_CLUES) -> list[str]:
    """The lines that the sender wrote, with `QUOTE` in place of each run of quoted ones."""
    lines = text.replace("\x00", "").replace("\ufeff", "").splitlines()
    kept = [DOUBT if line == MAYBE_QUOTED else line for line in _outside_quotes(lines, is_forward)]
    if QUOTE in kept and (typed := typed_above_marker(lines, clues)):
        at = kept.index(QUOTE) + 1
        kept[at:at] = [*typed, QUOTE]
    return kept


def _outside_quotes(whole: Sequence[str], is_forward: bool) -> list[str]:
    lines = _marked_out(whole)
    unmarked = "\n".join(lines)
    marker = MARKER.search(unmarked)
    if marker:
        lines = unmarked[: marker.start()].rstrip("-–— ").split("\n")
    below = unmarked[marker.start() :].split("\n") if marker else []
    tidy = tidied(lines)
    kept: list[str] = []
    at = 0
    while at < len(lines):
        found = introduction(tidy, at, is_forward)
        if found is None:
            kept.append(lines[at])
            at += 1
            continue
        kept += [found.before, QUOTE]
        is_forward = is_forward or found.is_forward
        at = found.end
        if not _marked_quote_follows(tidy, at, is_attribution=tidy[at - 1].endswith(":") and not is_forward):
            below = lines[at:] + below
            break
    return kept + _under_our_mail(below, is_forward)


def _marked_out(lines: Sequence[str]) -> list[str]:
    """Replace marked lines, and the pieces of an example that lost their mark when the quote was wrapped again."""
    kept: list[str] = []
    citation_marks: list[str] = []
    mark = _unusual_mark(lines)
    for at, line in enumerate(lines):
        marked = line.startswith(">") or bool(_MARKED.match(line))
        marked = marked and not (line.rstrip().endswith(":") and _ends_address(lines, at))
        marked = marked or (mark is not None and line.lstrip().startswith(mark))
        if marked and line.startswith(">>>") and _GROUPWISE.fullmatch(line):
            kept.append(ORIGINAL)
        elif marked or _closes_citation(citation_marks, line):
            citation_marks = citation_marks if line.isascii() else _CITATION_MARK.findall(line) or citation_marks
            if not kept or kept[-1] != QUOTE:
                kept.append(QUOTE)
        else:
            citation_marks = citation_marks if line.strip() else []
            kept.append(line)
    return kept


def _closes_citation(quoted_marks: Sequence[str], line: str) -> bool:
    if not quoted_marks or quoted_marks[-1] not in _OPENING_MARKS:
        return False
    first = _CITATION_MARK.search(line)
    return first is not None and first[0] not in _OPENING_MARKS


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


def _marked_quote_follows(lines: Sequence[str], at: int, is_attribution: bool) -> bool:
    """Text may stand between "… wrote:" and its marked quote, unless that text introduces a quote of its own."""
    has_text = False
    for ahead in range(at, min(len(lines), at + 12)):
        if lines[ahead] == QUOTE:
            return True
        if introduction(lines, ahead):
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
        marker.startswith(opening.strip("-–— \t\xa0")[:10]) for marker in MARKERS
    )
    return [QUOTE if only_ours else DOUBT, *quoted[last + 1 :]]
