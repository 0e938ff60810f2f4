"""Strict settings: a TOML text becomes a frozen model, or one line that names the key at fault."""

import difflib
import tomllib
import typing
from collections.abc import Mapping
from typing import Any, TypeVar
from unicodedata import normalize

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError


class SettingsError(ValueError):
    """Settings that cannot be used. The message is one line, fit to show."""


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


S = TypeVar("S", bound=Settings)

ANY_CASE = BeforeValidator(lambda word: normalize("NFKC", word).strip(" .").lower() if isinstance(word, str) else word)
"""For a key whose value is one of a few words."""

_PLAINLY = {
    "missing": "this key is required",
    "tuple_type": "must be a list, in square brackets",
    "model_type": "must be a section, with its name in square brackets",
    "int_type": "must be a whole number, without quotes",
    "bool_type": "must be true or false, without quotes",
    "string_type": "must be text in quotes",
    "too_short": "must not be empty",
    "string_too_short": "must not be empty",
}


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"not valid TOML: {error}") from None


def checked(model: type[S], data: object) -> S:
    try:
        return model.model_validate(data)
    except ValidationError as errors:
        first = min(errors.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise SettingsError(_explain(model, first)) from None


def _explain(model: type[BaseModel], error: Mapping[str, Any]) -> str:
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
    key = key if key.isprintable() else repr(key)
    if error["type"] == "extra_forbidden":
        return f"{key}: unknown key{_suggestion(model, key)}"
    reason = _PLAINLY.get(error["type"]) or error["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return f"{key}: {reason}" if key else reason


def _suggestion(model: type[BaseModel], key: str) -> str:
    known = known_keys(model)
    misplaced = [path for path in known if path.rpartition(".")[2] == key.rpartition(".")[2]]
    close = misplaced or difflib.get_close_matches(key.lower(), known, n=1)
    hint = " It belongs above the first [section]." if misplaced and "." not in misplaced[0] else ""
    return f"; did you mean {close[0]}?{hint}" if close else ""


def known_keys(model: type[BaseModel]) -> list[str]:
    keys = []
    for name, field in model.model_fields.items():
        keys.append(name)
        for inner in (field.annotation, *typing.get_args(field.annotation)):
            if isinstance(inner, type) and issubclass(inner, BaseModel):
                keys += [f"{name}.{key}" for key in known_keys(inner)]
    return keys
