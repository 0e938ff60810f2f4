"""Moved to `pbem.trimming`."""

from pbem.trimming import SMALL_MAIL, Keep, Trimmer

__all__ = ["SMALL_MAIL", "Keep", "Trimmer"]
