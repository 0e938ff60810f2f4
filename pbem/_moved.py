"""Keeps every function and class of the first release importable from its old path, with its old arguments.

Nothing in pbem uses an old path, and nothing is loaded for one until a program asks for it.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

MOVED: dict[str, tuple[str, ...]] = {
    "cli.common": ("_released.cli",),
    "cli.mail": ("cli.read",),
    "reading.addresses": ("reading.message.addresses",),
    "reading.automatic": ("reading.message.automatic", "_released.language"),
    "reading.grammar": ("_released.language",),
    "reading.headers": ("reading.message.headers",),
    "reading.html": ("reading.message.html",),
    "reading.lexer": ("_released.language",),
    "reading.lines": ("_released.language",),
    "reading.lookalikes": ("_released.language",),
    "reading.mending": ("_released.language",),
    "reading.mime": ("reading.message.mime",),
    "reading.quotes": ("reading.message.quotes",),
    "reading.requests": ("_released.language", "reading.language.requests"),
    "reading.script": ("_released.language",),
    "reading.sifting": ("_released.language",),
    "reading.signatures": ("_released.language",),
    "reading.times": ("_released.language", "reading.language.times"),
    "reading.tokens": ("reading.message.tokens",),
    "reading.vocabulary": ("_released.language", "reading.language.vocabulary", "reading.text"),
    "reading.zones": ("_released.language", "reading.language.zones"),
    "referee.allowance": ("_released.referee", "referee.inbound.rate_limits"),
    "referee.answers": ("_released.referee",),
    "referee.bulletins": ("_released.referee", "referee.outbound.bulletins"),
    "referee.commands": ("_released.handlers",),
    "referee.commands.invitations": ("_released.handlers",),
    "referee.commands.lobby": ("_released.handlers",),
    "referee.commands.onlookers": ("_released.handlers",),
    "referee.commands.orders": ("_released.handlers",),
    "referee.commands.organiser": ("_released.handlers",),
    "referee.commands.seat": ("_released.handlers",),
    "referee.commands.settings": ("_released.handlers",),
    "referee.commands.talk": ("_released.handlers",),
    "referee.course": ("_released.referee", "referee.play.advance"),
    "referee.deadlines": ("referee.schedule.deadlines", "referee.people"),
    "referee.desk": ("_released.referee",),
    "referee.forgetting": ("referee.admin.forgetting",),
    "referee.hearing": ("_released.referee",),
    "referee.hosting": ("_released.referee", "referee.admin.hosting"),
    "referee.identity": ("referee.inbound.identity",),
    "referee.intake": ("referee.inbound.intake",),
    "referee.offers": ("_released.handlers",),
    "referee.post": ("referee.outbound.outbox", "referee.people"),
    "referee.reporting": ("_released.referee",),
    "referee.screening": ("_released.referee", "referee.inbound.screening"),
    "referee.table": ("_released.referee", "referee.game", "statuses"),
    "referee.timers": ("referee.schedule.timers",),
    "referee.visit": ("_released.visit", "referee.caller"),
    "referee.waking": ("referee.schedule.quiet_hours",),
    "reports.envelope": ("reports.mime",),
    "reports.press": ("_released.referee",),
}
"""For each old module, where its names are looked for. `_released` has adapters for those whose shape has changed."""


def install() -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


def _home(module: str, name: str) -> ModuleType:
    homes = () if name.startswith("__") else MOVED[module.removeprefix("pbem.")]
    for home in (import_module(f"pbem.{each}") for each in homes):
        if hasattr(home, name):
            return home
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _WithMovedNames(ModuleType):
    """A module that also answers to the names that have left it."""

    def __getattr__(self, name: str) -> Any:
        folders = vars(self).get("__path__")
        if folders and (PathFinder.find_spec(name, folders) or f"{self.__name__}.{name}"[5:] in MOVED):
            raise AttributeError(name)  # a submodule that is not imported yet
        value = getattr(_home(self.__name__, name), name)
        return import_module("pbem._released.arguments").with_old_names(value)


class _Gone(_WithMovedNames):
    """A module whose file is gone. A name that is set on it, as by a test's patch, is set where the name lives."""

    def __setattr__(self, name: str, value: Any) -> None:
        try:
            setattr(_home(self.__name__, name), name, value)
        except AttributeError:
            super().__setattr__(name, value)


class _Loader(SourceFileLoader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _WithMovedNames(spec.name)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not name.startswith("pbem.") or name.removeprefix("pbem.") not in MOVED:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        spec.loader = _Loader(name, spec.origin)
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Gone(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """There is no code to run."""
