"""The base of every list of reasons."""

from enum import StrEnum


class Reason(StrEnum):
    """Why a line or a command is not carried out. The engine, the reader and the referee list theirs in subclasses.

    The sentence for `some_reason` is the macro `why_some_reason` in `templates/sentences/`.
    """
