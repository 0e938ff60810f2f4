"""Lays out plain text within 72 columns."""

import re
import textwrap
from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len as columns

WIDTH = 72
GLUE = "\ue000"
"""Stands for a space at which a line must not break."""

_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_UNPRINTABLE = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def squeeze(text: str) -> str:
    """One line with single spaces. Non-breaking spaces stay."""
    return _SPACES.sub(" ", text).strip(" ")


def tidy(page: str) -> str:
    """Templates leave empty lines behind; one is enough."""
    return re.sub(r"\n{3,}", "\n\n", page).strip() + "\n"


def printable(text: str) -> str:
    """Without the characters that would steer a terminal, turn its text round, or that no file can hold."""
    return _UNPRINTABLE.sub("\ufffd", text)


@lru_cache(maxsize=512)
def wrap(text: str, first: str = "", rest: str = "") -> str:
    text = squeeze(text)
    if len(first) + len(text) <= WIDTH and columns(text) <= len(text):
        return first + text.replace(GLUE, " ")
    text = " ".join(word.replace(GLUE, " ") if len(word) > WIDTH - 8 else word for word in text.split(" "))
    for width in (WIDTH, 54, WIDTH // 2):  # narrower only where characters are two columns wide
        lines = textwrap.wrap(text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
        if all(columns(line) <= WIDTH for line in lines):
            break
    return "\n".join(lines).replace(GLUE, " ")


def table(head: Sequence[str], rows: Sequence[Sequence[object]], align: str) -> str:
    """`align` has an l or an r for each column. A table too wide for the page becomes a list."""
    cells = [[squeeze(str(cell)) for cell in row] for row in (head, *rows)]
    widths = [max(map(columns, column)) for column in zip(*cells, strict=True)]
    if sum(widths) + 2 * (len(widths) - 1) > WIDTH:
        pairs = (
            [
                f"{title}: {cell}" if title.isdigit() else f"{title} {cell}"
                for title, cell in zip(cells[0], row, strict=True)
                if cell
            ]
            for row in cells[1:]
        )
        return "\n".join(wrap(", ".join(row), "", "    ") for row in pairs)
    return "\n".join("  ".join(_pad(*each) for each in zip(row, widths, align, strict=True)).rstrip() for row in cells)


def _pad(cell: str, width: int, side: str) -> str:
    space = " " * (width - columns(cell))
    return cell + space if side == "l" else space + cell
