"""OAuth2: trades a refresh token for access tokens, and keeps the newest refresh token that the provider gave."""

import base64
import hashlib
import json
import os
import secrets
import threading
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import parse_qs, urlencode, urlsplit
from urllib.request import urlopen

from pbem.transport.account import Misconfigured, Now, RefusedLogin, Unavailable, tls_context

REDIRECT = "http://localhost"


@dataclass
class OAuth:
    token_url: str
    client_id: str
    saved_in: Path
    now: Now
    client_secret: str | None = field(default=None, repr=False)
    refresh_token: str | None = field(default=None, repr=False)
    scope: str | None = None
    ca_file: Path | None = None
    _access: tuple[str, datetime] | None = field(default=None, repr=False)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self._asked_at = self.now()

    def access_token(self) -> str:
        with self._lock:
            if self._access is None or not self._asked_at <= self.now() < self._access[1]:
                refresh_token = self._saved() or self.refresh_token
                if not refresh_token:
                    raise RefusedLogin("there is no OAuth2 refresh token yet; run `pbem login`")
                self._asked_at = self.now()
                self._access = self._ask(grant_type="refresh_token", refresh_token=refresh_token)
            return self._access[0]

    def discard(self) -> None:
        self._access = None

    def consent_page(self, authorize_url: str) -> tuple[str, str]:
        """The address at which the host gives consent, and the verifier that `redeem` needs."""
        verifier = secrets.token_urlsafe(48)
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
        query = {
            "client_id": self.client_id,
            "response_type": "code",
            "redirect_uri": REDIRECT,
            "scope": self.scope or "",
            "code_challenge": challenge,
            "code_challenge_method": "S256",
            "access_type": "offline",
            "prompt": "consent",
        }
        return f"{authorize_url}?{urlencode(query)}", verifier

    def redeem(self, landed_at: str, verifier: str) -> None:
        codes = parse_qs(urlsplit(landed_at.strip()).query).get("code")
        if not codes:
            raise Misconfigured(f"that address holds no code; it should start with {REDIRECT}/?code=")
        self._ask(grant_type="authorization_code", code=codes[0], redirect_uri=REDIRECT, code_verifier=verifier)
        if self._saved() is None:
            raise Misconfigured("the provider gave no refresh token; check that oauth.scope asks for offline access")

    def _ask(self, **grant: str) -> tuple[str, datetime]:
        form = {"client_id": self.client_id, "client_secret": self.client_secret, "scope": self.scope, **grant}
        data = urlencode({key: value for key, value in form.items() if value}).encode()
        try:
            context = tls_context(self.ca_file)
            with urlopen(self.token_url, data, timeout=30, context=context) as response:
                answer = json.load(response)
            token, lifetime = str(answer["access_token"]), float(answer.get("expires_in", 3600))
            if answer.get("refresh_token"):
                self._save(answer["refresh_token"])
        except HTTPError as error:
            if error.code in (400, 401, 403):
                reason = _json(error.read()).get("error", error.reason)
                raise RefusedLogin(f"the OAuth2 provider refused the login ({reason}); run `pbem login`") from None
            raise Unavailable(f"the OAuth2 provider answered {error.code}") from None
        except (OSError, HTTPException, ValueError, LookupError, TypeError) as error:
            raise Unavailable(f"no OAuth2 token from {self.token_url}: {error}") from None
        return token, self.now() + timedelta(seconds=lifetime * 0.9)

    def _origin(self) -> str:
        """A saved token is dropped when the host puts another one into the config."""
        return hashlib.sha256(f"{self.client_id} {self.refresh_token}".encode()).hexdigest()

    def _saved(self) -> str | None:
        saved = _json(self.saved_in.read_bytes()) if self.saved_in.exists() else {}
        return saved.get("refresh_token") if saved.get("origin") == self._origin() else None

    def _save(self, refresh_token: str) -> None:
        self.saved_in.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial = self.saved_in.with_suffix(".partial")
        with open(os.open(partial, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600), "w") as file:
            json.dump({"origin": self._origin(), "refresh_token": refresh_token}, file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(self.saved_in)


def _json(data: bytes) -> dict[str, Any]:
    try:
        parsed = json.loads(data)
    except ValueError:
        return {}
    return parsed if isinstance(parsed, dict) else {}
