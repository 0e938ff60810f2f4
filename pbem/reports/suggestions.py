"""The first release's path to these names."""

from pbem.reports.first_release import Suggestion, suggestions

__all__ = ["Suggestion", "suggestions"]
