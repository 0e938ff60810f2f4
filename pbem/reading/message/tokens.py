"""What a token looks like. Its prefix lets it be found in any text, however that was run together."""

import re

PREFIX = "pbem"
ALPHABET = "abcdefghijklmnopqrstuvwxyz234567"
LENGTH = 18
"""Random characters of five bits each."""

TOKEN = re.compile(f"{PREFIX}[{ALPHABET}]{{{LENGTH}}}", re.IGNORECASE | re.ASCII)
_LOWER_CASE_TOKEN = re.compile(TOKEN.pattern.encode())  # many times quicker to search for
_MOST = 8


def tokens_in(*texts: str) -> tuple[str, ...]:
    """The first few tokens of these texts, in order."""
    searched = (text.encode("ascii", "replace").lower() for text in texts)
    found = dict.fromkeys(token.decode() for text in searched for token in _LOWER_CASE_TOKEN.findall(text))
    return tuple(found)[:_MOST]
