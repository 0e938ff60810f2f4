"""Tells the reader what a mail may speak of: the seat's view, its waiting orders and the mail that is answered."""

from collections.abc import Iterable
from dataclasses import replace

from pbem.engine.orders import Order, parse_order
from pbem.reading.commands import Script
from pbem.reading.language.footers import digest
from pbem.reading.language.situation import Situation, Suggestion
from pbem.reading.language.typed import orders_among
from pbem.reading.text import plain
from pbem.referee.game import Table, orders_in
from pbem.referee.inbound.identity import Identity
from pbem.referee.offers import Offer
from pbem.referee.transaction import Transaction
from pbem.statuses import LIVE, Role, Status
from pbem.store.tables import Member, Person

_MOST_SIGNATURES = 60
"""Sentences, for one person."""


def situation_of(tx: Transaction, identity: Identity, table: Table | None) -> Situation:
    """It holds only what the address that gets the answer may know."""
    person, token, offer = tx.known(identity.address), identity.token, identity.offer
    known = Situation(signatures=frozenset(person.signatures.split() if person else ()), is_asked=offer is not None)
    known = replace(known, status=Status(table.game.status), bots=table.game.bots) if table else known
    player = table.member(identity.address) if table else None
    if table is None or player is None or player.role != Role.PLAYER or not _may_order(table, player):
        return known
    own_token = token if token and token.address == identity.address else None
    offered = orders_among(offer.commands) if offer and own_token and own_token.step == table.step else []
    shown = (own_token and own_token.suggestions) or ()
    auctions = [step for step in table.position.finished.record.steps if step.name.endswith("auction")]
    return replace(
        known,
        view=table.position.state.view(player.seat or 0),
        waiting=(*(orders_in(player.bid) or ()), *(orders_in(player.market) or ())),
        draft=tuple(offered or _latest_draft(table, player)),
        suggestions=tuple(Suggestion(tuple(map(parse_order, each["orders"])), each["purpose"]) for each in shown),
        presided=_presided(table),
        last_bid=auctions[-1].orders[player.seat or 0] if auctions else (),
    )


def _presided(table: Table) -> dict[str, str]:
    seats, players = list(table.board.presidents.values()), table.players
    sole = ((seat, it) for it, seat in table.board.presidents.items() if seat is not None and seats.count(seat) == 1)
    return {plain(players[seat].name).partition(" ")[0]: company for seat, company in sole}


def _may_order(table: Table, player: Member) -> bool:
    return table.game.status in LIVE and player.seat in table.board.yet_to_play


def _latest_draft(table: Table, player: Member) -> list[Order]:
    is_open = player.question and player.question["step"] == table.step
    return [parse_order(each) for each in player.question["draft"]] if player.question and is_open else []


def keep_question(table: Table, player: Member, proposal: Offer | None, draft: Iterable[Order]) -> None:
    """Reminders repeat the proposal, and the next mail may amend the draft."""
    player.question = {"step": table.step, "offer": proposal and proposal.as_json(), "draft": list(map(str, draft))}


def remember_signature(person: Person, script: Script, offer: Offer) -> None:
    """For a YES: the text beside it, and the signature of the mail that was asked about, are not asked about again."""
    present = {digest(sentence) for sentence, _ in script.why}
    found = [*offer.signature, *(each for each in offer.unread if each in present), *map(digest, script.signature)]
    if found:
        person.signatures = " ".join(list(dict.fromkeys([*found, *person.signatures.split()]))[:_MOST_SIGNATURES])
