"""Replies to the mails that a restored database has lost. Each is postponed until its own step is open again.

It then counts as it did, if the finished steps are as they were. Otherwise its sender is asked to confirm it.
"""

import re
from typing import NamedTuple

from sqlmodel import col, delete, select

from pbem.reading.commands import Request
from pbem.reading.mail import Mail, read_commands
from pbem.referee.caller import Caller
from pbem.referee.changes import Told, note, notice
from pbem.referee.commands.settings import on_stop
from pbem.referee.finish import finish
from pbem.referee.game import Table
from pbem.referee.inbound.identity import likely_games
from pbem.referee.offers import Offer
from pbem.referee.postponed import IS_POSTPONED
from pbem.referee.signed_tokens import is_as_then, is_for
from pbem.referee.transaction import Transaction
from pbem.store import marks
from pbem.store.replaced import LOST
from pbem.store.tables import Game, Incoming, Member, Outgoing, Token

_MOST_YEARS = 50
_STEPS = ("lobby", *(f"{year}-{phase}" for year in range(1, _MOST_YEARS + 1) for phase in ("auction", "market")))
_PLACE_OF = {step: place for place, step in enumerate((*_STEPS, "final", "over"))}


class _Lost(NamedTuple):
    token: str
    table: Table
    address: str
    step: str


def postpone_if_early(tx: Transaction, row: Incoming, mail: Mail, known: Token | None) -> bool:
    """True if the mail is postponed, was an early STOP, or is to be handled again as its token has just been learnt."""
    lost = _signed(tx, mail, known)
    if lost is None and known and known.game_id and known.step.startswith(LOST):
        lost = _Lost(known.token, tx.table(known.game_id), known.address, known.step.removeprefix(LOST))
    if lost is None:
        return known is None and (
            _learn_from_new_address(tx, row, mail) or _postpone_behind_earlier_mail(tx, row, mail)
        )
    game = lost.table.game
    is_early = _PLACE_OF.get(lost.step, 0) > _PLACE_OF[lost.table.step]
    is_early_stop = is_early and mail.sender == lost.address and _says_stop(tx, mail)
    is_new = game.restored_at is not None and row.arrived_at > game.restored_at
    if is_early_stop and not is_new:  # it has had its answer, and we must not write to them until its step
        finish(tx, on_stop(Caller(tx, lost.address, row.arrived_at)))
        return True
    if is_early and not is_early_stop:
        if is_new and not row.outcome:
            finish(tx, [notice(lost.address, note(Told.KEPT_FOR_ITS_STEP), table=lost.table)])
        row.state, row.game = "postponed", game.name
        return True
    if known and known.token == lost.token:
        return False
    tx.session.add(_learnt(tx, lost))
    row.state = "new"
    return True


def _says_stop(tx: Transaction, mail: Mail) -> bool:
    return Request("STOP") in read_commands(mail, limits=tx.policy.limits).script.commands


def _signed(tx: Transaction, mail: Mail, known: Token | None) -> _Lost | None:
    """The first unknown token that bears a restored game's signature, unless a known token comes before it."""
    unknown = mail.tokens[: mail.tokens.index(known.token)] if known else mail.tokens
    tables = _restored_games(tx, mail) if unknown else []
    readers = [(table, address) for table in tables for address in _readers(table)]
    guesses = (_Lost(token, *reader, step) for token in unknown for reader in readers for step in _PLACE_OF)
    return next((each for each in guesses if is_for(*each)), None)


def _restored_games(tx: Transaction, mail: Mail) -> list[Table]:
    """The sender's restored games, and the one that the subject names."""
    theirs = select(Game.id).join(Member).where(Member.address == mail.sender, col(Game.restored_at).is_not(None))
    tables = [tx.table(game_id) for game_id in tx.session.exec(theirs.order_by(col(Game.id).desc())).all()]
    named = tx.table_named(tag[1]) if (tag := re.search(r"\[([\w-]{1,32})\]", mail.subject)) else None
    return [named, *(each for each in tables if each is not named)] if named and named.game.restored_at else tables


def _readers(table: Table) -> list[str]:
    return [address for member in table.members for address in (member.address, member.successor) if address]


def _learnt(tx: Transaction, lost: _Lost) -> Token:
    """If the lost mail asked a question, the mail that brought it on has since been read again, and asked it anew."""
    token, table, address, step = lost
    alike = select(Token.offer).where(Token.game_id == table.game.id, Token.address == address, Token.step == step)
    for offer in (None, *filter(None, tx.session.exec(alike))) if step == table.step else ():
        if is_as_then(token, table, Offer.from_json(offer) if offer else None):
            asked = dict(offer) if offer else None
            return Token(token=token, address=address, game_id=table.game.id, step=step, offer=asked)
    return Token(token=token, address=address, game_id=table.game.id, step=LOST + step)


def _learn_from_new_address(tx: Transaction, row: Incoming, mail: Mail) -> bool:
    """The question to a new address is of no game, so its token is unsigned. But we have just asked it again."""
    if not (mail.tokens and marks.get_mark(tx.session, marks.CATCHING_UP)):
        return False
    for asked in tx.session.exec(select(Token).where(Token.address == mail.sender, col(Token.game_id).is_(None))):
        if asked.offer and any(str(each).startswith("MOVE ") for each in Offer.from_json(asked.offer).commands):
            tx.session.add(Token(token=mail.tokens[0], address=asked.address, offer=dict(asked.offer)))
            tx.session.exec(delete(Outgoing).where(col(Outgoing.token) == asked.token))
            asked.offer, row.state = None, "new"
            return True
    return False


def _postpone_behind_earlier_mail(tx: Transaction, row: Incoming, mail: Mail) -> bool:
    """A mail without a token names no step. If an earlier mail of its game is postponed, it must wait too."""
    earlier = select(Incoming.game).where(IS_POSTPONED, col(Incoming.arrived_at) <= row.arrived_at)
    waiting = set(tx.session.exec(earlier))
    for table in likely_games(tx, mail, mail.sender or "") if waiting and not row.needs_token else ():
        if table.game.name in waiting and table.game.restored_at and row.arrived_at <= table.game.restored_at:
            row.state, row.game = "postponed", table.game.name
            return True
    return False
