"""One line of the doctor's report."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: str
    """ok, note or change; or ... before a step that may take a while"""
    text: str
