"""XOAUTH2 against a real Dovecot and relay, which ask a local provider whether each token is good."""

from datetime import timedelta

import pytest

from pbem.config import Config
from pbem.doctor import connecting, examine
from pbem.engine.checking import checked
from pbem.transport.account import Misconfigured, Unavailable
from tests.support.imap_quirks import QuirkyImap
from tests.support.mails import SERVER
from tests.support.servers import Dovecot, TokenServer


@pytest.fixture
def provider():
    with TokenServer() as server:
        yield server


def test_both_logins_work_with_tokens_that_are_refreshed_and_kept(make_world, provider, relay, tmp_path):
    relay.is_valid_token = provider.is_valid
    with Dovecot(introspection_url=f"{provider.url}/introspect") as dovecot:
        config = {
            "imap": dovecot.settings | {"password": None},
            "smtp": relay.settings | {"password": None},
            "oauth": {"token_url": f"{provider.url}/token", "client_id": "pbem", "refresh_token": "refresh-0"},
            "data_dir": str(tmp_path / "data"),
        }
        with make_world(**config) as world:
            world.start()
            world.server.poller.poll()
            assert (len(relay.received), provider.issued) == (2, 1)
            world.clock.time += timedelta(hours=1)
            world.server.poller.close()
            world.server.poller.poll()
            assert provider.issued == 2
        make_world(**config).server.poller.poll()
    assert provider.issued == 3
    assert (tmp_path / "data" / "oauth.json").stat().st_mode & 0o077 == 0


def test_a_revoked_token_says_what_to_do(make_world, provider, relay):
    oauth = {"token_url": f"{provider.url}/token", "client_id": "pbem", "refresh_token": "revoked"}
    with pytest.raises(Misconfigured, match=r"invalid_grant.*pbem login"):
        make_world(smtp=relay.settings | {"password": None}, oauth=oauth).server.sender.carrier.open()


@pytest.mark.parametrize("answer", [(429, {"error": "slow"}), (503, {}), (200, []), (200, {"expires_in": 1})])
def test_a_provider_in_trouble_is_waited_for(make_world, provider, relay, answer):
    provider.answer = lambda *_: answer
    oauth = {"token_url": f"{provider.url}/token", "client_id": "pbem", "refresh_token": "refresh-0"}
    with pytest.raises(Unavailable, match="no OAuth2 token") as caught:
        make_world(smtp=relay.settings | {"password": None}, oauth=oauth).server.sender.carrier.open()
    assert not isinstance(caught.value, Misconfigured)


def test_the_doctor_knows_a_token_for_another_account(provider, dovecot, tmp_path, monkeypatch):
    monkeypatch.setattr(connecting, "USUAL", {"IMAP": []})
    oauth = {"token_url": f"{provider.url}/token", "client_id": "pbem", "refresh_token": "refresh-0"}
    with QuirkyImap(dovecot) as imap:
        imap.on("AUTHENTICATE", "{tag} OK Logged in")
        imap.on("LIST", "{tag} BAD User is authenticated but not connected.")
        keys = {
            "address": SERVER,
            "data_dir": str(tmp_path),
            "oauth": oauth,
            "imap": imap.settings | {"password": None},
        }
        (change,) = (each.text for each in examine(checked(Config, keys), 0) if each.verdict == "change")
    assert f"run `pbem login` and sign in as {SERVER}" in change
