"""OAuth2: trades a refresh token for access tokens, and keeps the newest refresh token that the provider gave."""

import hashlib
import json
import secrets
import threading
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from authlib.integrations.httpx_client import OAuth2Client, OAuthError
from httpx2 import HTTPError, Response

from pbem.delivery.refusals import fit_to_show
from pbem.private_files import write_private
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

    def consent_page(self, authorize_url: str, user: str) -> tuple[str, str]:
        """The address at which the host gives consent, and the verifier that `redeem` needs."""
        verifier = secrets.token_urlsafe(48)
        with self._client() as client:
            page, _ = client.create_authorization_url(
                authorize_url, code_verifier=verifier, login_hint=user, access_type="offline", prompt="consent"
            )
        return page, verifier

    def redeem(self, landed_at: str, verifier: str) -> None:
        answer = dict(parse_qsl(landed_at.strip().partition("#")[0].partition("?")[2]))
        if "error" in answer:
            raise _refusal(answer["error"], answer.get("error_description"))
        if "code" not in answer:
            raise Misconfigured(f"that address holds no code; it should start with {REDIRECT}/?code=")
        self._ask(grant_type="authorization_code", code=answer["code"], code_verifier=verifier, scope=self.scope)
        if self._saved() is None:
            raise Misconfigured("the provider gave no refresh token; check that oauth.scope asks for offline access")

    def _client(self) -> OAuth2Client:
        return OAuth2Client(
            self.client_id,
            self.client_secret,
            token_endpoint_auth_method="client_secret_post" if self.client_secret else "none",
            scope=self.scope,
            redirect_uri=REDIRECT,
            code_challenge_method="S256",
            verify=tls_context(self.ca_file),
            timeout=30,
            event_hooks={"response": [_raise_if_busy]},
        )

    def _ask(self, **grant: Any) -> tuple[str, datetime]:
        try:
            with self._client() as client:
                answer = client.fetch_token(self.token_url, **grant)
            if answer.get("refresh_token"):
                saved = {"origin": self._origin(), "refresh_token": answer["refresh_token"]}
                write_private(self.saved_in, json.dumps(saved))
            lifetime = timedelta(seconds=float(answer.get("expires_in", 3600)))
            return str(answer["access_token"]), self.now() + lifetime * 0.9
        except OAuthError as error:
            raise _refusal(error.error, error.description) from None
        except (OSError, ImportError, HTTPError, ValueError, LookupError, TypeError) as error:
            raise Unavailable(f"no OAuth2 token from {self.token_url}: {fit_to_show(str(error))}") from None

    def _origin(self) -> str:
        """A saved token is dropped when the host puts another one into the config."""
        return hashlib.sha256(f"{self.client_id} {self.refresh_token}".encode()).hexdigest()

    def _saved(self) -> str | None:
        try:
            saved = json.loads(self.saved_in.read_bytes())
            return str(saved["refresh_token"]) if saved["origin"] == self._origin() else None
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            return None


def _raise_if_busy(response: Response) -> None:
    if response.status_code not in (400, 401, 403):
        response.raise_for_status()


def _refusal(code: object, description: object) -> Unavailable:
    """The codes are those of RFC 6749."""
    words = fit_to_show(f"{code}: {description}" if description else str(code))
    needs_consent = code in ("invalid_grant", "access_denied", "interaction_required")
    advice = "run `pbem login` and agree" if needs_consent else "check [oauth] against your registered application"
    return RefusedLogin(f"the OAuth2 provider refused the login ({words}); {advice}")
