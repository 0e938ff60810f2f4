"""Keeps a host's copies of earlier templates in use.

In the first release, `parts/notes.j2` and `parts/problems.j2` each held a list of sentences. A host's copy of one
knows nothing of what came later, and would leave a gap in the mail. So it is passed over for just those mails.
"""

from collections.abc import Iterable
from pathlib import Path

from pbem.reports.templating import Templates

_NOTES, _PROBLEMS = "parts/notes.j2", "parts/problems.j2"


class OwnTemplates:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._sets: dict[tuple[str, ...], Templates] = {}
        texts = {
            name: (folder / name).read_text(encoding="utf-8-sig", errors="replace")
            for name in (_NOTES, _PROBLEMS)
            if (folder / name).is_file()
        }
        self._lists = {name: text for name, text in texts.items() if "sentence_for" not in text}

    def able_to_say(self, notes: Iterable[str] = (), problems: Iterable[str] = ()) -> Templates:
        """The host's templates, without any list that lacks one of these kinds of note or reasons."""
        lacking = tuple(
            name
            for name, keys in ((_NOTES, notes), (_PROBLEMS, problems))
            if name in self._lists and not all(self._names(name, key) for key in keys)
        )
        if lacking not in self._sets:
            self._sets[lacking] = Templates(self.folder, lacking)
        return self._sets[lacking]

    def _names(self, name: str, key: str) -> bool:
        return f'"{key}"' in self._lists[name] or f"'{key}'" in self._lists[name]
