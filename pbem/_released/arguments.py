"""The first release called a transaction `desk` and a caller `visit`. Programs may pass them by those names."""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

_OLD_NAMES = {"tx": "desk", "caller": "visit"}


def with_old_names(value: object) -> object:
    return _renamed(value) if inspect.isfunction(value) else value


@cache
def _renamed(function: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(function)
    new_names = {old: new for new, old in _OLD_NAMES.items() if new in signature.parameters}
    if not new_names:
        return function

    @wraps(function)
    def call(*args: Any, **named: Any) -> Any:
        return function(*args, **{new_names.get(name, name): value for name, value in named.items()})

    old = [each.replace(name=_OLD_NAMES.get(name, name)) for name, each in signature.parameters.items()]
    call.__signature__ = signature.replace(parameters=old)  # type: ignore[attr-defined]
    return call
