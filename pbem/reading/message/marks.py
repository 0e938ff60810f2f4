"""The lines that stand in for quotes in the new text, and the marker line that opens our own mails."""

import re

from pbem.reading.language.vocabulary import written

QUOTE = "\x00quote"
"""Stands in the new text where quoted text was."""
DOUBT = "\x00doubt"
"""Stands before text that may be new or quoted."""
ORIGINAL = "-----Original Message-----"
MAYBE_QUOTED = "\ufdd0"
"""The line that becomes `DOUBT`, in text made from HTML. Unicode keeps this code free of any character."""

MARKERS = written("marker")
"""Our marker's sentence in each language."""


def _however_wrapped(marker: str) -> str:
    """A pattern that allows for line breaks, also after a hyphen, and for accents that a wrong charset mangled."""
    loose = {" ": r"\s+", "-": r"-\s*"}
    return "".join(loose.get(c) or (re.escape(c) if c.isascii() else r"[^\s-]{1,2}") for c in marker)


MARKER = re.compile("|".join(map(_however_wrapped, MARKERS)), re.IGNORECASE)
