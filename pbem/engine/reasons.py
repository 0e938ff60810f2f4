"""The base of every list of reasons."""

from enum import StrEnum


class Reason(StrEnum):
    """Why a line or a command is not carried out. Each module lists its own in a subclass.

    The sentence for `some_reason` is the macro `why_some_reason` in `templates/sentences/`.
    """
