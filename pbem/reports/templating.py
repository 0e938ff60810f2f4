"""Finds the templates and sets up Jinja, once for each language and flavour.

A mail is written once, in `mails/`, with the macros of `ui.j2`. `text/` and `html/` each have their own `ui.j2`.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal

from babel.messages.pofile import PoFileError
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template, TemplateNotFound, TemplateSyntaxError
from jinja2.runtime import Macro
from markupsafe import Markup, escape

from pbem.reports import figures, plaintext
from pbem.reports.languages import Language
from pbem.reports.suggestions import suggestions
from pbem.verbs import VERBS

Flavour = Literal["text", "html"]

_PACKAGE = Path(__file__).parent.parent
BUILT_IN = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
"""Inside the package in a wheel, beside it in a checkout."""
_OURS = "built-in:"


class TemplateProblem(Exception):
    """A host's own template or catalogue is broken. The message is one line, fit to show."""


class _Loader(FileSystemLoader):
    def __init__(self, folders: Sequence[Path], flavour: Flavour, passed_over: Sequence[str]) -> None:
        super().__init__([path for folder in folders for path in (folder / flavour, folder)])
        self._ours, self._passed_over = FileSystemLoader([BUILT_IN / flavour, BUILT_IN]), passed_over

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Any]:
        is_ours = template.startswith(_OURS) or template in self._passed_over
        find = self._ours.get_source if is_ours else super().get_source
        source, path, is_current = find(environment, template.removeprefix(_OURS))
        return source.removeprefix("\ufeff"), path, is_current


class Templates:
    def __init__(self, own_folder: Path | None = None, passed_over: Sequence[str] = ()) -> None:
        """`passed_over` names files of the host's that are not to be used."""
        self.passed_over = passed_over
        self.folders = [own_folder, BUILT_IN] if own_folder else [BUILT_IN]
        self._languages: dict[str, Language] = {}
        self._environments: dict[tuple[str, Flavour], Environment] = {}

    def language(self, code: str) -> Language:
        if code not in self._languages:
            self._languages[code] = Language(code, self.folders)
        return self._languages[code]

    def get(self, name: str, language: str, flavour: Flavour) -> Template:
        return self.environment(language, flavour).get_template(name)

    def environment(self, language: str, flavour: Flavour) -> Environment:
        if (language, flavour) not in self._environments:
            self._environments[language, flavour] = self._set_up(self.language(language), flavour)
        return self._environments[language, flavour]

    def check_own(self, languages: Iterable[str]) -> None:
        """Find a host's mistakes at the start, not when a player writes."""
        for folder in self.folders[:-1]:
            path = folder
            try:
                for code in languages:
                    path = folder / "languages" / f"{code}.po"
                    self.language(code)
                for path in sorted(folder.rglob("*.j2")):
                    self.environment("en", "text").compile(path.read_text(encoding="utf-8-sig"), filename=str(path))
            except TemplateSyntaxError as error:
                raise TemplateProblem(f"{error.filename}, line {error.lineno}: {error.message}") from None
            except (OSError, ValueError, PoFileError) as error:
                raise TemplateProblem(f"{path}: {error}") from None

    def _set_up(self, language: Language, flavour: Flavour) -> Environment:
        environment = Environment(
            loader=_Loader(self.folders, flavour, self.passed_over),
            extensions=["jinja2.ext.i18n"],
            autoescape=flavour == "html",
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        environment.install_gettext_translations(language.catalogue, newstyle=True)  # type: ignore[attr-defined]

        def listing(items: Iterable[object]) -> str:
            if flavour == "html":
                return Markup(language.listing([str(escape(item)) for item in items]))
            return language.listing([str(item) for item in items])

        def money(amount: int) -> str:
            return language.catalogue.gettext("$%(amount)s") % {"amount": language.number(amount)}

        environment.filters |= {
            "money": money,
            "keyword": language.keyword,
            "command": language.command,
            "moment": language.moment,
            "place": language.place,
            "listing": listing,
            "wrap": plaintext.wrap,
            "from_iso": datetime.fromisoformat,
        }
        environment.globals |= {"figures": figures, "suggestions": suggestions, "plaintext": plaintext}
        environment.globals |= {"language": language.code, "verbs": VERBS}
        environment.globals["ui"] = self._macros(environment, "ui.j2")
        environment.globals["say"] = self._macros(environment, "parts/phrases.j2")

        @cache
        def sentences() -> dict[str, Macro]:
            names = sorted({f"sentences/{path.name}" for each in self.folders for path in each.glob("sentences/*.j2")})
            return {key: macro for name in names for key, macro in vars(self._macros(environment, name)).items()}

        def sentence_for(group: str, key: str, *default: None) -> Macro | None:
            return sentences().get(f"{group}_{key}") if default else sentences()[f"{group}_{key}"]

        environment.globals["sentence_for"] = sentence_for
        return environment

    def _macros(self, environment: Environment, name: str) -> SimpleNamespace:
        """Those of a host's file, and ours wherever that file, copied from an earlier release, lacks one."""
        names = [f"{_OURS}{name}", name] if len(self.folders) > 1 else [name]
        macros: dict[str, object] = {}
        for each in names:
            with suppress(TemplateNotFound):
                macros |= vars(environment.get_template(each).module)
        return SimpleNamespace(**{key: macro for key, macro in macros.items() if isinstance(macro, Macro)})


@cache
def built_in() -> Templates:
    """One set for the whole process, as compiling it takes a second."""
    return Templates()
