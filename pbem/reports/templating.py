"""Finds the templates and sets up Jinja, once for each language and flavour.

A mail is written once, in `mails/`, with the macros of `ui.j2`. `text/` and `html/` each have their own `ui.j2`.
"""

import re
from collections.abc import Iterable, MutableMapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal

from babel.messages.pofile import PoFileError
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template, TemplateNotFound, TemplateSyntaxError
from jinja2.runtime import Macro
from markupsafe import Markup, escape

from pbem.errors import HostError
from pbem.reports import drafts, figures, news, plaintext, plans, rulebook
from pbem.reports.languages import Language
from pbem.verbs import VERBS

Flavour = Literal["text", "html"]

_PACKAGE = Path(__file__).parent.parent
BUILT_IN = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
"""Inside the package in a wheel, beside it in a checkout."""
_OURS = "built-in:"


class _Loader(FileSystemLoader):
    def __init__(self, folders: Sequence[Path], flavour: Flavour) -> None:
        super().__init__([path for folder in folders for path in (folder / flavour, folder)])
        self._ours = FileSystemLoader([BUILT_IN / flavour, BUILT_IN])
        self._has_own = len(folders) > 1

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Any]:
        find = self._ours.get_source if template.startswith(_OURS) else super().get_source
        source, path, is_current = find(environment, template.removeprefix(_OURS))
        source = source.removeprefix("\ufeff")
        if template.endswith(".css") and self._has_own:
            source = self._styles_lacking(template, source) + source
        return source, path, is_current

    def _styles_lacking(self, template: str, source: str) -> str:
        """Our rules for the classes that a host's style sheet does not name."""
        sheet = BUILT_IN / "html" / template
        lines = sheet.read_text("utf-8").splitlines(keepends=True) if sheet.is_file() else []
        named = set(re.findall(r"\.[\w-]+", source))
        return "".join(line for line in lines if line[0] in "@}" or (line[0] == "." and line.split()[0] not in named))


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain dict, since every `include` copies it, and Jinja's ChainMap is slow to copy."""
        return super().make_globals(d) if d else self.globals


class Templates:
    def __init__(self, own_folder: Path | None = None) -> None:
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
                raise HostError(f"{error.filename}, line {error.lineno}: {error.message}") from None
            except (OSError, ValueError, PoFileError) as error:
                raise HostError(f"{path}: {error}") from None

    def _set_up(self, language: Language, flavour: Flavour) -> Environment:
        environment = _Environment(
            loader=_Loader(self.folders, flavour),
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

        def fill(sentence: str, facts: dict[str, object]) -> str:
            if flavour == "text":
                return sentence % facts
            escaped = {key: it if isinstance(it, int | float) else escape(it) for key, it in facts.items()}
            return Markup(sentence % escaped)

        # As Jinja's own, which take twice as long. A mail calls them for every sentence.
        environment.globals["_"] = lambda sentence, /, **facts: fill(language.gettext(sentence), facts)
        environment.globals["ngettext"] = lambda one, many, count, /, **facts: fill(
            language.catalogue.ngettext(one, many, count), {"num": count, **facts}
        )

        def quoted(text: object) -> str:
            return Markup(language.quoted(str(text))) if isinstance(text, Markup) else language.quoted(str(text))

        environment.filters |= {
            "quoted": quoted,
            "money": language.money,
            "change": language.change,
            "keyword": language.keyword,
            "command": language.command,
            "moment": language.moment,
            "place": language.place,
            "listing": listing,
            "wrap": plaintext.wrap,
            "from_iso": datetime.fromisoformat,
        }
        environment.globals |= {"figures": figures, "plaintext": plaintext}
        environment.globals |= {"chapters": news.chapters, "rulebook": rulebook, "draft_of": drafts.draft_of}
        environment.globals |= {"clauses": plans.clauses, "language": language.code, "verbs": VERBS}
        environment.globals["ui"] = self._macros(environment, "ui.j2")
        say = environment.globals["say"] = self._macros(environment, "parts/phrases.j2")
        say.order = lru_cache(maxsize=256, typed=True)(say.order)  # every mail names the same few commands
        environment.globals["plans"] = self._macros(environment, "parts/plans.j2")

        @cache
        def sentences() -> dict[str, Macro]:
            names = sorted({f"sentences/{path.name}" for each in self.folders for path in each.glob("sentences/*.j2")})
            return {key: macro for name in names for key, macro in vars(self._macros(environment, name)).items()}

        def sentence_for(group: str, key: str, *default: None) -> Macro | None:
            return sentences().get(f"{group}_{key}") if default else sentences()[f"{group}_{key}"]

        environment.globals["sentence_for"] = sentence_for
        return environment

    def _macros(self, environment: Environment, name: str) -> SimpleNamespace:
        """Those of a host's file, and ours wherever that file lacks one."""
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
