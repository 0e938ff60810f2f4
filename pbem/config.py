"""The config file, and what the parts of the server need from it."""

import os
import re
from dataclasses import fields
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, PrivateAttr, StrictBool, StrictInt, create_model, model_validator

from pbem.engine.checking import ANY_CASE, Settings
from pbem.engine.rules import DEFAULT_RULES
from pbem.errors import HostError
from pbem.files import load_rules, load_settings
from pbem.reading.language.times import parse_duration
from pbem.reading.language.vocabulary import LANGUAGES
from pbem.reading.message.addresses import clean_address
from pbem.referee.policy import Limits, Policy
from pbem.transport.account import AccessTokens, Account, Misconfigured, Now, Security

if TYPE_CHECKING:
    from pbem.transport.oauth import OAuth

DEFAULT_FILE = Path("config.toml")


def _address(text: str) -> str:
    address = clean_address(text)
    if address is None:
        raise ValueError(f"{text!r} is not a mail address")
    return address


def _duration(text: str) -> str:
    if parse_duration(text) is None:
        raise ValueError(f"{text!r} is not a duration of up to 60 days, such as 90m, 48h or 2d")
    return text


def _language(code: str) -> str:
    if code not in LANGUAGES:
        raise ValueError(f"must be one of {', '.join(LANGUAGES)}")
    return code


def _greeting(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9.-]+|\[[A-Za-z0-9.:]+\]", name):
        raise ValueError("must be a host name, or an address in square brackets")
    return name


def _web_url(url: str) -> str:
    if not re.fullmatch(r"https?://[!-~]+", url) or not urlsplit(url).hostname:
        raise ValueError("must be an address that starts with https:// or http://")
    return url


def _secure_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")):
        raise ValueError("must start with https://")
    return url


Address = Annotated[str, AfterValidator(_address)]
Port = Annotated[StrictInt, Field(ge=1, le=65535)]
Positive = Annotated[StrictInt, Field(ge=1)]
Seconds = Annotated[float, Field(gt=0, le=1500)]
Url = Annotated[str, AfterValidator(_secure_url)]

if TYPE_CHECKING:
    LimitSettings = Settings
else:
    LimitSettings = create_model(
        "LimitSettings",
        __base__=Settings,
        **{each.name: (Annotated[StrictInt, Field(ge=0, le=10**9)], each.default) for each in fields(Limits)}
        | {"mail_bytes": (Annotated[StrictInt, Field(ge=1000, le=10**9)], Limits().mail_bytes)},
    )


class Listen(Settings):
    host: str = "127.0.0.1"
    port: Annotated[StrictInt, Field(ge=0, le=65535)] = 8025


class Login(Settings):
    host: Annotated[str, Field(min_length=1)]
    user: str | None = None
    password: str | None = Field(default=None, repr=False)
    password_env: str | None = None
    ca_file: Path | None = None
    timeout_seconds: Seconds = 60

    @model_validator(mode="after")
    def _one_password(self) -> Self:
        if self.password is not None and self.password_env is not None:
            raise ValueError("give password or password_env, not both")
        return self


class Imap(Login):
    port: Port = 993
    security: Annotated[Security, ANY_CASE] = "tls"
    folder: str = "INBOX"
    junk_folder: str | None = None
    poll_seconds: Seconds = 60


class Smtp(Login):
    port: Port = 587
    security: Annotated[Security, ANY_CASE] | None = None
    per_minute: Positive | None = None
    per_day: Positive | None = None
    helo_name: Annotated[str, AfterValidator(_greeting)] | None = None


class OAuthSettings(Settings):
    token_url: Url
    authorize_url: Url | None = None
    client_id: str
    client_secret: str | None = Field(default=None, repr=False)
    refresh_token: str | None = Field(default=None, repr=False)
    scope: str | None = None
    ca_file: Path | None = None


