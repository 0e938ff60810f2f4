"""Makes tokens. A game's are signed, so that a restored database can tell what those that it lacks were for.

Such a token has a random part, a check on the moves so far and on the mail's offer, and a signature of both with
the reader's address and the step. The key never leaves the server, so to anyone else all of it is random.
"""

import hmac
import secrets
from base64 import b32encode

from pbem.reading.message import tokens
from pbem.referee.game import Table
from pbem.referee.offers import Offer

_RANDOM, _CHECK = 5, 3
"""Characters. The other ten, or 50 bits, are the signature."""
_CHECK_AT = len(tokens.PREFIX) + _RANDOM
_SIGNATURE_AT = _CHECK_AT + _CHECK
_SIGNATURE = tokens.LENGTH - _RANDOM - _CHECK


def new_token(table: Table | None, address: str, offer: Offer | None) -> str:
    random = tokens.PREFIX + "".join(tokens.ALPHABET[byte % 32] for byte in secrets.token_bytes(tokens.LENGTH))
    if table is None:
        return random
    head = random[:_CHECK_AT] + _check(table, random, offer)
    return head + _signature(table, head, address, table.step)


def is_for(token: str, table: Table, address: str, step: str) -> bool:
    return hmac.compare_digest(token[_SIGNATURE_AT:], _signature(table, token, address, step))


def is_as_then(token: str, table: Table, offer: Offer | None) -> bool:
    """Whether the finished steps are those that the mail with this token knew, and this was its offer."""
    return token[_CHECK_AT:_SIGNATURE_AT] == _check(table, token, offer)


def _check(table: Table, token: str, offer: Offer | None) -> str:
    offered = map(str, offer.commands if offer else ())
    return _digest(table, "check", token[:_CHECK_AT], table.game.steps, *offered)[:_CHECK]


def _signature(table: Table, token: str, address: str, step: str) -> str:
    return _digest(table, "signature", token[:_SIGNATURE_AT], address, step)[:_SIGNATURE]


def _digest(table: Table, *parts: str) -> str:
    signed = "\0".join(parts).encode("utf-8", "replace")
    return b32encode(hmac.digest(bytes.fromhex(table.game.token_key), signed, "sha256")).decode().lower()
