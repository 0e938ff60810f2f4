"""How much of a mail is read."""

from dataclasses import dataclass
from enum import auto

from pbem.engine.reasons import Reason


@dataclass(frozen=True, slots=True)
class ReadingLimits:
    mail_bytes: int = 30 * 1024 * 1024
    mime_parts: int = 200
    mime_depth: int = 20
    text_bytes: int = 1024 * 1024
    orders_per_mail: int = 100


DEFAULT_LIMITS = ReadingLimits()


class Unopened(Reason):
    MAIL_BYTES = auto()
    TEXT_BYTES = auto()
    MIME_PARTS = auto()
    MIME_DEPTH = auto()
    HTML_DEPTH = auto()
    WINMAIL = auto()


class OverLimit(Exception):
    def __init__(self, key: str, limit: int) -> None:
        super().__init__(f"{key} is limited to {limit}")
        self.key, self.limit = key, limit