class Config(Settings):
    address: Address = "dividends@example.org"
    data_dir: Path = Path("pbem-data")
    plus_addressing: StrictBool = True
    language: Annotated[str, ANY_CASE, AfterValidator(_language)] = "en"
    organisers: tuple[Annotated[str, AfterValidator(lambda text: text if text == "*" else _address(text))], ...] = ()
    notify: Address | None = None
    trusted_authserv_id: str | None = None
    rules: Path | None = None
    deadline: Annotated[str, AfterValidator(_duration)] = "48h"
    cooling_off: Annotated[str, AfterValidator(_duration)] | None = None
    templates: Path | None = None
    keep_mail_days: Annotated[StrictInt, Field(ge=1, le=36500)] = 30
    keep_backups: Annotated[StrictInt, Field(ge=0, le=36500)] = 7
    heartbeat_url: Annotated[str, AfterValidator(_web_url)] | None = Field(default=None, repr=False)
    listen: Listen | None = None
    imap: Imap | None = None
    smtp: Smtp | None = None
    oauth: OAuthSettings | None = None
    limits: LimitSettings = LimitSettings()

    _folder: Path = PrivateAttr(default=Path())

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if "+" in self.address:
            raise ValueError("address: must have no + part, as the tokens go there")
        if (self.imap or self.smtp) and "address" not in self.model_fields_set:
            raise ValueError("address: this key is required beside [imap] or [smtp]")
        return self

    def path(self, written: Path) -> Path:
        """Paths are relative to the config file."""
        return self._folder / os.path.expanduser(written)

    @property
    def data(self) -> Path:
        return self.path(self.data_dir)

    @property
    def database(self) -> Path:
        return self.data / "pbem.sqlite"

    @property
    def listener(self) -> Listen | None:
        return self.listen or (None if self.imap else Listen())

    @property
    def own_templates(self) -> Path | None:
        folder = self.path(self.templates) if self.templates else None
        if folder and not folder.is_dir():
            raise HostError(f"templates: there is no folder {folder}")
        return folder

    def policy(self) -> Policy:
        return Policy(
            address=self.address,
            limits=Limits(**self.limits.model_dump()),
            language=self.language,
            organisers=frozenset(self.organisers),
            trusted_authserv_id=self.trusted_authserv_id,
            notify=self.notify,
            rules=load_rules(self.path(self.rules)) if self.rules else DEFAULT_RULES,
            deadline=parse_duration(self.deadline) or timedelta(),
            cooling_off=parse_duration(self.cooling_off) if self.cooling_off else None,
        )

    def oauth_client(self, now: Now) -> "OAuth | None":
        if self.oauth is None:
            return None
        from pbem.transport.oauth import OAuth  # slow to load, and most hosts have a password

        keys = self.oauth.model_dump(exclude={"authorize_url", "ca_file"})
        ca_file = self.path(self.oauth.ca_file) if self.oauth.ca_file else None
        return OAuth(saved_in=self.data / "oauth.json", now=now, ca_file=ca_file, **keys)

    def account(self, login: Imap | Smtp, oauth: AccessTokens | None) -> Account:
        """A section without a password logs in by OAuth2."""
        protocol: Literal["IMAP", "SMTP"] = "IMAP" if isinstance(login, Imap) else "SMTP"
        section, password = protocol.lower(), login.password
        if login.password_env and not (password := os.environ.get(login.password_env)):
            name = login.password_env if re.fullmatch("[A-Z_][A-Z0-9_]*", login.password_env) else "of that name"
            raise Misconfigured(f"{section}.password_env: the environment variable {name} is not set; export it")
        has_secret = password is not None or oauth is not None
        if not has_secret and (login.user or protocol == "IMAP"):
            raise Misconfigured(f"{section}: give password or password_env, or an [oauth] section")
        return Account(
            protocol,
            login.host,
            login.port,
            login.security or ("tls" if login.port == 465 else "starttls"),
            user=login.user or (self.address if has_secret else None),
            password=password,
            oauth=oauth if password is None else None,
            ca_file=self.path(login.ca_file) if login.ca_file else None,
            timeout=login.timeout_seconds,
            helo_name=login.helo_name if isinstance(login, Smtp) else None,
        )


def load_config(path: Path | None) -> Config:
    """Without a path: config.toml if there is one, else the defaults."""
    if path is None and not DEFAULT_FILE.exists():
        return Config()
    config = load_settings(Config, path or DEFAULT_FILE)
    config._folder = (path or DEFAULT_FILE).parent
    return config
