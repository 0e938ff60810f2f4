"""Who sent a mail, how sure that is, and which game it is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from sqlalchemy import bindparam
from sqlmodel import col, select

from pbem.reading.commands import Request, Said
from pbem.reading.mail import Mail
from pbem.reading.message.addresses import same_mailbox
from pbem.reading.message.headers import dmarc_failed
from pbem.reading.text import fold
from pbem.referee.game import Table
from pbem.referee.offers import Offer
from pbem.referee.transaction import Transaction
from pbem.statuses import Role
from pbem.store.tables import Token
from pbem.verbs import Argument, verb_of

_TOKEN = select(Token).where(col(Token.token) == bindparam("token"))


class Proof(Enum):
    PROVEN = "a token, from its owner's address"
    UNPROVEN = "no token, a spent one, or a From that the provider doubts"
    SECOND_ADDRESS = "a token, from an address that its owner has not confirmed"
    OTHER_PLAYER = "a token, from another player of that game"


@dataclass(frozen=True, slots=True)
class Identity:
    proof: Proof
    address: str
    """Whom the mail claims to act for. Any answer goes there."""
    token: Token | None = None

    @property
    def offer(self) -> Offer | None:
        return Offer.from_json(self.token.offer) if self.token and self.token.offer else None


def find_token(tx: Transaction, mail: Mail) -> Token | None:
    found = (tx.session.exec(_TOKEN, params={"token": token}).first() for token in mail.tokens)
    return next(filter(None, found), None)


def identify(tx: Transaction, mail: Mail, sender: str, token: Token | None, says_yes: bool) -> Identity:
    if token is None:
        return Identity(Proof.UNPROVEN, sender)
    proven = Identity(Proof.PROVEN, token.address, token)
    offer = proven.offer if says_yes and not token.is_spent else None
    # A confirmation's token went to the registered address alone. Knowing it is the proof that was asked for.
    if offer and offer.is_confirmation and sender in (token.address, offer.alias):
        return proven
    table = tx.table(token.game_id) if token.game_id else None
    if sender != token.address and table and any(player.address == sender for player in table.players):
        return Identity(Proof.OTHER_PLAYER, sender, token)
    owner = tx.person(token.address)
    if sender == token.address or sender in owner.aliases.split() or same_mailbox(sender, token.address):
        provider = tx.policy.trusted_authserv_id
        is_doubted = provider is not None and dmarc_failed(mail.authentication_results, provider)
        return Identity(Proof.UNPROVEN, token.address, token) if is_doubted or token.is_spent else proven
    member = table.member(token.address) if table else None
    if member and member.role == Role.PLAYER and not token.is_spent:
        return Identity(Proof.SECOND_ADDRESS, token.address, token)
    return Identity(Proof.UNPROVEN, sender)


def likely_games(tx: Transaction, mail: Mail, address: str) -> list[Table]:
    """For a mail whose token names none: the game in the subject, else those that wait for this player, else all."""
    theirs = tx.tables_of(address) or tx.tables_of(address, [Role.INVITED])
    subject = fold(mail.subject)
    words = set(re.findall(r"[\w-]+", subject))
    tagged = [table for table in theirs if f"[{table.game.key}]" in subject]
    if not tagged and (tag := re.search(r"\[([\w-]{1,32})\]", subject)) and (other := tx.table_named(tag[1])):
        return [other] if other.member(address) else []
    named = [table for table in theirs if table.game.key in words]
    waiting = [table for table in theirs if any(player.address == address for player in table.awaited())]
    return tagged or named or waiting or theirs


def others_in_subject(tx: Transaction, mail: Mail, address: str, keyed: Table) -> list[Table]:
    """An address book keeps our reply address with its token, so a fresh mail may carry another game's token."""
    subject = fold(mail.subject)
    if f"[{keyed.game.key}]" in subject or not (words := set(re.findall(r"[\w-]+", subject))):
        return []
    return [tx.table(each) for key, each in tx.games_of(address).items() if key in words and each != keyed.game.id]


def game_in_commands(tx: Transaction, address: str, said: Sequence[Said]) -> Table | None:
    """As in `START friday`."""
    for request in (each.command for each in said if isinstance(each.command, Request)):
        if request.args and verb_of(request).argument is Argument.OPTIONAL_GAME:
            table = tx.table_named(request.args[0])
            if table and table.member(address):
                return table
    return None
